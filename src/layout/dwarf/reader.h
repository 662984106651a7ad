/* The state that the parts of the DWARF reader share.
 *
 * Every unit repeats the types of the headers that it includes. Each repeat is read once, into a
 * fingerprint of its members' names, places and measures; only a new fingerprint becomes a Layout.
 * Name, size and place of declaration would be cheaper, but `#ifdef` makes them lie.
 */
#ifndef TENURE_LAYOUT_DWARF_READER_H
#define TENURE_LAYOUT_DWARF_READER_H

#include "layout/dwarf/entries.h"

/* Deeper nesting of types or scopes is taken for a loop in damaged data. */
enum { NESTING_LIMIT = 400 };

typedef struct Record Record;

/* What a member needs to know of its type. Equal measures are one object. */
typedef struct {
    uint64_t size, align;
    Record *record; /* the struct, class or union that it is, under any typedefs */
    uint64_t hash;
    bool is_unnamed; /* no tag, and reached through no typedef */
    bool is_flexible, is_contended, is_signed;
    bool is_undefined; /* only declared: nothing is known of its size */
} Measure;

struct Record {
    Layout type;
    Measure measure;
    EntryRef first_seen;
    bool is_claimed; /* an unnamed type that a typedef or a member has given a name to */
    /* For C++, in the Itanium ABI's terms: */
    uint32_t nonvirtual_count; /* its fields, less those of virtual bases */
    uint64_t nonvirtual_size, nonvirtual_align;
    bool is_dynamic;
    bool has_no_methods;    /* no constructor, destructor or the like: a sign of a POD */
    Record **virtual_bases; /* direct or not, in the order they are laid out; NULL ends it */
    bool *is_shared;        /* for each of those: it is some other base's primary base */
};

/* An entry that defines a type, names one, or encloses one. */
typedef struct {
    const uint8_t *at;
    const char *name; /* qualified; worked out on first use */
    uint32_t parent;  /* an index, or NO_PARENT */
    uint16_t tag;
    bool is_declaration;
} Landmark;

#define NO_PARENT UINT32_MAX

struct Outline {
    uint32_t count;
    Landmark landmarks[];
};

/* A member or base class, as its entry gives it. */
typedef struct {
    EntryRef type;
    const char *name;
    const Measure *measure;
    uint64_t bit_offset, stated_align;
    uint32_t bit_width;
    bool is_base, is_virtual, is_artificial;
} Member;

typedef struct {
    Program program;
    Catalog *catalog;
    Hashes measured;         /* by the address of an entry; emptied now and then */
    Hashes measures;         /* by hash */
    Hashes records;          /* by fingerprint */
    Hashes contended_names;  /* by the address of a name */
    GHashTable *definitions; /* landmarks' units by qualified name; made on first use */
    GStringChunk *names;
    GString *scratch;
    Member *members; /* a stack, shared by the records being read */
    size_t member_count, member_capacity;
    unsigned depth;
} Reader;

static inline bool is_record_tag(uint16_t tag) {
    return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

/* outline.c */
Outline *outline_of(Unit *unit);
const char *qualified_name(Reader *reader, Unit *unit, Landmark *landmark);
const char *qualified_name_at(Reader *reader, EntryRef ref);
EntryRef definition_of(Reader *reader, EntryRef declaration);

/* measures.c */
const Measure *measure_of(Reader *reader, EntryRef type);
bool knows_alignments_of(uint16_t machine);
bool is_contended_name(Reader *reader, const Entry *entry);
uint64_t stated_alignment(const Entry *entry);
bool array_length(const Entry *subrange, uint64_t *length);

/* records.c */
Record *record_of(Reader *reader, const Entry *entry);
LayoutField field_of(Reader *reader, const Member *member);

/* classes.c: flattens bases into fields, and places the virtual ones. */
void class_build(Reader *reader, Record *record, const Member *members, size_t count,
                 uint64_t stated_align);

/* type_names.c */
const char *spell_type(Reader *reader, EntryRef type);
const char *spell_underlying(Reader *reader, EntryRef type);

#endif
