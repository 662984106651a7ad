/* Picks the bodies that annotations have a say in, and checks each. */
#include "borrow/borrow.h"

#include "borrow/collected.h"
#include "borrow/lower.h"

static bool mentions_annotations(Callees *callees, const Entity *function) {
    const Module *module = function->module;
    const Unit *unit = module->unit;
    const Body *body = function->body;
    const Signature *signature = signature_of_entity(callees, function);
    if (signature->is_annotated || signature->problem)
        return true;
    for (uint32_t i = 0; i < body->places.count && unit->has_annotations; i++) {
        const Shape *shape =
            shape_of(callees->shapes, module, unit->places[body->places.first + i].type);
        if (shape->is_tracked ||
            (shape_is_pointer(shape) && annotation_in_signature(unit, shape->type->target)))
            return true;
    }
    FOR_EACH_STATEMENT(statement, unit, body) {
        const Entity *callee = called_entity(module, statement);
        if (callee && callees->prototypes[callee->number])
            return true;
    }
    return false;
}

static bool moves_a_variable(const Flow *flow) {
    for (uint32_t point = 0; point < flow->events->len; point++) {
        const Event *event = flow_event(flow, point);
        if (event->kind == EVENT_MOVE && event->path->variable->kind != VARIABLE_TEMPORARY)
            return true;
    }
    return false;
}

static void check_body(Flow *flow, Callees *callees, const Entity *function) {
    flow->signature = signature_of_entity(callees, function);
    if (flow->signature->problem) {
        complain(flow, NULL,
                 &(Complaint){
                     .kind = "bad-annotation",
                     .span = function->symbol->span,
                     .message = SAY(flow, "the annotations of `%s` make no sense", function->name),
                     .label = flow->signature->problem});
        return;
    }
    bool returns_twice;
    lower_body(flow, callees, function, &returns_twice);
    if (returns_twice && moves_a_variable(flow))
        report_skipped(flow->report, unit_string(flow->unit, function->symbol->span.file),
                       function->name,
                       "it moves owners and calls setjmp, after whose second return they cannot be "
                       "followed",
                       true);
    check_moves(flow);
    check_loans(flow);
}

static void begin_item(Flow *flow, const Unit *unit, const char *name, bool is_strict) {
    flow_clear(flow);
    pool_reset(flow->pool);
    flow->unit = unit;
    flow->function = name;
    flow->is_strict = is_strict;
}

/* A table of functions is filled by an initialiser, not by a statement. */
static void check_initialisers(Flow *flow, Callees *callees, const Module *module, bool is_strict) {
    const Unit *unit = module->unit;
    for (const Initial *initial = unit->initials; initial < unit->initials + unit->initials_count;
         initial++) {
        if (initial->value.kind != OPERAND_SYMBOL ||
            !unit_symbol(unit, initial->value.symbol)->is_function)
            continue;
        const Symbol *global = unit_symbol(unit, initial->symbol);
        const Shape *shape =
            shape_of(callees->shapes, module,
                     initial->field.index ? unit_field(unit, initial->field)->type : global->type);
        while (shape->type->kind == TYPE_ARRAY)
            shape = shape->target;
        const char *name = unit_string(unit, global->name);
        if (!shape_is_pointer(shape) || shape_is_data_pointer(shape) || name_is_reserved(name))
            continue;
        begin_item(flow, unit, name, is_strict);
        check_function_value(
            flow, global->span,
            signature_of_entity(callees, module->entities[initial->value.symbol.index]),
            signature_of_type(callees, shape->target));
    }
}

/* `tn_strict;` defines a variable. */
static GHashTable *find_strict_files(const Program *program) {
    GHashTable *files = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t m = 0; m < program->module_count; m++) {
        const Unit *unit = program->modules[m].unit;
        for (uint32_t s = 1; s < unit->symbols_count && unit->has_annotations; s++)
            if (annotation_has_tag(unit, unit->symbols[s].type, "tn_strict"))
                g_hash_table_add(files, (char *)unit_string(unit, unit->symbols[s].span.file));
    }
    return files;
}

static bool is_in_strict_file(GHashTable *files, const Entity *function) {
    return g_hash_table_contains(files,
                                 unit_string(function->module->unit, function->symbol->span.file));
}

void borrow_check(const Program *program, const Inference *inference, const BorrowOptions *options,
                  Report *report) {
    bool has_work = options->is_strict;
    for (uint32_t m = 0; m < program->module_count; m++)
        has_work |= program->modules[m].unit->has_annotations;
    if (!has_work)
        return;
    g_autoptr(GHashTable) strict_files = find_strict_files(program);
    Callees callees;
    callees_open(&callees, program, inference, pool_new());
    Flow flow = {.pool = pool_new(), .shapes = callees.shapes, .report = report};
    flow_open(&flow);
    Origins *origins = origins_find(&callees);
    for (uint32_t e = 0; e < program->entity_count; e++) {
        const Entity *function = program->entities[e];
        if (!is_users_function(function))
            continue;
        begin_item(&flow, function->module->unit, function->name,
                   options->is_strict || is_in_strict_file(strict_files, function));
        if (flow.is_strict || mentions_annotations(&callees, function))
            check_body(&flow, &callees, function);
        if (origins)
            check_collected(&flow, origins, function);
    }
    for (uint32_t m = 0; m < program->module_count; m++)
        if (program->modules[m].unit->has_annotations)
            check_initialisers(&flow, &callees, &program->modules[m], options->is_strict);
    flow_close(&flow);
    pool_free(flow.pool);
    callees_close(&callees);
    pool_free(callees.pool);
}
