/* What is worked out from descriptors at run time: plans, keys and the sizes of tails. */
#include "plan.h"

#include <string.h>

const Plan *tn_plans[PLAN_LIMIT];
static unsigned plan_count;

typedef LIST(const tn_type *) Types;

static void add_once(Types *types, const tn_type *type) {
    tn_each(known, *types) {
        if (*known == type)
            return;
    }
    tn_vec_push(types, type);
}

/* Types can contain themselves through a Box, which is why the preprocessor cannot answer this. */
static bool reaches_counted(const tn_type *root) {
    Types reached = {0};
    add_once(&reached, root);
    bool found = false;
    for (size_t next = 0; next < reached.length && !found; next++) {
        const tn_type *type = reached.data[next];
        found = type->kind == TN_KIND_RC || type->kind == TN_KIND_DYN;
        if (type->kind == TN_KIND_BOX || type->kind == TN_KIND_ARRAY)
            add_once(&reached, type->target());
        for (size_t i = 0; i < type->field_count; i++)
            add_once(&reached, type->fields[i].type());
    }
    LIST_FREE(&reached);
    return found;
}

static void flatten(Plan *plan, const tn_type *type, size_t offset) {
    if (type->drop)
        plan->drops_only_counts = false;
    switch (type->kind) {
    case TN_KIND_GC:
        tn_vec_push(&plan->collected, (uint32_t)offset);
        return;
    case TN_KIND_RC:
        tn_vec_push(&plan->counted, (uint32_t)offset);
        return;
    case TN_KIND_BOX:
    case TN_KIND_ARRAY:
    case TN_KIND_DYN:
    case TN_KIND_PARTS:
        if (reaches_counted(type))
            tn_vec_push(&plan->owners, (PlanOwner){offset, type});
        plan->drops_only_counts = false;
        return;
    case TN_KIND_OPAQUE:
        plan->drops_only_counts = false;
        return;
    case TN_KIND_VALUE:
    case TN_KIND_CELL:
        break;
    }
    for (const tn_field *field = type->fields; field < type->fields + type->field_count; field++) {
        const tn_type *member = field->type();
        if (!(member->traits & (TN_DROPS | TN_HOLDS_GC)))
            continue;
        if (field->count == 0) {
            plan->tail_field = field;
            plan->tail = plan_of(member);
            plan->drops_only_counts = false;
        }
        for (size_t i = 0; i < field->count; i++)
            flatten(plan, member, offset + field->offset + i * member->size);
    }
}

static uint64_t counted_words_of(const Plan *plan) {
    uint64_t words = 0;
    tn_each(offset, plan->counted) {
        if (*offset % 8 || *offset / 8 >= 64)
            return 0;
        words |= UINT64_C(1) << *offset / 8;
    }
    return plan->owners.length || plan->tail ? 0 : words;
}

static uint64_t key_of(const Plan *plan, unsigned number) {
    uint64_t key = TN_KEY_SET_ | (uint64_t)number << TN_KEY_NUMBER_SHIFT_;
    if (reaches_counted(plan->type))
        key |= TN_KEY_COUNTED_;
    if (plan->type->align > 8)
        key |= TN_KEY_ALIGNED_;
    bool regular = !plan->tail || !plan->tail->collected.length;
    uint64_t mask = 0;
    tn_each(offset, plan->collected) {
        if (*offset % 8)
            tn_panic("%s has a collected pointer that is not aligned", plan->type->name);
        regular &= *offset / 8 < 32;
        mask |= UINT64_C(1) << (*offset / 8 % 32);
    }
    return key | (regular ? mask << TN_KEY_MASK_SHIFT_ : TN_KEY_IRREGULAR_);
}

/* Threads that race here each make a plan. Both are right, so no lock is needed. */
uint64_t tn_type_register_(const tn_type *type) {
    if (type->size > UINT32_MAX)
        tn_panic("%s is too large for Rc or a collector: the limit is 4 GiB", type->name);
    unsigned number = __atomic_fetch_add(&plan_count, 1, __ATOMIC_RELAXED);
    if (number >= PLAN_LIMIT)
        tn_panic("more than %d types are used with Rc or a collector", PLAN_LIMIT);
    Plan *plan = tn_alloc(sizeof *plan, _Alignof(Plan));
    *plan = (Plan){.type = type, .drops_only_counts = true};
    flatten(plan, type, 0);
    plan->counted_words = counted_words_of(plan);
    tn_plans[number] = plan;
    uint64_t key = key_of(plan, number);
    __atomic_store_n(type->key, key, __ATOMIC_RELEASE);
    return key;
}

static const tn_field *tail_of(const tn_type *type) {
    for (size_t i = type->field_count; i--;)
        if (type->fields[i].count == 0)
            return &type->fields[i];
    tn_panic("%s has no unsized tail", type->name);
}

size_t tn_type_size_with_tail(const tn_type *type, size_t count) {
    const tn_field *tail = tail_of(type);
    size_t size;
    if (__builtin_mul_overflow(count, tail->type()->size, &size) ||
        __builtin_add_overflow(size, tail->offset, &size))
        return SIZE_MAX;
    return size > type->size ? size : type->size;
}

static void set_tail(const tn_type *type, char *value, size_t count, size_t zero_up_to) {
    const tn_field *tail = tail_of(type);
    memcpy(value + tail->count_offset, &count, sizeof count);
    memset(value + tail->offset, 0, zero_up_to - tail->offset);
}

void tn_type_begin_tail_(const tn_type *type, void *value, size_t count) {
    set_tail(type, value, count, type->size);
}

void tn_type_clear_tail_(const tn_type *type, void *value, size_t count) {
    set_tail(type, value, count, tn_type_size_with_tail(type, count));
}
