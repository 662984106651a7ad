/* What the other callers of a function show about it, where inference is not sure.
 *
 * If they release what it returns, it returns something new. If one releases an argument once the
 * call has succeeded, it has not kept that argument.
 */
#ifndef TENURE_FIX_PRECEDENTS_H
#define TENURE_FIX_PRECEDENTS_H

#include "fix/callees.h"

/* Do more callers release what it makes than let their variable go? */
bool callers_release_made(Workshop *workshop, Maker maker);

bool caller_releases_argument(Workshop *workshop, const void *callee, uint32_t argument);

/* Does the code run on from a call to a statement, unless a branch leaves early? What follows only
 * a failure does not count: a call that keeps its argument on success leaves it there. */
bool follows_on_success(const Function *function, const Statement *call, Position at);

typedef struct {
    const Function *caller;
    const Item *item;
} CallSite;

/* Of CallSite: each call with this call_identity. */
const GArray *calls_of(Workshop *workshop, const void *identity);

#define EACH_CALL(site, calls)                                                                     \
    for (const CallSite *site = (const CallSite *)(calls)->data;                                   \
         site && site < (const CallSite *)(calls)->data + (calls)->len; site++)

#endif
