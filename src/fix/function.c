/* Builds the steps of a function, and names its places. */
#include "fix/function.h"

static void clear_function(void *function) {
    g_ptr_array_unref(((Function *)function)->syntax.all);
}

static GHashTable *find_cleanups(const Program *program) {
    GHashTable *cleanups = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < program->entity_count; i++) {
        const Entity *entity = program->entities[i];
        for (LocalId id = {0}; entity->body && id.index < entity->body->locals.count; id.index++) {
            SymbolId cleanup = body_local(entity->module->unit, entity->body, id)->cleanup;
            if (cleanup.index)
                g_hash_table_add(cleanups, (void *)entity->module->entities[cleanup.index]);
        }
    }
    return cleanups;
}

Workshop workshop_open(const Program *program, const Inference *inference, Sources *sources) {
    return (Workshop){program,
                      inference,
                      calls_find(program),
                      sources,
                      pool_new(),
                      g_hash_table_new_full(NULL, NULL, NULL, clear_function),
                      g_hash_table_new(NULL, NULL),
                      0,
                      g_hash_table_new(NULL, NULL),
                      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
                      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                      find_cleanups(program)};
}

void workshop_close(Workshop *workshop) {
    g_hash_table_unref(workshop->cleanups);
    g_hash_table_unref(workshop->precedents);
    g_hash_table_unref(workshop->calls);
    g_hash_table_unref(workshop->holders);
    g_hash_table_unref(workshop->nulls);
    g_hash_table_unref(workshop->functions);
    pool_free(workshop->pool);
    calls_free(workshop->graph);
}

static void add_item(Function *function, const Statement *statement, const Block *block) {
    Span span = statement ? statement->span : block->span;
    bool is_here = span.file.index == function->entity->symbol->span.file.index;
    function->items[function->item_count++] =
        (Item){statement, block, is_here ? span_position(span) : 0, NO_POSITION, {}};
}

static void add_step(Function *function, uint32_t from, uint32_t to) {
    Rows *steps = &function->items[from].steps;
    if (!steps->count++)
        steps->first = function->step_count;
    function->steps[function->step_count++] = (Step){from, to};
}

static void find_steps(Function *function) {
    const Unit *unit = function->unit;
    const Flow *flow = &function->flow;
    uint32_t most = 1;
    for (const Node *node = flow->nodes; node < flow->nodes + flow->count; node++)
        most += node->block->statements.count + 1 + block_successor_count(node->block);
    function->items = POOL_NEW(function->pool, Item, most);
    function->steps = POOL_NEW(function->pool, Step, most);
    function->items[function->item_count++].starts = NO_POSITION;
    uint32_t *firsts = POOL_NEW(function->pool, uint32_t, flow->count + 1);
    for (uint32_t i = 0; i < flow->count; i++) {
        const Block *block = flow->nodes[i].block;
        firsts[i] = function->item_count;
        for (uint32_t j = 0; j < block->statements.count; j++)
            add_item(function, &unit->statements[block->statements.first + j], block);
        if (block->exit != EXIT_JUMP || !block->statements.count)
            add_item(function, NULL, block);
        function->items[firsts[i]].starts = i;
    }
    firsts[flow->count] = function->item_count;
    add_step(function, 0, firsts[flow->positions[0]]);
    for (uint32_t i = 0; i < flow->count; i++) {
        const Block *block = flow->nodes[i].block;
        uint32_t last = firsts[i + 1] - 1;
        for (uint32_t item = firsts[i]; item < last; item++)
            add_step(function, item, item + 1);
        for (uint32_t j = 0; j < block_successor_count(block); j++)
            add_step(function, last,
                     firsts[flow->positions[block_successor(unit, block, j).index]]);
    }
}

static const char *spell(const Function *function, PlaceId id, bool is_base);

static const char *spell_element(const Function *function, const Place *place) {
    const Place *base = unit_place(function->unit, place->base);
    bool is_pointer =
        base->kind == PLACE_DEREF && unit_type(function->unit, base->type)->kind != TYPE_ARRAY;
    const char *array = spell(function, is_pointer ? base->base : place->base, true);
    const char *index =
        place->subscript.kind == OPERAND_PLACE
            ? spell(function, place->subscript.place, false)
            : pool_format(function->pool, "%" G_GINT64_FORMAT, place->subscript.integer);
    return array && index ? pool_format(function->pool, "%s[%s]", array, index) : NULL;
}

static const char *spell_field(const Function *function, const Place *place) {
    const Unit *unit = function->unit;
    PlaceId owner = place->base;
    while (unit_place(unit, owner)->kind == PLACE_FIELD &&
           !unit_field(unit, unit_place(unit, owner)->field)->name.index)
        owner = unit_place(unit, owner)->base;
    bool is_pointer = unit_place(unit, owner)->kind == PLACE_DEREF;
    const char *record = spell(function, is_pointer ? unit_place(unit, owner)->base : owner, true);
    const char *name = unit_string(unit, unit_field(unit, place->field)->name);
    return record && *name
               ? pool_format(function->pool, "%s%s%s", record, is_pointer ? "->" : ".", name)
               : NULL;
}

static const char *spell(const Function *function, PlaceId id, bool is_base) {
    const Unit *unit = function->unit;
    const Place *place = unit_place(unit, id);
    const char *name;
    switch (place->kind) {
    case PLACE_LOCAL:
        name = unit_string(unit, body_local(unit, function->body, place->local)->name);
        return *name && place->local.index != RESULT_LOCAL ? name : NULL;
    case PLACE_GLOBAL:
        return unit_string(unit, unit_symbol(unit, place->symbol)->name);
    case PLACE_DEREF:
        name = spell(function, place->base, false);
        return name ? pool_format(function->pool, is_base ? "(*%s)" : "*%s", name) : NULL;
    case PLACE_FIELD:
        return spell_field(function, place);
    default:
        return spell_element(function, place);
    }
}

static void find_names(Function *function) {
    const Body *body = function->body;
    function->spellings = POOL_NEW(function->pool, const char *, body->places.count);
    for (uint32_t i = 0; i < body->places.count; i++)
        function->spellings[i] = spell(function, (PlaceId){body->places.first + i}, false);
    function->addresses = POOL_NEW(function->pool, PlaceId, body->locals.count);
    uint32_t *writes = POOL_NEW(function->pool, uint32_t, body->locals.count);
    EACH_ITEM(item, function) {
        const Statement *statement = item->statement;
        if (!statement || !statement->target.index)
            continue;
        const Place *target = unit_place(function->unit, statement->target);
        if (target->kind != PLACE_LOCAL || target->local.index == RESULT_LOCAL ||
            function_spelling(function, statement->target))
            continue;
        bool is_only = !writes[target->local.index]++ && statement->kind == STATEMENT_ADDRESS;
        function->addresses[target->local.index] = is_only ? statement->a.place : (PlaceId){0};
    }
}

/* The variables of a `for` end at the last token of its body, but are no part of that. */
static void move_loop_ends(Function *function) {
    for (Item *item = function->items; item < function->items + function->item_count; item++) {
        if (!item->statement || item->statement->kind != STATEMENT_DEAD)
            continue;
        LocalId local = unit_place(function->unit, item->statement->target)->local;
        Span declared = body_local(function->unit, function->body, local)->span;
        const Syntax *loop = syntax_at(&function->syntax, span_position(declared));
        if (loop && loop->kind == SYNTAX_LOOP && item->at >= loop->last[-1].at)
            item->at = loop->first->at;
    }
}

const Function *function_of(Workshop *workshop, const Entity *entity) {
    Function *function = g_hash_table_lookup(workshop->functions, entity);
    if (function || !entity || !entity->body || !entity->body->blocks.count)
        return function;
    const Unit *unit = entity->module->unit;
    Location name = span_location(unit, entity->symbol->span);
    function = POOL_NEW(workshop->pool, Function, 1);
    *function = (Function){workshop, workshop->pool, entity, unit, entity->body, .file = name.file};
    flow_build(&function->flow, function->pool, unit, entity->body);
    find_steps(function);
    find_names(function);
    if (!syntax_read(&function->syntax, function->pool, workshop->sources, name))
        function->syntax.body = NULL;
    move_loop_ends(function);
    g_hash_table_insert(workshop->functions, (Entity *)entity, function);
    return function;
}

const Function *function_at(Workshop *workshop, Location where, const char *name) {
    const Program *program = workshop->program;
    const Entity *nearest = NULL;
    for (uint32_t i = 0; i < program->entity_count; i++) {
        const Entity *entity = program->entities[i];
        Span span = entity->symbol->span;
        if (entity->body && span.line <= where.line &&
            (!nearest || span.line > nearest->symbol->span.line) &&
            (!name || g_str_equal(entity->name, name)) &&
            g_str_equal(unit_string(entity->module->unit, span.file), where.file))
            nearest = entity;
    }
    const Function *function = function_of(workshop, nearest);
    return function && syntax_at(&function->syntax, location_position(where)) ? function : NULL;
}

PlaceId function_address(const Function *function, Operand operand) {
    const Place *place =
        operand.kind == OPERAND_PLACE ? unit_place(function->unit, operand.place) : NULL;
    return place && place->kind == PLACE_LOCAL ? function->addresses[place->local.index]
                                               : (PlaceId){0};
}

LocalId function_local(const Function *function, const char *name, Position at) {
    LocalId found = {RESULT_LOCAL};
    for (uint32_t i = FIRST_PARAMETER; i < function->body->locals.count; i++) {
        const Local *local = body_local(function->unit, function->body, (LocalId){i});
        if (!g_str_equal(unit_string(function->unit, local->name), name))
            continue;
        Position declared = span_position(local->span);
        const Syntax *scope = syntax_at(&function->syntax, declared);
        if (scope && scope->kind == SYNTAX_SIMPLE)
            scope = scope->parent;
        if (i <= function->body->parameter_count ||
            (scope && declared <= at && syntax_holds(scope, at)))
            found.index = i;
    }
    return found;
}

const Statement *function_first(const Function *function, const Syntax *statement,
                                StatementKind kind) {
    EACH_ITEM(item, function)
        if (item->statement && item->statement->kind == kind && syntax_holds(statement, item->at))
            return item->statement;
    return NULL;
}

const Statement *function_source(const Function *function, const Item *assignment) {
    const Statement *source = assignment->statement;
    for (const Item *item = assignment - 1;
         item > function->items && source->kind == STATEMENT_COPY &&
         source->a.kind == OPERAND_PLACE && place_variable(function->unit, source->a.place);
         item--)
        if (item->statement && item->statement->target.index == source->a.place.index)
            source = item->statement;
    return source;
}

bool function_hands_over(const Function *function, const Statement *statement, int output) {
    const Place *place =
        statement && statement->target.index ? unit_place(function->unit, statement->target) : NULL;
    if (place && output >= 0)
        place = place->kind == PLACE_DEREF ? unit_place(function->unit, place->base) : NULL;
    return place && place->kind == PLACE_LOCAL &&
           place->local.index == (output < 0 ? RESULT_LOCAL : FIRST_PARAMETER + (uint32_t)output);
}

bool *function_reach(const Function *function, const Item *start, const bool *stops) {
    bool *is_reached = g_new0(bool, function->item_count);
    g_autofree Rows *waiting = g_new(Rows, function->item_count + 1);
    waiting[0] = start->steps;
    for (uint32_t count = 1; count;) {
        Rows steps = waiting[--count];
        for (uint32_t i = steps.first; i < steps.first + steps.count; i++) {
            uint32_t to = function->steps[i].to;
            if (!is_reached[to] && !(stops && stops[to]))
                waiting[count++] = function->items[to].steps;
            is_reached[to] = true;
        }
    }
    return is_reached;
}

bool function_has_items(const Function *function, const Syntax *statement) {
    for (uint32_t i = 0; i < function->item_count; i++)
        if (syntax_holds(statement, function->items[i].at))
            return true;
    return false;
}

const Type *parameter_type(const Entity *function, uint32_t index) {
    const Unit *unit = function->module->unit;
    Rows parameters = unit_type(unit, function->symbol->type)->members;
    return index < parameters.count ? unit_type(unit, unit->fields[parameters.first + index].type)
                                    : NULL;
}

const Type *pointee(const Unit *unit, const Type *type) {
    return type && type->kind == TYPE_POINTER ? unit_type(unit, type->target) : NULL;
}

const Place *place_variable(const Unit *unit, PlaceId id) {
    const Place *place = unit_place(unit, id);
    while (place->kind > PLACE_DEREF)
        place = unit_place(unit, place->base);
    return place->kind == PLACE_LOCAL ? place : NULL;
}

bool is_same_record(const Unit *a_unit, const Type *a, const Unit *b_unit, const Type *b) {
    return a && b && type_is_record(a) &&
           g_str_equal(unit_string(a_unit, a->name), unit_string(b_unit, b->name));
}
