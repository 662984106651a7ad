/* The catalog: owns the types of a run, picks those asked for, and lists each layout once. */
#include "layout/model.h"

#include <string.h>

#include "report/display.h"

#define ANONYMOUS_PREFIX "(anonymous "

static bool same_field(const LayoutField *a, const LayoutField *b) {
    return a->bit_offset == b->bit_offset && field_bits(a) == field_bits(b) &&
           !strcmp(a->name, b->name) &&
           (!a->inner || !b->inner || types_have_same_layout(a->inner, b->inner));
}

static bool same_fields(Fields a, Fields b) {
    if (a.count != b.count)
        return false;
    for (uint32_t i = 0; i < a.count; i++)
        if (!same_field(&a.items[i], &b.items[i]))
            return false;
    return true;
}

static bool same_variant(const Variant *a, const Variant *b) {
    return !strcmp(a->name, b->name) && a->has_tag_value == b->has_tag_value &&
           (!a->has_tag_value || a->tag_value == b->tag_value) && same_fields(a->fields, b->fields);
}

bool types_have_same_layout(const Layout *a, const Layout *b) {
    if (a->kind != b->kind || a->shape.size != b->shape.size || a->shape.align != b->shape.align ||
        a->tag.offset != b->tag.offset || a->tag.size != b->tag.size ||
        a->variant_count != b->variant_count)
        return false;
    for (uint32_t i = 0; i < a->variant_count; i++)
        if (!same_variant(&a->variants[i], &b->variants[i]))
            return false;
    return same_fields(a->fields, b->fields);
}

/* Anonymous types of one layout count as one: generated code can have thousands. */
static const char *identity_of(const Layout *type) {
    return type_is_anonymous(type) && g_str_has_suffix(type->name, ")") ? "" : type->name;
}

static guint hash_type(gconstpointer key) {
    const Layout *type = key;
    guint hash = g_str_hash(identity_of(type)) + (guint)type->shape.size;
    for (uint32_t i = 0; i < type->fields.count; i++)
        hash = hash * 31 + g_str_hash(type->fields.items[i].name) +
               (guint)field_end(&type->fields.items[i]);
    return hash;
}

static gboolean same_type(gconstpointer left, gconstpointer right) {
    const Layout *a = left, *b = right;
    return !strcmp(identity_of(a), identity_of(b)) && types_have_same_layout(a, b);
}

Catalog *catalog_new(char **patterns) {
    Catalog *catalog = g_new(Catalog, 1);
    *catalog = (Catalog){
        .types = g_ptr_array_new(),
        .skipped = g_array_new(false, false, sizeof(Skipped)),
        .patterns = patterns,
        .distinct = g_hash_table_new(hash_type, same_type),
    };
    return catalog;
}

void catalog_free(Catalog *catalog) {
    g_ptr_array_unref(catalog->types);
    g_array_unref(catalog->skipped);
    g_hash_table_unref(catalog->distinct);
    g_clear_pointer(&catalog->typedefs, g_hash_table_unref);
    tn_arena_free(&catalog->arena);
    g_free(catalog);
}

void *catalog_allocate(Catalog *catalog, size_t count, size_t size) {
    return tn_arena_alloc_zeroed(&catalog->arena, count, size, _Alignof(Bits128));
}

const char *catalog_text(Catalog *catalog, const char *text) {
    const char *end = text;
    while (*end >= ' ' && *end <= '~')
        end++;
    if (!*end)
        return tn_arena_text(&catalog->arena, text, end - text);
    g_autofree char *shown = display_string(text);
    return tn_arena_text(&catalog->arena, shown, strlen(shown));
}

const char *catalog_format(Catalog *catalog, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return catalog_text(catalog, text);
}

Fields catalog_fields(Catalog *catalog, const LayoutField *items, uint32_t count) {
    if (!count)
        return (Fields){0};
    LayoutField *copy = catalog_allocate(catalog, count, sizeof *items);
    return (Fields){memcpy(copy, items, count * sizeof *items), count};
}

static bool matches_from(const char *pattern, const char *name) {
    const char *after_star = NULL, *retry = NULL;
    for (;;) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = name;
        } else if (!*pattern && (!*name || (*name == '<' && g_str_has_suffix(name, ">")))) {
            return true;
        } else if (*name && *pattern == *name) {
            pattern++, name++;
        } else if (after_star && *retry) {
            pattern = after_star;
            name = ++retry;
        } else {
            return false;
        }
    }
}

bool name_matches(const char *pattern, const char *name) {
    if (matches_from(pattern, name))
        return true;
    int nesting = 0;
    for (const char *at = name; (at = strpbrk(at, "<>():")); at++) {
        if (*at != ':')
            nesting += *at == '<' || *at == '(' ? 1 : -1;
        else if (!nesting && at[1] == ':' && matches_from(pattern, at + 2))
            return true;
    }
    return false;
}

bool catalog_wants(const Catalog *catalog, const char *name) {
    if (!catalog->patterns)
        return true;
    for (char **pattern = catalog->patterns; *pattern; pattern++)
        if (name_matches(*pattern, name))
            return true;
    return false;
}

static void add_member_types(Catalog *catalog, const Layout *owner, Fields fields) {
    for (uint32_t i = 0; i < fields.count; i++) {
        const LayoutField *field = &fields.items[i];
        if (!field->inner || field->base)
            continue;
        if (!*field->name) {
            add_member_types(catalog, owner, field->inner->fields);
            continue;
        }
        Layout inner = *field->inner;
        inner.name = catalog_format(catalog, "%s::%s", owner->name, field->name);
        inner.file = owner->file;
        catalog_add(catalog, &inner);
    }
}

void catalog_add(Catalog *catalog, const Layout *type) {
    if (!catalog_wants(catalog, type->name) || g_hash_table_contains(catalog->distinct, type))
        return;
    Layout *copy = catalog_allocate(catalog, 1, sizeof *copy);
    *copy = *type;
    g_hash_table_add(catalog->distinct, copy);
    g_ptr_array_add(catalog->types, copy);
    if (!catalog->patterns)
        add_member_types(catalog, copy, copy->fields);
}

void catalog_skip(Catalog *catalog, const char *name, const char *reason, bool is_fault) {
    if (!catalog_wants(catalog, name))
        return;
    Skipped skipped = {catalog_text(catalog, name), catalog_text(catalog, reason), is_fault, false};
    g_array_append_val(catalog->skipped, skipped);
}

void catalog_skip_input(Catalog *catalog, const char *name, const char *reason, bool is_fault) {
    Skipped skipped = {catalog_text(catalog, name), catalog_text(catalog, reason), is_fault, true};
    g_array_append_val(catalog->skipped, skipped);
}

void catalog_want_typedefs(Catalog *catalog) {
    if (catalog->typedefs)
        return;
    catalog->typedefs =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
}

void catalog_add_typedef(Catalog *catalog, const char *type, const char *name) {
    if (!catalog->typedefs || g_str_equal(type, name))
        return;
    GPtrArray *names = g_hash_table_lookup(catalog->typedefs, type);
    if (!names)
        g_hash_table_insert(catalog->typedefs, (char *)catalog_text(catalog, type),
                            names = g_ptr_array_new());
    if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        g_ptr_array_add(names, (char *)catalog_text(catalog, name));
}

const char *catalog_anonymous_name(Catalog *catalog, const Layout *type) {
    g_autofree char *file = g_path_get_basename(type->file ? type->file : "?");
    return catalog_format(catalog, ANONYMOUS_PREFIX "at %s:%u)", file, type->line);
}

bool type_is_anonymous(const Layout *type) {
    return g_str_has_prefix(type->name, ANONYMOUS_PREFIX "at ");
}

const char *type_kind_name(LayoutKind kind) {
    return kind == LAYOUT_STRUCT ? "struct" : kind == LAYOUT_UNION ? "union" : "enum";
}

const char *language_name(Language language) {
    return language == LANGUAGE_C ? "C" : language == LANGUAGE_CPP ? "C++" : "Rust";
}

bool names_contended_type(const char *name) {
    static const char *const patterns[] = {
        "pthread_mutex_t",
        "pthread_rwlock_t",
        "pthread_spinlock_t",
        "mtx_t",
        "sem_t",
        "atomic_flag",
        "atomic_t",
        "atomic64_t",
        "atomic_long_t",
        "refcount_t",
        "spinlock_t",
        "raw_spinlock_t",
        "rwlock_t",
        "seqlock_t",
        "rw_semaphore",
        "mutex",
        "shared_mutex",
        "recursive_mutex",
        "timed_mutex",
        "atomic",
        "Atomic",
        "AtomicBool",
        "AtomicPtr",
        "AtomicU*",
        "AtomicI*",
        "Mutex",
        "RwLock",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++)
        if (*patterns[i] == *name && matches_from(patterns[i], name))
            return true;
    return false;
}
