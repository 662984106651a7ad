/* Which functions release their arguments, or what those point to. */
#ifndef TENURE_HABIT_RELEASERS_H
#define TENURE_HABIT_RELEASERS_H

#include "habit/habits.h"

void releasers_find(Habits *habits, const Model *const *model_of);

#endif
