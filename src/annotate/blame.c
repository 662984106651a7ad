/* Picks the proposals to give up for a finding that they brought.
 *
 * Suspects are tried from the nearest outwards, and a circle is only entered when all those within
 * it are empty. So one odd caller does not cost a much used function its annotations at once.
 */
#include <string.h>

#include "annotate/table.h"

typedef enum {
    CIRCLE_NAMED,     /* the function's parameters and the fields that the message names */
    CIRCLE_VALUES,    /* the fields and results on the finding's lines */
    CIRCLE_ARGUMENTS, /* the parameters of what is called on those lines */
    CIRCLE_PROTOTYPE, /* the function's own */
    CIRCLE_BODY,      /* all that it mentions */
} Circle;

typedef struct {
    Proposals *proposals;
    const Finding *finding;
    const Entity *function;
    Circle circle;
    bool has_found;
} Search;

/* Takes the key. One that another finding has just cost may be the cause of this one too. */
static void suspect(Search *search, char *key) {
    Proposal *proposal = g_hash_table_lookup(search->proposals->by_key, key);
    g_free(key);
    if (proposal && proposal->was_tried) {
        proposal->is_withdrawn = true;
        search->has_found = true;
    }
}

static bool is_named(const Finding *finding, const char *name) {
    size_t length = strlen(name);
    for (const char *at = finding->message; length && (at = strstr(at + 1, name));)
        if (strchr("`*>.", at[-1]) && strchr("`-.[)", at[length]))
            return true;
    return false;
}

static bool is_on_its_lines(const Finding *finding, Span span) {
    for (uint32_t step = 0; step < finding_step_count(finding); step++)
        if (finding_step(finding, step).where.line == span.line)
            return true;
    return false;
}

static void suspect_fields(Search *search, PlaceId id) {
    const Module *module = search->function->module;
    for (const Place *place = unit_place(module->unit, id); place->kind > PLACE_GLOBAL;
         place = unit_place(module->unit, place->base)) {
        const Member *member =
            place->kind == PLACE_FIELD ? module->members[place->field.index] : NULL;
        if (member)
            suspect(search, key_of_member(member));
    }
}

static void suspect_positions(Search *search, const Entity *function, uint32_t first,
                              uint32_t last) {
    for (uint32_t position = first; position <= last; position++)
        suspect(search, key_of_position(function, position));
}

static void search_statement(Search *search, const Statement *statement) {
    const Module *module = search->function->module;
    const Unit *unit = module->unit;
    bool is_near = is_on_its_lines(search->finding, statement->span);
    bool takes_values =
        search->circle == CIRCLE_BODY || (is_near && search->circle == CIRCLE_VALUES);
    bool takes_arguments =
        search->circle == CIRCLE_BODY || (is_near && search->circle == CIRCLE_ARGUMENTS);
    if (statement->a.kind == OPERAND_SYMBOL && (takes_values || takes_arguments)) {
        const Entity *callee = module->entities[statement->a.symbol.index];
        suspect_positions(search, callee, !takes_values,
                          takes_arguments
                              ? unit_type(callee->module->unit, callee->symbol->type)->members.count
                              : 0);
    }
    if (!takes_values)
        return;
    const Place *target = unit_place(unit, statement->target);
    if (statement->target.index && target->kind == PLACE_LOCAL &&
        target->local.index == RESULT_LOCAL)
        suspect_positions(search, search->function, 0, 0);
    suspect_fields(search, statement->target);
    for (uint32_t i = 0; i <= statement->arguments.count; i++) {
        Operand operand =
            i ? unit->arguments[statement->arguments.first + i - 1].value : statement->a;
        if (operand.kind == OPERAND_PLACE)
            suspect_fields(search, operand.place);
    }
}

static void search_names(Search *search) {
    const Module *module = search->function->module;
    const Unit *unit = module->unit;
    const Body *body = search->function->body;
    for (uint32_t i = FIRST_PARAMETER; i <= body->parameter_count; i++)
        if (is_named(search->finding,
                     unit_string(unit, body_local(unit, body, (LocalId){i})->name)))
            suspect_positions(search, search->function, i, i);
    for (uint32_t p = 0; p < body->places.count && !search->has_found; p++) {
        const Record *record = module->records[unit->places[body->places.first + p].type.index];
        for (uint32_t m = 0; record && m < record->member_count; m++)
            if (is_named(search->finding, record->members[m].name))
                suspect(search, key_of_member(&record->members[m]));
    }
}

static void search_circle(Search *search) {
    const Entity *function = search->function;
    if (search->circle == CIRCLE_NAMED) {
        search_names(search);
    } else if (search->circle == CIRCLE_PROTOTYPE) {
        suspect_positions(search, function, 0, function->body->parameter_count);
    } else {
        Rows rows = body_statements(function->module->unit, function->body);
        for (uint32_t i = 0; i < rows.count; i++)
            search_statement(search, &function->module->unit->statements[rows.first + i]);
    }
}

/* For a finding in a table of functions. */
static void search_initialiser(Search *search, const Entity *table) {
    const Unit *unit = table->module->unit;
    for (const Initial *initial = unit->initials; initial < unit->initials + unit->initials_count;
         initial++) {
        if (unit_symbol(unit, initial->symbol) != table->symbol ||
            initial->value.kind != OPERAND_SYMBOL)
            continue;
        const Symbol *symbol = unit_symbol(unit, initial->value.symbol);
        if (symbol->is_function)
            suspect_positions(search, table->module->entities[initial->value.symbol.index], 0,
                              unit_type(unit, symbol->type)->members.count);
    }
}

bool proposals_blame(Proposals *proposals, const Program *annotated, const Finding *finding) {
    Search search = {.proposals = proposals, .finding = finding};
    for (uint32_t e = 0; e < annotated->entity_count; e++) {
        const Entity *entity = search.function = annotated->entities[e];
        if (strcmp(entity->name, finding->function) != 0 ||
            strcmp(unit_string(entity->module->unit, entity->symbol->span.file),
                   finding->where.file) != 0)
            continue;
        if (!entity->body)
            search_initialiser(&search, entity);
        for (search.circle = CIRCLE_NAMED;
             entity->body && !search.has_found && search.circle <= CIRCLE_BODY; search.circle++)
            search_circle(&search);
    }
    return search.has_found;
}

bool proposals_withdraw_line(Proposals *proposals, const char *file, uint32_t line) {
    bool has_found = false;
    Text text = sources_line(proposals->sources, file, line);
    GHashTableIter all;
    g_hash_table_iter_init(&all, proposals->by_key);
    for (Proposal *proposal;
         text.start && g_hash_table_iter_next(&all, NULL, (void **)&proposal);) {
        for (guint i = 0; i < proposal->spots->len && !proposal->is_withdrawn; i++) {
            Spot spot = g_array_index(proposal->spots, Spot, i);
            proposal->is_withdrawn = g_str_equal(spot.file, file) && spot.at >= text.start &&
                                     spot.at <= text.start + text.length;
            has_found |= proposal->is_withdrawn;
        }
    }
    return has_found;
}
