/* Within a group of sources, the prefix that saves most is taken, again and again. Costs are
 * counted in bytes parsed. */
#include "project/prefix/plan.h"

#include "base/index_map.h"

enum {
    FEWEST_USERS = 2,
    MOST_PREFIXES = 128, /* each keeps a file open */
    COST_TO_BUILD = 128 << 10,
    COST_TO_LOAD = 48 << 10,
};

typedef struct {
    GArray *users; /* of PrefixUser */
    bool is_taken;
} Offer;

/* `chosen` has each source's prefix so far. */
static int64_t saving(const PrefixUser *user, const Step *const *chosen) {
    const Step *present = chosen[user->source];
    return (int64_t)user->last->weight - (int64_t)(present ? present->weight : COST_TO_LOAD);
}

static int64_t profit(const Offer *offer, const Step *const *chosen) {
    const PrefixUser *users = (const PrefixUser *)offer->users->data;
    /* Writing a prefix adds a third to parsing it, and a user reads a part of it back. */
    int64_t total = -COST_TO_BUILD - (int64_t)users->last->weight * 4 / 3;
    for (guint i = 0; i < offer->users->len; i++)
        total += MAX(saving(&users[i], chosen), 0) * 4 / 5;
    return total;
}

static void clear_offer(void *offer) {
    g_array_unref(((Offer *)offer)->users);
}

static void add_offers(GArray *offers, IndexMap *rows, guint source, const GPtrArray *ends) {
    for (guint i = 0; i < ends->len; i++) {
        PrefixUser user = {source, ends->pdata[i]};
        uint32_t row = index_map_get(rows, user.last->key);
        if (!row) {
            Offer offer = {.users = g_array_new(false, false, sizeof(PrefixUser))};
            row = g_array_append_val(offers, offer)->len;
            index_map_put(rows, user.last->key, row);
        }
        GArray *users = g_array_index(offers, Offer, row - 1).users;
        if (!users->len || g_array_index(users, PrefixUser, users->len - 1).source != source)
            g_array_append_val(users, user);
    }
}

static GArray *gather_offers(Plan *plan, const GPtrArray *sources, const GArray *group) {
    const guint *members = (const guint *)group->data;
    Headers *headers = headers_new(plan->texts, ((Source *)sources->pdata[members[0]])->flags);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (guint i = 0; i < group->len; i++)
        g_ptr_array_add(files, headers_read(headers, ((Source *)sources->pdata[members[i]])->path));
    Candidates *candidates = candidates_new(headers, files);
    g_ptr_array_add(plan->headers, headers);
    g_ptr_array_add(plan->candidates, candidates);

    GArray *offers = g_array_new(false, false, sizeof(Offer));
    g_array_set_clear_func(offers, clear_offer);
    IndexMap rows = {0};
    for (guint i = 0; i < group->len; i++) {
        g_autoptr(GPtrArray) ends = candidates_of(candidates, files->pdata[i]);
        add_offers(offers, &rows, members[i], ends);
    }
    index_map_clear(&rows);
    for (guint i = offers->len; i-- > 0;)
        if (g_array_index(offers, Offer, i).users->len < FEWEST_USERS)
            g_array_remove_index_fast(offers, i);
    return offers;
}

/* False when none is worth it. */
static bool take_best(GArray *offers, const Step **chosen) {
    Offer *best = NULL;
    int64_t most = 0;
    for (guint i = 0; i < offers->len; i++) {
        int64_t gain = profit(&g_array_index(offers, Offer, i), chosen);
        if (gain > most) {
            best = &g_array_index(offers, Offer, i);
            most = gain;
        }
    }
    if (!best)
        return false;
    best->is_taken = true;
    for (guint i = 0; i < best->users->len; i++) {
        const PrefixUser *user = &g_array_index(best->users, PrefixUser, i);
        if (saving(user, chosen) > 0)
            chosen[user->source] = user->last;
    }
    return true;
}

static void plan_group(Plan *plan, const GPtrArray *sources, const Group *group,
                       const Step **chosen) {
    g_autoptr(GArray) offers = gather_offers(plan, sources, group->members);
    for (guint count = plan->prefixes->len; count < MOST_PREFIXES && take_best(offers, chosen);)
        count++;
    for (guint i = 0; i < offers->len; i++) {
        const Offer *offer = &g_array_index(offers, Offer, i);
        GArray *users = offer->users;
        for (guint j = users->len; offer->is_taken && j-- > 0;) {
            const PrefixUser *user = &g_array_index(users, PrefixUser, j);
            if (chosen[user->source] != user->last)
                g_array_remove_index(users, j);
        }
        if (offer->is_taken && users->len >= FEWEST_USERS) {
            Prefix prefix = {group, g_array_copy(users)};
            g_array_append_val(plan->prefixes, prefix);
        }
    }
}

static void clear_prefix(void *prefix) {
    g_array_unref(((Prefix *)prefix)->users);
}

Plan plan_make(const GPtrArray *sources, GHashTable *pinned) {
    Plan plan = {g_array_new(false, false, sizeof(Prefix)), groups_find(sources, pinned),
                 g_ptr_array_new_with_free_func((GDestroyNotify)headers_free),
                 g_ptr_array_new_with_free_func((GDestroyNotify)candidates_free),
                 header_texts_new()};
    g_array_set_clear_func(plan.prefixes, clear_prefix);
    g_autofree const Step **chosen = g_new0(const Step *, sources->len);
    for (guint i = 0; i < plan.groups->len; i++) {
        const Group *group = plan.groups->pdata[i];
        if (group->members->len >= FEWEST_USERS)
            plan_group(&plan, sources, group, chosen);
    }
    return plan;
}

void plan_clear(Plan *plan) {
    g_clear_pointer(&plan->prefixes, g_array_unref);
    g_clear_pointer(&plan->groups, g_ptr_array_unref);
    g_clear_pointer(&plan->candidates, g_ptr_array_unref);
    g_clear_pointer(&plan->headers, g_ptr_array_unref);
    g_clear_pointer(&plan->texts, header_texts_free);
}
