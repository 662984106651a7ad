/* Proves Rust's ownership and borrow rules where pointers are annotated.
 *
 * Each body is checked alone, against prototypes: it is lowered to events on paths (flow.h), and
 * moves.c, regions.c and loans.c go over those. A program without annotations costs nothing.
 */
#ifndef TENURE_BORROW_BORROW_H
#define TENURE_BORROW_BORROW_H

#include "infer/infer.h"

typedef struct {
    bool is_strict; /* as if every file began with `tn_strict;` */
} BorrowOptions;

/* Inference tells what unannotated callees do. */
void borrow_check(const Program *program, const Inference *inference, const BorrowOptions *options,
                  Report *report);

#endif
