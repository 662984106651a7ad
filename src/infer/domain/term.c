#include "infer/domain/term.h"

#include <glib.h>

enum { FIRST_CAPACITY = 256, DEEPEST_CONDITION = 6 };

void terms_start(Terms *terms, Pool *pool) {
    *terms = (Terms){
        .pool = pool, .table = POOL_NEW(pool, Term *, FIRST_CAPACITY), .capacity = FIRST_CAPACITY};
    terms->zero = term_intern(terms, TERM_CONSTANT, 0, 0, NULL, NULL);
}

static uint32_t hash(unsigned kind, unsigned detail, int64_t number, const Term *a, const Term *b) {
    uint64_t mixed = (uint64_t)number * UINT64_C(0x9e3779b97f4a7c15) + (kind << 8 | detail);
    mixed ^= (uint64_t)(a ? a->id + 1 : 0) << 16 ^ (uint64_t)(b ? b->id + 1 : 0) << 40;
    return (uint32_t)(mixed * UINT64_C(0xff51afd7ed558ccd) >> 40);
}

static void grow(Terms *terms) {
    uint32_t capacity = terms->capacity * 4;
    Term **table = POOL_NEW(terms->pool, Term *, capacity);
    for (uint32_t i = 0; i < terms->capacity; i++) {
        Term *term = terms->table[i];
        if (!term)
            continue;
        uint32_t at = hash(term->kind, term->detail, term->number, term->a, term->b);
        while (table[at & (capacity - 1)])
            at++;
        table[at & (capacity - 1)] = term;
    }
    terms->table = table;
    terms->capacity = capacity;
}

static bool is_input(const Term *term) {
    switch (term->kind) {
    case TERM_CONSTANT:
    case TERM_FUNCTION:
    case TERM_GLOBAL:
    case TERM_PARAMETER:
    case TERM_VARARGS:
        return true;
    case TERM_LOAD:
        return term->a->is_input && term_is_object(term->a) && term->depth <= DEEPEST_INPUT;
    case TERM_PLUS:
    case TERM_BESIDE:
        return term->a->is_input;
    case TERM_BINARY:
        return term->a->is_input && term->b->is_input && term->depth <= DEEPEST_CONDITION;
    default:
        return false;
    }
}

static Term *create(Terms *terms, TermKind kind, int detail, int64_t number, const Term *a,
                    const Term *b) {
    Term *term = POOL_NEW(terms->pool, Term, 1);
    term->kind = kind;
    term->detail = detail;
    term->id = terms->count++;
    term->number = number;
    term->a = a;
    term->b = b;
    term->depth = MIN(MAX(a ? a->depth + (kind != TERM_PLUS) : 0, b ? b->depth + 1 : 0), UINT8_MAX);
    term->has_fresh = kind == TERM_FRESH || (a && a->has_fresh) || (b && b->has_fresh);
    term->is_input = is_input(term);
    bool is_offset = kind == TERM_PLUS || kind == TERM_ELEMENT || kind == TERM_WITHIN;
    term->root = is_offset ? a->root : term;
    term->is_pointer = kind == TERM_PLUS || kind == TERM_EITHER
                           ? a->is_pointer || (b && b->is_pointer)
                           : is_offset || kind == TERM_LITERAL || kind == TERM_FUNCTION ||
                                 (kind >= TERM_GLOBAL && kind <= TERM_DEAD);
    if ((kind == TERM_LOAD || kind == TERM_INSIDE) && !term->is_input) {
        const Term *from = a->root;
        bool is_known = from->is_input || term_is_private(from) || from->kind == TERM_EITHER;
        term->source = is_known ? from : from->source;
    }
    return term;
}

const Term *term_intern(Terms *terms, TermKind kind, int detail, int64_t number, const Term *a,
                        const Term *b) {
    if (terms->count * 2 >= terms->capacity)
        grow(terms);
    for (uint32_t at = hash(kind, detail, number, a, b);; at++) {
        Term **entry = &terms->table[at & (terms->capacity - 1)];
        Term *term = *entry;
        if (!term)
            return *entry = create(terms, kind, detail, number, a, b);
        if (term->number == number && term->a == a && term->b == b && term->kind == kind &&
            term->detail == detail)
            return term;
    }
}

const Term *term_unique(Terms *terms, TermKind kind, const Term *a, const Term *b) {
    return create(terms, kind, 0, --terms->next_unique, a, b);
}

const Term *term_plus(Terms *terms, const Term *a, int64_t amount) {
    if (a->kind == TERM_CONSTANT || a->kind == TERM_PLUS)
        amount = (int64_t)((uint64_t)amount + (uint64_t)a->number);
    if (a->kind == TERM_CONSTANT)
        return term_constant(terms, amount);
    const Term *base = a->kind == TERM_PLUS ? a->a : a;
    if (!amount)
        return base;
    const Term *sum = term_intern(terms, TERM_PLUS, 0, amount, base, NULL);
    return base->is_pointer ? term_as_pointer(sum) : sum;
}

const Term *term_load(Terms *terms, const Term *base, int32_t bit_offset, Slot slot) {
    const Term *value;
    if (base->depth < DEEPEST_TERM)
        value = term_intern(terms, TERM_LOAD, 0, bit_offset, base, NULL);
    else if (base->root->source)
        value = term_unique(terms, TERM_INSIDE, base->root->source, NULL);
    else
        value = term_unknown(terms);
    term_notes(value)->has_two_fields |= slot && value->slot && value->slot != slot;
    if (slot)
        term_notes(value)->slot = slot;
    return value;
}

const Term *term_element(Terms *terms, const Term *pointer, const Term *index, int64_t scale) {
    if (index->kind == TERM_CONSTANT)
        return term_plus(terms, pointer, (int64_t)((uint64_t)index->number * (uint64_t)scale));
    /* `p += new - old` moves p to another object; and an offset from NULL is only a number. */
    if (pointer->kind == TERM_CONSTANT ||
        (index->kind == TERM_UNKNOWN && index->detail == UNKNOWN_DISTANCE &&
         index->b == pointer->root))
        return term_as_pointer(term_unknown(terms));
    if (MAX(pointer->depth, index->depth) >= DEEPEST_TERM)
        return term_unique(terms, TERM_WITHIN, pointer->root, NULL);
    return term_intern(terms, TERM_ELEMENT, 0, scale, pointer, index);
}

static bool fold(Operator operation, int64_t a, int64_t b, int64_t *result) {
    bool divides = operation == OPERATOR_DIVIDE || operation == OPERATOR_REMAINDER;
    bool shifts = operation == OPERATOR_SHIFT_LEFT || operation == OPERATOR_SHIFT_RIGHT;
    if ((divides && (b <= 0 || a < 0)) || (shifts && (b < 0 || b > 62 || a < 0)))
        return false;
    uint64_t x = (uint64_t)a, y = (uint64_t)b;
    // clang-format off
    switch (operation) {
    case OPERATOR_ADD:           *result = (int64_t)(x + y); break;
    case OPERATOR_SUBTRACT:      *result = (int64_t)(x - y); break;
    case OPERATOR_MULTIPLY:      *result = (int64_t)(x * y); break;
    case OPERATOR_DIVIDE:        *result = a / b; break;
    case OPERATOR_REMAINDER:     *result = a % b; break;
    case OPERATOR_AND:           *result = a & b; break;
    case OPERATOR_OR:            *result = a | b; break;
    case OPERATOR_XOR:           *result = a ^ b; break;
    case OPERATOR_SHIFT_LEFT:    *result = (int64_t)(x << y); break;
    case OPERATOR_SHIFT_RIGHT:   *result = a >> b; break;
    case OPERATOR_EQUAL:         *result = a == b; break;
    case OPERATOR_NOT_EQUAL:     *result = a != b; break;
    case OPERATOR_LESS:          *result = a < b; break;
    case OPERATOR_LESS_EQUAL:    *result = a <= b; break;
    case OPERATOR_GREATER:       *result = a > b; break;
    case OPERATOR_GREATER_EQUAL: *result = a >= b; break;
    }
    // clang-format on
    return true;
}

/* Tests of a flag look through the setting and clearing of flags. Returns NULL when that is not
 * what `value & mask` is. */
static const Term *simplify_mask(Terms *terms, const Term *value, const Term *mask) {
    if (!mask->number)
        return mask;
    if (value->kind != TERM_BINARY || value->b->kind != TERM_CONSTANT)
        return NULL;
    int64_t common = value->b->number & mask->number;
    if (value->detail == OPERATOR_AND)
        return term_binary(terms, OPERATOR_AND, value->a, term_constant(terms, common));
    /* `~flags & BIT` is only ever tested, and so is as good as `!(flags & BIT)`. */
    if (value->detail == OPERATOR_XOR && common == mask->number && !(common & (common - 1)))
        return term_binary(terms, OPERATOR_EQUAL, term_binary(terms, OPERATOR_AND, value->a, mask),
                           terms->zero);
    if (value->detail == OPERATOR_OR && common == mask->number)
        return mask;
    if (value->detail == OPERATOR_OR && !common)
        return term_binary(terms, OPERATOR_AND, value->a, mask);
    return NULL;
}

static bool commutes(Operator operation) {
    return operation == OPERATOR_ADD || operation == OPERATOR_MULTIPLY ||
           (operation >= OPERATOR_AND && operation <= OPERATOR_XOR) ||
           operation == OPERATOR_EQUAL || operation == OPERATOR_NOT_EQUAL;
}

const Term *term_binary(Terms *terms, Operator operation, const Term *a, const Term *b) {
    int64_t folded = 0;
    if (a->kind == TERM_CONSTANT && b->kind == TERM_CONSTANT)
        return fold(operation, a->number, b->number, &folded) ? term_constant(terms, folded)
                                                              : term_unknown(terms);
    if (commutes(operation) && b->kind != TERM_CONSTANT &&
        (a->kind == TERM_CONSTANT || a->id > b->id))
        return term_binary(terms, operation, b, a);
    if (b->kind == TERM_CONSTANT) {
        if (operation == OPERATOR_ADD)
            return term_plus(terms, a, b->number);
        if (operation == OPERATOR_SUBTRACT)
            return term_plus(terms, a, (int64_t)(0 - (uint64_t)b->number));
        const Term *simpler = operation == OPERATOR_AND ? simplify_mask(terms, a, b) : NULL;
        if (simpler)
            return simpler;
        if (operation == OPERATOR_OR && !b->number)
            return a;
    }
    if (MAX(a->depth, b->depth) >= DEEPEST_TERM)
        return term_unknown(terms);
    return term_intern(terms, TERM_BINARY, operation, 0, a, b);
}

const Term *term_rebuild(Terms *terms, const Term *model, int64_t number, const Term *a,
                         const Term *b) {
    const Term *term;
    if (model->kind == TERM_PLUS)
        term = term_plus(terms, a, model->number);
    else if (model->kind == TERM_BINARY)
        term = term_binary(terms, model->detail, a, b);
    else if (model->kind == TERM_ELEMENT)
        term = term_element(terms, a, b, model->number);
    else if (model->kind == TERM_LOAD)
        term = term_load(terms, a, (int32_t)model->number, model->slot);
    else if (model->kind == TERM_WITHIN && a->kind != TERM_CONSTANT)
        term = term_intern(terms, TERM_WITHIN,
                           a->kind == TERM_PLUS && a->number < 0 ? 0 : model->detail, number,
                           a->root, NULL);
    else if (a && (a->depth >= DEEPEST_TERM ||
                   (b ? b->depth >= DEEPEST_TERM : a->kind == TERM_CONSTANT)))
        term = term_leaf(terms, TERM_UNKNOWN, number);
    else
        term = term_intern(terms, model->kind, model->detail, number, a, b);
    if (model->kind == TERM_INSIDE || (model->kind == TERM_PLUS && term->kind == TERM_PLUS))
        term_notes(term)->slot = model->slot;
    return model->is_pointer ? term_as_pointer(term) : term;
}
