/* Turns the states at a function's returns into its summary. */
#ifndef TENURE_INFER_EXPORT_H
#define TENURE_INFER_EXPORT_H

#include "infer/walk.h"

/* Uses up `walk->exits`. The summary lives in `lasting`. */
Summary *export_summary(Walk *walk, Pool *lasting);

/* A copy of a site of this walk; what it has inside lasts already. */
const Site *export_site(Pool *lasting, const Site *site);

#endif
