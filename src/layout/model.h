/* Where the bytes of a type are, whichever language and input it came from.
 *
 * Readers fill a Catalog with Layouts; the engine and the views see nothing else. Positions are
 * counted in bits, so that bit-fields need no case of their own. Sizes are counted in bytes.
 */
#ifndef TENURE_LAYOUT_MODEL_H
#define TENURE_LAYOUT_MODEL_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <tenure/annotations.h>
#include <tenure/arena.h>

typedef unsigned __int128 Bits128;
typedef __int128 Integer128;

/* Larger types are refused, which keeps every sum of bit positions far from overflow. */
#define LAYOUT_SIZE_LIMIT (UINT64_C(1) << 56)

/* An integer inside a type that never holds some values, which an enum may use as its tag. */
typedef struct {
    Bits128 first_valid, last_valid; /* the range may wrap around */
    uint64_t offset;
    uint8_t size; /* 0 when there is no niche */
} Niche;

/* All that a type's container needs to know of it. */
typedef struct {
    uint64_t size, align;
    Niche niche;
    bool uninhabited;
} Shape;

typedef struct Layout Layout;

typedef struct {
    const char *name; /* empty for an unnamed member */
    const char *type_name;
    /* That type under its typedefs, the same from every reader: `u32`, `*f64`, `[4]point`,
     * `*fn(i32,)void`. NULL when it is not known. */
    const char *underlying;
    const char *base;    /* the base class that it is inherited from, or NULL */
    const Layout *inner; /* its type, when that is a struct or union with no name of its own */
    Shape shape;         /* of its declared type, before packing */
    uint64_t align;      /* as placed: after packing and alignas */
    uint64_t bit_offset;
    uint32_t bit_width;
    bool is_bit_field;
    bool may_straddle; /* a packed bit-field: it may cross the units of its type */
    bool is_tail;      /* a flexible array, or whatever else has to stay last */
    bool is_contended; /* an atomic or a lock */
} LayoutField;

typedef struct {
    LayoutField *items; /* in the order of declaration */
    uint32_t count;
} Fields;

typedef struct {
    const char *name;
    Fields fields;
    Integer128 discriminant;
    Integer128 tag_value;
    bool has_tag_value; /* false for the variant that holds the niche, and for impossible ones */
} Variant;

typedef struct {
    uint64_t offset;
    uint8_t size; /* 0 when the enum stores no tag */
    bool is_niche;
} Tag;

typedef enum { LAYOUT_STRUCT, LAYOUT_UNION, LAYOUT_ENUM } LayoutKind;
typedef enum { LANGUAGE_C, LANGUAGE_CPP, LANGUAGE_RUST } Language;

struct Layout {
    const char *name;
    const char *file; /* NULL when unknown */
    uint32_t line;
    LayoutKind kind;
    Language language;
    Shape shape;
    Fields fields;
    Variant *variants;
    uint32_t variant_count;
    Tag tag;
    uint32_t inherited_count; /* leading fields that come from bases, or point to the vtable */
    uint64_t inherited_size;  /* where the type's own fields may start */
    bool is_packed;
    bool knows_niches;  /* the shapes of its fields carry their niches */
    const char *caveat; /* why no better order is looked for, or NULL */
    uint64_t best_size;
    bool best_is_estimate; /* the search gave up: a smaller order may exist */
};

/* A type that a reader saw but could not lay out. */
typedef struct {
    const char *name, *reason;
    bool is_fault; /* false for a generic type, which has no layout until it gets arguments */
    bool is_input; /* a part of an input, which is told whatever types were asked for */
} Skipped;

/* The types of one run. It owns them and all that they point to. */
typedef struct {
    GPtrArray *types;
    GArray *skipped;
    char **patterns;       /* the names asked for, or NULL for all */
    bool wants_underlying; /* which a reader may otherwise spare itself */
    GHashTable *typedefs;  /* arrays of names, by the name of their type; NULL unless wanted */
    GHashTable *distinct;
    tn_arena arena;
} Catalog;

Catalog *tn_own catalog_new(char **patterns);
void catalog_free(Catalog *tn_own catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalog, catalog_free)

/* Zeroed memory, and texts, that live as long as the catalog. Texts become valid UTF-8 with no
 * control characters, so that every view may print them. */
void *catalog_allocate(Catalog *catalog, size_t count, size_t size);
const char *catalog_text(Catalog *catalog, const char *text);
const char *catalog_format(Catalog *catalog, const char *format, ...) G_GNUC_PRINTF(2, 3);
Fields catalog_fields(Catalog *catalog, const LayoutField *items, uint32_t count);

/* A pattern is a whole name or its end after a `::`. `*` stands for any text, and a name without
 * generic arguments matches every instance. */
bool name_matches(const char *pattern, const char *name);
bool catalog_wants(const Catalog *catalog, const char *name);

/* Lists a copy of the type, unless it is unwanted or one with its name and layout is listed. The
 * unnamed types of its named members are listed too, as `type::member`. */
void catalog_add(Catalog *catalog, const Layout *type);
void catalog_skip(Catalog *catalog, const char *name, const char *reason, bool is_fault);
void catalog_skip_input(Catalog *catalog, const char *name, const char *reason, bool is_fault);
void catalog_want_typedefs(Catalog *catalog);
void catalog_add_typedef(Catalog *catalog, const char *type, const char *name);

/* What a type that has neither a tag nor a typedef is called. */
const char *catalog_anonymous_name(Catalog *catalog, const Layout *type);
bool type_is_anonymous(const Layout *type);

const char *type_kind_name(LayoutKind kind);
const char *language_name(Language language);
bool types_have_same_layout(const Layout *a, const Layout *b);

/* Whether a type's name is that of a well-known atomic or lock of C, C++, Linux or Rust. */
bool names_contended_type(const char *name);

static inline uint64_t round_up(uint64_t value, uint64_t power_of_two) {
    return (value + power_of_two - 1) & ~(power_of_two - 1);
}

static inline bool is_power_of_two(uint64_t value) {
    return value && !(value & (value - 1));
}

static inline uint64_t field_bits(const LayoutField *field) {
    return field->is_bit_field ? field->bit_width : field->shape.size * 8;
}

static inline uint64_t field_offset(const LayoutField *field) {
    return field->bit_offset / 8;
}

/* The first byte after the field. */
static inline uint64_t field_end(const LayoutField *field) {
    return (field->bit_offset + field_bits(field) + 7) / 8;
}

#endif
