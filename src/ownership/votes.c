#include "ownership/votes.h"

#include "ownership/fates.h"
#include "ownership/rules.h"

enum { POLLED_PARAMETERS = 7, FEWEST_VOTES = 2, MANY_VOTES = 6 };

typedef struct {
    uint32_t yes, no;
    bool is_sure; /* one caller releases it on all its paths, and not just when it fails */
    Flags flags;  /* that all the calls in favour have */
} Votes;

typedef struct {
    Votes makes;
    uint32_t dropped; /* texts that are no more than read */
    Votes outputs[POLLED_PARAMETERS];
    Votes borrows[POLLED_PARAMETERS + 1]; /* the last for extra arguments */
} Ballot;

/* What a body does with a variable, anywhere in its text. */
typedef enum {
    USE_RELEASED = 1,
    USE_HANDED_ON = 2, /* stored, returned, or given to a function that may release it */
    USE_PASSED = 4,    /* to a function that may write to it */
    USE_COPIED = 8,    /* to another variable or place */
} Use;

typedef struct {
    EffectTable *effect_table;
    Ballot *ballots; /* by entity */
    const Text *text;
    uint8_t *uses; /* by local */
} Poll;

static void note_uses(const Poll *poll, const Statement *statement) {
    const Text *text = poll->text;
    if (statement->kind <= STATEMENT_ADDRESS && statement->a.kind == OPERAND_PLACE) {
        uint32_t target = text_local(text, statement->target);
        bool is_temporary =
            target && text_definition(text, &(Operand){OPERAND_PLACE, .place = statement->target});
        if (!is_temporary || statement->kind == STATEMENT_ADDRESS)
            poll->uses[text_variable(text, &statement->a)] |=
                USE_HANDED_ON | (is_temporary ? 0 : USE_COPIED);
    }
    if (statement->kind != STATEMENT_CALL)
        return;
    const Effects *effects = effects_of_call(poll->effect_table, text->module, statement);
    for (uint32_t i = 0; i < statement->arguments.count; i++) {
        const Operand *value = text_argument(text, statement, i);
        const Type *target = text_pointee(text, value->type);
        if (!target)
            continue;
        poll->uses[released_variable(text, effects, statement, i)] |= USE_RELEASED;
        poll->uses[text_variable(text, value)] |=
            effects->may_release & effects_parameter(text->unit, statement, i) ? USE_HANDED_ON
            : target->is_const                                                 ? 0
                                                                               : USE_PASSED;
    }
}

static void vote_for(Votes *votes, const Text *text, const Statement *call) {
    Flags flags = effects_flags(text->unit, call);
    votes->flags = votes->yes++
                       ? (Flags){votes->flags.zero & flags.zero, votes->flags.set & flags.set}
                       : flags;
}

static void vote_on_outputs(const Poll *poll, const Statement *call) {
    const Text *text = poll->text;
    const Entity *callee = called_entity(text->module, call);
    for (uint32_t i = 0; callee && i < MIN(call->arguments.count, POLLED_PARAMETERS); i++) {
        uint32_t variable = text_output(text, call, i);
        if (!variable)
            continue;
        Votes *votes = &poll->ballots[callee->number].outputs[i];
        if (!(poll->uses[variable] & USE_RELEASED))
            votes->no += !(poll->uses[variable] & USE_COPIED);
        else if (is_released_after_success(poll->effect_table, text, call, variable))
            votes->yes++;
    }
}

static void vote_on_result(const Poll *poll, const Statement *statement) {
    const Text *text = poll->text;
    vote_on_outputs(poll, statement);
    const Statement *call =
        statement->kind == STATEMENT_COPY ? text_definition(text, &statement->a) : statement;
    const Entity *callee = call ? called_entity(text->module, call) : NULL;
    uint32_t variable = text_local(text, statement->target);
    if (!callee || (statement->target.index && !variable) ||
        (call != statement && !text_is_named(text, variable)))
        return;
    Votes *votes = &poll->ballots[callee->number].makes;
    const Type *made =
        variable ? text_pointee(text, text_place(text, statement->target)->type) : NULL;
    /* Records are passed around by those who merely look at them, too. */
    unsigned excuses = made && type_is_record(made) ? USE_HANDED_ON : USE_HANDED_ON | USE_PASSED;
    if (!made || !(poll->uses[variable] & USE_RELEASED))
        votes->no += !variable || !(poll->uses[variable] & excuses);
    poll->ballots[callee->number].dropped += made && !type_is_record(made) && !poll->uses[variable];
    unsigned fates = made && poll->uses[variable] & USE_RELEASED
                         ? fates_after(poll->effect_table, text, statement, variable)
                         : 0;
    votes->is_sure |= fates == FATE_RELEASED;
    if (fates & FATE_RELEASED)
        vote_for(votes, text, call);
}

static bool is_from_maker(const Poll *poll, const Operand *value) {
    Sources sources;
    sources_of(poll->text, value, &sources);
    EACH_SOURCE(source, sources)
        if (source->kind == SOURCE_CALL) {
            const Effects *effects =
                effects_of_call(poll->effect_table, poll->text->module, source->call);
            if (effects->makes || effects->may_allocate)
                return true;
        }
    return false;
}

static void vote_on_arguments(const Poll *poll, const Statement *call) {
    const Text *text = poll->text;
    const Entity *callee = called_entity(text->module, call);
    for (uint32_t i = 0; callee && i < call->arguments.count; i++) {
        const Operand *value = text_argument(text, call, i);
        bool is_extra = effects_parameter(text->unit, call, i) == EXTRA_ARGUMENTS;
        if (!text_pointee(text, value->type) || (i >= POLLED_PARAMETERS && !is_extra))
            continue;
        Votes *votes = &poll->ballots[callee->number].borrows[is_extra ? POLLED_PARAMETERS : i];
        uint32_t variable = text_variable(text, value);
        PlaceId addressed = text_addressed(text, value);
        if (text_local(text, addressed)) {
            if (unit_type(text->unit, text_place(text, addressed)->type)->kind == TYPE_ARRAY)
                vote_for(votes, text, call);
        } else if (!variable) {
            continue;
        } else if (!(poll->uses[variable] & USE_RELEASED)) {
            votes->no += !(poll->uses[variable] & USE_HANDED_ON) && is_from_maker(poll, value);
        } else if (text_local(text, call->target) != variable &&
                   fates_after(poll->effect_table, text, call, variable) == FATE_RELEASED) {
            vote_for(votes, text, call);
        }
    }
}

typedef void Voter(const Poll *poll, const Statement *statement);

static void poll_all(Poll *poll, Voter *voter) {
    for (uint32_t i = 0; i < poll->effect_table->graph->routine_count; i++) {
        const Text *text = poll->text = &poll->effect_table->texts[i];
        if (!text->function)
            continue;
        g_autofree uint8_t *uses = poll->uses = g_new0(uint8_t, text->body->locals.count);
        for (const Statement *statement = text->first; statement < text->end; statement++)
            note_uses(poll, statement);
        for (const Statement *statement = text->first; statement < text->end; statement++)
            voter(poll, statement);
    }
}

/* One dissenter may be the very fault that we look for. */
static bool is_carried(Votes votes, uint32_t quorum) {
    enum { MAJORITY = 8 };
    return votes.yes >= quorum && votes.no <= 1 + votes.yes / MAJORITY;
}

static bool is_release_optional(const Ballot *ballot) {
    enum { MANY = 20 };
    return ballot->makes.yes >= MANY && ballot->dropped >= MANY &&
           2 * ballot->dropped > ballot->makes.yes;
}

static void mark_pool_users(EffectTable *effect_table, const Routine *allocator) {
    g_autoptr(GPtrArray) stack = g_ptr_array_new();
    g_ptr_array_add(stack, (void *)allocator);
    while (stack->len) {
        const Routine *routine = g_ptr_array_steal_index(stack, stack->len - 1);
        Effects *effects = routine->function ? &effect_table->of_entity[routine->function->number]
                                             : &effect_table->of_choice[routine->number];
        for (uint32_t i = 0; !effects->draws_on_pool && i < routine->caller_count; i++)
            g_ptr_array_add(stack, routine->callers[i]);
        effects->draws_on_pool = true;
    }
}

/* Text may be handed out of a buffer. A record that no allocator made was only looked up. */
static bool may_make(const Effects *effects, const Entity *function) {
    const Unit *unit = function->module->unit;
    const Type *result = function_result_type(function);
    return result->kind == TYPE_POINTER &&
           (!function->body ||
            (effects->may_allocate && !effects->may_look_up &&
             !(effects->stores_result && rule_is_on(RULE_STORED_RESULT))) ||
            unit_type(unit, result->target)->size == 1);
}

void votes_poll(EffectTable *effect_table, const Model *const *model_of) {
    uint32_t count = effect_table->graph->program->entity_count;
    g_autofree Ballot *ballots = g_new0(Ballot, count);
    Poll poll = {effect_table, ballots, NULL, NULL};
    poll_all(&poll, vote_on_result);
    const CallGraph *graph = effect_table->graph;
    for (uint32_t i = 0; i < count && rule_is_on(RULE_POOLS); i++)
        if (graph->by_entity[i] && effect_table->of_entity[i].may_allocate &&
            is_release_optional(&ballots[i]))
            mark_pool_users(effect_table, graph->by_entity[i]);
    for (uint32_t i = 0; i < count; i++) {
        Effects *effects = &effect_table->of_entity[i];
        if (effects->draws_on_pool)
            continue;
        const Entity *function = effect_table->graph->program->entities[i];
        effects->makes = ballots[i].makes.is_sure && (is_carried(ballots[i].makes, FEWEST_VOTES) &&
                                                      may_make(effects, function));
        /* So many do not all take out what they have only looked up. */
        effects->makes |= is_carried(ballots[i].makes, MANY_VOTES) &&
                          function_result_type(function)->kind == TYPE_POINTER &&
                          effects->may_allocate;
        for (uint32_t j = 0; j < POLLED_PARAMETERS; j++)
            if (effects->gives & parameter_bit(j)
                    ? is_carried(ballots[i].outputs[j], FEWEST_VOTES)
                    : (!function->body || effects->may_allocate ||
                       is_carried(ballots[i].outputs[j], MANY_VOTES)) &&
                          is_carried(ballots[i].outputs[j], FEWEST_VOTES + 1))
                effects->outputs |= parameter_bit(j);
        effects->making_flags = effects->makes ? ballots[i].makes.flags : (Flags){0};
    }
    poll_all(&poll, vote_on_arguments);
    for (uint32_t i = 0; i < count; i++) {
        Effects *effects = &effect_table->of_entity[i];
        for (uint32_t j = 0; !model_of[i] && j <= POLLED_PARAMETERS; j++) {
            Parameters bit = j == POLLED_PARAMETERS ? EXTRA_ARGUMENTS : parameter_bit(j);
            Votes votes = ballots[i].borrows[j];
            if (!is_carried(votes, 1 + votes.no) || effects->may_release & bit)
                continue;
            effects->borrows |= bit;
            effects->borrowing_flags.zero |= votes.flags.zero;
            effects->borrowing_flags.set |= votes.flags.set;
        }
    }
}
