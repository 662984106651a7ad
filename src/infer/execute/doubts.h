/* Reasons to disbelieve a candidate that show only once the whole function has been walked. */
#ifndef TENURE_INFER_EXECUTE_DOUBTS_H
#define TENURE_INFER_EXECUTE_DOUBTS_H

#include "infer/domain/walk.h"

/* Takes the candidates that are in doubt off the walk's list. */
void doubts_dismiss(Walk *walk);

#endif
