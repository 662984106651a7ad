#include "ownership/keys.h"

#include "ownership/fates.h"

static void note_comparison(const Text *text, Effects *effects, const Operand *key,
                            const Operand *field) {
    uint32_t parameter = text_variable(text, key) - FIRST_PARAMETER;
    PlaceId place = text_field_read(text, field);
    if (effects->key || parameter >= text->body->parameter_count || !place.index)
        return;
    Operand base = text_base(text, place);
    if (base.kind && text_variable(text, &base) >= FIRST_PARAMETER + text->body->parameter_count) {
        effects->key = member_slot(place_member(text->module, place));
        effects->key_parameter = parameter;
    }
}

static void find_key(const EffectTable *effect_table, const Text *text, Effects *effects) {
    for (uint32_t i = 0; i < text->body->blocks.count; i++) {
        const Block *block = body_block(text->unit, text->body, (BlockId){i});
        if (block->exit == EXIT_BRANCH &&
            (block->operation == OPERATOR_EQUAL || block->operation == OPERATOR_NOT_EQUAL)) {
            note_comparison(text, effects, &block->a, &block->b);
            note_comparison(text, effects, &block->b, &block->a);
        }
    }
    for (const Statement *call = text->first; call < text->end; call++) {
        const Entity *callee = called_entity(text->module, call);
        if (!callee)
            continue;
        for (uint32_t i = 0;
             i < 2 && call->arguments.count >= 2 && g_str_has_suffix(callee->name, "cmp"); i++)
            note_comparison(text, effects, text_argument(text, call, i),
                            text_argument(text, call, !i));
        const Effects *theirs = &effect_table->of_entity[callee->number];
        if (effects->key || !theirs->key || theirs->key_parameter >= call->arguments.count)
            continue;
        uint32_t parameter =
            text_variable(text, text_argument(text, call, theirs->key_parameter)) - FIRST_PARAMETER;
        if (parameter < text->body->parameter_count) {
            effects->key = theirs->key;
            effects->key_parameter = parameter;
            effects->removes = theirs->removes;
        }
    }
}

static bool releases_node(const EffectTable *effect_table, const Text *text, const Record *record) {
    for (const Statement *call = text->first; call < text->end; call++) {
        for (uint32_t i = 0; call->kind == STATEMENT_CALL && i < call->arguments.count; i++) {
            uint32_t variable =
                released_variable(text, effects_of_call(effect_table, text->module, call), call, i);
            if (variable >= FIRST_PARAMETER + text->body->parameter_count &&
                pointee_record(text->module,
                               body_local(text->unit, text->body, (LocalId){variable})->type) ==
                    record)
                return true;
        }
    }
    return false;
}

void keys_find(EffectTable *effect_table) {
    for (uint32_t i = 0; i < effect_table->graph->routine_count; i++) {
        const Text *text = &effect_table->texts[i];
        if (!text->function)
            continue;
        Effects *effects = &effect_table->of_entity[text->function->number];
        find_key(effect_table, text, effects);
        effects->removes |=
            effects->key &&
            releases_node(effect_table, text,
                          slot_member(effect_table->graph->program, effects->key)->record);
    }
}

uint32_t keys_removed_variable(const EffectTable *effect_table, const Text *text,
                               const Statement *call) {
    const Effects *effects = effects_of_call(effect_table, text->module, call);
    if (!effects->removes || effects->key_parameter >= call->arguments.count)
        return 0;
    PlaceId field = text_field_read(text, text_argument(text, call, effects->key_parameter));
    Operand base = field.index ? text_base(text, field) : (Operand){0};
    return base.kind && member_slot(place_member(text->module, field)) == effects->key
               ? text_variable(text, &base)
               : 0;
}
