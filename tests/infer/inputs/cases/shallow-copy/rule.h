/* A struct assignment shares a string between two owners. */
#pragma once

struct rule {
    char *pattern;
    char *action;
    int order;
};

struct rule *rule_new(const char *pattern, const char *action);
struct rule *rule_clone(const struct rule *from);
void rule_free(struct rule *r);
void try_rule(const char *pattern);
