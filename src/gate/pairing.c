#include "gate/pairing.h"

#include <string.h>

#include "base/words.h"
#include "report/kinds.h"

typedef enum {
    ANY_EXIT,
    OTHER_FILE, /* the function has moved */
    /* For a leak, these hold only if the recorded text is gone: otherwise its exit was mended. */
    EDITED_AFTER,
    EDITED_GUARD,
    NO_LEAK,
} Condition;

typedef struct {
    const char *keys[6];
    Condition condition;
} Round;

/* `subject` stands for the function, the kind and the names in the headline. */
static const Round rounds[] = {
    {{"subject", "file", "code", "guard", "after"}, ANY_EXIT},
    {{"subject", "file", "guard", "after"}, ANY_EXIT},
    {{"subject", "file", "code", "guard"}, EDITED_AFTER},
    {{"subject", "file", "guard"}, EDITED_AFTER},
    {{"subject", "file", "code", "after"}, EDITED_GUARD},
    {{"subject", "file", "code"}, EDITED_GUARD},
    {{"subject", "file", "after"}, EDITED_GUARD},
    {{"subject", "file"}, NO_LEAK},
    {{"subject", "code", "guard", "after"}, OTHER_FILE},
    {{"subject", "code", "guard"}, OTHER_FILE},
};

char *entry_key(const json_t *entry, const char *const *keys) {
    g_autoptr(GString) joined = g_string_new(NULL);
    for (; *keys; keys++) {
        const char *value = entry_text(entry, *keys);
        if (!value)
            return NULL;
        g_string_append_printf(joined, "%zu:%s", strlen(value), value);
    }
    return g_string_free(g_steal_pointer(&joined), FALSE);
}

GHashTable *entries_index(json_t *entries, const char *const *keys) {
    GHashTable *index =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        json_t *entry = json_array_get(entries, i);
        g_autofree char *key = entry_key(entry, keys);
        if (!key)
            continue;
        GQueue *equals = g_hash_table_lookup(index, key);
        if (!equals)
            g_hash_table_insert(index, g_steal_pointer(&key), equals = g_queue_new());
        g_queue_push_tail(equals, entry);
    }
    return index;
}

GQueue *entries_like(GHashTable *index, const json_t *entry, const char *const *keys) {
    g_autofree char *key = entry_key(entry, keys);
    return key ? g_hash_table_lookup(index, key) : NULL;
}

/* The wording of a headline may change from one version to the next. */
static void add_subject(json_t *entry) {
    g_auto(GStrv) names = quoted_names(entry_text(entry, "message"));
    g_autofree char *joined = g_strjoinv("`", names);
    json_object_set_new(entry, "subject",
                        json_sprintf("%s %s %s", entry_text(entry, "function"),
                                     kind_family(entry_text(entry, "kind")), joined));
}

/* `bodies` keeps the code of each function, by where it starts. */
static bool is_gone(const Report *report, GHashTable *bodies, const Finding *finding,
                    const char *text) {
    Text function = sources_surroundings(report->sources, finding->where).function;
    char *code = g_hash_table_lookup(bodies, function.start);
    if (!code)
        g_hash_table_insert(bodies, (char *)function.start,
                            code = outline_squeeze(function, function.length));
    return !strstr(code, text);
}

static bool allows(const Pairing *pairing, GHashTable *bodies, Condition condition,
                   const Finding *finding, const json_t *entry) {
    bool is_leak = g_str_equal(finding->kind, "leak");
    const char *guard = entry_text(entry, "guard");
    g_autofree char *both = g_strconcat(entry_text(entry, "after") ?: "", ";", guard, NULL);
    switch (condition) {
    case OTHER_FILE:
        return !g_str_equal(entry_text(entry, "file"),
                            recorder_name(pairing->recorder, finding->where.file)) &&
               pairing->is_covered(entry_text(entry, "file"), pairing->context);
    case EDITED_AFTER:
        return !is_leak || !*guard || *both == ';' ||
               is_gone(pairing->report, bodies, finding, both);
    case EDITED_GUARD:
        return !is_leak || is_gone(pairing->report, bodies, finding, guard);
    case NO_LEAK:
        return !is_leak;
    default:
        return true;
    }
}

static void play_round(const Pairing *pairing, const Round *round, json_t *exits) {
    g_autoptr(GHashTable) index = entries_index(pairing->entries, round->keys);
    g_autoptr(GHashTable) bodies = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (size_t i = 0; i < json_array_size(exits) && g_hash_table_size(index); i++) {
        Finding *finding = report_row(pairing->report, i);
        GQueue *equals = entries_like(index, json_array_get(exits, i), round->keys);
        /* An entry that one exit of the queue may not use is of no use to the others. */
        for (json_t *entry; equals && (entry = g_queue_pop_head(equals));) {
            if (allows(pairing, bodies, round->condition, finding, entry)) {
                json_object_clear(entry);
                json_object_clear(json_array_get(exits, i));
                finding->answer = finding->answer ?: ANSWER_OLD;
                break;
            }
        }
    }
}

void pair_exits(const Pairing *pairing) {
    for (size_t i = 0; i < json_array_size(pairing->entries); i++)
        if (entry_text(json_array_get(pairing->entries, i), "guard"))
            add_subject(json_array_get(pairing->entries, i));
    json_auto_t *exits = json_array();
    for (size_t i = 0; i < pairing->report->findings->len; i++) {
        json_t *entry = record_exit(pairing->recorder, report_finding_at(pairing->report, i));
        add_subject(entry);
        json_array_append_new(exits, entry);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(rounds); i++)
        play_round(pairing, &rounds[i], exits);
}
