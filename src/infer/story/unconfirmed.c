#include "infer/story/unconfirmed.h"

#include <glib.h>

#include "infer/story/declarations.h"
#include "ownership/rules.h"

void report_inferred(Report *report, const Entity *function, Finding finding) {
    g_autofree char *label = NULL;
    /* What one return fails to release, while others do, needs no second call. */
    if (finding.rank == RANK_LIKELY && finding.remedy.kind != REMEDY_RELEASE_AT_EXIT &&
        finding.tier != TIER_DOUBTFUL && function->module->unit->is_kernel &&
        rule_is_on(RULE_KERNEL_PROTOCOLS)) {
        finding.tier = TIER_DOUBTFUL;
        finding.label = label =
            g_strconcat(finding.label, "; but another subsystem may set the order of calls", NULL);
    }
    report_with_declarations(report, function, finding);
}
