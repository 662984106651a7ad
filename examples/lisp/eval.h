/* Evaluation. An environment is a list of (symbol . value), innermost first. */
#ifndef LISP_EVAL_H
#define LISP_EVAL_H

#include "value.h"

void define_builtins(void);
Value *eval(Value *form, Value *environment);

#endif
