/* The IR as text, for `--dump-ir`. docs/ir.md explains the notation. */
#ifndef TENURE_IR_PRINT_H
#define TENURE_IR_PRINT_H

#include <stdio.h>

#include "ir/ir.h"

void unit_print(const Unit *unit, FILE *out);

#endif
