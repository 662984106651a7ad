/* Is a size sure to be above zero? `realloc` to size 0 frees the block and gives NULL, which its
 * caller takes for a failure that left the block alone.
 *
 * The search goes back from the call along every path, to what assigns or tests the size. Sizes are
 * taken not to overflow, as indices are taken to be in bounds. Giving up answers no.
 */
#include "borrow/lower.h"
#include "borrow/outcome.h"

enum { MAX_STEPS = 2000 };

typedef struct {
    const Lowering *lowering;
    uint32_t steps;
    const struct Question *open;
} Search;

/* Is the place positive where the block starts? Met again in a loop, it holds by induction. */
typedef struct Question {
    const struct Question *outer;
    uint32_t block;
    PlaceId place;
} Question;

/* Before the statement at `offset` in `block`. */
typedef struct {
    uint32_t block, offset;
} Position;

static bool is_positive(Search *search, Operand operand, Position at);

static const Block *block_of(const Search *search, uint32_t number) {
    return body_block(lowering_unit(search->lowering), search->lowering->body, (BlockId){number});
}

/* Its own type, before any conversion that left no statement. */
static const Type *type_of(const Search *search, PlaceId place) {
    const Unit *unit = lowering_unit(search->lowering);
    return unit_type(unit, unit_place(unit, place)->type);
}

static bool is_natural(const Search *search, Operand operand) {
    if (operand.kind != OPERAND_PLACE)
        return operand.kind == OPERAND_INTEGER && operand.integer >= 0;
    return !type_of(search, operand.place)->is_signed;
}

static bool sum_is_positive(Search *search, Operand a, Operand b, Position at) {
    if (is_positive(search, b, at))
        return is_natural(search, a) || is_positive(search, a, at);
    return is_natural(search, b) && is_positive(search, a, at);
}

static bool makes_positive(Search *search, const Statement *statement, Position at) {
    if (statement->kind == STATEMENT_CONVERT) {
        const Type *from = unit_type(lowering_unit(search->lowering), statement->a.type);
        if (from->kind != TYPE_INTEGER || from->size > type_of(search, statement->target)->size)
            return false;
    }
    if (statement->kind == STATEMENT_COPY || statement->kind == STATEMENT_CONVERT)
        return is_positive(search, statement->a, at);
    if (statement->kind != STATEMENT_BINARY)
        return false;
    switch (statement->operation) {
    case OPERATOR_ADD:
    case OPERATOR_OR:
        return sum_is_positive(search, statement->a, statement->b, at);
    case OPERATOR_MULTIPLY:
        return is_positive(search, statement->b, at) && is_positive(search, statement->a, at);
    case OPERATOR_SHIFT_LEFT:
        return is_positive(search, statement->a, at);
    default:
        return false;
    }
}

/* Could the statement change the place other than by naming it as its target? */
static bool may_disturb(const Lowering *lowering, const Statement *statement, PlaceId place) {
    const Unit *unit = lowering_unit(lowering);
    const LocalFacts *local = local_at(lowering, place),
                     *target = local_at(lowering, statement->target);
    if ((local && !local->is_addressed) || statement->kind == STATEMENT_LIVE ||
        statement->kind == STATEMENT_DEAD)
        return false;
    if (statement->kind == STATEMENT_CALL || statement->kind == STATEMENT_OPAQUE || !target)
        return true;
    for (; place.index; place = unit_place(unit, place)->base)
        if (place.index == statement->target.index ||
            place_in(unit_place(unit, place)->subscript).index == statement->target.index)
            return true;
    return false;
}

/* Does going from the block to `next` show that the place is not zero? */
static bool edge_shows(Search *search, uint32_t number, uint32_t next, PlaceId place) {
    const Block *block = block_of(search, number);
    if (block->exit != EXIT_BRANCH || block->next.index == block->otherwise.index)
        return false;
    Operator operation =
        block->next.index == next ? block->operation : operator_negated(block->operation);
    Operand other = block->b;
    if (place_in(block->b).index == place.index) {
        operation = operator_mirrored(operation);
        other = block->a;
    } else if (place_in(block->a).index != place.index) {
        return false;
    }
    bool is_zero = other.kind == OPERAND_INTEGER && !other.integer;
    if (operation == OPERATOR_NOT_EQUAL)
        return is_zero && !type_of(search, place)->is_signed;
    if (operation == OPERATOR_GREATER)
        return other.kind == OPERAND_INTEGER
                   ? other.integer >= 0
                   : !unit_type(lowering_unit(search->lowering), other.type)->is_signed;
    return (operation == OPERATOR_GREATER_EQUAL || operation == OPERATOR_EQUAL) &&
           is_positive(search, other, (Position){number, block->statements.count});
}

static bool holds_on_every_edge(Search *search, Operand operand, uint32_t next) {
    const Lowering *lowering = search->lowering;
    for (uint32_t i = 0; i < lowering->block_count; i++) {
        uint32_t number = lowering->blocks[i];
        const Block *block = block_of(search, number);
        for (uint32_t s = 0; s < block_successor_count(block); s++) {
            if (block_successor(lowering_unit(lowering), block, s).index != next)
                continue;
            if (++search->steps >= MAX_STEPS ||
                (!edge_shows(search, number, next, operand.place) &&
                 !is_positive(search, operand, (Position){number, block->statements.count})))
                return false;
        }
    }
    return true;
}

static bool is_positive(Search *search, Operand operand, Position at) {
    const Lowering *lowering = search->lowering;
    const Unit *unit = lowering_unit(lowering);
    if (operand.kind != OPERAND_PLACE)
        return operand.kind == OPERAND_INTEGER && operand.integer > 0;
    for (Rows rows = block_of(search, at.block)->statements; at.offset-- > 0;) {
        const Statement *statement = &unit->statements[rows.first + at.offset];
        if (statement->target.index == operand.place.index)
            return ++search->steps < MAX_STEPS && makes_positive(search, statement, at);
        if (may_disturb(lowering, statement, operand.place))
            return false;
    }
    for (const Question *each = search->open; each; each = each->outer)
        if (each->block == at.block && each->place.index == operand.place.index)
            return true;
    Question question = {search->open, at.block, operand.place};
    search->open = &question;
    bool holds = at.block != 0 && holds_on_every_edge(search, operand, at.block);
    search->open = question.outer;
    return holds;
}

bool is_nonzero(const Lowering *lowering, Operand operand) {
    Search search = {.lowering = lowering};
    uint32_t count = block_of(&search, lowering->block)->statements.count;
    return is_positive(&search, operand,
                       (Position){lowering->block, count - (lowering->block_end - lowering->at)});
}
