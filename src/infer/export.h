/* Turns the states at a function's returns into its summary. */
#ifndef TENURE_INFER_EXPORT_H
#define TENURE_INFER_EXPORT_H

#include "infer/walk.h"

/* Uses up `walk->exits`. The summary lives in `lasting`. */
Summary *export_summary(Walk *walk, Pool *lasting);

#endif
