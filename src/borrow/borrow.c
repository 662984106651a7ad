/* Picks the bodies that annotations have a say in, and checks each. */
#include "borrow/borrow.h"

#include "borrow/collected.h"
#include "borrow/initialisers.h"
#include "borrow/lower.h"
#include "borrow/order.h"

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

/* Does it do what a second return of setjmp could find half done? */
static bool cannot_return_twice(const Flow *flow, uint32_t first_after_setjmp) {
    for (uint32_t point = 0; point < flow->events->len; point++) {
        const Event *event = flow_event(flow, point);
        const Path *path = event->path;
        if (!path || path->variable->kind == VARIABLE_TEMPORARY ||
            path->variable->kind == VARIABLE_RESULT)
            continue;
        bool rebinds = flow->is_strict && point >= first_after_setjmp && path->shape->regions &&
                       event_kind_changes(event->kind) &&
                       (path->reach == REACH_OWNED || event->kind == EVENT_WRITE);
        bool ends_array = flow->is_strict && event->kind == EVENT_DEAD &&
                          path->shape->type->kind == TYPE_ARRAY && !path->shape->type->size;
        if (event->kind == EVENT_MOVE || rebinds || ends_array)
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
    if (flow->signature->slot_count > FIRST_PARAMETER)
        flow->dropped = callees->descriptions->of_drop[function->number];
    uint32_t first_after_setjmp = lower_body(flow, callees, function);
    if (first_after_setjmp != UINT32_MAX && cannot_return_twice(flow, first_after_setjmp))
        report_skipped(flow->report, unit_string(flow->unit, function->symbol->span.file),
                       function->name,
                       "it calls setjmp, after whose second return its moves, borrows or "
                       "variable-length arrays cannot be followed",
                       true);
    check_unordered_accesses(flow);
    check_moves(flow);
    check_loans(flow);
    if (flow->is_strict) {
        check_heap_lives(flow);
        check_unset_pointers(flow);
    }
}

static void begin_item(Flow *flow, const Unit *unit, const char *name, bool is_strict) {
    flow_clear(flow);
    pool_reset(flow->pool);
    flow->unit = unit;
    flow->function = name;
    flow->is_strict = is_strict;
    flow->dropped = NULL;
}

/* Which code is held to --strict. */
typedef struct {
    bool is_everywhere;
    GHashTable *files;
} Strictness;

static bool is_strict_at(Strictness strictness, const Module *module, const Symbol *symbol) {
    return strictness.is_everywhere ||
           g_hash_table_contains(strictness.files, unit_string(module->unit, symbol->span.file));
}

static void check_initialisers(Flow *flow, Callees *callees, const Module *module,
                               Strictness strictness) {
    const Unit *unit = module->unit;
    for (const Initial *initial = unit->initials; initial < unit->initials + unit->initials_count;
         initial++) {
        const Symbol *global = unit_symbol(unit, initial->symbol);
        const Entity *function = initial_function(module, initial);
        const char *name = unit_string(unit, global->name);
        begin_item(flow, unit, function && name_is_reserved(name) ? function->name : name,
                   is_strict_at(strictness, module, global));
        check_initial(flow, callees, module, initial);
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

void borrow_check(const Program *program, const Inference *inference, const BorrowOptions *options,
                  Report *report) {
    bool has_work = options->is_strict;
    for (uint32_t m = 0; m < program->module_count; m++)
        has_work |= program->modules[m].unit->has_annotations;
    if (!has_work)
        return;
    g_autoptr(GHashTable) strict_files = find_strict_files(program);
    Strictness strictness = {options->is_strict, strict_files};
    Callees callees;
    callees_open(&callees, program, inference, pool_new());
    Flow flow = {.pool = pool_new(), .shapes = callees.shapes, .report = report};
    flow_open(&flow);
    Origins *origins = origins_find(&callees);
    for (uint32_t e = 0; e < program->entity_count; e++) {
        const Entity *function = program->entities[e];
        bool is_proof = function->body && name_is_proof(function->name);
        if (!is_users_function(function) && !is_proof)
            continue;
        begin_item(&flow, function->module->unit, function->name,
                   is_strict_at(strictness, function->module, function->symbol));
        if (flow.is_strict || (!is_proof && mentions_annotations(&callees, function)))
            check_body(&flow, &callees, function);
        if (origins && !is_proof)
            check_collected(&flow, origins, function);
    }
    for (uint32_t m = 0; m < program->module_count; m++)
        if (program->modules[m].unit->has_annotations)
            check_initialisers(&flow, &callees, &program->modules[m], strictness);
    for (const Description *each = callees.descriptions->types; each; each = each->next) {
        begin_item(&flow, each->module->unit, each->name,
                   is_strict_at(strictness, each->module, each->symbol));
        check_description(&flow, &callees, each);
    }
    flow_close(&flow);
    pool_free(flow.pool);
    callees_close(&callees);
    pool_free(callees.pool);
}
