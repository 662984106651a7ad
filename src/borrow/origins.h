/* Where the pointers of a whole program may point: into a collected heap, or into memory that no
 * collector sees. A cast, a `void *` or a helper function must not hide that.
 *
 * The order of statements is ignored. Within a function a source may be "whatever the caller
 * passes", so a helper that is given a stack slot here and a heap block there is judged at each.
 */
#ifndef TENURE_BORROW_ORIGINS_H
#define TENURE_BORROW_ORIGINS_H

#include "borrow/callees.h"

/* These bits, then one for each of the function's first parameters. */
typedef uint64_t Sources;
enum {
    FROM_COLLECTED = 1,
    FROM_UNTRACED = 2, /* a global, or memory from an allocator */
    FROM_PINNED = 4,
    FROM_THREAD_BOUND = 8,
    FROM_ANY_FIXED = 15,
};

/* Where a statement lets a pointer go: into memory, or to another thread. Either half may be empty.
 */
typedef struct {
    Sources value, memory; /* a store */
    bool has_barrier;
    bool hits_collected_field; /* the store overwrites a collected pointer */
    bool is_undescribed;       /* it goes to a field that is not a tn_gc_t */
    Sources sent;              /* to another thread */
    Span span;
    const Entity *through; /* the callee that does it, or NULL */
} Escape;

typedef struct Origins Origins;

/* NULL when the program has nothing collected or bound to a thread. It lives in the callees' pool.
 */
Origins *origins_find(Callees *callees);

typedef void EscapeVisitor(const Escape *escape, void *context);
void origins_visit(Origins *origins, const Entity *function, EscapeVisitor *visit, void *context);

#endif
