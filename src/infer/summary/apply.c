#include "infer/summary/apply.h"

#include "infer/domain/objects.h"
#include "infer/domain/path_condition.h"
#include "infer/summary/outcome.h"

enum { EXTRAS_KEY = 0xfffffe };

static const Term *lay_out_extras(Application *application, State *state) {
    Walk *walk = application->walk;
    const Call *call = application->call;
    application->extras = term_leaf(&walk->terms, TERM_LOCAL, -walk_key(walk, EXTRAS_KEY));
    for (uint32_t i = call->signature->members.count, at = 0; i < call->count;
         i++, at += POINTER_BITS) {
        if (call->arguments[i].is_record)
            drain(walk, state, call->arguments[i].value);
        else
            store(walk, state, (Address){application->extras, (int32_t)at, POINTER_BITS, 0},
                  call->arguments[i].value, STEP_NONE);
    }
    return application->extras;
}

static const Term *translate(Application *application, State *state, const Term *theirs) {
    Walk *walk = application->walk;
    Terms *terms = &walk->terms;
    const Term *a = theirs->a ? ours(application, theirs->a) : NULL,
               *b = theirs->b ? ours(application, theirs->b) : NULL;
    int64_t key = walk_key(walk, theirs->id + 1);
    switch (theirs->kind) {
    case TERM_LITERAL:
        term_notes(term_leaf(terms, TERM_LITERAL, theirs->number))->name = theirs->name;
        return term_leaf(terms, TERM_LITERAL, theirs->number);
    case TERM_CONSTANT:
    case TERM_FUNCTION:
    case TERM_GLOBAL:
        return term_leaf(terms, theirs->kind, theirs->number);
    case TERM_PARAMETER:
        return theirs->number < application->call->count
                   ? application->call->arguments[theirs->number].value
                   : term_unknown(terms);
    case TERM_VARARGS:
        return lay_out_extras(application, state);
    case TERM_LOAD: {
        uint32_t bits = theirs->is_pointer ? POINTER_BITS : theirs->bits;
        Address address =
            address_moved(walk, address_at(walk, a, bits, theirs->slot), theirs->number);
        address.slot = theirs->number ? theirs->slot : address.slot;
        return load(walk, state, address, theirs->is_pointer);
    }
    case TERM_BESIDE:
        return a->kind == TERM_CONSTANT ? term_leaf(terms, TERM_UNKNOWN, key)
                                        : term_rebuild(terms, theirs, theirs->number, a, NULL);
    case TERM_FRESH:
    case TERM_DEAD: {
        const Term *term = term_intern(terms, theirs->kind, theirs->detail, key, NULL, NULL);
        if (!term->origin) {
            term_notes(term)->origin =
                theirs->kind == TERM_DEAD ? theirs->origin : walk_site(walk, theirs->origin);
            term_notes(term)->is_pointer = theirs->is_pointer;
            term_notes(term)->is_presumed = theirs->is_presumed;
            term_notes(term)->fails_without_memory = theirs->fails_without_memory;
            term_notes(term)->name = theirs->kind == TERM_DEAD ? theirs->name : NULL;
        }
        return term;
    }
    case TERM_EITHER:
        return a == b ? a : term_rebuild(terms, theirs, key, a, b);
    default:
        return term_rebuild(terms, theirs, key, a && theirs->kind == TERM_INSIDE ? a->root : a, b);
    }
}

static bool is_possible(const Application *application, const State *state,
                        const Outcome *outcome) {
    EACH(const Fact, fact, outcome->state.facts) {
        if (!fact->term->is_input || is_about_sign(application, fact))
            continue;
        if (!range_overlaps(range_of(state, ours(application, fact->term)), fact->range) &&
            !(fact->term->kind == TERM_LOAD &&
              is_absent(state, ours(application, fact->term->a)->root)))
            return false;
    }
    return true;
}

/* Unless we know the count, somebody else has a reference too. */
static bool needs_unknown_count(const Application *application, const State *state,
                                const Outcome *outcome) {
    EACH(const Holding, holding, outcome->state.holdings) {
        if (!(holding->flags & HELD_DROPPED) || !(holding->flags & HELD_RELEASED) ||
            !holding->object->is_input ||
            (state_flags(state, ours(application, holding->object)->root) &
             (HELD_COUNTED | HELD_ESCAPED)) == HELD_COUNTED)
            continue;
        for (uint32_t i = 0; i < application->possible_count; i++)
            if ((holding_in(application->possible[i], holding->object)->flags &
                 (HELD_DROPPED | HELD_RELEASED)) == HELD_DROPPED)
                return true;
    }
    return false;
}

/* `if (count_drop(whole->count)) return;` asks whether the whole is to go. */
static bool tells_last_reference(const Application *application) {
    const Call *call = application->call;
    return call->target.base && call->count == 1 && call->arguments->value->kind == TERM_LOAD &&
           call->arguments->value->slot && call->target.base->kind == TERM_LOCAL &&
           !call->target.base->name;
}

/* Some objects are immortal, and have a count that says so. Ours is taken to be an ordinary one. */
static bool needs_immortal(const Application *application, const Outcome *outcome) {
    EACH(const Fact, fact, outcome->state.facts) {
        const Term *count = fact->term;
        if (count->kind != TERM_LOAD ||
            !application->walk->knowledge->usage->slots[count->slot].is_count ||
            holding_in(outcome, count->a->root)->references ||
            holding_in(outcome, count->a->root)->flags & HELD_RELEASED ||
            ours(application, count)->kind == TERM_CONSTANT)
            continue;
        for (uint32_t i = 0; i < application->possible_count; i++)
            if (holding_in(application->possible[i], count->a->root)->references)
                return true;
    }
    return false;
}

static void find_possible(Application *application, const State *state) {
    const Summary *summary = application->summary;
    for (uint32_t i = 0; i < summary->outcome_count; i++)
        if (is_possible(application, state, &summary->outcomes[i]))
            application->possible[application->possible_count++] = &summary->outcomes[i];
    for (uint32_t i = application->possible_count; i--;) {
        bool is_last_reference =
            needs_unknown_count(application, state, application->possible[i]) &&
            !tells_last_reference(application);
        application->assumes_sharing |= is_last_reference;
        if (is_last_reference || needs_immortal(application, application->possible[i]))
            application->possible[i] = application->possible[--application->possible_count];
    }
}

State *call_summary(Walk *walk, State *state, const Call *call, const Summary *summary) {
    const Term *few[128];
    Application application = {
        walk, call, summary,
        .ours = summary->term_count <= G_N_ELEMENTS(few)
                    ? few
                    : pool_take(walk->pool, summary->term_count * sizeof(void *))};
    for (uint32_t i = call->signature->members.count; i < call->count; i++)
        if (call_prints_text(call, i) && call->signature->members.count)
            use(walk, state, call->arguments[i].value, true, NULL);
    for (uint32_t i = 0; i < summary->term_count; i++)
        application.ours[i] = translate(&application, state, &summary->terms[i]);
    walk->steps += summary->term_count / 4;
    walk->callee_takes = summary->takes;
    if (summary->has_disturbs) {
        slots_add_all(&walk->taken_by_callees, summary->takes);
        slots_add_all(&walk->rewritten, summary->disturbs);
    }
    find_possible(&application, state);
    bool has_answer =
        summary->is_pure && application.possible_count && summary->outcomes->result &&
        (application.possible_count > 1 || application.possible[0]->result->kind == TERM_UNKNOWN);
    const Term *answer = has_answer ? call_answer(walk, state, call) : NULL;
    walk->is_impure |= !summary->is_pure;
    if (summary->has_disturbs)
        slots_add_all(&walk->disturbs, summary->disturbs);

    State *first = NULL, **link = &first;
    for (uint32_t i = 0; i < application.possible_count; i++) {
        State *fork = i + 1 < application.possible_count ? state_copy(&walk->states, state)
                                                         : g_steal_pointer(&state);
        if (apply_outcome(&application, fork, application.possible[i], answer)) {
            *link = fork;
            link = &fork->next;
        } else {
            state_discard(&walk->states, fork);
        }
    }
    *link = NULL;
    if (state)
        state_discard(&walk->states, state);
    walk->has_dropped_paths |= !first && !summary->may_end_process;
    walk->may_end_process |= !first && summary->may_end_process;
    return first;
}
