/* Reads reprs and targets, checks that a type may have a repr, and picks the rules for its kind. */
#include "layout/engine/repr.h"

#include <string.h>

#include "base/error.h"
#include "layout/engine/rust_rules.h"

enum { LARGEST_ALIGN = 1 << 29 };

bool target_from_triple(const char *triple, Target *target, GError **error) {
    static const struct {
        const char *pattern;
        Target target;
    } known[] = {
        {"*x32", {4, 8, 16, 4, 4}},
        {"x86_64*windows*", {8, 8, 16, 4, 4}},
        {"aarch64*windows*", {8, 8, 16, 4, 4}},
        {"x86_64*", {8, 8, 16, 4, 8}},
        {"aarch64*", {8, 8, 16, 4, 8}},
        {"riscv64*", {8, 8, 16, 4, 8}},
        {"powerpc64*", {8, 8, 16, 4, 8}},
        {"s390x*", {8, 8, 8, 4, 8}},
        {"i?86*windows*", {4, 8, 16, 4, 4}},
        {"i?86*", {4, 4, 16, 4, 4}},
        {"thumb*none*", {4, 8, 8, 1, 4}},
        {"armv*none*", {4, 8, 8, 1, 4}},
        {"arm-*", {4, 8, 8, 4, 4}},
        {"armv*", {4, 8, 8, 4, 4}},
        {"riscv32*", {4, 8, 8, 4, 4}},
        {"wasm32*", {4, 8, 16, 4, 4}},
    };
    *target = (Target){sizeof(void *), _Alignof(uint64_t), _Alignof(Bits128), 4, sizeof(long)};
    if (!triple)
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        if (g_pattern_match_simple(known[i].pattern, triple)) {
            *target = known[i].target;
            return true;
        }
    }
    return error_set(error,
                     "Rust's scalar types on `%s` are not known; build for it with `rustc -g` "
                     "and name the binary instead",
                     triple);
}

uint64_t target_integer_align(const Target *target, uint64_t size) {
    return size == 16 ? target->align_of_128 : size == 8 ? target->align_of_64 : size;
}

uint8_t rust_integer_size(const char *name, const Target *target) {
    static const char *const widths[] = {"8", "16", "32", "64", "128"};
    if (*name != 'u' && *name != 'i')
        return 0;
    for (size_t i = 0; i < G_N_ELEMENTS(widths); i++)
        if (!strcmp(name + 1, widths[i]))
            return 1 << i;
    return strcmp(name + 1, "size") ? 0 : target->pointer_size;
}

/* Reads `word(N)`. */
static bool parse_alignment(const char *hint, const char *word, uint64_t *value) {
    if (!g_str_has_prefix(hint, word) || hint[strlen(word)] != '(')
        return false;
    char *end;
    *value = g_ascii_strtoull(hint + strlen(word) + 1, &end, 10);
    return !strcmp(end, ")") && is_power_of_two(*value) && *value <= LARGEST_ALIGN;
}

bool repr_parse(const char *text, const Target *target, Repr *repr, GError **error) {
    g_auto(GStrv) hints = g_strsplit(text, ",", -1);
    for (char **each = hints; *each; each++) {
        const char *hint = g_strstrip(*each);
        uint64_t value;
        if (!g_ascii_strcasecmp(hint, "C")) {
            repr->is_c = true;
        } else if (!strcmp(hint, "transparent")) {
            repr->is_transparent = true;
        } else if (!strcmp(hint, "packed")) {
            repr->pack = 1;
        } else if (parse_alignment(hint, "packed", &value)) {
            repr->pack = value;
        } else if (parse_alignment(hint, "align", &value)) {
            repr->align = MAX(repr->align, value);
        } else if (rust_integer_size(hint, target)) {
            repr->integer_size = rust_integer_size(hint, target);
            repr->integer_is_signed = *hint == 'i';
        } else if (*hint && g_ascii_strcasecmp(hint, "Rust")) {
            return error_set(error,
                             "`%s` is not a repr: use C, Rust, transparent, an integer type, "
                             "packed, or packed(N) or align(N) with N a power of two",
                             hint);
        }
    }
    return true;
}

static const char *objection_to_fields(Fields fields, const Repr *repr) {
    uint32_t substantial = 0;
    uint64_t total = 0;
    for (uint32_t i = 0; i < fields.count; i++) {
        if (fields.items[i].is_bit_field && !repr->is_c)
            return "Rust has no bit-fields";
        if (fields.items[i].base)
            return "it has base classes";
        substantial += !shape_is_trivial(&fields.items[i].shape);
        if ((total += fields.items[i].shape.size) >= LAYOUT_SIZE_LIMIT)
            return "it is larger than 2^56 bytes";
    }
    if (repr->is_transparent && substantial > 1)
        return "repr(transparent) allows only one field that has a size or an alignment";
    return NULL;
}

static const char *objection(const Layout *type, const Repr *repr) {
    if (type->kind != LAYOUT_ENUM)
        return repr->integer_size ? "only an enum can have an integer repr"
                                  : objection_to_fields(type->fields, repr);
    if (repr->pack)
        return "an enum cannot be packed";
    if (repr->is_transparent && type->variant_count != 1)
        return "repr(transparent) needs exactly one variant";
    if (!type->knows_niches && !repr->is_c && !repr->integer_size)
        return "its input does not record the niches of its fields; name the .rs file instead";
    const char *reason = NULL;
    for (uint32_t i = 0; i < type->variant_count && !reason; i++) {
        Integer128 value = type->variants[i].discriminant;
        uint8_t size = repr->integer_size;
        if (size && (repr->integer_is_signed ? sign_extend(value, size) != value
                                             : (Bits128)value > all_ones(size)))
            return "a discriminant does not fit the integer type";
        reason = objection_to_fields(type->variants[i].fields, repr);
    }
    return reason;
}

static Shape place_union(Fields fields, const Repr *repr) {
    Shape whole = {.align = MAX(1, repr->align)};
    for (uint32_t i = 0; i < fields.count; i++) {
        Shape alone = rust_place_fields((Fields){&fields.items[i], 1}, repr, (Framing){0});
        whole.size = MAX(whole.size, field_end(&fields.items[i]));
        whole.align = MAX(whole.align, alone.align);
    }
    whole.size = round_up(whole.size, whole.align);
    return whole;
}

const char *repr_apply(Layout *type, const Repr *repr, const Target *target) {
    const char *reason = objection(type, repr);
    if (reason)
        return reason;
    Fields fields = type->fields;
    type->is_packed = repr->pack;
    type->inherited_count = type->inherited_size = 0;
    if (type->kind == LAYOUT_ENUM) {
        rust_place_enum(type, repr, target);
    } else if (type->kind == LAYOUT_UNION) {
        type->shape = place_union(fields, repr);
    } else {
        bool has_tail = fields.count && fields.items[fields.count - 1].is_tail;
        type->shape = rust_place_fields(fields, repr, (Framing){.last_stays_last = has_tail});
    }
    return NULL;
}

/* Types share fields, so each gets its own before they move. */
static void copy_fields(Catalog *catalog, Layout *type) {
    const Variant *variants = type->variants;
    type->fields = catalog_fields(catalog, type->fields.items, type->fields.count);
    type->variants = catalog_allocate(catalog, type->variant_count, sizeof *variants);
    for (uint32_t i = 0; i < type->variant_count; i++) {
        type->variants[i] = variants[i];
        type->variants[i].fields =
            catalog_fields(catalog, variants[i].fields.items, variants[i].fields.count);
    }
}

void catalog_apply_repr(Catalog *catalog, const Repr *repr, const Target *target) {
    g_autoptr(GPtrArray) originals = g_steal_pointer(&catalog->types);
    catalog->types = g_ptr_array_new();
    g_hash_table_remove_all(catalog->distinct);
    for (guint i = 0; i < originals->len; i++) {
        Layout *type = originals->pdata[i];
        copy_fields(catalog, type);
        const char *reason = repr_apply(type, repr, target);
        if (reason)
            catalog_skip(catalog, type->name, reason, catalog->patterns);
        else if (g_hash_table_add(catalog->distinct, type))
            g_ptr_array_add(catalog->types, type);
    }
}
