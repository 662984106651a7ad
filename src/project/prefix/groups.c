/* Sources are first sorted by their flags other than -D, to count each macro's values among them.
 */
#include "project/prefix/groups.h"

#include <stdbool.h>
#include <string.h>

enum { FEWEST_USERS_OF_A_VALUE = 8 };

typedef struct {
    guint users, values;
} Tally;

/* NULL for another flag. */
static char *macro_of(const char *flag, const char *option) {
    return g_str_has_prefix(flag, option) ? g_strndup(flag + 2, strcspn(flag + 2, "=(")) : NULL;
}

char **group_shared_flags(const Group *group, const Source *source, GHashTable *names) {
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    for (char **flag = source->flags; *flag; flag++) {
        g_autofree char *name = macro_of(*flag, "-D");
        if (!name || (group->loose && !g_hash_table_contains(group->loose, name)))
            g_strv_builder_add(flags, *flag);
        else if (names)
            g_hash_table_add(names, g_steal_pointer(&name));
    }
    return g_strv_builder_end(flags);
}

static void group_free(void *data) {
    Group *group = data;
    g_array_unref(group->members);
    g_clear_pointer(&group->loose, g_hash_table_unref);
    g_free(group);
}

/* Adds a group for each set of shared flags. Without a set of loose macros, all are. */
static void divide(const Group *whole, const GPtrArray *sources, GPtrArray *parts) {
    g_autoptr(GHashTable) by_flags = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < whole->members->len; i++) {
        guint member = g_array_index(whole->members, guint, i);
        g_auto(GStrv) flags = group_shared_flags(whole, sources->pdata[member], NULL);
        g_autofree char *key = g_strjoinv("\n", flags);
        Group *part = g_hash_table_lookup(by_flags, key);
        if (!part) {
            part = g_new(Group, 1);
            *part = (Group){g_array_new(false, false, sizeof(guint)),
                            whole->loose ? g_hash_table_ref(whole->loose) : NULL};
            g_ptr_array_add(parts, part);
            g_hash_table_insert(by_flags, g_steal_pointer(&key), part);
        }
        g_array_append_val(part->members, member);
    }
}

static GHashTable *find_loose(const Group *group, const GPtrArray *sources, GHashTable *pinned) {
    g_autoptr(GHashTable) tallies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) undone = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < group->members->len; i++) {
        const Source *source = sources->pdata[g_array_index(group->members, guint, i)];
        for (char **flag = source->flags; *flag; flag++) {
            g_autofree char *name = macro_of(*flag, "-D");
            if (g_str_has_prefix(*flag, "-U"))
                g_hash_table_add(undone, macro_of(*flag, "-U"));
            if (!name)
                continue;
            Tally *tally = g_hash_table_lookup(tallies, name);
            if (!tally)
                g_hash_table_insert(tallies, g_steal_pointer(&name), tally = g_new0(Tally, 1));
            tally->users++;
            tally->values += g_hash_table_add(values, *flag);
        }
    }
    GHashTable *loose = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, tallies);
    for (gpointer name, row; g_hash_table_iter_next(&each, &name, &row);) {
        const Tally *tally = row;
        bool varies = tally->values > 1 || tally->users < group->members->len;
        if (varies && tally->users < FEWEST_USERS_OF_A_VALUE * tally->values &&
            !g_hash_table_contains(pinned, name) && !g_hash_table_contains(undone, name))
            g_hash_table_add(loose, g_strdup(name));
    }
    return loose;
}

GPtrArray *groups_find(const GPtrArray *sources, GHashTable *pinned) {
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(guint));
    for (guint i = 0; i < sources->len; i++)
        g_array_append_val(all, i);
    g_autoptr(GPtrArray) alike = g_ptr_array_new_with_free_func(group_free);
    divide(&(Group){.members = all}, sources, alike);
    GPtrArray *groups = g_ptr_array_new_with_free_func(group_free);
    for (guint i = 0; i < alike->len; i++) {
        Group *group = alike->pdata[i];
        group->loose = find_loose(group, sources, pinned);
        divide(group, sources, groups);
    }
    return groups;
}
