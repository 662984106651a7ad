#include "ownership/rules.h"

#include <glib.h>

const char *rule_name(Rule rule) {
#define X(symbol, name) name,
    static const char *const names[] = {RULES(X)};
#undef X
    return names[rule];
}

const char *rules_switched_off(void) {
    return g_getenv("TENURE_RULES_OFF") ?: "";
}

bool rule_is_on(Rule rule) {
    static bool is_off[RULE_COUNT];
    static gsize is_read;
    if (g_once_init_enter(&is_read)) {
        g_auto(GStrv) names = g_strsplit(rules_switched_off(), ",", -1);
        for (Rule each = 0; each < RULE_COUNT; each++)
            is_off[each] = g_strv_contains((const char *const *)names, rule_name(each));
        g_once_init_leave(&is_read, 1);
    }
    return !is_off[rule];
}
