#include "ownership/sources.h"

enum { MOST_STEPS = 48 };

Text text_read(const Entity *function, Pool *pool) {
    const Unit *unit = function->module->unit;
    Rows rows = body_statements(unit, function->body);
    Text text = {function,
                 function->module,
                 unit,
                 function->body,
                 &unit->statements[rows.first],
                 &unit->statements[rows.first + rows.count],
                 POOL_NEW(pool, const Block *, rows.count),
                 POOL_NEW(pool, uint32_t, function->body->locals.count),
                 POOL_NEW(pool, uint32_t, rows.count + 1)};
    for (uint32_t i = 0; i < function->body->blocks.count; i++) {
        const Block *block = body_block(unit, function->body, (BlockId){i});
        for (uint32_t j = 0; j < block->statements.count; j++)
            text.blocks[block->statements.first + j - rows.first] = block;
    }
    for (uint32_t row = 1; row <= rows.count; row++) {
        const Statement *statement = &text.first[row - 1];
        uint32_t local = text_local(&text, statement->target);
        if (local && statement->kind < STATEMENT_LIVE) {
            text.earlier_assignment[row] = text.last_assignment[local];
            text.last_assignment[local] = row;
        }
    }
    return text;
}

static uint32_t local_in(const Text *text, const Operand *value) {
    return value->kind == OPERAND_PLACE ? text_local(text, value->place) : 0;
}

const Statement *text_definition(const Text *text, const Operand *value) {
    uint32_t local = local_in(text, value), row = text->last_assignment[local];
    return row && !text->earlier_assignment[row] && !text_is_named(text, local)
               ? &text->first[row - 1]
               : NULL;
}

static const Operand *uncopied(const Text *text, const Operand *value) {
    for (int step = 0; step < MOST_STEPS; step++) {
        const Statement *definition = text_definition(text, value);
        if (!definition || definition->kind > STATEMENT_CONVERT)
            break;
        value = &definition->a;
    }
    return value;
}

uint32_t text_variable(const Text *text, const Operand *value) {
    return local_in(text, uncopied(text, value));
}

PlaceId text_addressed(const Text *text, const Operand *value) {
    const Statement *definition = text_definition(text, uncopied(text, value));
    return definition && definition->kind == STATEMENT_ADDRESS &&
                   definition->a.kind == OPERAND_PLACE
               ? definition->a.place
               : (PlaceId){0};
}

uint32_t text_output(const Text *text, const Statement *call, uint32_t argument) {
    PlaceId addressed = text_addressed(text, text_argument(text, call, argument));
    uint32_t variable = text_local(text, addressed);
    return variable && text_pointee(text, text_place(text, addressed)->type) ? variable : 0;
}

uint32_t text_base_variable(const Text *text, PlaceId place) {
    Operand base = place.index ? text_base(text, place) : (Operand){0};
    return base.kind ? text_variable(text, &base) : 0;
}

bool text_replaces_argument(const Text *text, const Statement *store) {
    const Statement *call =
        store->kind <= STATEMENT_CONVERT ? text_definition(text, uncopied(text, &store->a)) : store;
    for (uint32_t i = 0; call && call->kind == STATEMENT_CALL && i < call->arguments.count; i++) {
        const Operand *argument = uncopied(text, text_argument(text, call, i));
        if (argument->kind == OPERAND_PLACE && argument->place.index == store->target.index)
            return true;
    }
    return false;
}

Operand text_base(const Text *text, PlaceId id) {
    const Place *place = text_place(text, id);
    while (place->kind == PLACE_FIELD || place->kind == PLACE_INDEX)
        place = text_place(text, place->base);
    return place->kind == PLACE_DEREF
               ? (Operand){OPERAND_PLACE, text_place(text, place->base)->type, .place = place->base}
               : (Operand){0};
}

typedef struct {
    const Text *text;
    Sources *sources;
    uint32_t seen[MOST_STEPS], seen_count;
    uint32_t steps;
} Search;

static void add(Search *search, Source source) {
    if (search->sources->count < MOST_SOURCES)
        search->sources->at[search->sources->count++] = source;
}

static void search_value(Search *search, const Operand *value);

static bool adds_bytes(const Text *text, const Statement *statement) {
    return statement->kind == STATEMENT_OFFSET &&
           unit_type(text->unit, unit_type(text->unit, statement->a.type)->target)->size <= 1;
}

bool statement_measures(const Text *text, const Statement *statement) {
    return statement->kind == STATEMENT_BINARY &&
           (statement->operation >= OPERATOR_EQUAL ||
            (statement->operation == OPERATOR_SUBTRACT && text_pointee(text, statement->b.type)));
}

static void search_local(Search *search, uint32_t local) {
    const Text *text = search->text;
    for (uint32_t i = 0; i < search->seen_count; i++)
        if (search->seen[i] == local)
            return;
    if (search->seen_count == MOST_STEPS)
        return;
    search->seen[search->seen_count++] = local;
    if (local - FIRST_PARAMETER < text->body->parameter_count)
        add(search, (Source){SOURCE_PARAMETER, .parameter = local - FIRST_PARAMETER});
    for (uint32_t row = text->last_assignment[local]; row && search->steps++ < MOST_STEPS;
         row = text->earlier_assignment[row]) {
        const Statement *statement = &text->first[row - 1];
        search->sources->is_shifted |= adds_bytes(text, statement);
        if (statement->kind == STATEMENT_CALL)
            add(search, (Source){SOURCE_CALL, .call = statement});
        else if (statement->kind == STATEMENT_ADDRESS && statement->a.kind == OPERAND_PLACE)
            add(search, (Source){SOURCE_ADDRESS, .place = statement->a.place});
        else if (statement->kind <= STATEMENT_OFFSET && !statement_measures(text, statement))
            search_value(search, &statement->a);
        else
            add(search, (Source){SOURCE_OTHER, .parameter = 0});
    }
}

static void search_value(Search *search, const Operand *value) {
    const Text *text = search->text;
    if (value->kind != OPERAND_PLACE) {
        if (value->kind != OPERAND_INTEGER)
            add(search, (Source){SOURCE_OTHER, .parameter = 0});
        return;
    }
    const Place *place = text_place(text, value->place);
    if (place->kind == PLACE_LOCAL) {
        search_local(search, place->local.index);
        return;
    }
    uint32_t pointer = place->kind == PLACE_DEREF ? text_local(text, place->base) : 0;
    add(search, (Source){SOURCE_READ, .place = value->place});
    for (uint32_t row = pointer ? text->last_assignment[pointer] : 0;
         row && search->steps++ < MOST_STEPS; row = text->earlier_assignment[row]) {
        const Statement *statement = &text->first[row - 1];
        PlaceId addressed =
            statement->kind == STATEMENT_ADDRESS && statement->a.kind == OPERAND_PLACE
                ? statement->a.place
            : statement->kind == STATEMENT_COPY ? text_addressed(text, &statement->a)
                                                : (PlaceId){0};
        if (addressed.index)
            search_value(search, &(Operand){OPERAND_PLACE, .place = addressed});
    }
}

void sources_of(const Text *text, const Operand *value, Sources *sources) {
    Search search;
    search.text = text;
    search.sources = sources;
    search.seen_count = search.steps = sources->count = 0;
    sources->is_shifted = false;
    search_value(&search, value);
}

void sources_assigned(const Text *text, const Statement *assignment, Sources *sources) {
    sources->at[0] = (Source){SOURCE_CALL, .call = assignment};
    sources->count = 1;
    sources->is_shifted = false;
    if (statement_measures(text, assignment))
        sources->at[0] = (Source){SOURCE_OTHER, .parameter = 0};
    else if (assignment->kind != STATEMENT_CALL)
        sources_of(text, &assignment->a, sources);
}

PlaceId text_field_read(const Text *text, const Operand *value) {
    const Statement *copy = text_definition(text, value);
    if (copy && copy->kind <= STATEMENT_CONVERT)
        return text_field_read(text, &copy->a);
    return value->kind == OPERAND_PLACE && text_place(text, value->place)->kind == PLACE_FIELD
               ? value->place
               : (PlaceId){0};
}
