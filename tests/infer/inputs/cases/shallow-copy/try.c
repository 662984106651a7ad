#include "rule.h"

void try_rule(const char *pattern) {
    struct rule *r = rule_new(pattern, "skip");
    struct rule *trial = rule_clone(r);
    trial->order = 1;
    rule_free(trial);
    rule_free(r);
}
