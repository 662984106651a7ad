#include "infer/call/roles.h"

#include <errno.h>

#include "infer/call/bytes.h"
#include "infer/domain/candidates.h"
#include "infer/domain/memory.h"
#include "infer/domain/path_condition.h"
#include "infer/domain/references.h"

enum { LOWEST_ERROR = -4095 };

const Term *somewhere_in(Walk *walk, const Term *pointer, uint32_t which) {
    if (!term_is_object(pointer->root))
        return term_as_pointer(term_leaf(&walk->terms, TERM_UNKNOWN, walk_key(walk, which)));
    return term_intern(&walk->terms, TERM_WITHIN, 0, walk_key(walk, which), pointer->root, NULL);
}

static bool is_untyped(const Walk *walk, const Actual *actual) {
    return actual->pointee && walk_type(walk, actual->type->target)->kind == TYPE_VOID;
}

/* The extra arguments have no declaration to go by, only the types of what is passed. */
static Action action_at(const Modelled *run, uint32_t index) {
    Action action = model_action(run->model, index);
    const Actual *actual = &run->call->arguments[index];
    if (action.kind == ACTION_LENT)
        action.kind = actual_is_text(actual) ? ACTION_READ
                                             : action_for_lent(run->walk->unit, actual->type, true);
    return action;
}

static bool follows(const Modelled *run, uint32_t index, Action action) {
    const Actual *actual = &run->call->arguments[index];
    switch (action.kind) {
    case ACTION_NONE:
    case ACTION_DROP:
    case ACTION_RESIZE:
    case ACTION_SIZE:
        return false;
    case ACTION_READ:
        if (index >= run->model->parameter_count)
            return call_prints_text(run->call, index);
        /* A library's `const void *` is often a key, of which only the address counts. */
        return !run->model->may_call_back || !is_untyped(run->walk, actual) ||
               actual_is_text(actual);
    default:
        return true;
    }
}

void roles_use(const Modelled *run, State *state) {
    for (uint32_t i = 0; i < run->call->count; i++) {
        const Actual *actual = &run->call->arguments[i];
        Action action = action_at(run, i);
        if (actual->is_record || !follows(run, i, action))
            continue;
        /* The program crashes before it can lose anything. */
        if (state->lacks_memory && action.kind <= ACTION_WRITE && actual->pointee &&
            actual->value == run->walk->terms.zero && i < run->model->parameter_count &&
            !run->model->may_call_back)
            state->is_impossible = true;
        use(run->walk, state, actual->value, true, NULL);
    }
}

/* A record such as `struct msghdr` leads to the buffers that are to be filled. */
static void write_buffers(Walk *walk, State *state, const Term *record, int depth) {
    for (uint32_t i = 0; depth && record->kind == TERM_LOCAL && i < state->cells.count; i++) {
        const Term *buffer = state->cells.at[i].value;
        if (state->cells.at[i].base != record || buffer->root->kind != TERM_LOCAL ||
            buffer->root == record)
            continue;
        write_buffers(walk, state, buffer->root, depth - 1);
        havoc_scalars(walk, state, buffer);
    }
}

static void write_through(Walk *walk, State *state, const Actual *actual) {
    write_buffers(walk, state, actual->value->root, 2);
    if (actual->pointee->kind == TYPE_POINTER || actual->pointee->kind == TYPE_VOID) {
        drain(walk, state, actual->value);
        Address address = address_at(walk, actual->value, POINTER_BITS, 0);
        if (actual->pointee->kind == TYPE_POINTER)
            store(walk, state, address, term_unknown(&walk->terms), STEP_NONE);
    }
    havoc_scalars(walk, state, actual->value);
}

/* The program sees nothing of an opaque record, and a library nothing of a type derived from its
 * own. In any other it may change what it likes. */
static void operate(Walk *walk, State *state, const Actual *actual) {
    if (!actual->pointee->size || is_untyped(walk, actual) ||
        actual->pointee->size != walk_type(walk, actual->type->target)->size)
        return;
    if (term_is_private(actual->value->root))
        drain(walk, state, actual->value);
    havoc_scalars(walk, state, actual->value);
}

static Address target_of(Walk *walk, const Term *pointer, Action action) {
    enum { DESCRIPTOR_BITS = 32 };
    bool is_integer =
        action.kind != ACTION_PUT && action.kind != ACTION_INTO && family_is_integer(action.detail);
    Address target = address_at(walk, pointer, is_integer ? DESCRIPTOR_BITS : POINTER_BITS, 0);
    if (!action.member)
        return target;
    target.slot = member_slot(action.member);
    return address_moved(walk, target, (int64_t)action.member->field->bit_offset);
}

/* One that is there already is looked at, and stays in the place of the new one. */
static void keep_earlier_error(Walk *walk, State *state, Address target) {
    const Term *old = load(walk, state, target, true);
    use(walk, state, old, true, NULL);
    escape(walk, state, old);
}

static void store_resource(Walk *walk, State *state, const Term *pointer, uint32_t which,
                           Action action) {
    Address target = target_of(walk, pointer, action);
    if (action.needs_empty && !is_nothing(state, load(walk, state, target, true)))
        return;
    if (action.reads_old)
        keep_earlier_error(walk, state, target);
    /* What sets a record up may be adding to it, as `glob` can. */
    if (action.member) {
        escape(walk, state, load(walk, state, target, true));
        havoc_scalars(walk, state, pointer);
    }
    const Term *fresh = reference_acquire(walk, state, which, action.detail);
    if (action.is_lent) {
        *state_holding(state, fresh) =
            (Holding){.object = fresh, .flags = HELD_BORROWED | HELD_REFERENCE};
        /* An optional argument leaves the default where it was. */
        escape(walk, state, load(walk, state, target, true));
        store(walk, state, target, fresh, STEP_NONE);
        return;
    }
    state_set_fact(&walk->states, state, fresh,
                   range_between(!family_is_integer(action.detail), INT64_MAX));
    Holding *holding = state_holding(state, fresh);
    holding->flags |= HELD_SHARED * family_is_counted(action.detail);
    if (action.is_deep) {
        holding->flags |= HELD_ELEMENTS;
        holding->change = fresh->origin;
    }
    store(walk, state, target, fresh, STEP_NONE);
}

/* Some systems leave a descriptor open when `close` is interrupted, so programs try again. */
static bool is_retried(const State *state, const Term *descriptor) {
    const Holding *holding = state_holding(state, descriptor);
    const Branch *last = state->trail;
    return holding && holding->flags & HELD_RELEASED && last && last->stamp > holding->changed_at &&
           last->tested && last->was_equal && last->constant == EINTR;
}

static void drop(Walk *walk, State *state, const Term *value, Action action) {
    if (action.detail == FAMILY_DESCRIPTOR && is_retried(state, value))
        return;
    Range range = range_of(state, value);
    if (action.detail == FAMILY_MEMORY && value->kind == TERM_UNKNOWN &&
        range.low >= LOWEST_ERROR && range.high < 0)
        propose_invalid_release(walk, state, value, action.detail, NULL);
    if (family_is_counted(action.detail)) {
        count_change(walk, state, value, -1, NULL);
        return;
    }
    if (action.is_deep)
        drain(walk, state, value);
    release(walk, state, value, (Release){.family = action.detail});
}

/* A call that is given a size releases just that much. */
static bool is_whole(const Modelled *run, const State *state, const Term *value) {
    for (uint32_t i = 0; i < run->call->count; i++) {
        if (model_action(run->model, i).kind != ACTION_SIZE)
            continue;
        const Cell *size = state_cell(state, value, SIZE_OFFSET);
        return size && size->value == run->call->arguments[i].value;
    }
    return true;
}

static void move_contents(Walk *walk, State *state, const Term *to, const Term *from) {
    const Term *old = from->root;
    if (old->kind != TERM_FRESH || old != from || state_flags(state, old) & HELD_ESCAPED) {
        drain(walk, state, from);
        return;
    }
    EACH(Cell, cell, state->cells)
        if (cell->base == old)
            cell->base = to;
    state_sort(state);
    Holding *holding = walk_hold(walk, state, old), before = *holding;
    holding->flags &= ~HELD_ELEMENTS;
    holding = walk_hold(walk, state, to);
    holding->flags |= before.flags & HELD_ELEMENTS;
    holding->change = before.change;
}

/* A container of our own is followed as far as its newest item. */
static void add_item(Walk *walk, State *state, const Term *container, int32_t offset,
                     const Term *item) {
    if (container->kind != TERM_FRESH || !(state_flags(state, container) & HELD_OWNED)) {
        escape(walk, state, item);
        return;
    }
    drain(walk, state, container);
    store(walk, state, (Address){container, offset, POINTER_BITS, 0}, item, STEP_NONE);
}

static void add_element(Walk *walk, State *state, const Term *container, const Term *element) {
    if (state_cell(state, container, HOLDER_OFFSET))
        add_item(walk, state, container, HOLDER_OFFSET, element);
    else
        escape(walk, state, element);
}

static void retain(Walk *walk, State *state, const Term *value) {
    escape(walk, state, value);
    clobber(walk, state, value, NULL);
    if (!term_is_private(value->root) || is_nothing(state, value))
        return;
    Holding *holding = walk_hold(walk, state, value->root);
    holding->flags |= HELD_RETAINED;
    holding->change = walk_site(walk, NULL);
    holding->changed_at = walk->stamp;
}

static bool is_linked(const Walk *walk, const Actual *actual) {
    const Record *record =
        actual->pointee ? walk->module->records[actual->pointee - walk->unit->types] : NULL;
    for (uint32_t i = 0; record && i < record->member_count; i++)
        if (pointee_record(record->members[i].module, record->members[i].field->type) == record)
            return true;
    return false;
}

/* The roles that concern the argument's own value, which may be a descriptor. */
static bool play_on_value(const Modelled *run, State *state, const Actual *actual, Action action) {
    Walk *walk = run->walk;
    const Term *value = actual->value;
    switch (action.kind) {
    case ACTION_KEEP:
        escape(walk, state, value);
        if (actual->pointee)
            clobber(walk, state, value, NULL);
        return true;
    case ACTION_DROP:
        if (run->model->releases_child && value->kind == TERM_LOAD && is_linked(walk, actual))
            escape(walk, state, value);
        else if (is_whole(run, state, value))
            drop(walk, state, value, action);
        else
            escape(walk, state, value);
        return true;
    case ACTION_TAKE:
        reference_give(walk, state, value);
        return true;
    case ACTION_RESIZE:
        if (run->result->kind == TERM_FRESH)
            move_contents(walk, state, run->result, value);
        release(walk, state, value, (Release){.family = action.detail, .flags = HELD_MOVED});
        return true;
    case ACTION_HOLD:
        count_change(walk, state, value, 1, NULL);
        return true;
    case ACTION_COUNT:
        reference_start_count(walk, state, value);
        return true;
    case ACTION_LOWER:
        reference_lower(walk, state, value, !run->model->tells_last);
        return true;
    case ACTION_ITEM:
        add_item(walk, state, run->result, 0, value);
        return true;
    case ACTION_ELEMENT:
        add_element(walk, state, modelled_argument(run, 1), value);
        return true;
    case ACTION_RETAIN:
        retain(walk, state, value);
        return true;
    case ACTION_SIZE:
        if (run->result->kind == TERM_FRESH)
            store(walk, state, (Address){run->result, SIZE_OFFSET, POINTER_BITS, 0}, value,
                  STEP_NONE);
        return true;
    default:
        return false;
    }
}

static void play_on_target(const Modelled *run, State *state, uint32_t index, Action action) {
    Walk *walk = run->walk;
    const Actual *actual = &run->call->arguments[index];
    const Term *pointer = actual->value;
    Address target = target_of(walk, pointer, action);
    switch (action.kind) {
    case ACTION_READ:
        /* Pointers that are written to a pipe come out at the other end. */
        if (actual->pointee->kind == TYPE_POINTER && is_untyped(walk, actual) &&
            index < run->model->parameter_count && !run->model->may_call_back &&
            !run->model->copies)
            drain(walk, state, pointer);
        break;
    case ACTION_WRITE:
        if (index || !model_writes_bytes(run->model))
            write_through(walk, state, actual);
        break;
    case ACTION_SHARE:
        reference_share(walk, state, pointer);
        operate(walk, state, actual);
        break;
    case ACTION_OPERATE:
        operate(walk, state, actual);
        break;
    case ACTION_SCAN:
        drain(walk, state, pointer);
        break;
    case ACTION_SINK:
        drain(walk, state, pointer);
        clobber(walk, state, pointer, NULL);
        break;
    case ACTION_PAIR:
        store_resource(walk, state, pointer, 2 * index, action);
        store_resource(walk, state, term_plus(&walk->terms, pointer, sizeof(int)), 2 * index + 1,
                       action);
        break;
    case ACTION_REGROW:
        release(walk, state, load(walk, state, target, true),
                (Release){.family = action.detail, .flags = HELD_MOVED});
        store_resource(walk, state, pointer, 2 * index, action);
        break;
    case ACTION_OUT:
        store_resource(walk, state, pointer, 2 * index, action);
        break;
    case ACTION_CLEAR:
        drop(walk, state, load(walk, state, target, !family_is_integer(action.detail)), action);
        store(walk, state, target, term_constant(&walk->terms, -family_is_integer(action.detail)),
              STEP_NONE);
        break;
    case ACTION_PUT:
        keep_earlier_error(walk, state, target);
        store(walk, state, target, modelled_argument(run, action.detail), STEP_NONE);
        break;
    case ACTION_INTO:
        store(walk, state, target, somewhere_in(walk, modelled_argument(run, action.detail), index),
              STEP_NONE);
        break;
    case ACTION_ADVANCE:
        store(walk, state, target, somewhere_in(walk, load(walk, state, target, true), index),
              STEP_NONE);
        break;
    default:
        break;
    }
}

/* A library that fails may well have cleared the output, or set it all the same. */
static void forget_stale_output(Walk *walk, State *state, Address target) {
    const Cell *cell = state_cell(state, target.base, target.offset);
    if (cell && state_flags(state, cell->value->root) & (HELD_RELEASED | HELD_TAKEN))
        forget_cell(walk, state, (uint32_t)(cell - state->cells.at));
}

void roles_play(const Modelled *run, State *state, When when) {
    run->walk->is_applying_writes = true;
    for (uint32_t i = 0; i < run->call->count; i++) {
        const Actual *actual = &run->call->arguments[i];
        Action action = action_at(run, i);
        if (when == WHEN_FAILURE && action.kind == ACTION_OUT && action.when == WHEN_SUCCESS &&
            (run->model->may_call_back || range_has(run->model->failure, 0)) && actual->pointee)
            forget_stale_output(run->walk, state, target_of(run->walk, actual->value, action));
        if (action.when != when || action.kind == ACTION_NONE)
            continue;
        if (actual->is_record) {
            if (action.kind == ACTION_KEEP || action.kind == ACTION_TAKE)
                drain(run->walk, state, actual->value);
        } else if (play_on_value(run, state, actual, action) || !actual->pointee) {
            continue;
        } else if (!is_nothing(state, actual->value)) {
            play_on_target(run, state, i, action);
        } else if (action.kind == ACTION_PUT) {
            escape(run->walk, state, modelled_argument(run, action.detail));
        }
    }
    run->walk->is_applying_writes = false;
}
