/* Reads back the JSON that `--format json` writes. What was derived from the facts is ignored. */
#include <string.h>

#include "base/error.h"
#include "layout/readers/readers.h"
#include "layout/views/views.h"

typedef struct {
    Catalog *catalog;
    json_error_t problem;
} Loader;

static bool load_type(Loader *loader, json_t *object, Layout *type);

static bool refuse(Loader *loader, const char *reason) {
    g_strlcpy(loader->problem.text, reason, sizeof loader->problem.text);
    return false;
}

static const char *optional_text(Loader *loader, const char *text) {
    return text ? catalog_text(loader->catalog, text) : NULL;
}

static bool is_size(json_int_t number) {
    return (uint64_t)number < LAYOUT_SIZE_LIMIT;
}

static bool is_alignment(json_int_t number) {
    return is_size(number) && is_power_of_two(number);
}

static bool load_field(Loader *loader, json_t *object, LayoutField *field) {
    const char *name, *type_name = "", *base = NULL, *underlying = NULL;
    json_int_t offset, size, align = 1, type_align = 0, bit_offset = -1, bit_size = 0;
    int is_packed = 0, is_tail = 0, is_contended = 0;
    json_t *inner = NULL;
    if (json_unpack_ex(object, &loader->problem, 0,
                       "{ss sI sI s?I s?s s?I s?I s?I s?I s?b s?s s?b s?b s?o s?s}", "name", &name,
                       "offset", &offset, "size", &size, "align", &align, "type", &type_name,
                       "type_align", &type_align, "bit_offset", &bit_offset, "bit_size", &bit_size,
                       "type_size", &size, "packed", &is_packed, "base", &base, "tail", &is_tail,
                       "contended", &is_contended, "layout", &inner, "underlying", &underlying))
        return false;
    type_align = type_align ? type_align : align;
    if (!is_size(offset) || !is_size(size) || !is_alignment(align) || !is_alignment(type_align) ||
        !is_size(bit_offset / 8))
        return refuse(loader, "a field's offset, size or alignment is out of range");
    *field = (LayoutField){
        .name = catalog_text(loader->catalog, name),
        .type_name = catalog_text(loader->catalog, type_name),
        .underlying = optional_text(loader, underlying),
        .base = optional_text(loader, base),
        .shape = {.size = size, .align = type_align},
        .align = align,
        .bit_offset = bit_offset >= 0 ? bit_offset : offset * 8,
        .bit_width = bit_size,
        .is_bit_field = bit_offset >= 0,
        .may_straddle = is_packed,
        .is_tail = is_tail,
        .is_contended = is_contended,
    };
    Layout *type = inner ? catalog_allocate(loader->catalog, 1, sizeof *type) : NULL;
    field->inner = type;
    return !inner || load_type(loader, inner, type);
}

static bool load_fields(Loader *loader, json_t *array, Fields *fields) {
    fields->count = json_array_size(array);
    fields->items = catalog_allocate(loader->catalog, fields->count, sizeof(LayoutField));
    for (uint32_t i = 0; i < fields->count; i++)
        if (!load_field(loader, json_array_get(array, i), &fields->items[i]))
            return false;
    return json_is_array(array) || refuse(loader, "`fields` is not an array");
}

static Integer128 load_tag_value(const json_t *value) {
    const char *text = json_string_value(value);
    if (!text || !g_str_has_prefix(text, "0x"))
        return text ? g_ascii_strtoll(text, NULL, 10) : json_integer_value(value);
    Bits128 number = 0;
    for (text += 2; g_ascii_isxdigit(*text); text++)
        number = number << 4 | g_ascii_xdigit_value(*text);
    return (Integer128)number;
}

static bool load_variants(Loader *loader, json_t *array, Layout *type) {
    type->variant_count = json_array_size(array);
    type->variants = catalog_allocate(loader->catalog, type->variant_count, sizeof(Variant));
    for (uint32_t i = 0; i < type->variant_count; i++) {
        Variant *variant = &type->variants[i];
        const char *name;
        json_t *value = NULL, *fields;
        if (json_unpack_ex(json_array_get(array, i), &loader->problem, 0, "{ss s?o so}", "name",
                           &name, "value", &value, "fields", &fields) ||
            !load_fields(loader, fields, &variant->fields))
            return false;
        variant->name = catalog_text(loader->catalog, name);
        variant->has_tag_value = value;
        variant->tag_value = load_tag_value(value);
        variant->discriminant = value && !type->tag.is_niche ? variant->tag_value : i;
    }
    return true;
}

static bool load_type(Loader *loader, json_t *object, Layout *type) {
    const char *name, *kind = "", *language = "", *file = NULL, *caveat = NULL;
    json_int_t line = 0, size, align, inherited_count = 0, inherited_size = 0, tag_offset = 0;
    int is_packed = 0, tag_size = 0, is_niche = 0;
    json_t *fields, *variants = NULL;
    if (json_unpack_ex(object, &loader->problem, 0,
                       "{ss s?s s?s s?s s?I sI sI s?b s?s s?{sIsI} s?{sIsisb} so s?o}", "name",
                       &name, "kind", &kind, "language", &language, "file", &file, "line", &line,
                       "size", &size, "align", &align, "packed", &is_packed, "caveat", &caveat,
                       "inherited", "fields", &inherited_count, "size", &inherited_size, "tag",
                       "offset", &tag_offset, "size", &tag_size, "niche", &is_niche, "fields",
                       &fields, "variants", &variants))
        return false;
    if (!is_size(size) || !is_alignment(align) || !is_size(inherited_size) ||
        !is_size(tag_offset) || (uint64_t)inherited_count > json_array_size(fields))
        return refuse(loader, "a type's size or alignment is out of range");
    *type = (Layout){
        .name = catalog_text(loader->catalog, name),
        .file = optional_text(loader, file),
        .line = line,
        .shape = {.size = size, .align = align},
        .tag = {tag_offset, tag_size, is_niche},
        .inherited_count = inherited_count,
        .inherited_size = inherited_size,
        .is_packed = is_packed,
        .caveat = optional_text(loader, caveat),
    };
    for (LayoutKind each = LAYOUT_STRUCT; each <= LAYOUT_ENUM; each++)
        if (!strcmp(kind, type_kind_name(each)))
            type->kind = each;
    for (Language each = LANGUAGE_C; each <= LANGUAGE_RUST; each++)
        if (!strcmp(language, language_name(each)))
            type->language = each;
    return load_fields(loader, fields, &type->fields) && load_variants(loader, variants, type);
}

Layout *read_json_type(Catalog *catalog, json_t *object) {
    Layout *type = catalog_allocate(catalog, 1, sizeof *type);
    return load_type(&(Loader){.catalog = catalog}, object, type) ? type : NULL;
}

bool read_json(Catalog *catalog, const json_t *document, const char *origin, GError **error) {
    const json_t *types = json_object_get(document, "types");
    json_int_t version = json_integer_value(json_object_get(document, "version"));
    if (!json_is_array(types))
        return error_set(error, "%s has no `types`; write it with `tenure layout --format json`",
                         origin);
    if (version > LAYOUT_JSON_VERSION)
        return error_set(error, "%s is in version %lld of the format; this tenure reads up to %d",
                         origin, version, LAYOUT_JSON_VERSION);
    Loader loader = {.catalog = catalog};
    for (size_t i = 0; i < json_array_size(types); i++) {
        Layout type;
        if (!load_type(&loader, json_array_get(types, i), &type))
            return error_set(error, "%s: type %zu cannot be read: %s", origin, i + 1,
                             loader.problem.text);
        catalog_add(catalog, &type);
    }
    return true;
}
