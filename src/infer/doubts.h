/* Reasons to disbelieve a suspect that show only once the whole function has been walked. */
#ifndef TENURE_INFER_DOUBTS_H
#define TENURE_INFER_DOUBTS_H

#include "infer/walk.h"

/* Takes the suspects that are in doubt off the walk's list. */
void doubts_dismiss(Walk *walk);

#endif
