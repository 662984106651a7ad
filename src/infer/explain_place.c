/* An entry of the ownership table in plain words, with its evidence. */
#include "infer/inference.h"

#include "infer/domain/names.h"

static void append_witness(GString *out, const char *what, Witness witness,
                           const FileNames *names) {
    if (!witness.routine)
        return;
    const Entity *function = witness.routine->function;
    Location where = witness_location(witness);
    g_string_append_printf(out, "%s in `%s`, at %s:%u\n", what, function->name,
                           names->shorten(names->context, where.file), where.line);
}

static char *explain_slot(const Inference *inference, Slot slot, const FileNames *names) {
    static const char *const modes[] = {
        [MODE_UNKNOWN] = "is not known to own or to borrow",
        [MODE_OWNS] = "owns what it holds",
        [MODE_COUNTS] = "holds a counted reference",
        [MODE_OWNS_SOMETIMES] = "owns what it holds at some times, and borrows at others",
        [MODE_LINKS] = "links the nodes of a list or tree, which are released by way of it",
        [MODE_BORROWS] = "borrows what it holds"};
    static const char *const confidences[] = {", on weak evidence", "", ", as its annotation says"};
    static const struct {
        Evidence evidence;
        const char *words;
    } signs[] = {{EVIDENCE_BORN, "is filled when its record is made"},
                 {EVIDENCE_LENT, "gets a literal, or the address of a variable"},
                 {EVIDENCE_SHARED, "gets an object that is stored elsewhere too"},
                 {EVIDENCE_COPIED, "gets a pointer that was found elsewhere"}};
    const Ownership *entry = &inference->knowledge.table->slots[slot];
    GString *out = g_string_new(NULL);
    bool may_be_weak = entry->mode == MODE_OWNS || entry->mode == MODE_COUNTS ||
                       entry->confidence == CONFIDENCE_DECLARED;
    if (inference->knowledge.usage->slots[slot].is_count)
        g_string_append(out, "counts the references to its record\n");
    else
        g_string_append_printf(out, "%s%s\n", modes[entry->mode],
                               may_be_weak ? confidences[entry->confidence] : "");
    if (entry->owns_elements)
        g_string_append(out, "owns its elements\n");
    append_witness(out, "gets a new object", entry->given, names);
    append_witness(out, "is released", entry->released, names);
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (entry->evidence & signs[i].evidence)
            g_string_append_printf(out, "%s\n", signs[i].words);
    return g_string_free(out, false);
}

char *infer_explain_member(const Inference *inference, const Member *member,
                           const FileNames *names) {
    return explain_slot(inference, member_slot(member), names);
}

char *infer_explain_global(const Inference *inference, const Entity *global,
                           const FileNames *names) {
    return explain_slot(inference, global_slot(inference->knowledge.program, global), names);
}
