/* Resolves a path to an item: through modules, imports and globs, then `std` and its prelude.
 *
 * A name that is imported from another crate is unknown, even if `std` has one like it.
 */
#include "layout/rust/crate.h"

/* `is_taken` is set when the module has the name, whether or not it leads anywhere. */
static const Item *find_member(const Crate *crate, const Item *module, const char *name,
                               bool *is_taken) {
    if (module->kind != ITEM_MODULE)
        return NULL;
    Item *item = g_hash_table_lookup(module->members, name);
    if (item && !item->is_busy) {
        *is_taken = true;
        if (item->kind != ITEM_IMPORT || item->is_ambiguous)
            return item->is_ambiguous ? NULL : item;
        item->is_busy = true;
        const Item *target = resolve_path(crate, module, item->segments);
        item->is_busy = false;
        return target;
    }
    const Item *found = NULL;
    for (guint i = 0; i < module->globs->len && !*is_taken; i++) {
        Item *glob = module->globs->pdata[i];
        if (glob->is_busy)
            continue;
        glob->is_busy = true;
        if (!glob->glob_is_resolved) {
            glob->glob_source = resolve_path(crate, module, glob->segments);
            glob->glob_is_resolved = true;
        }
        if (glob->glob_source)
            found = find_member(crate, glob->glob_source, name, is_taken);
        glob->is_busy = false;
    }
    return found;
}

static const Item *find_first(const Crate *crate, const Item *module, const char *name) {
    if (!strcmp(name, "crate"))
        return module->is_library ? crate->library : crate->root_is_crate ? crate->root : NULL;
    if (!strcmp(name, "self"))
        return module;
    bool is_taken = false;
    const Item *item = find_member(crate, module, name, &is_taken);
    if (is_taken)
        return item;
    const Item *prelude = g_hash_table_lookup(crate->library->members, "prelude");
    return find_member(crate, module->is_library ? crate->library : prelude, name, &is_taken);
}

const Item *resolve_path(const Crate *crate, const Item *module, const char *const *segments) {
    const Item *item = module;
    for (size_t i = 0; item && segments[i]; i++) {
        bool is_taken = false;
        item = !strcmp(segments[i], "super") ? item->module
               : i == 0                      ? find_first(crate, module, segments[i])
                                             : find_member(crate, item, segments[i], &is_taken);
    }
    return item;
}
