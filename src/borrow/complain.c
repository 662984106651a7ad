/* Hands a complaint to the report. */
#include "borrow/complain.h"

#include "borrow/path.h"

void complain(Flow *flow, const void *cause, const Complaint *complaint) {
    Span span = complaint->span;
    if (!flow->report)
        return;
    if (cause && !g_hash_table_add(flow->said, SAY(flow, "%s %p", complaint->kind, cause)))
        return;
    char *place = SAY(flow, "%s %u:%u", complaint->kind, span.file.index, span.line);
    if (!g_hash_table_add(flow->said, place))
        return;
    flow->error_count++;
    const Remark remarks[] = {complaint->notes[0], complaint->later[0], complaint->later[1]};
    Note notes[G_N_ELEMENTS(remarks)];
    uint32_t count = 0, later_count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(notes); i++) {
        if (!remarks[i].message || !remarks[i].span.line)
            continue;
        notes[count++] = (Note){span_location(flow->unit, remarks[i].span), remarks[i].message, 0};
        later_count += i > 0;
    }
    report_finding(flow->report, &(Finding){.kind = complaint->kind,
                                            .function = flow->function,
                                            .where = span_location(flow->unit, span),
                                            .message = complaint->message,
                                            .label = complaint->label,
                                            .help = complaint->help,
                                            .notes = notes,
                                            .note_count = count,
                                            .later_note_count = later_count,
                                            .rank = RANK_PROVED});
}

void complain_of_unset(Flow *flow, const Event *use, const Path *lacking) {
    const Variable *variable = lacking->variable;
    complain(
        flow, lacking,
        &(Complaint){
            .kind = "uninitialized",
            .span = use->span,
            .message = SAY(flow, "%s may be used before it has a value", path_name(flow, lacking)),
            .label = "used here",
            .help = "give it a value, or NULL, on every path; a function that fills its "
                    "argument takes it as `tn_out`",
            .notes = {{variable->span,
                       SAY(flow, "%s is declared here", path_name(flow, variable->root))}}});
}
