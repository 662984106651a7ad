#include "unwind.h"

#include <string.h>
#include <unwind.h> // NOLINT(readability-duplicate-include): this one is the compiler's

#include "frame_rule.h"

enum { REMEMBERED_RULES = 1 << 16 };

/* Indexed by the low bits of a return address; holds its other bits, and a FrameRule. */
static uint64_t rules[REMEMBERED_RULES];

void unwind_forget(void) {
    for (size_t index = 0; index < REMEMBERED_RULES; index++)
        if (__atomic_load_n(&rules[index], __ATOMIC_RELAXED))
            __atomic_store_n(&rules[index], 0, __ATOMIC_RELAXED);
}

/* False when the trace is full. */
static bool append(Trace *trace, uintptr_t address) {
    if (address < (uintptr_t)__ehdr_start || address >= (uintptr_t)_end)
        trace->returns[trace->depth++] = address;
    return trace->depth < MOST_FRAMES;
}

static _Unwind_Reason_Code append_frame(struct _Unwind_Context *context, void *trace) {
    uintptr_t address = _Unwind_GetIP(context);
    return address && append(trace, address) ? _URC_NO_REASON : _URC_END_OF_STACK;
}

#ifdef __x86_64__
static FrameRule rule_for(uintptr_t address) {
    uint64_t *slot = &rules[address % REMEMBERED_RULES];
    uint64_t word = __atomic_load_n(slot, __ATOMIC_RELAXED);
    uint32_t tag = address / REMEMBERED_RULES;
    if (UNLIKELY(word >> 32 != tag)) {
        word = (uint64_t)tag << 32 | frame_rule_at(address - 1).bits;
        __atomic_store_n(slot, word, __ATOMIC_RELAXED);
    }
    return (FrameRule){.bits = word};
}

static __attribute__((noinline)) bool trace_by_rules(Trace *trace) {
    const uintptr_t *own_frame = __builtin_frame_address(0);
    const uintptr_t *frame_pointer = (uintptr_t *)own_frame[0], *stack_pointer = own_frame + 2;
    for (uintptr_t address; (address = stack_pointer[-1]) && append(trace, address);) {
        FrameRule rule = rule_for(address);
        if (rule.kind == FRAME_OUTERMOST)
            break;
        if (rule.kind == FRAME_UNUSUAL)
            return false;
        const uintptr_t *end =
            (rule.kind == FRAME_FROM_STACK_POINTER ? stack_pointer : frame_pointer) + rule.words;
        if (end <= stack_pointer)
            break;
        if (rule.frame_pointer_depth)
            frame_pointer = (uintptr_t *)*(end - rule.frame_pointer_depth);
        stack_pointer = end;
    }
    return true;
}
#else
static bool trace_by_rules(Trace *trace) {
    (void)trace;
    return false;
}
#endif

void unwind_trace(Trace *trace) {
    trace->depth = 0;
    if (trace_by_rules(trace))
        return;
    trace->depth = 0;
    _Unwind_Backtrace(append_frame, trace);
}
