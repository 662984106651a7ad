/* Reads the annotations of <tenure/annotations.h> from a type's tags. */
#include "ir/annotation.h"

#include <glib.h>
#include <string.h>

static const char *const role_tags[] = {
    [ROLE_NONE] = "unannotated", [ROLE_OWN] = "tn_own", [ROLE_REF] = "tn_ref",
    [ROLE_MUT] = "tn_mut",       [ROLE_OUT] = "tn_out", [ROLE_SINK] = "tn_sink",
};

typedef struct {
    const char *start;
    size_t length;
} Text;

const char *role_spelling(Role role) {
    return role_tags[role];
}

/* Cuts the next item off a list; false at its end. */
static bool next_item(Text *list, char separator, Text *item) {
    if (!list->length)
        return false;
    const char *end = memchr(list->start, separator, list->length);
    *item = (Text){list->start, end ? (size_t)(end - list->start) : list->length};
    size_t used = item->length + (end != NULL);
    *list = (Text){list->start + used, list->length - used};
    return true;
}

static bool skip_prefix(Text *text, const char *prefix) {
    size_t length = strlen(prefix);
    if (text->length < length || memcmp(text->start, prefix, length) != 0)
        return false;
    *text = (Text){text->start + length, text->length - length};
    return true;
}

static bool text_is(Text text, const char *word) {
    return skip_prefix(&text, word) && !text.length;
}

static Text tags_of(const Unit *unit, TypeId type) {
    const char *tags = unit_string(unit, unit_type(unit, type)->tags);
    return (Text){tags, strlen(tags)};
}

/* Macros such as NULL arrive expanded, with spaces and parentheses that mean nothing here. */
static Text compact(Text text, char *buffer, size_t size) {
    size_t length = 0;
    for (size_t i = 0; i < text.length && length + 1 < size; i++)
        if (!strchr(" ()", text.start[i]))
            buffer[length++] = text.start[i];
    buffer[length] = '\0';
    return (Text){buffer, length};
}

static bool read_condition(Text written, Condition *condition) {
    static const struct {
        const char *spelling;
        Operator operation;
    } comparisons[] = {
        {"==", OPERATOR_EQUAL},         {"!=", OPERATOR_NOT_EQUAL}, {"<=", OPERATOR_LESS_EQUAL},
        {">=", OPERATOR_GREATER_EQUAL}, {"<", OPERATOR_LESS},       {">", OPERATOR_GREATER},
    };
    char buffer[64];
    Text text = compact(written, buffer, sizeof buffer);
    bool is_negated = skip_prefix(&text, "!");
    if (!skip_prefix(&text, "result"))
        return false;
    *condition = (Condition){is_negated ? OPERATOR_EQUAL : OPERATOR_NOT_EQUAL, 0};
    if (!text.length || is_negated)
        return !text.length;
    for (size_t i = 0; i < G_N_ELEMENTS(comparisons); i++) {
        if (!skip_prefix(&text, comparisons[i].spelling))
            continue;
        skip_prefix(&text, "void*");
        char *end;
        *condition = (Condition){comparisons[i].operation, g_ascii_strtoll(text.start, &end, 0)};
        return end != text.start && !end[strspn(end, "uUlL")];
    }
    return false;
}

Annotation annotation_read(const Unit *unit, TypeId type) {
    Annotation annotation = {0};
    for (Text tags = tags_of(unit, type), tag; next_item(&tags, ';', &tag);) {
        if (skip_prefix(&tag, "tn_from:")) {
            annotation.has_lenders = true;
        } else if (skip_prefix(&tag, "tn_if:")) {
            annotation.has_condition = read_condition(tag, &annotation.condition);
            annotation.is_malformed |= !annotation.has_condition;
        } else {
            for (Role role = ROLE_OWN; role <= ROLE_SINK; role++) {
                if (!text_is(tag, role_tags[role]))
                    continue;
                annotation.is_malformed |= annotation.role && annotation.role != role;
                annotation.role = role;
            }
        }
    }
    return annotation;
}

/* A parameter is named, or counted from 1. Gives its bit, or 0. */
static uint64_t parameter_bit(const Unit *unit, Rows parameters, Text name) {
    uint64_t position = g_ascii_strtoull(name.start, NULL, 10);
    for (uint32_t i = 0; i < parameters.count && i < 64; i++) {
        const char *declared = unit_string(unit, unit->fields[parameters.first + i].name);
        if (position == i + 1 || (*declared && text_is(name, declared)))
            return UINT64_C(1) << i;
    }
    return 0;
}

Lenders annotation_lenders(const Unit *unit, TypeId function, TypeId type) {
    Lenders lenders = {0};
    for (Text tags = tags_of(unit, type), tag; next_item(&tags, ';', &tag);) {
        if (!skip_prefix(&tag, "tn_from:"))
            continue;
        for (Text written; next_item(&tag, ',', &written);) {
            char buffer[256];
            Text name = compact(written, buffer, sizeof buffer);
            if (text_is(name, "static"))
                continue;
            uint64_t *set = skip_prefix(&name, "*") ? &lenders.inner : &lenders.direct;
            uint64_t bit = parameter_bit(unit, unit_type(unit, function)->members, name);
            *set |= bit;
            lenders.is_malformed |= !bit;
        }
    }
    return lenders;
}

bool annotation_has_tag(const Unit *unit, TypeId type, const char *wanted) {
    for (Text tags = tags_of(unit, type), tag; next_item(&tags, ';', &tag);)
        if (text_is(tag, wanted))
            return true;
    return false;
}

static bool any_level_is_annotated(const Unit *unit, TypeId id) {
    for (;; id = unit_type(unit, id)->target) {
        const Type *type = unit_type(unit, id);
        if (type->tags.index && strstr(unit_string(unit, type->tags), "tn_"))
            return true;
        if (type->kind != TYPE_POINTER && type->kind != TYPE_ARRAY)
            return false;
    }
}

bool annotation_in_signature(const Unit *unit, TypeId function) {
    const Type *type = unit_type(unit, function);
    if (!unit->has_annotations || type->kind != TYPE_FUNCTION)
        return false;
    for (uint32_t i = 0; i < type->members.count; i++)
        if (any_level_is_annotated(unit, unit->fields[type->members.first + i].type))
            return true;
    return any_level_is_annotated(unit, type->target);
}
