/* Compares two catalogs by type name. A type that only appears or disappears is told, but is no
 * change of layout: compilers leave out the types that a program has stopped using.
 */
#include <inttypes.h>
#include <jansson.h>
#include <string.h>

#include "layout/views/rows.h"
#include "layout/views/views.h"

static void note(json_t *changes, const char *format, ...) G_GNUC_PRINTF(2, 3);
static void note(json_t *changes, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    json_array_append_new(changes, json_vsprintf(format, arguments));
    va_end(arguments);
}

static void note_number(json_t *changes, const char *prefix, const char *what, uint64_t old,
                        uint64_t new) {
    if (old != new)
        note(changes, "%s%s %" PRIu64 " -> %" PRIu64, prefix, what, old, new);
}

/* Only source shows these, and what they do shows in the places of the others. */
static bool is_filler(const LayoutField *field) {
    return field->is_bit_field && !*field->name;
}

/* Keys the fields by name; those that share one, or have none, are numbered. */
static GHashTable *index_fields(Fields fields, GPtrArray *keys) {
    GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t i = 0; i < fields.count; i++) {
        const char *name = *fields.items[i].name         ? fields.items[i].name
                           : is_filler(&fields.items[i]) ? "(filler)"
                                                         : "(unnamed)";
        char *key = g_strdup(name);
        for (unsigned repeat = 2; g_hash_table_contains(index, key); repeat++) {
            g_free(key);
            key = g_strdup_printf("%s#%u", name, repeat);
        }
        g_ptr_array_add(keys, key);
        g_hash_table_insert(index, key, &fields.items[i]);
    }
    return index;
}

static NumberText offset_of(const LayoutField *field) {
    return format_position(field->bit_offset, field->is_bit_field);
}

static NumberText size_of(const LayoutField *field) {
    return format_size(&(Row){.field = field, .bits = field_bits(field)});
}

/* What a type's name alone tells: `f`, `u`, `i`, `b` or `*`; 0 for one that could be anything. */
static char kind_by_name(const char *name) {
    static const struct {
        char kind;
        const char *pattern;
    } kinds[] = {
        {'*', "^&|\\*"},
        {'f', "\\b(float|double|f\\d+)\\b"},
        {'b', "\\b(_Bool|bool)\\b"},
        {'u', "\\b(unsigned|_*u(int)?\\d+(_t)?|uintptr_t|size_t|usize)\\b"},
        {'i', "\\b(signed|short|int|long|(int|i|_*s)\\d+(_t)?|intptr_t|ssize_t|isize)\\b"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(kinds) && !strpbrk(name, "<{"); i++)
        if (g_regex_match_simple(kinds[i].pattern, name, 0, 0) && (!i || *name != '('))
            return kinds[i].kind;
    return 0;
}

/* Older JSON and Rust source give only the name, which another compiler spells otherwise. */
static bool has_changed_type(const LayoutField *old, const LayoutField *new) {
    if (old->underlying && new->underlying)
        return !g_str_equal(old->underlying, new->underlying);
    if (g_str_equal(old->type_name, new->type_name))
        return false;
    char was = kind_by_name(old->type_name) ?: kind_by_name(old->underlying ?: "");
    char is = kind_by_name(new->type_name) ?: kind_by_name(new->underlying ?: "");
    return was && is && was != is;
}

static void compare_types(json_t *changes, const char *prefix, const Layout *old,
                          const Layout *new);

static void compare_fields(json_t *changes, const char *prefix, Fields old, Fields new) {
    g_autoptr(GPtrArray) old_keys = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) new_keys = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) old_index = index_fields(old, old_keys);
    g_autoptr(GHashTable) new_index = index_fields(new, new_keys);
    for (uint32_t i = 0; i < old.count; i++)
        if (!is_filler(&old.items[i]) && !g_hash_table_contains(new_index, old_keys->pdata[i]))
            note(changes, "%s%s: removed from offset %s", prefix, (char *)old_keys->pdata[i],
                 offset_of(&old.items[i]).text);
    for (uint32_t i = 0; i < new.count; i++) {
        const char *key = new_keys->pdata[i];
        const LayoutField *was = g_hash_table_lookup(old_index, key), *is = &new.items[i];
        if (is_filler(is))
            continue;
        if (!was) {
            note(changes, "%s%s: added at offset %s, size %s", prefix, key, offset_of(is).text,
                 size_of(is).text);
            continue;
        }
        if (was->bit_offset != is->bit_offset)
            note(changes, "%s%s: offset %s -> %s", prefix, key, offset_of(was).text,
                 offset_of(is).text);
        if (field_bits(was) != field_bits(is))
            note(changes, "%s%s: size %s -> %s", prefix, key, size_of(was).text, size_of(is).text);
        bool is_renamed = !g_str_equal(was->type_name, is->type_name);
        if (field_bits(was) == field_bits(is) && has_changed_type(was, is))
            note(changes, "%s%s: type %s -> %s", prefix, key,
                 is_renamed ? was->type_name : was->underlying,
                 is_renamed ? is->type_name : is->underlying);
        g_autofree char *inside = g_strconcat(prefix, key, ".", NULL);
        if (was->inner && is->inner)
            compare_types(changes, inside, was->inner, is->inner);
    }
}

static const Variant *find_variant(const Layout *type, const char *name, uint32_t likely) {
    for (uint32_t i = 0; i < type->variant_count; i++)
        if (!strcmp(type->variants[(likely + i) % type->variant_count].name, name))
            return &type->variants[(likely + i) % type->variant_count];
    return NULL;
}

static NumberText value_of(const Variant *variant) {
    return variant->has_tag_value ? format_tag_value(variant->tag_value) : (NumberText){"none"};
}

static void compare_types(json_t *changes, const char *prefix, const Layout *old,
                          const Layout *new) {
    if (old->kind != new->kind)
        note(changes, "%s%s -> %s", prefix, type_kind_name(old->kind), type_kind_name(new->kind));
    note_number(changes, prefix, "size", old->shape.size, new->shape.size);
    note_number(changes, prefix, "alignment", old->shape.align, new->shape.align);
    note_number(changes, prefix, "tag offset", old->tag.offset, new->tag.offset);
    note_number(changes, prefix, "tag size", old->tag.size, new->tag.size);
    compare_fields(changes, prefix, old->fields, new->fields);
    for (uint32_t i = 0; i < old->variant_count; i++)
        if (!find_variant(new, old->variants[i].name, i))
            note(changes, "variant %s: removed", old->variants[i].name);
    for (uint32_t i = 0; i < new->variant_count; i++) {
        const Variant *is = &new->variants[i], *was = find_variant(old, is->name, i);
        if (!was) {
            note(changes, "variant %s: added", is->name);
            continue;
        }
        if (strcmp(value_of(was).text, value_of(is).text) != 0)
            note(changes, "variant %s: tag %s -> %s", is->name, value_of(was).text,
                 value_of(is).text);
        g_autofree char *inside = g_strconcat(is->name, ".", NULL);
        compare_fields(changes, inside, was->fields, is->fields);
    }
}

/* One name can have several layouts in a program. Anonymous types are named after their line,
 * which moves with every edit, so they are left out. */
static GHashTable *group_by_name(const Catalog *catalog) {
    GHashTable *groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < catalog->types->len; i++) {
        Layout *type = catalog->types->pdata[i];
        if (type_is_anonymous(type))
            continue;
        if (!g_hash_table_contains(groups, type->name))
            g_hash_table_insert(groups, (char *)type->name, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(groups, type->name), type);
    }
    return groups;
}

/* The layouts of `group` that `other` lacks. */
static GPtrArray *unmatched(const GPtrArray *group, const Catalog *other) {
    GPtrArray *left = g_ptr_array_new();
    for (guint i = 0; i < group->len; i++)
        if (!g_hash_table_contains(other->distinct, group->pdata[i]))
            g_ptr_array_add(left, group->pdata[i]);
    return left;
}

static json_t *compare_groups(const GPtrArray *old_group, const Catalog *old,
                              const GPtrArray *new_group, const Catalog *new) {
    g_autoptr(GPtrArray) gone = unmatched(old_group, new);
    g_autoptr(GPtrArray) come = unmatched(new_group, old);
    json_t *changes = json_array();
    for (guint i = 0; i < new_group->len; i++) {
        const Layout *was = g_hash_table_lookup(old->distinct, new_group->pdata[i]);
        if (was)
            compare_types(changes, "", was, new_group->pdata[i]);
    }
    for (guint i = 0; i < MAX(gone->len, come->len); i++)
        compare_types(changes, "", i < gone->len ? gone->pdata[i] : old_group->pdata[0],
                      i < come->len ? come->pdata[i] : new_group->pdata[0]);
    return changes;
}

static GList *sorted_names(GHashTable *groups) {
    return g_list_sort(g_hash_table_get_keys(groups), (GCompareFunc)g_strcmp0);
}

static void print_names(const char *verb, const json_t *names, FILE *out) {
    for (size_t i = 0; i < json_array_size(names); i++)
        fprintf(out, "%s: %s\n", verb, json_string_value(json_array_get(names, i)));
}

static void print_changes(const json_t *changed, guint compared, FILE *out) {
    size_t count = json_array_size(changed);
    for (size_t i = 0; i < count; i++) {
        const json_t *entry = json_array_get(changed, i),
                     *lines = json_object_get(entry, "changes");
        fprintf(out, "changed: %s\n", json_string_value(json_object_get(entry, "name")));
        for (size_t j = 0; j < json_array_size(lines); j++)
            fprintf(out, "    %s\n", json_string_value(json_array_get(lines, j)));
    }
    fprintf(out, "%zu of the %u type%s in both changed.\n", count, compared, plural(compared));
}

bool view_difference(const Catalog *old, const Catalog *new, bool as_json, FILE *out) {
    g_autoptr(GHashTable) old_groups = group_by_name(old);
    g_autoptr(GHashTable) new_groups = group_by_name(new);
    g_autoptr(GList) old_names = sorted_names(old_groups);
    g_autoptr(GList) new_names = sorted_names(new_groups);
    json_t *added = json_array(), *removed = json_array(), *changed = json_array();
    json_auto_t *report = json_pack("{sisososo}", "version", LAYOUT_JSON_VERSION, "changed",
                                    changed, "added", added, "removed", removed);
    for (GList *name = old_names; name; name = name->next)
        if (!g_hash_table_contains(new_groups, name->data))
            json_array_append_new(removed, json_string(name->data));
    for (GList *name = new_names; name; name = name->next) {
        const GPtrArray *was = g_hash_table_lookup(old_groups, name->data);
        if (!was) {
            json_array_append_new(added, json_string(name->data));
            continue;
        }
        json_auto_t *changes =
            compare_groups(was, old, g_hash_table_lookup(new_groups, name->data), new);
        if (json_array_size(changes))
            json_array_append_new(changed,
                                  json_pack("{sssO}", "name", name->data, "changes", changes));
    }
    if (as_json) {
        json_dumpf(report, out, JSON_INDENT(1));
        fputc('\n', out);
    } else {
        print_names("added", added, out);
        print_names("removed", removed, out);
        print_changes(changed, g_hash_table_size(new_groups) - json_array_size(added), out);
    }
    return json_array_size(changed) > 0;
}
