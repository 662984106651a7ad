/* Where the names in a headline are declared, for when no line of the path has them. */
#ifndef TENURE_INFER_STORY_DECLARATIONS_H
#define TENURE_INFER_STORY_DECLARATIONS_H

#include "link/program.h"
#include "report/finding.h"

/* Reports the finding, with a note first for each variable, function and field that it names. */
void report_with_declarations(Report *report, const Entity *function, Finding finding);

#endif
