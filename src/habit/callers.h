/* Which functions make their results, and which only borrow an argument, by their callers' votes.
 */
#ifndef TENURE_HABIT_CALLERS_H
#define TENURE_HABIT_CALLERS_H

#include "habit/habits.h"

/* The releasers must be known. */
void callers_poll(Habits *habits, const Model *const *model_of);

#endif
