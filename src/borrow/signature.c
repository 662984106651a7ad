/* Turns a prototype's annotations into bounds between regions. */
#include "borrow/signature.h"

#include <glib.h>

typedef struct {
    Signature *signature;
    GArray *bounds;
} Builder;

static void bound(Builder *builder, uint32_t longer, uint32_t shorter) {
    if (longer != shorter)
        g_array_append_vals(builder->bounds, &(Bound){longer, shorter}, 1);
}

/* The first region of what the slot points to or holds, as opposed to that of the slot itself. */
static uint32_t first_inner(const Slot *slot) {
    return shape_is_borrow(slot->shape);
}

static void read_lenders(Signature *signature, const Shape *function, Slot *slot) {
    const Unit *unit = function->module->unit;
    for (const Shape *level = slot->shape; level; level = level->target) {
        TypeId type = shape_type_id(level);
        Lenders more = annotation_lenders(unit, shape_type_id(function), type);
        slot->has_lenders |= annotation_read(unit, type).has_lenders;
        slot->lenders.direct |= more.direct;
        slot->lenders.inner |= more.inner;
        if (more.is_malformed)
            signature->problem = "`tn_from` names something that is not a parameter";
    }
}

/* What a pointer's target holds can only be what some lender's target holds, if any holds one. */
static bool lend(Builder *builder, Lenders lenders, const Slot *borrower, uint32_t which,
                 bool is_held) {
    const Signature *signature = builder->signature;
    bool found = false;
    for (uint32_t i = 1; i < signature->slot_count; i++) {
        const Slot *lender = &signature->slots[i];
        uint64_t bit = UINT64_C(1) << MIN(i - 1, 63);
        if (lender == borrower || !((lenders.direct | lenders.inner) & bit))
            continue;
        /* A `void *` hides the borrows that its target holds, which last at least as long. */
        const Shape *target = lender->shape->target;
        bool is_erased = target && target->type->kind == TYPE_VOID && !target->regions;
        uint32_t first = (lenders.direct & bit || is_erased) && !is_held ? 0 : first_inner(lender);
        for (uint32_t r = first; r < lender->shape->regions; r++, found = true) {
            bound(builder, lender->first_region + r, borrower->first_region + which);
            if (is_held && borrower->shape->invariant >> which & 1)
                bound(builder, borrower->first_region + which, lender->first_region + r);
        }
    }
    return found;
}

static void bind_lenders(Builder *builder, const Slot *slot) {
    const Signature *signature = builder->signature;
    bool is_result = slot == signature->slots;
    Lenders lenders = slot->lenders;
    bool is_written = slot->has_lenders,
         is_static = is_written && !lenders.direct && !lenders.inner;
    if (!is_written && !is_result && slot->shape->role != ROLE_OUT)
        return;
    for (uint32_t i = 1; i < signature->slot_count && !is_written; i++)
        if (signature->slots[i].shape->role != ROLE_OUT)
            lenders.direct |= UINT64_C(1) << MIN(i - 1, 63);
    bool is_filled = !is_result && role_is_exclusive(slot->shape->role) && slot->shape->regions > 1;
    for (uint32_t r = is_filled; r < slot->shape->regions; r++) {
        bool is_held = is_result && (r > 0 || (slot->shape->role == ROLE_OWN && !lenders.direct));
        if (!(is_held && lend(builder, lenders, slot, r, true)) &&
            !lend(builder, lenders, slot, r, false) && is_static && !is_result)
            bound(builder, slot->first_region + r, STATIC_REGION);
    }
}

static const char *problem_of(const Signature *signature, const Slot *slot) {
    bool is_result = slot == signature->slots;
    Annotation annotation = slot->annotation;
    TypeKind result = signature->slots[0].shape->type->kind;
    if (annotation.is_malformed)
        return "a pointer has two roles, or `tn_if` does not compare `result` with a number";
    if (annotation.role != slot->shape->role)
        return "only a pointer to data can be annotated, or an integer as `tn_own`";
    if (is_result && annotation.role > ROLE_MUT)
        return "`tn_out` and `tn_sink` are for parameters";
    if (annotation.has_condition &&
        (is_result || (annotation.role != ROLE_OWN && annotation.role != ROLE_OUT)))
        return "`tn_if` goes with a `tn_own` or `tn_out` parameter";
    if (annotation.has_condition && result != TYPE_BOOL && result != TYPE_INTEGER &&
        result != TYPE_POINTER)
        return "`tn_if` needs a result that is an integer or a pointer";
    return NULL;
}

static Signature *read_slots(Pool *pool, const Shapes *shapes, const Shape *function) {
    const Unit *unit = function->module->unit;
    Rows parameters = function->type->members;
    Signature *signature = POOL_NEW(pool, Signature, 1);
    signature->slot_count = parameters.count + 1;
    signature->slots = POOL_NEW(pool, Slot, signature->slot_count);
    for (uint32_t i = 0; i < signature->slot_count; i++) {
        const Field *parameter = i ? &unit->fields[parameters.first + i - 1] : NULL;
        TypeId type = parameter ? parameter->type : function->type->target;
        Slot *slot = &signature->slots[i];
        *slot = (Slot){.shape = shape_of(shapes, function->module, type),
                       .name = parameter ? unit_string(unit, parameter->name) : "",
                       .annotation = annotation_read(unit, type)};
        read_lenders(signature, function, slot);
        if (!signature->problem)
            signature->problem = problem_of(signature, slot);
    }
    return signature;
}

static const Signature *bind_regions(Pool *pool, Signature *signature) {
    Slot *end = signature->slots + signature->slot_count;
    signature->region_count = 1;
    for (Slot *slot = signature->slots; slot < end; slot++) {
        slot->first_region = signature->region_count;
        signature->region_count += slot->shape->regions;
        signature->is_annotated |= slot->shape->is_tracked;
        signature->is_conditional |= slot->annotation.has_condition;
    }
    g_autoptr(GArray) bounds = g_array_new(false, false, sizeof(Bound));
    Builder builder = {signature, bounds};
    for (const Slot *slot = signature->slots; slot < end; slot++) {
        for (uint32_t r = 1; r < slot->shape->regions; r++)
            bound(&builder, slot->first_region + r, slot->first_region + r - 1);
        bind_lenders(&builder, slot);
    }
    signature->bound_count = bounds->len;
    if (bounds->len)
        signature->bounds = pool_copy(pool, bounds->data, bounds->len * sizeof(Bound));
    return signature;
}

const Signature *signature_new(Pool *pool, const Shapes *shapes, const Shape *function,
                               bool is_generic) {
    Signature *signature = read_slots(pool, shapes, function);
    for (uint32_t i = 0; is_generic && i < signature->slot_count; i++) {
        const Shape *shape = signature->slots[i].shape;
        if (shape->role && shape->target && shape->target->type->kind == TYPE_VOID)
            signature->slots[i].shape = shape_generic(pool, shape);
    }
    return bind_regions(pool, signature);
}

const Signature *signature_marked(Pool *pool, const Shapes *shapes, const Shape *function,
                                  const Marks *marks, uint32_t count) {
    Signature *signature = read_slots(pool, shapes, function);
    for (uint32_t i = 0; i < MIN(count, signature->slot_count); i++) {
        Slot *slot = &signature->slots[i];
        const Shape *target = slot->shape->target;
        if (!marks[i].role || !target)
            continue;
        if (marks[i].inner_role && target->target)
            target = shape_as(pool, target, marks[i].inner_role, target->target);
        slot->shape = shape_as(pool, slot->shape, marks[i].role, target);
        slot->annotation.role = marks[i].role;
        slot->lenders = marks[i].lenders;
        slot->has_lenders = slot->lenders.direct || slot->lenders.inner;
    }
    return bind_regions(pool, signature);
}

bool *signature_closure(Pool *pool, const Signature *signature) {
    size_t count = signature->region_count;
    bool *outlives = POOL_NEW(pool, bool, count *count);
    for (size_t r = 0; r < count; r++)
        outlives[r * count + r] = outlives[STATIC_REGION * count + r] = true;
    for (uint32_t i = 0; i < signature->bound_count; i++)
        outlives[signature->bounds[i].longer * count + signature->bounds[i].shorter] = true;
    for (size_t via = 0; via < count; via++)
        for (size_t from = 0; from < count; from++)
            for (size_t to = 0; to < count && outlives[from * count + via]; to++)
                outlives[from * count + to] |= outlives[via * count + to];
    return outlives;
}

static bool is_function_pointer(const Shape *shape) {
    return shape_is_pointer(shape) && !shape_is_data_pointer(shape);
}

static bool slots_match(const Slot *given, const Slot *wanted, bool is_parameter, bool is_lenient) {
    const Annotation *a = &given->annotation, *b = &wanted->annotation;
    if (is_lenient && (!a->role || !b->role))
        return true;
    bool asks_less = is_parameter && a->role == ROLE_REF && b->role == ROLE_MUT;
    bool has_targets = a->role && given->shape->target && wanted->shape->target;
    return (a->role == b->role || asks_less) && a->has_condition == b->has_condition &&
           a->condition.operation == b->condition.operation &&
           a->condition.value == b->condition.value &&
           (is_lenient || (has_targets ? shapes_agree(given->shape->target, wanted->shape->target)
                                       : shapes_agree(given->shape, wanted->shape)));
}

/* A function that is passed goes from the caller to the callee, and one that is returned back. */
static bool callbacks_match(Pool *pool, const Shapes *shapes, const Shape *given,
                            const Shape *wanted, bool is_parameter, bool is_lenient) {
    return signature_serves(
        pool, shapes, signature_new(pool, shapes, (is_parameter ? wanted : given)->target, false),
        signature_new(pool, shapes, (is_parameter ? given : wanted)->target, false), is_lenient);
}

bool signature_serves(Pool *pool, const Shapes *shapes, const Signature *given,
                      const Signature *wanted, bool is_lenient) {
    if (given->slot_count != wanted->slot_count)
        return is_lenient;
    bool same_regions = true;
    for (uint32_t i = 0; i < given->slot_count; i++) {
        const Shape *a = given->slots[i].shape, *b = wanted->slots[i].shape;
        if (is_function_pointer(a) && is_function_pointer(b)
                ? !callbacks_match(pool, shapes, a, b, i > 0, is_lenient)
                : !slots_match(&given->slots[i], &wanted->slots[i], i > 0, is_lenient))
            return false;
        same_regions &= a->regions == b->regions;
    }
    if (!same_regions)
        return is_lenient;
    const bool *provided = signature_closure(pool, wanted);
    for (const Bound *needed = given->bounds; needed < given->bounds + given->bound_count; needed++)
        if (!provided[needed->longer * wanted->region_count + needed->shorter])
            return false;
    return true;
}
