#include "infer/confirm/suspects.h"

#include "ownership/naming.h"
#include "ownership/rules.h"

/* The field that the call releases; index 0 for none. */
static PlaceId released_field(const Text *text, const Belief *belief, const Statement *call) {
    for (uint32_t i = 0; belief->releases && i < call->arguments.count; i++)
        if (belief->releases & parameter_bit(i))
            return text_field_read(text, text_argument(text, call, i));
    return (PlaceId){0};
}

/* Before its block ends, the field is written or its record is released. */
static bool is_tidied(const Knowledge *knowledge, const Text *text, const Belief *beliefs,
                      const Statement *call, PlaceId field) {
    Slot slot = place_slot(knowledge->program, text->module, field);
    Operand base = text_base(text, field);
    if (base.kind != OPERAND_PLACE)
        return true;
    uint32_t record = text_variable(text, &base);
    for (const Statement *at = call; at < text->end; at++) {
        if (at->target.index && at->kind < STATEMENT_LIVE &&
            text->blocks[at - text->first] == text->blocks[call - text->first] &&
            place_slot(knowledge->program, text->module, at->target) == slot)
            return true;
        if (record && beliefs[at - text->first].releases && at->arguments.count &&
            text_variable(text, text_argument(text, at, 0)) == record)
            return true;
    }
    return false;
}

const Statement *suspects_next(const Knowledge *knowledge, const Routine *routine,
                               const Statement *earlier) {
    const Text *text = &knowledge->effect_table->texts[routine->number];
    const Belief *beliefs = knowledge->effect_table->beliefs[routine->number];
    for (const Statement *at = earlier ? earlier + 1 : text->first; at < text->end; at++) {
        PlaceId field = released_field(text, &beliefs[at - text->first], at);
        if (field.index && !is_tidied(knowledge, text, beliefs, at, field))
            return is_named_like_finaliser(routine->function->name) ||
                           !rule_is_on(RULE_SUSPECT_RELEASE)
                       ? NULL
                       : at;
    }
    return NULL;
}
