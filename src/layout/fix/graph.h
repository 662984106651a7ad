/* The carriers of a whole program, and the ways between them (see layout/traces.h).
 *
 * It takes no account of order or conditions, and has one carrier for a field in all objects. It
 * does match calls with returns: an address that goes into a function comes out only at that call,
 * unless it passes through a carrier that outlives the call.
 */
#ifndef TENURE_LAYOUT_FIX_GRAPH_H
#define TENURE_LAYOUT_FIX_GRAPH_H

#include "layout/model.h"
#include "layout/traces.h"

typedef struct {
    const char *file; /* NULL when it is not known */
    uint32_t line;
} Site;

typedef struct Carrier Carrier;
typedef struct Pointee Pointee;

/* Lists live in the catalog's arena, in the order of the source. */
typedef struct List {
    struct List *next;
    void *item;
} List;

typedef enum { FLOW_LOCAL, FLOW_INTO_CALL, FLOW_OUT_OF_CALL } FlowKind;

typedef struct {
    Carrier *from, *to;
    FlowKind kind;
    Site place;
    bool is_indirect; /* the call goes through a pointer */
} Flow;

/* In bytes: exactly `number`, or else a multiple of it. Unknown when that is 0. */
typedef struct {
    uint64_t number;
    bool is_exact;
} Length;

typedef struct {
    UseKind kind;
    const char *reason;
    Site place;
    Length length;
    bool is_typed; /* a function gets it as a pointer to its own type */
} Use;

typedef struct {
    Carrier *carrier;
    const char *name;
    uint64_t room;
    Reach reach;
    Site place;
} Member;

/* A type that carriers point to. */
struct Pointee {
    const char *name;
    Site place;
    TypeClass class;
    uint64_t size;
    Pointee *first;      /* a record's first member */
    Pointee *target;     /* a pointer's */
    bool has_size_given; /* a function gets its size along with its address */
    List *carriers, *holders, *members;
    const Use *mention; /* by text that was not parsed, as a parameter or a result */
    struct Verdict *verdict;
};

typedef struct {
    Carrier *carrier;
    unsigned position;
    bool is_returned;
} Formal;

typedef struct {
    Carrier *carrier; /* or NULL */
    Passing passing;
    Length length;
} Actual;

typedef struct {
    Carrier *callee;
    Site place;
    unsigned count;
    bool is_tested;
    bool has_known_kind; /* whatever it calls is an allocator, or compares two elements */
    Actual *actuals;     /* by position */
} Call;

typedef struct {
    const char *name;
    Site place;
    unsigned flags; /* SymbolFlags */
    List *formals, *calls;
} Global;

/* A `void *` that so many kinds of struct pass through belongs to a container or a callback. */
enum { GENERIC_RECORDS = 3 };

struct Carrier {
    Pointee *type;
    List *out, *in, *uses;
    List *owners;   /* the types that it lies in */
    List *calls;    /* those that go through it */
    Global *symbol; /* for a function's address, or a variable that has linkage */
    const Pointee *records[GENERIC_RECORDS]; /* the first that reach an untyped one */
    bool outlives_calls;
    uint32_t visits[6]; /* the last search that came by, in each of its states */
};

typedef struct {
    Carrier *carrier;
    Scope scope;
    Site place;
    uint64_t last_line, size; /* of a local; of a field */
    Pointee *owner;           /* of a field */
} Name;

typedef struct {
    Catalog *catalog;
    Hashes texts, types, carriers, calls_by_key;
    Hashes names; /* lists, by the word's key; those of locals, by key_of_local */
    GPtrArray *all_types, *all_carriers, *calls;
    uint32_t search; /* counts them */
} Graph;

/* graph.c. `answers` has the traces and texts of each source, as values of TRACES_TYPE. */
Graph *graph_new(Catalog *catalog, const GPtrArray *answers);
void graph_free(Graph *graph);
void list_prepend(Graph *graph, List **list, void *item);
Carrier *graph_add_carrier(Graph *graph, Pointee *type, bool outlives_calls);
Call *graph_add_call(Graph *graph, Carrier *callee, unsigned count, Site place);
/* These two do nothing for a NULL carrier. */
void graph_add_flow(Graph *graph, Flow flow);
const Use *graph_add_use(Graph *graph, Carrier *carrier, Use use);

/* linking.c. Joins calls to all that they may call. Call it once, after mentions are marked. */
void graph_link(Graph *graph);

/* library.c. Adds what a function with no body here does to a call's arguments and result. */
void link_undefined(Graph *graph, Call *call, const Global *function);
/* malloc, realloc, free and their kin, whose bodies do not count. */
bool is_allocator(const Global *function);
/* Whether the function of this name only releases, prints or ignores an address. */
bool keeps_hands_off(const char *name);

static inline Key key_of_local(Key word, const char *file) {
    return hash_mix(word, key_of_text(file));
}

static inline bool is_untyped(const Carrier *carrier) {
    return carrier->type->class <= CLASS_OPAQUE;
}

static inline bool is_function(const Carrier *carrier) {
    return carrier->symbol && (carrier->symbol->flags & SYMBOL_FUNCTION);
}

static inline bool is_passed_typed(Actual actual) {
    return actual.carrier && actual.passing == PASSED_TYPED &&
           actual.carrier->type->class > CLASS_BYTE;
}

#define FOR_EACH(Type, name, list)                                                                 \
    for (Type * name, *name##_at = (void *)(list);                                                 \
         name##_at && (name = ((List *)name##_at)->item, true);                                    \
         name##_at = (void *)((List *)name##_at)->next)

#endif
