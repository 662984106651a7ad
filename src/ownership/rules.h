/* The heuristics of inference, by name, so that the worth of each can be measured.
 *
 * TENURE_RULES_OFF lists those to switch off, with commas between. It is for `./x bench rules`.
 */
#ifndef TENURE_OWNERSHIP_RULES_H
#define TENURE_OWNERSHIP_RULES_H

#include <stdbool.h>

#define RULES(X)                                                                                   \
    X(REPLACED_SIBLINGS, "replaced-siblings")                                                      \
    X(OUTPUT_LENT, "output-lent")                                                                  \
    X(LOCK_FILE, "lock-file")                                                                      \
    X(OPTION_LOOP, "option-loop")                                                                  \
    X(POSITIVE_STATUS, "positive-status")                                                          \
    X(KEYED_SETTER, "keyed-setter")                                                                \
    X(DESTRUCTOR_RELEASES, "destructor-releases")                                                  \
    X(LIST_HEAD, "list-head")                                                                      \
    X(KERNEL_PROTOCOLS, "kernel-protocols")                                                        \
    X(OWNED_BY_FLAG, "owned-by-flag")                                                              \
    X(TWO_OWNERS, "two-owners")                                                                    \
    X(LIBRARY_MAKES, "library-makes")                                                              \
    X(DESTROY_CALLBACK, "destroy-callback")                                                        \
    X(PLAIN_RELEASE, "plain-release")                                                              \
    X(RECEIVER_LENDS, "receiver-lends")                                                            \
    X(GUTTED_NODE, "gutted-node")                                                                  \
    X(CLEANS_UP_AFTER, "cleans-up-after")                                                          \
    X(FREES_ON_FAILURE, "frees-on-failure")                                                        \
    X(COMMAND_ENDS, "command-ends")                                                                \
    X(VALIDITY_TEST, "validity-test")                                                              \
    X(COMPUTED_SUCCESS, "computed-success")                                                        \
    X(SIZE_OVERFLOW, "size-overflow")                                                              \
    X(BUILDER_FAILS, "builder-fails")                                                              \
    X(STORED_RESULT, "stored-result")                                                              \
    X(EMPTY_BY_COUNT, "empty-by-count")                                                            \
    X(LOOP_RUNS, "loop-runs")                                                                      \
    X(STANDARD_STREAM, "standard-stream")                                                          \
    X(MAY_NOT_EXIST, "may-not-exist")                                                              \
    X(SAME_TEST, "same-test")                                                                      \
    X(TIMERS, "timers")                                                                            \
    X(UNSEEN_VALUE, "unseen-value")                                                                \
    X(BACK_POINTER, "back-pointer")                                                                \
    X(VOTES_LEND, "votes-lend")                                                                    \
    X(VOTES_MAKE, "votes-make")                                                                    \
    X(VOTES_OUTPUT, "votes-output")                                                                \
    X(NO_ESCAPE, "no-escape")                                                                      \
    X(CALLER_LENDS, "caller-lends")                                                                \
    X(CALLER_MAKES, "caller-makes")                                                                \
    X(CALLER_OUTPUT, "caller-output")                                                              \
    X(FILLED_RECORD, "filled-record")                                                              \
    X(PLACEHOLDER_HOOK, "placeholder-hook")                                                        \
    X(JOINED_OBJECTS, "joined-objects")                                                            \
    X(SAYS_NO_MEMORY, "says-no-memory")                                                            \
    X(NULL_ARGUMENT, "null-argument")                                                              \
    X(SUCCESS_MAKES, "success-makes")                                                              \
    X(DEAD_ON_ARRIVAL, "dead-on-arrival")                                                          \
    X(STILL_IN_ARRAY, "still-in-array")                                                            \
    X(VARIANT, "variant")                                                                          \
    X(CURSOR, "cursor")                                                                            \
    X(SETTER, "setter")                                                                            \
    X(OFFERED, "offered")                                                                          \
    X(REMOVES_BY_KEY, "removes-by-key")                                                            \
    X(REVIVAL, "revival")                                                                          \
    X(STATIC_TEXT, "static-text")                                                                  \
    X(SUSPECT_RELEASE, "suspect-release")                                                          \
    X(SET_ONCE, "set-once")                                                                        \
    X(LIBRARY_NODE, "library-node")                                                                \
    X(POOLS, "pools")                                                                              \
    X(RESERVED_TEXT, "reserved-text")

typedef enum {
#define X(symbol, name) RULE_##symbol,
    RULES(X)
#undef X
        RULE_COUNT
} Rule;

bool rule_is_on(Rule rule);
const char *rule_name(Rule rule);

/* What the user has switched off, for the keys of the cache. */
const char *rules_switched_off(void);

#endif
