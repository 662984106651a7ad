#include "infer/checks/cursors.h"

#include "infer/checks/unconfirmed.h"
#include "ownership/fates.h"
#include "ownership/naming.h"
#include "ownership/rules.h"

enum { DEEPEST_CALLEE = 3, DEEPEST_CALLER = 2 };

/* A function releases a node that it has been given or has found. */
typedef struct {
    const Knowledge *knowledge;
    const Routine *routine;
    const Text *text;
    const Statement *release;
    uint32_t variable;
    const Record *node;
    const Statement **pointers; /* by slot: a store of a node that is owned by something else */
    const Routine **pointed_by; /* by slot: the function with that store */
} Removal;

static bool mentions(const Knowledge *knowledge, const Routine *routine, Slot slot, int depth) {
    const Text *text = &knowledge->effect_table->texts[routine->number];
    for (uint32_t i = 0; text->function && i < text->body->places.count; i++)
        if (place_slot(knowledge->program, text->module, (PlaceId){text->body->places.first + i}) ==
            slot)
            return true;
    for (uint32_t i = 0; depth && i < routine->callee_count; i++)
        if (mentions(knowledge, routine->callees[i], slot, depth - 1))
            return true;
    return false;
}

/* Is there a way into the function on which nobody has looked at the slot? */
static bool is_reached_unawares(const Knowledge *knowledge, const Routine *routine, Slot slot,
                                int depth) {
    if (mentions(knowledge, routine, slot, depth == DEEPEST_CALLER ? DEEPEST_CALLEE : 1))
        return false;
    for (uint32_t i = 0; depth && i < routine->caller_count; i++) {
        const Entity *caller = routine->callers[i]->function;
        if ((!caller || !is_named_like_finaliser(caller->name)) &&
            is_reached_unawares(knowledge, routine->callers[i], slot, depth - 1))
            return true;
    }
    return !depth || !routine->caller_count;
}

/* A store makes a list skip the node. */
static bool unlinks(const Removal *removal) {
    const Text *text = removal->text;
    for (const Statement *at = text->first; at < removal->release; at++) {
        PlaceId link = at->kind == STATEMENT_COPY && !text_local(text, at->target)
                           ? text_field_read(text, &at->a)
                           : (PlaceId){0};
        if (text_base_variable(text, link) == removal->variable &&
            pointee_record(text->module, text_place(text, link)->type) == removal->node)
            return true;
    }
    return false;
}

static const Record *held_record(const Module *module, TypeId type) {
    const Type *held = unit_type(module->unit, type);
    return pointee_record(module, held->kind == TYPE_ARRAY ? held->target : type);
}

static const char *variable_name(const Removal *removal) {
    const Text *text = removal->text;
    return unit_string(text->unit,
                       body_local(text->unit, text->body, (LocalId){removal->variable})->name);
}

static void judge_cursor(const Removal *removal, Slot slot, const char *name, Report *report) {
    const Routine *setter = removal->pointed_by[slot];
    if (!setter || !is_reached_unawares(removal->knowledge, removal->routine, slot, DEEPEST_CALLER))
        return;
    g_autofree char *message = g_strdup_printf("`%s` is released while `%s` may still point to it",
                                               variable_name(removal), name);
    g_autofree char *help = g_strdup_printf("move `%s` off it first", name);
    g_autofree char *stored =
        g_strdup_printf("`%s` leaves one of these in `%s`", setter->function->name, name);
    Note note = {span_location(setter->function->module->unit, removal->pointers[slot]->span),
                 stored, 0};
    report_inferred(report, removal->text->function,
                    (Finding){"use-after-free", removal->text->function->name,
                              span_location(removal->text->unit, removal->release->span), message,
                              "released here", help, &note, 1, RANK_LIKELY, .tier = TIER_DEFAULT,
                              .object = variable_name(removal)});
}

/* The list is in a record that the function is given, or among the globals of its file. */
static void judge_cursors(const Removal *removal, Report *report) {
    const Text *text = removal->text;
    for (uint32_t i = 0; i < text->body->parameter_count; i++) {
        const Record *list = pointee_record(
            text->module, body_local(text->unit, text->body, (LocalId){FIRST_PARAMETER + i})->type);
        bool holds_list = false;
        for (uint32_t j = 0; list && list != removal->node && j < list->member_count; j++)
            holds_list |=
                held_record(list->members[j].module, list->members[j].field->type) ==
                    removal->node &&
                mentions(removal->knowledge, removal->routine, member_slot(&list->members[j]), 0);
        for (uint32_t j = 0; holds_list && j < list->member_count; j++)
            if (held_record(list->members[j].module, list->members[j].field->type) == removal->node)
                judge_cursor(removal, member_slot(&list->members[j]), list->members[j].name,
                             report);
    }
    for (int is_judging = 0, holds_list = 0; is_judging <= holds_list; is_judging++) {
        for (uint32_t i = 1; i < text->unit->symbols_count; i++) {
            const Symbol *symbol = &text->unit->symbols[i];
            if (symbol->is_function || !symbol->is_internal ||
                pointee_record(text->module, symbol->type) != removal->node)
                continue;
            Slot slot = global_slot(removal->knowledge->program, text->module->entities[i]);
            if (is_judging)
                judge_cursor(removal, slot, text->module->entities[i]->name, report);
            else
                holds_list |= mentions(removal->knowledge, removal->routine, slot, 0);
        }
    }
}

/* A clean-up that releases node after node. */
static bool is_emptying(const Removal *removal) {
    const Text *text = removal->text;
    g_autofree bool *is_after = g_new0(bool, text->body->blocks.count);
    blocks_after(text, removal->release, NULL, is_after);
    return is_named_like_finaliser(text->function->name) &&
           is_after[text_block_number(text, text->blocks[removal->release - text->first])];
}

static void note_pointers(const Removal *removal) {
    const Text *text = removal->text;
    for (const Statement *at = text->first; at < text->end; at++) {
        Slot slot = at->kind == STATEMENT_COPY && at->a.kind == OPERAND_PLACE
                        ? place_slot(removal->knowledge->program, text->module, at->target)
                        : 0;
        /* One that is released by way of it holds other nodes, such as spare ones. */
        if (!slot || removal->pointers[slot] ||
            !record_is_node(pointee_record(text->module, text_place(text, at->target)->type)) ||
            removal->knowledge->table->slots[slot].evidence & EVIDENCE_RELEASED ||
            removal->knowledge->table->slots[slot].uses & FIELD_RELEASED)
            continue;
        removal->pointers[slot] = at;
        removal->pointed_by[slot] = removal->routine;
    }
}

static void judge_body(Removal removal, Report *report) {
    const Text *text = removal.text;
    for (const Statement *call = text->first; call < text->end; call++) {
        removal.variable =
            call->kind == STATEMENT_CALL && call->arguments.count
                ? released_variable(
                      text, effects_of_call(removal.knowledge->effect_table, text->module, call),
                      call, 0)
                : 0;
        removal.node =
            text_is_named(text, removal.variable)
                ? pointee_record(
                      text->module,
                      body_local(text->unit, text->body, (LocalId){removal.variable})->type)
                : NULL;
        removal.release = call;
        if (record_is_node(removal.node) && unlinks(&removal) && !is_emptying(&removal))
            judge_cursors(&removal, report);
    }
}

void cursors_report(const Knowledge *knowledge, Report *report) {
    if (!rule_is_on(RULE_STALE_CURSOR))
        return;
    g_autofree const Statement **pointers =
        g_new0(const Statement *, slot_count(knowledge->program));
    g_autofree const Routine **pointed_by = g_new0(const Routine *, slot_count(knowledge->program));
    for (int is_judging = 0; is_judging < 2; is_judging++) {
        for (uint32_t i = 0; i < knowledge->graph->routine_count; i++) {
            Removal removal = {knowledge, knowledge->graph->routines[i],
                               &knowledge->effect_table->texts[i], .pointers = pointers,
                               .pointed_by = pointed_by};
            if (!removal.text->function || removal.text->function->symbol->is_from_system)
                continue;
            if (is_judging)
                judge_body(removal, report);
            else
                note_pointers(&removal);
        }
    }
}
