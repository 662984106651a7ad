/* A binary opened through libdw, for the parts of memory.h that read one. */
#ifndef TENURE_LAYOUT_MEMORY_BINARY_H
#define TENURE_LAYOUT_MEMORY_BINARY_H

#include <dwarf.h>

#include "layout/dwarf/files.h"
#include "layout/memory/memory.h"

typedef struct {
    Catalog *texts;
    Image code, debug; /* the same file twice, unless the debug information is separate */
    Dwfl_Module *module;
    Dwarf_CFI *unwinding[2]; /* .eh_frame and .debug_frame; either may be NULL */
} Binary;

typedef struct {
    uint64_t size;         /* from the caller's stack pointer down to the function's own */
    uint64_t red_zone;     /* what it uses below its stack pointer */
    int64_t stack_pointer; /* where the registers point in its body, from the caller's */
    int64_t frame_pointer; /* stack pointer; 0 if it has no frame pointer */
    int frame_register;
    bool is_dynamic; /* it has a variable-length array, or calls alloca */
    bool is_lower_bound;
} Frame;

/* frames.c: what the unwinding tables and the prologue say. */
Frame frame_of(const Binary *binary, Dwarf_Die *function);
int stack_register(const Binary *binary);

/* locals.c: adds to the frame what its locals show, and lists them in `locals` if that is given. */
void locals_of(const Binary *binary, Dwarf_Die *function, Frame *frame, json_t *locals);

#endif
