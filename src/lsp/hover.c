/* Finds what a name in the text stands for. The IR has no place for each word, so a field is looked
 * for among the places of the function around it. */
#include "lsp/hover.h"

#include <string.h>

#include "base/paths.h"
#include "base/words.h"
#include "link/member_names.h"
#include "report/formats.h"

typedef struct {
    const Program *program;
    Location where;
    const char *name;
    const char *owner; /* the word before its `.` or `->`, which may be empty; else NULL */
} Question;

Location name_around(Sources *sources, Location where) {
    Text line = sources_line(sources, where.file, where.line);
    while (line.start && where.column > 1 && is_word_byte(line.start[where.column - 2]))
        where.column--;
    const char *word = line.start ? line.start + where.column - 1 : "";
    where.length = g_ascii_isdigit(*word) ? 0 : word_length(word);
    return where;
}

static char *owner_before(Text before) {
    g_autofree char *text = g_strchomp(g_strndup(before.start, before.length));
    if (!g_str_has_suffix(text, ".") && !g_str_has_suffix(text, "->"))
        return NULL;
    text[strlen(text) - (g_str_has_suffix(text, ".") ? 1 : 2)] = '\0';
    const char *word = text + strlen(g_strchomp(text));
    while (word > text && is_word_byte(word[-1]))
        word--;
    return g_strdup(word);
}

static bool is_in_file(const Question *question, const Unit *unit, StringId file) {
    const char *path = unit_string(unit, file);
    if (!g_str_has_suffix(path, strrchr(question->where.file, '/')))
        return false;
    g_autofree char *real = path_resolve(path);
    return g_str_equal(real, question->where.file);
}

/* The last one that starts at or above the name. */
static const Entity *function_around(const Question *question) {
    const Entity *nearest = NULL;
    for (uint32_t i = 0; i < question->program->entity_count; i++) {
        const Entity *entity = question->program->entities[i];
        Span span = entity->symbol->span;
        if (entity->body && span.line <= question->where.line &&
            (!nearest || span.line > nearest->symbol->span.line) &&
            is_in_file(question, entity->module->unit, span.file))
            nearest = entity;
    }
    return nearest;
}

static const char *last_name_of(const Entity *function, PlaceId id) {
    const Unit *unit = function->module->unit;
    const Place *place = unit_place(unit, id);
    if (place->kind == PLACE_DEREF || place->kind == PLACE_INDEX)
        return last_name_of(function, place->base);
    return unit_string(unit, place->kind == PLACE_FIELD ? unit_field(unit, place->field)->name
                             : place->kind == PLACE_GLOBAL
                                 ? unit_symbol(unit, place->symbol)->name
                                 : body_local(unit, function->body, place->local)->name);
}

static const Member *member_used(const Question *question, const Entity *function) {
    const Unit *unit = function->module->unit;
    const Member *only = NULL;
    bool is_ambiguous = false;
    Rows places = function->body->places;
    for (PlaceId id = {places.first}; id.index < places.first + places.count; id.index++) {
        const Place *place = unit_place(unit, id);
        const Member *member =
            place->kind == PLACE_FIELD ? place_member(function->module, id) : NULL;
        if (!member || !g_str_equal(member->name, question->name))
            continue;
        if (g_str_equal(last_name_of(function, place->base), question->owner))
            return member;
        is_ambiguous |= only && only != member;
        only = member;
    }
    return is_ambiguous ? NULL : only;
}

static const Member *member_declared(const Question *question) {
    for (uint32_t i = 0; i < question->program->member_count; i++) {
        const Member *member = question->program->members[i];
        if (member->field->span.line == question->where.line &&
            g_str_equal(member->name, question->name) &&
            is_in_file(question, member->module->unit, member->field->span.file))
            return member;
    }
    return NULL;
}

static bool has_local(const Entity *function, const char *name) {
    const Unit *unit = function->module->unit;
    for (uint32_t i = FIRST_PARAMETER; i < function->body->locals.count; i++)
        if (g_str_equal(unit_string(unit, body_local(unit, function->body, (LocalId){i})->name),
                        name))
            return true;
    return false;
}

/* As the unit of the function around it links the name; else one that this file can see. */
static const Entity *entity_named(const Question *question, const Entity *function) {
    if (function && has_local(function, question->name))
        return NULL;
    const Unit *unit = function ? function->module->unit : NULL;
    for (uint32_t i = 1; unit && i < unit->symbols_count; i++)
        if (g_str_equal(unit_string(unit, unit->symbols[i].name), question->name))
            return function->module->entities[i];
    for (uint32_t i = 0; i < question->program->entity_count; i++) {
        const Entity *entity = question->program->entities[i];
        if (g_str_equal(entity->name, question->name) &&
            (!entity->symbol->is_internal ||
             is_in_file(question, entity->module->unit, entity->symbol->declared.file)))
            return entity;
    }
    return NULL;
}

json_t *hover_in(const Workspace *workspace, Sources *sources, Location name,
                 const Program *program, const Inference *inference, const FileNames *names) {
    Excerpt excerpt = sources_excerpt(sources, name);
    g_autofree char *word = g_strndup(excerpt.marked.start, excerpt.marked.length);
    g_autofree char *owner = owner_before(excerpt.before);
    const Question question = {program, name, word, owner};
    const Entity *function = function_around(&question);
    const Member *member = !owner     ? member_declared(&question)
                           : function ? member_used(&question, function)
                                      : NULL;
    const Entity *entity = member || owner ? NULL : entity_named(&question, function);
    if (!member && !entity)
        return NULL;
    g_autofree char *contract = member ? infer_explain_member(inference, member, names)
                                : entity->symbol->is_function
                                    ? infer_explain(inference, entity)
                                    : infer_explain_global(inference, entity, names);
    g_autofree char *field = member ? member_full_name(program, member) : NULL;
    g_autofree char *text = g_strdup_printf("`%s`\n%s", field ?: word, g_strchomp(contract));
    return json_pack("{s{ss so} so}", "contents", "kind", "plaintext", "value", json_text(text),
                     "range", workspace_range(workspace, sources, name));
}
