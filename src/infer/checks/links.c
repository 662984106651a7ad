#include "infer/checks/links.h"

#include "infer/story/unconfirmed.h"

static bool calls(const Routine *routine, const Entity *function) {
    for (uint32_t i = 0; i < routine->callee_count; i++)
        if (routine->callees[i]->function == function)
            return true;
    return false;
}

static bool is_same_use(LinkUse a, LinkUse b) {
    return a.function == b.function && a.argument == b.argument;
}

/* The function that the routine calls to undo, for the sibling, all that is ever done to the link.
 */
static const Entity *find_unlinker(const Knowledge *knowledge, const Routine *routine,
                                   const Member *link, const Member *sibling) {
    const SlotUsage *ours = &knowledge->usage->slots[member_slot(link)],
                    *theirs = &knowledge->usage->slots[member_slot(sibling)];
    if (ours->link_use_count != 1 || theirs->link_use_count != 2 ||
        member_record(link) != member_record(sibling))
        return NULL;
    LinkUse insertion = ours->link_uses[0];
    const Entity *other = theirs->link_uses[is_same_use(theirs->link_uses[0], insertion)].function;
    bool shares_insertion = is_same_use(theirs->link_uses[0], insertion) ||
                            is_same_use(theirs->link_uses[1], insertion);
    bool names_a_list = insertion.function->body && insertion.function->body->parameter_count > 1;
    return shares_insertion && names_a_list && other != insertion.function && calls(routine, other)
               ? other
               : NULL;
}

void links_judge(const Knowledge *knowledge, const Routine *routine, const Disposal *disposal,
                 Report *report) {
    const Member *members = disposal->record->members,
                 *end = members + disposal->record->member_count;
    for (const Member *link = members; link < end; link++) {
        if (knowledge->usage->slots[member_slot(link)].link_use_count != 1)
            continue;
        const Member *sibling = members;
        while (sibling < end && !find_unlinker(knowledge, routine, link, sibling))
            sibling++;
        if (sibling == end)
            continue;
        g_autofree char *message =
            g_strdup_printf("a `%s` is released while `%s` is still in its list",
                            disposal->record->name, link->name);
        g_autofree char *help = g_strdup_printf(
            "call `%s` on `%s` too, as on `%s`",
            find_unlinker(knowledge, routine, link, sibling)->name, link->name, sibling->name);
        g_autofree char *inserted =
            g_strdup_printf("`%s` puts it in a list, and nothing takes it out",
                            knowledge->usage->slots[member_slot(link)].link_uses[0].function->name);
        Note note = {span_location(link->module->unit, link->field->span), inserted, 0};
        report_inferred(report, routine->function,
                        (Finding){"use-after-free", routine->function->name,
                                  span_location(routine->function->module->unit, *disposal->span),
                                  message, "the next walk along that list reads released memory",
                                  help, &note, 1, RANK_LIKELY, .tier = TIER_DEFAULT});
    }
}
