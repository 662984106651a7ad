/* Lowers a body's blocks and statements. */
#include "borrow/lower.h"

#include "borrow/blocks.h"
#include "borrow/order.h"
#include "borrow/outcome.h"

uint32_t begin_node(Lowering *lowering) {
    GArray *nodes = lowering->flow->nodes;
    g_array_append_vals(nodes, &(Node){.first = next_point(lowering)}, 1);
    return nodes->len - 1;
}

static uint32_t end_node_with(Lowering *lowering, EventKind kind) {
    uint32_t number = lowering->flow->nodes->len - 1;
    flow_node(lowering->flow, number)->last = next_point(lowering);
    emit(lowering, kind, NULL);
    return number;
}

uint32_t end_node(Lowering *lowering) {
    return end_node_with(lowering, EVENT_NOTHING);
}

void add_edge(Lowering *lowering, uint32_t from, uint32_t to) {
    g_array_append_vals(lowering->flow->edges, &(Edge){from, to}, 1);
}

static const Block *block_at(const Lowering *lowering, uint32_t number) {
    return body_block(lowering_unit(lowering), lowering->body, (BlockId){number});
}

static void order_blocks(Lowering *lowering) {
    Pool *pool = lowering->flow->pool;
    const Unit *unit = lowering_unit(lowering);
    uint32_t statements = body_statements(unit, lowering->body).count;
    lowering->blocks = blocks_in_order(pool, unit, lowering->body, &lowering->block_count);
    lowering->statements = POOL_NEW(pool, const Statement *, statements);
    for (uint32_t i = 0; i < lowering->block_count; i++) {
        Rows rows = block_at(lowering, lowering->blocks[i])->statements;
        for (uint32_t s = 0; s < rows.count; s++)
            lowering->statements[lowering->statement_count++] =
                &lowering_unit(lowering)->statements[rows.first + s];
    }
}

/* Reads both operands. When a followed value is compared with a constant, gives that test. */
static Value compare(Lowering *lowering, Operand left, Operator operation, Operand right) {
    Value a = resolve_operand(lowering, left), b = resolve_operand(lowering, right);
    check_operand_order(lowering, 0, a);
    check_operand_order(lowering, 1, b);
    read_value(lowering, a);
    read_value(lowering, b);
    if (operation < OPERATOR_EQUAL || (a.kind != VALUE_CONSTANT && b.kind != VALUE_CONSTANT))
        return (Value){.kind = VALUE_PLAIN};
    if (a.kind == VALUE_CONSTANT) {
        Value constant = a;
        a = b;
        b = constant;
        operation = operator_mirrored(operation);
    }
    if (a.kind == VALUE_TEST && !b.constant && operation <= OPERATOR_NOT_EQUAL) {
        a.operation = operation == OPERATOR_EQUAL ? operator_negated(a.operation) : a.operation;
        return a;
    }
    if (a.kind != VALUE_PLACE || !(a.path->is_status || a.path->has_state))
        return (Value){.kind = VALUE_PLAIN};
    return (Value){
        .kind = VALUE_TEST, .path = a.path, .constant = b.constant, .operation = operation};
}

/* In `x += *p`, the last use of `p` comes before `x` is touched. */
static Value calculate(Lowering *lowering, const Statement *statement) {
    bool is_update = statement->operation < OPERATOR_EQUAL && statement->a.kind == OPERAND_PLACE &&
                     statement->a.place.index == statement->target.index;
    return compare(lowering, is_update ? statement->b : statement->a, statement->operation,
                   is_update ? statement->a : statement->b);
}

static void lower_offset(Lowering *lowering, const Statement *statement) {
    Flow *flow = lowering->flow;
    Value pointer = resolve_operand(lowering, statement->a);
    Value steps = resolve_operand(lowering, statement->b);
    check_operand_order(lowering, 1, steps);
    read_value(lowering, steps);
    if (pointer.kind == VALUE_PLACE && pointer.place.index == statement->target.index) {
        if (pointer.path->shape->role == ROLE_OWN && !lowering->is_unsafe)
            complain(
                flow, NULL,
                &(Complaint){
                    .kind = "release-of-borrow",
                    .span = lowering->span,
                    .message = SAY(flow, "the owner %s no longer points to the start of its block",
                                   path_name(flow, pointer.path)),
                    .label = "it could not be released after this",
                    .help = "walk through the block with a `tn_ref` or `tn_mut` pointer"});
        touch(lowering, EVENT_UPDATE, pointer.path);
        return;
    }
    if (pointer.path) {
        const Shape *element = type_shape(lowering, statement->a.type)->target;
        pointer = (Value){.kind = VALUE_ADDRESS,
                          .path = path_neighbour(flow, value_target(lowering, pointer, element))};
        check_operand_order(lowering, 0, pointer);
    }
    assign(lowering, statement->target, pointer);
}

static Value address_of(Lowering *lowering, const Statement *statement) {
    Path *path = resolve_place(lowering, statement->a.place);
    const Shape *pointer =
        type_shape(lowering, unit_place(lowering_unit(lowering), statement->target)->type);
    const Type *type = path->shape->type, *wanted = pointer->target ? pointer->target->type : type;
    if (type->kind == TYPE_ARRAY && (wanted->kind != TYPE_ARRAY || wanted->size != type->size))
        path = path_element(lowering->flow, path);
    return (Value){.kind = VALUE_ADDRESS, .path = path};
}

static Value convert(Lowering *lowering, const Statement *statement) {
    Value value = resolve_operand(lowering, statement->a);
    const Unit *unit = lowering_unit(lowering);
    const Type *from = unit_type(unit, statement->a.type);
    const Type *to = unit_type(unit, unit_place(unit, statement->target)->type);
    if (from->kind <= TYPE_INTEGER && to->kind <= TYPE_INTEGER)
        return value;
    let_go(lowering, value);
    return (Value){.kind = VALUE_PLAIN};
}

static void lower_opaque(Lowering *lowering, const Statement *statement) {
    const Argument *arguments = &lowering_unit(lowering)->arguments[statement->arguments.first];
    for (uint32_t i = 0; i < statement->arguments.count; i++) {
        if (type_shape(lowering, arguments[i].value.type)->has_pointers)
            reject_unproved(lowering, "it is not known what this does with its pointers", NULL);
        let_go(lowering, resolve_operand(lowering, arguments[i].value));
    }
    if (statement->target.index)
        assign(lowering, statement->target, (Value){.kind = VALUE_PLAIN});
}

static void lower_statement(Lowering *lowering, const Statement *statement) {
    PlaceId target = statement->target;
    switch (statement->kind) {
    case STATEMENT_COPY:
        assign(lowering, target, resolve_operand(lowering, statement->a));
        break;
    case STATEMENT_CONVERT:
        assign(lowering, target, convert(lowering, statement));
        break;
    case STATEMENT_ADDRESS:
        assign(lowering, target, address_of(lowering, statement));
        break;
    case STATEMENT_BINARY:
        assign(lowering, target, calculate(lowering, statement));
        break;
    case STATEMENT_OFFSET:
        lower_offset(lowering, statement);
        break;
    case STATEMENT_ZERO: {
        Event *write = touch(lowering, EVENT_WRITE, resolve_place(lowering, target));
        if (write)
            write->content = CONTENT_EMPTY;
        break;
    }
    case STATEMENT_CALL:
        lower_call(lowering, statement);
        break;
    case STATEMENT_LIVE:
        break;
    case STATEMENT_DEAD:
        if (!local_at(lowering, target)->is_temporary)
            emit(lowering, EVENT_DEAD, resolve_place(lowering, target));
        break;
    default:
        lower_opaque(lowering, statement);
    }
}

static void assume(Lowering *lowering, Path *path, Operator operation, int64_t constant) {
    Event *event = emit(lowering, EVENT_ASSUME, path);
    event->operation = operation;
    event->constant = constant;
}

static void assume_case(Lowering *lowering, const Block *block, uint32_t which, Path *path) {
    const Case *cases = &lowering_unit(lowering)->cases[block->cases.first];
    if (which < block->cases.count) {
        assume(lowering, path, OPERATOR_GREATER_EQUAL, cases[which].low);
        assume(lowering, path, OPERATOR_LESS_EQUAL, cases[which].high);
        return;
    }
    for (uint32_t i = 0; i < block->cases.count; i++)
        assume(lowering, path, OPERATOR_NOT_EQUAL, cases[i].low);
}

/* `jumps` gets the edges from nodes to blocks. */
static void lower_exit(Lowering *lowering, const Block *block, GArray *jumps) {
    Value test = {.kind = VALUE_PLAIN};
    if (block->exit == EXIT_BRANCH)
        test = compare(lowering, block->a, block->operation, block->b);
    else if (block->exit == EXIT_SWITCH)
        test = compare(lowering, block->a, OPERATOR_EQUAL, (Operand){.kind = OPERAND_INTEGER});
    if (block->exit == EXIT_SWITCH && test.kind == VALUE_TEST &&
        resolve_operand(lowering, block->a).kind != VALUE_PLACE)
        test.kind = VALUE_PLAIN;
    Path *result = flow_variable(lowering->flow, RESULT_LOCAL)->root;
    if (block->exit == EXIT_RETURN &&
        (result->variable->is_alias || (result->has_state && lowering->flow->is_strict)))
        emit(lowering, EVENT_PEEK, result);
    uint32_t node =
        end_node_with(lowering, block->exit == EXIT_RETURN ? EVENT_RETURN : EVENT_NOTHING);
    for (uint32_t i = 0; i < block_successor_count(block); i++) {
        Edge jump = {node, block_successor(lowering_unit(lowering), block, i).index};
        if (test.kind == VALUE_TEST) {
            add_edge(lowering, node, begin_node(lowering));
            if (block->exit == EXIT_SWITCH)
                assume_case(lowering, block, i, test.path);
            else
                assume(lowering, test.path, i ? operator_negated(test.operation) : test.operation,
                       test.constant);
            jump.from = end_node(lowering);
        }
        g_array_append_val(jumps, jump);
    }
}

static void begin_step(Lowering *lowering, Span span, bool is_unsafe, EvaluationId evaluation) {
    if (span.line)
        lowering->span = span;
    lowering->is_unsafe = is_unsafe;
    lowering->evaluation = evaluation;
    lowering->first_event = next_point(lowering);
    lowering->step++;
}

/* The result and the parameters are the first variables, and have the signature's regions. */
static void declare_parameters(Lowering *lowering) {
    Flow *flow = lowering->flow;
    flow->region_count = flow->signature->region_count;
    for (uint32_t i = 0; i < flow->signature->slot_count; i++) {
        const Slot *slot = &flow->signature->slots[i];
        bool exists = i <= lowering->body->parameter_count;
        const Local *local = body_local(flow->unit, lowering->body, (LocalId){exists ? i : 0});
        const Shape *shape =
            slot->shape->is_tracked ? slot->shape : type_shape(lowering, local->type);
        Regions regions = {
            shape == slot->shape ? slot->first_region : flow_new_regions(flow, shape->regions), 1};
        Variable *variable = variable_new(flow, i ? VARIABLE_PARAMETER : VARIABLE_RESULT,
                                          i ? unit_string(flow->unit, local->name) : NULL,
                                          local->span, shape, regions);
        variable->slot = slot;
        if (i == RESULT_LOCAL)
            follow_if_alias(lowering, variable);
        if (shape->role > ROLE_MUT || (shape->role == ROLE_MUT && flow->dropped))
            path_deref(flow, variable->root); /* so that it is followed even if never mentioned */
        if (exists) {
            lowering->locals[i].variable = variable;
            variable->is_addressed = lowering->locals[i].is_addressed;
            variable->root->is_status = lowering->locals[i].is_status;
        }
    }
}

uint32_t lower_body(Flow *flow, Callees *callees, const Entity *function) {
    g_autoptr(GHashTable) globals = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) heirs = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) jumps = g_array_new(false, false, sizeof(Edge));
    g_autoptr(GArray) handlers = g_array_new(false, false, sizeof(uint32_t));
    Lowering lowering = {.flow = flow,
                         .callees = callees,
                         .module = function->module,
                         .body = function->body,
                         .globals = globals,
                         .heirs = heirs,
                         .handlers = handlers,
                         .span = function->symbol->span};
    extents_open(flow, function->body);
    order_blocks(&lowering);
    study_locals(&lowering);
    declare_parameters(&lowering);
    uint32_t *node_of_block = POOL_NEW(flow->pool, uint32_t, function->body->blocks.count);
    for (uint32_t i = 0; i < lowering.block_count; i++) {
        const Block *block = block_at(&lowering, lowering.blocks[i]);
        lowering.block = lowering.blocks[i];
        node_of_block[lowering.block] = begin_node(&lowering);
        for (lowering.block_end = lowering.at + block->statements.count;
             lowering.at < lowering.block_end; lowering.at++) {
            const Statement *statement = lowering.statements[lowering.at];
            begin_step(&lowering, statement->span, statement->is_unsafe, statement->evaluation);
            lower_statement(&lowering, statement);
        }
        begin_step(&lowering, block->span, block->is_unsafe, block->evaluation);
        lower_exit(&lowering, block, jumps);
    }
    for (uint32_t i = 0; i < jumps->len; i++) {
        Edge jump = g_array_index(jumps, Edge, i);
        add_edge(&lowering, jump.from, node_of_block[jump.to]);
    }
    flow_finish(flow);
    return handlers->len ? flow_node(flow, g_array_index(handlers, uint32_t, 0))->first
                         : UINT32_MAX;
}
