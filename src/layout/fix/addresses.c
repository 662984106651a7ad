/* Follows the address of a struct, and of each of its fields, to every use.
 *
 * A pointer to the struct is harmless while it keeps its type. Once it is a `void *`, all that it
 * may become must be that struct again; and what becomes a pointer to the struct must be one, or be
 * new memory that is nothing else besides. A field's address must stay within the field.
 *
 * Containers and callbacks mix the addresses of many types, and give each back to its owner. What
 * lies beyond one is taken to be meant for the other types, if the struct is seen to come back as
 * itself, and nothing is told its size, without which no code can treat it as bytes. It then keeps
 * any start that it shares with one of those types, since either could be read as the other.
 */
#include "layout/fix/plan.h"

typedef struct Verdict {
    const char *hazard; /* why its bytes, and so those of its members, must stay put */
    const char *escape; /* why unseen code may follow the pointers in it */
    bool keeps_first;   /* its address is used as that of its first member */
    bool is_untyped;    /* its address is a `void *` at times */
    bool is_size_private, comes_back; /* see above */
    List *mixed_with;                 /* the records that it could be taken for beyond one */
    List *owners;                     /* the types that keep its address */
    List *lent;                       /* the names of fields that a library gets the address of */
    bool has_members_followed;
    const char *overrun; /* a hazard that one of its fields' addresses gives */
} Verdict;

/* What an address has passed through on its way. */
typedef enum {
    MIXING_NONE,
    MIXING_PAIR,    /* a `void *` field or callback that it shares with another struct */
    MIXING_GENERIC, /* one that GENERIC_RECORDS structs share */
} Mixing;

typedef struct {
    Carrier *carrier;
    bool is_outermost; /* not within a call that the search has entered */
    Site left, last;   /* where the search started, and the latest place on its way */
    Mixing mixing;
    const Carrier *mixer; /* where it got that */
} Step;

typedef struct {
    Plan *plan;
    GArray *steps;
    uint32_t number;
    bool trusts_mixers;
} Search;

static Search search_new(Plan *plan) {
    return (Search){plan, g_array_new(false, false, sizeof(Step)), ++plan->graph->search, false};
}

static void search_clear(Search *search) {
    g_array_unref(search->steps);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

static void add_step(Search *search, Step step) {
    uint32_t *visits = step.carrier->visits + 2 * (size_t)step.mixing;
    if (visits[true] == search->number || visits[step.is_outermost] == search->number)
        return;
    visits[step.is_outermost] = search->number;
    g_array_append_val(search->steps, step);
}

static void pass_through(Step *step, const Carrier *carrier) {
    Mixing mixing = carrier->records[GENERIC_RECORDS - 1] ? MIXING_GENERIC
                    : carrier->records[1]                 ? MIXING_PAIR
                                                          : MIXING_NONE;
    if (mixing > step->mixing) {
        step->mixing = mixing;
        step->mixer = carrier;
    }
}

/* False when the flow leaves a call that the search entered elsewhere. */
static bool take_flow(Step *step, const Flow *flow, bool is_forward) {
    FlowKind enters = is_forward ? FLOW_INTO_CALL : FLOW_OUT_OF_CALL;
    if (flow->kind != FLOW_LOCAL && flow->kind != enters && !step->is_outermost)
        return false;
    step->carrier = is_forward ? flow->to : flow->from;
    step->is_outermost =
        step->carrier->outlives_calls || (step->is_outermost && flow->kind != enters);
    if (flow->is_indirect)
        pass_through(step, flow->from);
    if (step->carrier->outlives_calls)
        pass_through(step, step->carrier);
    step->last = flow->place.file ? flow->place : step->last;
    step->left = step->left.file ? step->left : step->last;
    return true;
}

static const char *describe(Plan *plan, const char *reason, Site place, Site left) {
    if (!place.file)
        place = left;
    if (!place.file)
        return reason;
    const char *file = plan_short_path(plan, place.file);
    if (!left.file || (left.line == place.line && g_str_equal(left.file, place.file)))
        return catalog_format(plan->catalog, "%s (%s:%u)", reason, file, place.line);
    return catalog_format(plan->catalog, "%s (%s:%u, by way of %s:%u)", reason, file, place.line,
                          plan_short_path(plan, left.file), left.line);
}

static const char *spelling(Plan *plan, const Pointee *type) {
    return type->class == CLASS_RECORD ? catalog_format(plan->catalog, "struct %s", type->name)
                                       : type->name;
}

static bool starts_with(const Pointee *outer, const Pointee *inner) {
    while (outer && outer != inner)
        outer = outer->first;
    return outer;
}

/* The search starts with addresses that have `room` bytes. `subject` names what they point to. */
static const char *find_overrun(Search *search, uint64_t room, const char *subject, bool *is_lent) {
    Plan *plan = search->plan;
    for (guint i = 0; i < search->steps->len; i++) {
        Step step = g_array_index(search->steps, Step, i);
        if (step.carrier->type->size > room)
            return describe(plan,
                            catalog_format(plan->catalog,
                                           "may have a run of fields from %s read as `%s`", subject,
                                           spelling(plan, step.carrier->type)),
                            step.last, step.left);
        FOR_EACH(Use, use, step.carrier->uses) {
            bool is_as_array =
                use->kind == USE_LENT || use->is_typed ||
                (use->kind == USE_INDEX && step.carrier->type->class == CLASS_RECORD &&
                 step.carrier->type->size == room);
            *is_lent |= is_as_array;
            if (!is_as_array && !(use->length.is_exact && use->length.number <= room) &&
                !(use->kind == USE_HOOK && search->trusts_mixers))
                return describe(plan,
                                catalog_format(plan->catalog,
                                               "may have a run of fields from %s used: that %s",
                                               subject, use->reason),
                                use->place, step.left);
        }
        FOR_EACH(Flow, flow, step.carrier->out) {
            Step next = step;
            if (take_flow(&next, flow, true) &&
                !(next.mixing == MIXING_GENERIC && search->trusts_mixers))
                add_step(search, next);
        }
    }
    return NULL;
}

typedef struct {
    Plan *plan;
    Pointee *type;
    Verdict *verdict;
} Inquiry;

static bool is_whole(Length length, const Pointee *type) {
    return length.number && (!type->size || length.number % type->size == 0);
}

/* `is_new`: the memory is not yet the struct, as in an allocator that clears it. */
static bool is_harmless(const Inquiry *inquiry, const Carrier *carrier, const Use *use,
                        bool is_new) {
    switch (use->kind) {
    case USE_INDEX:
        return true;
    case USE_HOOK:
        return inquiry->verdict->is_size_private;
    case USE_BLOCK:
        return is_whole(use->length, inquiry->type) || (is_new && !use->length.number);
    case USE_LENT:
        return carrier->type == inquiry->type && inquiry->type->class == CLASS_RECORD;
    default:
        return false;
    }
}

/* `other` is the type that the address has met, or NULL for a use of its bytes. */
static bool is_meant_for_others(const Verdict *verdict, Step step, const Pointee *other) {
    if (!verdict->comes_back || step.mixing == MIXING_NONE)
        return false;
    if (step.mixing == MIXING_PAIR)
        return other == step.mixer->records[0] || other == step.mixer->records[1];
    return verdict->is_size_private || (other && other->class == CLASS_RECORD);
}

static void judge_uses(const Inquiry *inquiry, Step step, bool is_new) {
    Verdict *verdict = inquiry->verdict;
    bool is_excused = is_meant_for_others(verdict, step, NULL);
    FOR_EACH(Use, use, step.carrier->uses) {
        if (is_excused && use->length.number != inquiry->type->size)
            continue;
        if (use->kind == USE_ESCAPE && !verdict->escape)
            verdict->escape = describe(inquiry->plan, use->reason, use->place, step.left);
        if (!verdict->hazard && !is_harmless(inquiry, step.carrier, use, is_new))
            verdict->hazard = describe(inquiry->plan, use->reason, use->place, step.left);
    }
    FOR_EACH(Pointee, owner, is_excused ? NULL : step.carrier->owners)
        list_prepend(inquiry->plan->graph, &verdict->owners, owner);
}

static const char *describe_cast(const Inquiry *inquiry, Step step, bool is_direct) {
    Plan *plan = inquiry->plan;
    const Pointee *other = step.carrier->type;
    bool is_first = other->class != CLASS_BYTE && starts_with(inquiry->type, other);
    const char *reason = catalog_format(plan->catalog, "%s %s`%s`%s",
                                        is_direct ? "is cast to or from" : "may be taken for",
                                        is_first ? "its first member, " : "", spelling(plan, other),
                                        is_direct ? "" : " through a `void *`");
    return describe(plan, reason, step.last, step.left);
}

/* The address has met another type. `firsts` gets the steps to that of its first member. */
static void judge_cast(const Inquiry *inquiry, Step step, bool is_direct, GArray *firsts) {
    Verdict *verdict = inquiry->verdict;
    const Pointee *other = step.carrier->type;
    if (starts_with(other, inquiry->type))
        return;
    bool is_first = other->class != CLASS_BYTE && starts_with(inquiry->type, other);
    if (is_meant_for_others(verdict, step, other)) {
        verdict->keeps_first |= is_first;
        if (other->class == CLASS_RECORD &&
            (!verdict->mixed_with || verdict->mixed_with->item != other))
            list_prepend(inquiry->plan->graph, &verdict->mixed_with, step.carrier->type);
        return;
    }
    if (is_first && firsts) {
        g_array_append_val(firsts, step);
        return;
    }
    if (!verdict->hazard)
        verdict->hazard = describe_cast(inquiry, step, is_direct);
    FOR_EACH(Use, use, is_direct ? step.carrier->uses : NULL)
        if (use->kind == USE_ESCAPE && !verdict->escape)
            verdict->escape = describe(inquiry->plan, use->reason, use->place, step.left);
}

static void follow(const Inquiry *inquiry, Search *search, bool is_forward, bool is_new,
                   GArray *firsts) {
    for (guint i = 0; i < search->steps->len && !inquiry->verdict->escape; i++) {
        Step step = g_array_index(search->steps, Step, i);
        bool is_own = step.carrier->type == inquiry->type;
        inquiry->verdict->is_untyped |= !is_own;
        if (is_forward)
            judge_uses(inquiry, step, is_new);
        FOR_EACH(Flow, flow, is_forward ? step.carrier->out : step.carrier->in) {
            Step next = step;
            if (!take_flow(&next, flow, is_forward))
                continue;
            if (is_untyped(next.carrier))
                add_step(search, next);
            else
                judge_cast(inquiry, next, is_own, firsts);
        }
    }
}

static void start_at_type(Search *search, const Pointee *type) {
    FOR_EACH(Carrier, carrier, type->carriers)
        add_step(search, (Step){.carrier = carrier, .is_outermost = true});
}

static bool is_size_private(const Plan *plan, const Pointee *type) {
    return !type->has_size_given && !plan_has_fact(plan, type->name, FACT_SIZE_KEPT);
}

static bool comes_back(Plan *plan, const Pointee *type) {
    g_auto(Search) search = search_new(plan);
    start_at_type(&search, type);
    for (guint i = 0; i < search.steps->len; i++) {
        Step step = g_array_index(search.steps, Step, i);
        FOR_EACH(Flow, flow, step.carrier->out) {
            Step next = step;
            if (!take_flow(&next, flow, true))
                continue;
            if (next.mixing && next.carrier->type == type)
                return true;
            if (is_untyped(next.carrier))
                add_step(&search, next);
        }
    }
    return false;
}

static Verdict *verdict_on(Plan *plan, Pointee *type) {
    if (type->verdict)
        return type->verdict;
    Verdict *verdict = type->verdict = catalog_allocate(plan->catalog, 1, sizeof *verdict);
    verdict->is_size_private = is_size_private(plan, type);
    verdict->comes_back = comes_back(plan, type);
    const Inquiry inquiry = {plan, type, verdict};
    g_autoptr(GArray) firsts = g_array_new(false, false, sizeof(Step));
    g_auto(Search) onward = search_new(plan);
    start_at_type(&onward, type);
    follow(&inquiry, &onward, true, false, firsts);

    g_auto(Search) back = search_new(plan);
    start_at_type(&back, type);
    follow(&inquiry, &back, false, false, NULL);
    g_auto(Search) aliases = search_new(plan);
    for (guint i = 0; i < back.steps->len; i++)
        if (g_array_index(back.steps, Step, i).carrier->type != type)
            add_step(&aliases, g_array_index(back.steps, Step, i));
    follow(&inquiry, &aliases, true, true, firsts);

    verdict->keeps_first |= firsts->len > 0;
    for (const Pointee *first = type->first; first && !verdict->hazard; first = first->first) {
        g_auto(Search) within = search_new(plan);
        for (guint i = 0; i < firsts->len; i++)
            if (g_array_index(firsts, Step, i).carrier->type == first)
                add_step(&within, g_array_index(firsts, Step, i));
        verdict->hazard = find_overrun(&within, first->size, "its first member", &(bool){false});
    }
    if (!verdict->hazard && type->mention)
        verdict->hazard = describe(plan, type->mention->reason, type->mention->place, (Site){0});
    return verdict;
}

static gboolean is_same_member(const void *left, const void *right) {
    const Member *a = left, *b = right;
    return a->room == b->room && a->reach == b->reach && g_str_equal(a->name, b->name);
}

/* A call is taken to stay within an array at the start of a struct, unless the size of the whole
 * struct is kept in a variable, which could be the length that it is given. */
static const char *overrun_of(Plan *plan, Pointee *type) {
    Verdict *verdict = verdict_on(plan, type);
    g_autoptr(GPtrArray) done = g_ptr_array_new();
    for (List *at = verdict->has_members_followed ? NULL : type->members; at && !verdict->overrun;
         at = at->next) {
        Member *member = at->item;
        if (g_ptr_array_find_with_equal_func(done, member, is_same_member, NULL) ||
            (member->reach == REACH_ARGUMENT && is_size_private(plan, type)))
            continue;
        g_ptr_array_add(done, member);
        g_auto(Search) search = search_new(plan);
        search.trusts_mixers = member->reach != REACH_BEYOND && is_size_private(plan, type);
        FOR_EACH(Member, same, at)
            if (is_same_member(member, same))
                add_step(&search,
                         (Step){same->carrier, true, same->place, same->place, MIXING_NONE, NULL});
        bool is_lent = false;
        verdict->overrun = find_overrun(
            &search, member->room, catalog_format(plan->catalog, "`%s`", member->name), &is_lent);
        if (is_lent)
            list_prepend(plan->graph, &verdict->lent, (char *)member->name);
    }
    verdict->has_members_followed = true;
    return verdict->overrun;
}

/* Breadth first through the types that hold or point to those in `reached`. */
static const char *find_escape(Plan *plan, const List *owners) {
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH(Pointee, owner, owners)
        if (g_hash_table_add(seen, owner))
            g_ptr_array_add(reached, owner);
    for (guint i = 0, direct = reached->len; i < reached->len; i++) {
        Pointee *type = reached->pdata[i];
        const Verdict *verdict = verdict_on(plan, type);
        bool is_cell = i < direct && type->class == CLASS_POINTER;
        const char *reason = is_cell ? verdict->hazard : verdict->escape;
        if (reason)
            return catalog_format(plan->catalog, "can be reached from a `%s`, which %s",
                                  spelling(plan, type), reason);
        const List *lists[] = {type->holders, verdict->owners};
        for (size_t j = 0; j < G_N_ELEMENTS(lists); j++)
            FOR_EACH(Pointee, next, lists[j])
                if (g_hash_table_add(seen, next))
                    g_ptr_array_add(reached, next);
    }
    return NULL;
}

static const char *bytes_hazard(Plan *plan, Pointee *type, GHashTable *visited) {
    if (!g_hash_table_add(visited, type))
        return NULL;
    const Verdict *verdict = verdict_on(plan, type);
    const char *reason = verdict->hazard ?: overrun_of(plan, type) ?: find_escape(plan, verdict->owners);
    FOR_EACH(Pointee, holder, reason ? NULL : type->holders)
        if ((reason = bytes_hazard(plan, holder, visited)))
            return g_str_equal(holder->name, type->name)
                       ? reason
                       : catalog_format(plan->catalog, "is inside `%s`, which %s", holder->name,
                                        reason);
    return reason;
}

/* An unnamed member goes by the name of the struct around it, and may be on its line too. */
static GPtrArray *types_of(Plan *plan, const Layout *layout) {
    GPtrArray *types = g_ptr_array_new();
    const GPtrArray *namesakes = plan_lookup(plan->targets, layout->name);
    for (guint i = 0; i < namesakes->len; i++) {
        Pointee *type = namesakes->pdata[i];
        if (!g_strcmp0(type->place.file, layout->file) && type->place.line >= layout->line)
            g_ptr_array_add(types, type);
    }
    return types;
}

static bool may_stand_for(const LayoutField *a, const LayoutField *b) {
    bool are_numbers =
        !strchr(a->type_name, '*') && !strchr(b->type_name, '*') && a->shape.size == a->shape.align;
    return a->bit_offset == b->bit_offset && field_bits(a) == field_bits(b) &&
           (are_numbers || g_str_equal(a->name, b->name) ||
            g_str_equal(a->type_name, b->type_name));
}

static uint32_t count_shared_fields(Plan *plan, const Layout *layout, const Pointee *other) {
    uint32_t most = 0;
    for (; other && other->class == CLASS_RECORD; other = other->first) {
        const GPtrArray *layouts = plan_lookup(plan->layouts, other->name);
        for (guint i = 0; i < layouts->len; i++) {
            Fields theirs = ((const Layout *)layouts->pdata[i])->fields;
            uint32_t count = 0;
            while (count < MIN(layout->fields.count, theirs.count) &&
                   may_stand_for(&layout->fields.items[count], &theirs.items[count]))
                count++;
            most = MAX(most, count);
        }
    }
    return most;
}

const char *find_address_hazard(Plan *plan, const Layout *layout, Anchors *anchors) {
    g_autoptr(GPtrArray) types = types_of(plan, layout);
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < types->len; i++) {
        Pointee *type = types->pdata[i];
        const char *reason = bytes_hazard(plan, type, visited);
        if (reason)
            return reason;
        /* The address of the first field may be compared with the struct's, or released. */
        FOR_EACH(Member, member, type->members)
            if (g_str_equal(member->name, layout->fields.items[0].name))
                anchors->leading_fields = 1;
        FOR_EACH(char, name, type->verdict->lent)
            list_prepend(plan->graph, &anchors->lent, name);
    }
    /* The first member of a holder's first member is at the holder's address too. */
    GHashTableIter all;
    g_hash_table_iter_init(&all, visited);
    for (Pointee *holder; g_hash_table_iter_next(&all, (void **)&holder, NULL);) {
        anchors->may_be_allocated |= holder->verdict->is_untyped;
        for (guint i = 0; i < types->len; i++) {
            if (!starts_with(holder, types->pdata[i]))
                continue;
            anchors->leading_fields =
                MAX(anchors->leading_fields, (uint32_t)holder->verdict->keeps_first);
            FOR_EACH(Pointee, other, holder->verdict->mixed_with)
                anchors->leading_fields =
                    MAX(anchors->leading_fields, count_shared_fields(plan, layout, other));
        }
    }
    return types->len ? NULL : "is defined where its uses cannot be followed";
}
