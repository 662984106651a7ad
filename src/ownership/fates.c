#include "ownership/fates.h"

enum { MOST_BLOCKS = 128, LARGEST_BODY = 4096 };

uint32_t released_variable(const Text *text, const Effects *effects, const Statement *call,
                           uint32_t argument) {
    Parameters bit = effects_parameter(text->unit, call, argument);
    if (!(effects->releases & bit))
        return 0;
    const Operand *value = text_argument(text, call, argument);
    return effects->empties & bit ? text_local(text, text_addressed(text, value))
                                  : text_variable(text, value);
}

static bool has_no_source(const Text *text, const Statement *call) {
    const Entity *callee = called_entity(text->module, call);
    return callee && !callee->body;
}

static bool is_output(const Text *text, const Statement *call, uint32_t variable) {
    for (uint32_t i = 0; i < call->arguments.count; i++)
        if (text_output(text, call, i) == variable)
            return true;
    return false;
}

static unsigned fate_in(const EffectTable *effect_table, const Text *text,
                        const Statement *statement, uint32_t variable) {
    if (statement->kind == STATEMENT_CALL) {
        const Effects *effects = effects_of_call(effect_table, text->module, statement);
        for (uint32_t i = 0; effects->releases && i < statement->arguments.count; i++)
            if (released_variable(text, effects, statement, i) == variable)
                return FATE_RELEASED;
        /* A library that is given the variable's address may put another object there. */
        if (has_no_source(text, statement) && is_output(text, statement, variable))
            return FATE_LEFT;
    }
    return text_local(text, statement->target) == variable ? FATE_LEFT : 0;
}

static bool leads_to_null(const Text *text, const Block *block, uint32_t edge, uint32_t variable) {
    return block->exit == EXIT_BRANCH && block->operation <= OPERATOR_NOT_EQUAL &&
           block->b.kind == OPERAND_INTEGER && !block->b.integer &&
           (block->operation == OPERATOR_EQUAL) == (edge == 0) &&
           text_variable(text, &block->a) == variable;
}

/* Is the edge ruled out when the call's result is `result`? */
static bool belies_result(const Text *text, const Block *block, uint32_t edge,
                          const Statement *call, int64_t result) {
    if (block->exit != EXIT_BRANCH || block->b.kind != OPERAND_INTEGER ||
        block != text->blocks[call - text->first])
        return false;
    uint32_t tested = text_variable(text, &block->a), status = text_local(text, call->target);
    const Statement *last =
        &text->unit->statements[block->statements.first + block->statements.count];
    for (const Statement *at = call + 1; at < last && tested != status; at++)
        if (at->kind <= STATEMENT_CONVERT && text_local(text, at->target) &&
            at->a.kind == OPERAND_PLACE && text_local(text, at->a.place) == status)
            status = text_local(text, at->target);
    Operator operation = edge ? operator_negated(block->operation) : block->operation;
    return status && tested == status &&
           !range_has(
               range_satisfying(operation, range_between(block->b.integer, block->b.integer)),
               result);
}

static unsigned follow_edges(const EffectTable *effect_table, const Text *text,
                             const Statement *start, uint32_t variable, const int64_t *result) {
    const Block *reached[MOST_BLOCKS] = {start ? text->blocks[start - text->first]
                                               : body_block(text->unit, text->body, (BlockId){0})};
    unsigned fates = 0;
    for (uint32_t next = 0, count = 1; next < count; next++) {
        const Block *block = reached[next];
        const Statement *first = &text->unit->statements[block->statements.first];
        unsigned fate = 0;
        for (const Statement *statement = start && !next ? start + 1 : first;
             !fate && statement < first + block->statements.count; statement++)
            fate = fate_in(effect_table, text, statement, variable);
        fates |= !fate && block->exit == EXIT_RETURN ? FATE_LEFT : fate;
        for (uint32_t i = 0; !fate && i < block_successor_count(block); i++) {
            const Block *successor =
                body_block(text->unit, text->body, block_successor(text->unit, block, i));
            uint32_t seen = start != NULL; /* the first block has been read only in part */
            while (seen < count && reached[seen] != successor)
                seen++;
            if (seen < count || leads_to_null(text, block, i, variable) ||
                (result && !next && belies_result(text, block, i, start, *result)))
                continue;
            if (count == MOST_BLOCKS)
                return fates | FATE_LEFT;
            reached[count++] = successor;
        }
    }
    return fates;
}

static void mark_successors(const Text *text, const Block *block, const Statement *call,
                            const int64_t *result, bool *is_reached) {
    for (uint32_t i = 0; i < block_successor_count(block); i++) {
        BlockId next = block_successor(text->unit, block, i);
        if (is_reached[next.index] || (result && belies_result(text, block, i, call, *result)))
            continue;
        is_reached[next.index] = true;
        mark_successors(text, body_block(text->unit, text->body, next), call, result, is_reached);
    }
}

void blocks_after(const Text *text, const Statement *start, const int64_t *result,
                  bool *is_reached) {
    if (text->body->blocks.count <= LARGEST_BODY)
        mark_successors(text, text->blocks[start - text->first], start, result, is_reached);
}

unsigned fates_after(const EffectTable *effect_table, const Text *text, const Statement *start,
                     uint32_t variable) {
    return follow_edges(effect_table, text, start, variable, NULL);
}

bool is_released_after_success(const EffectTable *effect_table, const Text *text,
                               const Statement *call, uint32_t variable) {
    /* A library may fail with zero too, and an argument that it turns down is released then. */
    Success success = has_no_source(text, call) && !is_output(text, call, variable)
                          ? SUCCESS_UNKNOWN
                          : effects_success(effect_table, text, call);
    for (int64_t result = success == SUCCESS_NOT_ZERO; result <= (success != SUCCESS_ZERO);
         result++)
        if (!(follow_edges(effect_table, text, call, variable, &result) & FATE_RELEASED))
            return false;
    return true;
}
