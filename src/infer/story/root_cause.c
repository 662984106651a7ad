#include "infer/story/root_cause.h"

#include "infer/domain/names.h"
#include "infer/story/unconfirmed.h"

static bool is_leak(const Fault *fault) {
    return g_str_equal(fault->finding.kind, "leak");
}

/* A leak is mended where the pointer is lost, and a misuse where the object is released. */
static const Site *source_of(const Fault *fault) {
    return is_leak(fault) ? fault->site : fault->cause;
}

/* A fault of a callee that this one follows from; or NULL. */
static const Fault *find_root(const CallGraph *graph, const Faults *faults, const Fault *fault) {
    const Fault *root = NULL;
    for (const Site *site = source_of(fault) ? source_of(fault)->inner : NULL; site;
         site = site->inner) {
        Faults theirs = faults[graph->by_entity[site->function->number]->number];
        for (const Fault *other = theirs.at; other < theirs.at + theirs.count; other++)
            if (other != fault && is_leak(other) == is_leak(fault) && source_of(other) &&
                source_of(other)->span == site->span &&
                (is_leak(other) || other->reaches_callers) &&
                (!root || other->finding.tier <= root->finding.tier))
                root = other;
    }
    return root;
}

/* The callee's own search did not know that the block was anyone's. */
static Finding as_lost_in_callee(const Fault *fault) {
    const Site *site = site_innermost(fault->site);
    return (Finding){.kind = "leak",
                     .function = site->function->name,
                     .where = site_location(site),
                     .message = "the old block is lost when it cannot be resized",
                     .label = "the only pointer to it is overwritten with NULL",
                     .help = fault->finding.help,
                     .rank = fault->finding.rank,
                     .tier = fault->finding.tier,
                     .origin = site_location(site)};
}

void root_causes_report(const CallGraph *graph, const Faults *faults, Report *report) {

    for (uint32_t i = 0; i < graph->routine_count; i++) {
        for (const Fault *fault = faults[i].at; fault < faults[i].at + faults[i].count; fault++) {
            const Fault *root = find_root(graph, faults, fault);
            bool is_in_callee = fault->loses_on_resize && fault->site->inner;
            /* A caller that is sure to suffer says more than a doubt about its callee. */
            if (root && root->finding.tier == TIER_DOUBTFUL && fault->finding.tier != TIER_DOUBTFUL)
                root = NULL;
            Finding finding = root           ? root->finding
                              : is_in_callee ? as_lost_in_callee(fault)
                                             : fault->finding;
            Affected affected = {fault->finding.where, fault->finding.function,
                                 fault->finding.message};
            if (root || is_in_callee) {
                finding.affected = &affected;
                finding.affected_count = 1;
            }
            report_inferred(report, graph->routines[i]->function, finding);
        }
    }
}
