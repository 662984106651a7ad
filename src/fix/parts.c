/* Traces each field that the function sets. One that cannot be released is left to the check. */
#include "fix/parts.h"

#include "fix/hazards.h"
#include "fix/premises.h"
#include "fix/releasers.h"

/* Does the item give a field of the record the result of a call? */
static bool sets_part(const Subject *record, const Item *item) {
    const Function *function = record->function;
    PlaceId target = item->statement ? item->statement->target : (PlaceId){0};
    const Place *field = target.index ? unit_place(function->unit, target) : NULL;
    if (!field || field->kind != PLACE_FIELD)
        return false;
    const Place *whole = unit_place(function->unit, field->base);
    if (whole->kind != PLACE_DEREF || subject_tie(record, whole->base) != TIE_SELF)
        return false;
    const Statement *source = function_source(function, item);
    return source->kind == STATEMENT_CALL && !function_keeps_result(function, source);
}

static bool release_part(Draft *draft, Subject *part, Site site, const char *guard) {
    const Function *function = part->function;
    g_autoptr(GArray) releasers = releasers_of(part, &(Remedy){0});
    const Releaser *releaser = plain_releaser_of(releasers, part);
    if (!releaser)
        return false;
    subject_set_releaser(part, releaser);
    g_auto(Trace) trace = trace_subject(part, &(Trial){.sites = &site, .site_count = 1});
    Seen seen = trace_at(&trace, site);
    if ((seen.holds & ~HOLDS(EMPTY)) != HOLDS(OWNED) ||
        !(part->is_shallow || seen_is_like(seen, (Seen){.written = ALL_WRITTEN})) ||
        subject_is_hidden_before(part, site.statement))
        return false;
    bool needs_test = (seen.holds & HOLDS(EMPTY) || seen.may_fail) && !releaser->accepts_null;
    draft_add(draft, function, site, TURN_STATEMENT,
              both_tests(function, guard, needs_test ? presence_test(part) : NULL),
              pool_format(function->pool, "%s;", releaser->call));
    return true;
}

uint32_t release_parts(Draft *draft, const Subject *record, Site site, const char *guard) {
    const Function *function = record->function;
    g_autoptr(GHashTable) released = g_hash_table_new(g_str_hash, g_str_equal);
    EACH_ITEM(item, function) {
        Subject part;
        if (!sets_part(record, item) ||
            !subject_of_place(&part, function, item->statement->target) ||
            g_hash_table_contains(released, part.spelling))
            continue;
        subject_set_owning(&part, false);
        part.origin = span_position(function_source(function, item)->span);
        part.goes_with_owner = true;
        if (release_part(draft, &part, site, guard))
            g_hash_table_add(released, (char *)part.spelling);
    }
    return g_hash_table_size(released);
}

/* Is the place an element of what the subject, or the same field elsewhere, points to; or in one?
 */
static bool is_in_element(const Subject *array, const Entity *user, PlaceId id) {
    const Unit *unit = user->module->unit;
    for (; id.index && unit_place(unit, id)->kind > PLACE_GLOBAL; id = unit_place(unit, id)->base) {
        const Place *first = unit_place(unit, unit_place(unit, id)->base);
        if (unit_place(unit, id)->kind != PLACE_INDEX || first->kind != PLACE_DEREF)
            continue;
        if (user == array->function->entity ? subject_tie(array, first->base) == TIE_SELF
                                            : place_slot(array->function->workshop->program,
                                                         user->module, first->base) == array->slot)
            return true;
    }
    return false;
}

static bool fills_elements(const Subject *array, const Entity *user) {
    Rows rows = body_statements(user->module->unit, user->body);
    bool stores = false;
    for (uint32_t i = rows.first; i < rows.first + rows.count; i++)
        stores |= is_in_element(array, user, user->module->unit->statements[i].target);
    const Function *function = stores ? function_of(array->function->workshop, user) : NULL;
    for (uint32_t i = 0; function && i < function->item_count; i++) {
        const Item *item = &function->items[i];
        if (!item->statement || !is_in_element(array, user, item->statement->target))
            continue;
        const Statement *source = function_source(function, item);
        if (source->kind == STATEMENT_CALL && call_result(function, source).role == RESULT_OWNED)
            return true;
    }
    return false;
}

bool has_owning_elements(const Subject *array) {
    const Function *function = array->function;
    EACH_ITEM(item, function) {
        int index = item_is_call(item) ? released_argument(function, item->statement) : -1;
        if (index >= 0 && is_in_element(array, function->entity,
                                        argument_place(function, item->statement, index)))
            return false;
    }
    const Program *program = function->workshop->program;
    for (uint32_t i = 0; array->slot && array->is_indirect && i < program->entity_count; i++)
        if (program->entities[i]->body && fills_elements(array, program->entities[i]))
            return true;
    return fills_elements(array, function->entity);
}
