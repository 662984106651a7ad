/* Turns the states at a function's returns into its summary. */
#ifndef TENURE_INFER_SUMMARY_EXPORT_H
#define TENURE_INFER_SUMMARY_EXPORT_H

#include "infer/domain/walk.h"

/* Uses up `walk->exits`. The summary lives in `lasting`. */
Summary *export_summary(Walk *walk, Pool *lasting);

#endif
