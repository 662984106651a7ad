#include "infer/domain/names.h"

#include "link/numbering.h"

#include <glib.h>

const Local *local_named(const Entity *function, const char *name, uint32_t line) {
    const Unit *unit = function->module->unit;
    const Local *found = NULL;
    for (LocalId id = {0}; function->body && id.index < function->body->locals.count; id.index++) {
        const Local *local = body_local(unit, function->body, id);
        if (g_str_equal(unit_string(unit, local->name), name) &&
            (!found || local->span.line <= line))
            found = local;
    }
    return found;
}

const Record *record_under(const Module *module, TypeId id) {
    for (const Type *type;
         (type = unit_type(module->unit, id))->kind == TYPE_POINTER || type->kind == TYPE_ARRAY;)
        id = type->target;
    return module->records[id.index];
}

/* The record that a term points to, as the place that names it is declared; or NULL. */
static const Record *record_of(Speller speller, const Term *root) {
    const Local *local = root->name ? local_named(speller.function, root->name, UINT32_MAX) : NULL;
    if (local)
        return record_under(speller.function->module, local->type);
    const Member *member = slot_member(speller.program, root->slot);
    if (member)
        return record_under(member->module, member->field->type);
    const Entity *global = root->kind == TERM_GLOBAL ? speller.program->entities[root->number]
                                                     : slot_global(speller.program, root->slot);
    return global ? record_under(global->module, global->symbol->type) : NULL;
}

/* `env.v`: the way from a record to a field of one that it embeds; NULL if there is none. */
static const char *member_path(Pool *pool, const Record *record, int64_t offset,
                               const Member *target) {
    for (uint32_t i = 0; record && i < record->member_count; i++) {
        const Member *member = &record->members[i];
        int64_t within = offset - (int64_t)member->field->bit_offset;
        if (member == target && !within)
            return member->name;
        const char *rest =
            within < 0 ? NULL : member_path(pool, member_record(member), within, target);
        if (rest)
            return *member->name ? pool_format(pool, "%s.%s", member->name, rest) : rest;
    }
    return NULL;
}

static const char *field_spelling(Speller speller, Address address, int depth);

static const char *spelling(Speller speller, const Term *term, int depth) {
    enum { DEEPEST_NAME = 6 };
    term = term->root;
    if (term->name && *term->name)
        return term->name;
    if (term->kind == TERM_GLOBAL || term->kind == TERM_FUNCTION)
        return speller.program->entities[term->number]->name;
    Address place = term->kind == TERM_LOAD
                        ? (Address){term->a, (int32_t)term->number, 0, term->slot}
                        : (Address){term->holder, 8 * term->holder_offset, 0, term->slot};
    return place.base && depth < DEEPEST_NAME ? field_spelling(speller, place, depth + 1) : NULL;
}

static const char *field_spelling(Speller speller, Address address, int depth) {
    Pool *pool = speller.pool;
    const Term *base = address.base;
    if (slot_global(speller.program, address.slot))
        return slot_global(speller.program, address.slot)->name;
    const Member *member = slot_member(speller.program, address.slot);
    const char *whole = spelling(speller, base, depth);
    bool is_variable = base->root->kind == TERM_LOCAL || base->root->kind == TERM_GLOBAL;
    if (!whole)
        return member && *member->name ? member->name : NULL;
    if (base != base->root)
        return pool_format(pool, "%s[..]%s%s", whole, member ? "." : "",
                           member ? member->name : "");
    if (!member)
        return is_variable ? whole : pool_format(pool, "*%s", whole);
    const char *path = member_path(pool, record_of(speller, base), address.offset, member);
    return pool_format(pool, *whole == '*' ? "(%s)%s%s" : "%s%s%s", whole, is_variable ? "." : "->",
                       path ?: member->name);
}

const char *term_spelling(Speller speller, const Term *term) {
    return spelling(speller, term, 0);
}

const char *address_spelling(Speller speller, Address address) {
    return field_spelling(speller, address, 0);
}

static const char *operand_spelling(Pool *pool, const Text *text, const Operand *value) {
    if (value->kind == OPERAND_INTEGER)
        return pool_format(pool, "%" G_GINT64_FORMAT, value->integer);
    return value->kind == OPERAND_PLACE ? place_spelling(pool, text, value->place) : NULL;
}

static const char *local_spelling(Pool *pool, const Text *text, PlaceId id) {
    const Local *local = body_local(text->unit, text->body, text_place(text, id)->local);
    if (local->name.index)
        return local_is_users(text->unit, local) ? unit_string(text->unit, local->name) : NULL;
    const Statement *definition = text_definition(text, &(Operand){OPERAND_PLACE, .place = id});
    return definition && definition->kind <= STATEMENT_CONVERT
               ? operand_spelling(pool, text, &definition->a)
               : NULL;
}

/* What stands before a `.` or a `[`, with the `->` or `.` that a field would need. */
static const char *base_spelling(Pool *pool, const Text *text, PlaceId id, const char **joint) {
    const Place *place = text_place(text, id);
    if (place->kind == PLACE_FIELD && !unit_field(text->unit, place->field)->name.index)
        return base_spelling(pool, text, place->base, joint);
    *joint = place->kind == PLACE_DEREF ? "->" : ".";
    const char *base = place_spelling(pool, text, place->kind == PLACE_DEREF ? place->base : id);
    return base && *base == '*' ? pool_format(pool, "(%s)", base) : base;
}

const char *place_spelling(Pool *pool, const Text *text, PlaceId id) {
    const Place *place = text_place(text, id);
    const char *joint, *base, *index;
    switch (place->kind) {
    case PLACE_LOCAL:
        return local_spelling(pool, text, id);
    case PLACE_GLOBAL:
        return text->module->entities[place->symbol.index]->name;
    case PLACE_DEREF:
        base = place_spelling(pool, text, place->base);
        return base ? pool_format(pool, "*%s", base) : NULL;
    case PLACE_FIELD:
        base = base_spelling(pool, text, place->base, &joint);
        return base ? pool_format(
                          pool, "%s%s%s", base, joint,
                          unit_string(text->unit, unit_field(text->unit, place->field)->name))
                    : NULL;
    default:
        base = base_spelling(pool, text, place->base, &joint);
        index = operand_spelling(pool, text, &place->subscript);
        return base ? pool_format(pool, "%s[%s]", base, index ? index : "..") : NULL;
    }
}

Location site_location(const Site *site) {
    return span_location(site->function->module->unit, *site->span);
}

const Site *site_innermost(const Site *site) {
    while (site->inner)
        site = site->inner;
    return site;
}

const char *site_chain(Pool *pool, const Site *site) {
    enum { LONGEST_CHAIN = 6 };
    if (!site->inner || !site->callee)
        return "";
    g_autoptr(GString) chain = g_string_new(site->callee);
    int length = 1;
    for (site = site->inner; site; site = site->inner) {
        if (++length == LONGEST_CHAIN && site->inner)
            g_string_append(chain, " -> ...");
        else if (site->callee && (length < LONGEST_CHAIN || !site->inner))
            g_string_append_printf(chain, " -> %s", site->callee);
    }
    return strchr(chain->str, ' ') ? pool_format(pool, " (%s)", chain->str) : "";
}

char *record_spelling(const Record *record, const char *variable) {
    if (variable)
        return g_strdup_printf("`%s`", variable);
    return record->name[record_stem_length(record)] ? g_strdup("an unnamed record")
                                                    : g_strdup_printf("a `%s`", record->name);
}
