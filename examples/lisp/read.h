/* Text to values. */
#ifndef LISP_READ_H
#define LISP_READ_H

#include "value.h"

/* Skips space and comments. False at the end of the input. */
bool more_to_read(FILE *in);

Value *read_value(FILE *in);

#endif
