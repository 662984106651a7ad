/* Blocks under construction, and what happens to variables when control leaves their scope. */
#include "front/flow.h"

#include "front/places.h"
#include "front/spans.h"
#include "front/tidy.h"
#include "front/types.h"

/* The scope of a label further down is not known yet, so a leap gets a block to be filled later. */
typedef struct {
    BlockId block, target;
    const Scope *from;
    Node *statement;
} Leap;

Draft *draft_of(const Flow *flow, BlockId block) {
    return ROW(flow->drafts, Draft, block.index);
}

BlockId new_block(Flow *flow) {
    Draft draft = {.block.exit = EXIT_NEVER};
    g_array_append_val(flow->drafts, draft);
    return (BlockId){flow->drafts->len - 1};
}

static void make_current(Flow *flow, BlockId block) {
    Draft *draft = draft_of(flow, block);
    draft->is_started = true;
    draft->scope = flow->scope;
    draft->block.statements.first = flow->statements->len;
    flow->current = block;
    g_array_append_val(flow->order, block);
}

static void seal(Flow *flow, Block exit) {
    Block *block = &draft_of(flow, flow->current)->block;
    exit.statements.first = block->statements.first;
    exit.statements.count = flow->statements->len - exit.statements.first;
    exit.is_unsafe = flow->is_unsafe;
    exit.evaluation = flow->evaluation;
    *block = exit;
}

void start_block(Flow *flow, BlockId block) {
    seal(flow, (Block){.exit = EXIT_JUMP, .next = block});
    make_current(flow, block);
}

void end_block(Flow *flow, Block exit) {
    seal(flow, exit);
    make_current(flow, new_block(flow));
}

void jump(Flow *flow, BlockId target) {
    end_block(flow, (Block){.exit = EXIT_JUMP, .next = target});
}

BlockId leap_from(Flow *flow, const Scope *scope, BlockId target, Node *statement) {
    const Draft *draft = draft_of(flow, target);
    if (draft->is_started && draft->scope == scope)
        return target;
    Leap pending = {new_block(flow), target, scope, statement};
    g_array_append_val(flow->jumps, pending);
    return pending.block;
}

void leap(Flow *flow, BlockId target, Node *statement) {
    jump(flow, leap_from(flow, flow->scope, target, statement));
}

void end_with_switch(Flow *flow, Operand value, const GArray *cases, BlockId otherwise, Span span) {
    Rows rows = {flow->cases->len, cases->len};
    g_array_append_vals(flow->cases, cases->data, cases->len);
    end_block(
        flow,
        (Block){
            .exit = EXIT_SWITCH, .a = value, .cases = rows, .otherwise = otherwise, .span = span});
}

Node *enter_site(Flow *flow, Node *node) {
    Node *before = flow->site;
    flow->site = node;
    return before;
}

void emit(Flow *flow, Statement statement) {
    if (!statement.span.line && flow->site)
        statement.span = node_span(flow->builder, flow->site);
    statement.is_initial = flow->is_initial;
    statement.is_unsafe = flow->is_unsafe;
    statement.evaluation = flow->evaluation;
    g_array_append_val(flow->statements, statement);
}

LocalId add_local(Flow *flow, Local local) {
    list_members(flow->builder, local.type);
    g_array_append_val(flow->builder->locals, local);
    return (LocalId){flow->body.locals.count++};
}

Local *local_row(const Flow *flow, LocalId local) {
    return ROW(flow->builder->locals, Local, flow->body.locals.first + local.index);
}

static uint32_t depth_of(const Scope *scope) {
    return scope ? scope->depth : 0;
}

static const Scope *nearest_cleanup(const Scope *scope) {
    return scope ? scope->with_cleanup : NULL;
}

static void revive(Flow *flow, const Scope *scope, Span span) {
    PlaceId place = local_place(flow, scope->local);
    emit(flow, (Statement){.kind = STATEMENT_LIVE, .target = place, .span = span});
}

static const Scope *far_of(const Scope *scope) {
    return scope ? scope->far : NULL;
}

/* Myers's skew-binary jump pointers. */
static const Scope *far_for_child_of(const Scope *outer) {
    const Scope *far = far_of(outer);
    return depth_of(outer) - depth_of(far) == depth_of(far) - depth_of(far_of(far)) ? far_of(far)
                                                                                    : outer;
}

void extend_scope(Flow *flow, LocalId local) {
    Scope *scope = obstack_alloc(&flow->builder->nodes, sizeof *scope);
    *scope = (Scope){.outer = flow->scope,
                     .far = far_for_child_of(flow->scope),
                     .local = local,
                     .depth = depth_of(flow->scope) + 1};
    scope->with_cleanup =
        local_row(flow, local)->cleanup.index ? scope : nearest_cleanup(flow->scope);
    flow->scope = scope;
}

void enter_scope(Flow *flow, LocalId local) {
    extend_scope(flow, local);
    revive(flow, flow->scope, local_row(flow, local)->span);
}

static const Scope *at_depth(const Scope *scope, uint32_t depth) {
    while (depth_of(scope) > depth)
        scope = depth_of(scope->far) >= depth ? scope->far : scope->outer;
    return scope;
}

const Scope *common_scope(const Scope *a, const Scope *b) {
    a = at_depth(a, depth_of(b));
    b = at_depth(b, depth_of(a));
    while (a && b && a != b) {
        bool is_far = a->far != b->far;
        a = is_far ? a->far : a->outer;
        b = is_far ? b->far : b->outer;
    }
    return a;
}

static void clean_up(Flow *flow, LocalId local, Span span) {
    Builder *builder = flow->builder;
    Local row = *local_row(flow, local);
    if (!row.cleanup.index)
        return;
    PlaceId address = new_temporary(flow, pointer_to(builder, row.type));
    emit(flow, (Statement){.kind = STATEMENT_ADDRESS,
                           .target = address,
                           .a = read_place(flow, local_place(flow, local)),
                           .span = span});
    Argument argument = {read_place(flow, address), row.span};
    g_array_append_val(builder->arguments, argument);
    emit(flow, (Statement){.kind = STATEMENT_CALL,
                           .is_cleanup = true,
                           .a = symbol_operand(builder, row.cleanup),
                           .arguments = {builder->arguments->len - 1, 1},
                           .span = span});
}

static void end_variables(Flow *flow, const Scope *from, const Scope *outer, Span span) {
    for (; from != outer; from = from->outer) {
        clean_up(flow, from->local, span);
        PlaceId place = local_place(flow, from->local);
        emit(flow, (Statement){.kind = STATEMENT_DEAD, .target = place, .span = span});
    }
}

void leave_scope(Flow *flow, const Scope *outer, Node *statement) {
    if (flow->scope != outer)
        end_variables(flow, flow->scope, outer, span_of_end(flow->builder, statement->cursor));
    flow->scope = outer;
}

void end_with_return(Flow *flow, Span span) {
    for (const Scope *at = nearest_cleanup(flow->scope); at; at = nearest_cleanup(at->outer))
        clean_up(flow, at->local, span);
    end_block(flow, (Block){.exit = EXIT_RETURN, .span = span});
}

/* Goes on in the block that ends or revives one variable on the way to `target`. False, with that
 * block current, if no leap has needed it before. */
static bool join_shared_step(Flow *flow, const Scope *scope, BlockId target) {
    uint64_t key = (uint64_t)target.index << 32 | scope->local.index;
    BlockId step = {index_map_get(&flow->shared_steps, key)};
    if (step.index) {
        seal(flow, (Block){.exit = EXIT_JUMP, .next = step});
        return true;
    }
    step = new_block(flow);
    flow->long_steps++;
    index_map_put(&flow->shared_steps, key, step.index);
    start_block(flow, step);
    return false;
}

/* Many leaps over many variables would take quadratic space, so past its first steps a leap shares
 * those of earlier leaps to its target, and with them their span. Leaps to many targets soon use up
 * the function's allowance of such steps. They then only run clean-ups: the variables that they
 * pass stay as they are. Annotated code is proved, and so loses no end of a variable. */
static void fill_leap(Flow *flow, Leap pending) {
    enum { OWN_STEPS = 64, LONG_STEPS = 1024, LONG_STEPS_A_LOCAL = 4 };
    bool is_exact = flow->long_steps < LONG_STEPS + LONG_STEPS_A_LOCAL * flow->body.locals.count;
    const Scope *to = draft_of(flow, pending.target)->scope;
    if (!draft_of(flow, pending.target)->is_started)
        flow_fail(flow, "it jumps to a label that is missing");
    make_current(flow, pending.block);
    const Scope *common = common_scope(pending.from, to);
    Span span = pending.from == to ? (Span){0} : node_span(flow->builder, pending.statement);
    unsigned steps = 0;
    const Scope *from = pending.from;
    if (!is_exact && depth_of(to) - depth_of(common) > OWN_STEPS)
        to = common;
    if (!is_exact && depth_of(from) - depth_of(common) > OWN_STEPS &&
        !flow->builder->has_annotations) {
        for (from = nearest_cleanup(from); depth_of(from) > depth_of(common);
             from = nearest_cleanup(from->outer))
            clean_up(flow, from->local, span);
        from = common;
    }
    for (const Scope *at = from; at != common; at = at->outer) {
        if (++steps > OWN_STEPS && join_shared_step(flow, at, pending.target))
            return;
        end_variables(flow, at, at->outer, span);
    }
    g_autoptr(GPtrArray) entered = g_ptr_array_new();
    for (; to != common; to = to->outer)
        g_ptr_array_add(entered, (Scope *)to);
    for (guint i = entered->len; i-- > 0;) {
        if (++steps > OWN_STEPS && join_shared_step(flow, entered->pdata[i], pending.target))
            return;
        revive(flow, entered->pdata[i], span);
    }
    seal(flow, (Block){.exit = EXIT_JUMP, .next = pending.target});
}

const char *printed_function(Flow *flow) {
    if (!flow->printed) {
        CXPrintingPolicy policy = clang_getCursorPrintingPolicy(flow->function);
        clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_Indentation, 0);
        CXString printed = clang_getCursorPrettyPrinted(flow->function, policy);
        flow->printed = g_strdup(clang_getCString(printed));
        clang_disposeString(printed);
        clang_PrintingPolicy_dispose(policy);
    }
    return flow->printed;
}

void flow_fail(Flow *flow, const char *reason) {
    if (!flow->body.flaw.index)
        flow->body.flaw = intern(flow->builder, reason);
}

void flow_open(Flow *flow, Builder *builder, CXCursor function, SymbolId symbol) {
    *flow = (Flow){.builder = builder,
                   .function = function,
                   .body = {.symbol = symbol,
                            .locals.first = builder->locals->len,
                            .places.first = builder->places->len,
                            .evaluations.first = builder->evaluations->len},
                   .drafts = g_array_sized_new(false, false, sizeof(Draft), 64),
                   .order = g_array_sized_new(false, false, sizeof(BlockId), 64),
                   .statements = g_array_sized_new(false, false, sizeof(Statement), 64),
                   .cases = g_array_new(false, false, sizeof(Case)),
                   .jumps = g_array_new(false, false, sizeof(Leap)),
                   .addressed_labels = g_array_new(false, false, sizeof(BlockId))};
    make_current(flow, new_block(flow));
}

void flow_close(Flow *flow) {
    seal(flow, (Block){.exit = EXIT_NEVER});
    for (uint32_t i = 0; i < flow->jumps->len; i++)
        fill_leap(flow, *ROW(flow->jumps, Leap, i));
    if (!flow->body.flaw.index)
        flow->body.blocks = add_tidy_blocks(flow);
    flow->body.places.count = flow->builder->places->len - flow->body.places.first;
    g_array_append_val(flow->builder->bodies, flow->body);

    GArray *arrays[] = {flow->drafts, flow->order, flow->statements,
                        flow->cases,  flow->jumps, flow->addressed_labels};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    IndexMap *maps[] = {&flow->local_rows, &flow->place_rows, &flow->label_blocks,
                        &flow->for_headers, &flow->shared_steps};
    g_free(flow->printed);
    g_clear_pointer(&flow->asm_labels, g_hash_table_unref);
    for (size_t i = 0; i < G_N_ELEMENTS(maps); i++)
        index_map_clear(maps[i]);
}
