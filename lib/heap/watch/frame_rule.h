/* Reads from .eh_frame how to step from an x86-64 frame to its caller's (DWARF 5, section 6.4). */
#ifndef TENURE_HEAP_WATCH_FRAME_RULE_H
#define TENURE_HEAP_WATCH_FRAME_RULE_H

#include <stdint.h>

enum { FRAME_OUTERMOST, FRAME_FROM_STACK_POINTER, FRAME_FROM_FRAME_POINTER, FRAME_UNUSUAL };

/* A frame ends `words` above a register, just past its return address. */
typedef union {
    struct {
        uint32_t kind : 2;
        uint32_t frame_pointer_depth : 8; /* words below the end where the caller's is, or 0 */
        uint32_t words : 22;
    };
    uint32_t bits;
} FrameRule;

FrameRule frame_rule_at(uintptr_t instruction);

#endif
