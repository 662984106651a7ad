/* Hands a complaint to the report. */
#include "borrow/complain.h"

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
