/* One path of a trace: what the subject holds, and what is known of a few locals. */
#ifndef TENURE_FIX_PATH_H
#define TENURE_FIX_PATH_H

#include "fix/trace.h"

/* How a value stands to the subject's object. Of two that are joined the later one wins. */
typedef enum {
    ALIAS_NONE,
    ALIAS_FRESH,    /* another new object, which only this local has */
    ALIAS_PART,     /* a pointer that was read from it */
    ALIAS_SAME,     /* on every path */
    ALIAS_INSIDE,   /* it may point into it */
    ALIAS_CONTAINS, /* a record, or the address of one, that has a pointer to it */
    ALIAS_STALE,    /* one of those, after the change has released it */
} Alias;

typedef struct {
    Range range;
    uint32_t local;
    uint8_t alias;   /* Alias */
    bool is_verdict; /* it is the result of the path's `call` */
    bool is_raw;     /* ALIAS_FRESH, from a function that returns `void *` */
    bool is_zeroed;
} Fact;

enum { MOST_FACTS = 24 };

typedef struct {
    Hold hold;
    bool is_tested;         /* it is not empty */
    bool was_found_empty;   /* the last branch was taken because it is empty */
    bool is_flagged;        /* it has passed the subject's flag, or there is none */
    uint64_t written, lent; /* as in Seen */
    /* A call whose result will tell whether it has taken the object, or set the output. */
    const Statement *call;
    uint32_t argument;
    Range verdict;
    uint32_t fact_count;
    Fact facts[MOST_FACTS];
} Path;

/* A use of an output, which shows that the call sets it when its result is in this range. */
typedef struct {
    const Statement *call;
    Range verdict;
} Reliance;

typedef struct {
    const Subject *subject;
    const Function *function;
    const Trial *trial;
    Trace *trace;
    GArray *reliances;
    bool is_tokenised; /* some path has given the object to `strtok` */
    bool is_renewing;  /* the statement in hand is the trial's renewal */
} Tracer;

Fact path_fact(const Path *path, uint32_t local);

/* False when there is no room for an alias. */
bool path_set_fact(Path *path, Fact fact);

/* Are they kept as one? */
bool paths_agree(const Path *a, const Path *b);

/* Returns whether `into` has changed. */
bool path_join(Path *into, const Path *other);

/* What the subject holds, given all that the path knows of its call's result. */
Hold path_hold(const Tracer *tracer, const Path *path);

/* Each is false when the path ends there. */
bool path_run_statement(Tracer *tracer, Path *path, const Item *item);
bool path_take_exit(Tracer *tracer, Path *path, const Block *block, uint32_t successor);

void path_return(Tracer *tracer, Path *path);

/* Empties the subject at one of its moves. */
void path_move(Tracer *tracer, Path *path);

/* Makes the trial's change. */
void path_change(Tracer *tracer, Path *path);

#endif
