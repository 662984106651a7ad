#include "infer/domain/names.h"

#include "link/numbering.h"

#include <glib.h>

static const char *field_spelling(Pool *pool, const Program *program, const Term *base, Slot slot,
                                  int depth);

static const char *spelling(Pool *pool, const Program *program, const Term *term, int depth) {
    enum { DEEPEST_NAME = 6 };
    term = term->root;
    if (term->name && *term->name)
        return term->name;
    if (term->kind == TERM_GLOBAL || term->kind == TERM_FUNCTION)
        return program->entities[term->number]->name;
    if (depth == DEEPEST_NAME)
        return NULL;
    if (term->kind == TERM_LOAD)
        return field_spelling(pool, program, term->a, term->slot, depth + 1);
    return term->holder ? field_spelling(pool, program, term->holder, term->slot, depth + 1) : NULL;
}

static const char *field_spelling(Pool *pool, const Program *program, const Term *base, Slot slot,
                                  int depth) {
    if (slot_global(program, slot))
        return slot_global(program, slot)->name;
    const Member *member = slot_member(program, slot);
    const char *whole = spelling(pool, program, base, depth);
    bool is_variable = base->root->kind == TERM_LOCAL || base->root->kind == TERM_GLOBAL;
    if (!whole)
        return member && *member->name ? member->name : NULL;
    if (base != base->root)
        return pool_format(pool, "%s[..]%s%s", whole, member ? "." : "",
                           member ? member->name : "");
    if (!member)
        return is_variable ? whole : pool_format(pool, "*%s", whole);
    return pool_format(pool, *whole == '*' ? "(%s)%s%s" : "%s%s%s", whole, is_variable ? "." : "->",
                       member->name);
}

const char *term_spelling(Pool *pool, const Program *program, const Term *term) {
    return spelling(pool, program, term, 0);
}

const char *address_spelling(Pool *pool, const Program *program, const Term *base, Slot slot) {
    return field_spelling(pool, program, base, slot, 0);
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
