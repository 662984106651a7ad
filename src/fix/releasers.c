/* Takes a releaser from the function's own text, from the finding, or from the allocator's other
 * callers. One that knows the object's type comes before a plain `free`. */
#include "fix/releasers.h"

#include "ownership/naming.h"

PlaceId argument_place(const Function *function, const Statement *call, uint32_t index) {
    Operand argument = call_argument(function->unit, call, index);
    PlaceId lent = function_address(function, argument);
    return lent.index || argument.kind != OPERAND_PLACE ? lent : argument.place;
}

/* `is_named_like_release` would take `freeze` and `finish` too. */
static bool has_release_word(const char *name) {
    return g_regex_match_simple(
        "(?i:free|close|unref|decr?ref(?:count)?|destroy|delete|release|"
        "dispose|discard|dealloc|deinit|fini|clean(?:up)?|(?<![a-z])put)(?![a-z])",
        name, G_REGEX_RAW, 0);
}

int released_argument(const Function *function, const Statement *call) {
    const Entity *callee = called_entity(function->entity->module, call);
    /* A function that consumes its argument for another purpose is no releaser. */
    if (callee && callee->body && !is_named_like_destructor(callee->name) &&
        !has_release_word(callee->name))
        return -1;
    for (uint32_t i = 0; i < call->arguments.count; i++)
        if (call_role(function, call, i, RANGE_ANY) == PARAMETER_RELEASED)
            return (int)i;
    if (call->arguments.count != 1 || !has_release_word(call_name(function, call)))
        return -1;
    /* It drops a reference, or empties a place. */
    ParameterRole role = call_role(function, call, 0, RANGE_ANY);
    bool is_lent = function_address(function, call_argument(function->unit, call, 0)).index;
    return is_lent || (callee && !callee->body) || role == PARAMETER_UNKNOWN ? 0 : -1;
}

static const Type *parameter_type(const Entity *function, uint32_t index) {
    const Unit *unit = function->module->unit;
    Rows parameters = unit_type(unit, function->symbol->type)->members;
    return index < parameters.count ? unit_type(unit, unit->fields[parameters.first + index].type)
                                    : NULL;
}

static const Type *pointee(const Unit *unit, const Type *type) {
    return type && type->kind == TYPE_POINTER ? unit_type(unit, type->target) : NULL;
}

static bool is_shallow(const Entity *callee, uint32_t index) {
    const Unit *unit = callee->module->unit;
    const Type *type = parameter_type(callee, index), *target = pointee(unit, type);
    if (!type || type_is_record(type) || (target && target->kind >= TYPE_POINTER))
        return false;
    Rows places = callee->body ? callee->body->places : (Rows){0};
    for (uint32_t i = places.first; i < places.first + places.count; i++)
        if (unit->places[i].kind == PLACE_FIELD &&
            unit_place(unit, unit->places[i].base)->kind == PLACE_DEREF)
            return false;
    return true;
}

bool is_shallow_release(const Function *function, const Statement *call, uint32_t index) {
    const Entity *callee = called_entity(function->entity->module, call);
    const Type *target = pointee(
        function->unit, unit_type(function->unit, call_argument(function->unit, call, index).type));
    return callee ? is_shallow(callee, index) : target && target->kind == TYPE_VOID;
}

/* The `(` of the call as it is written at an item, or NULL. A macro must be the whole statement. */
static const Token *written_call(const Function *function, const Item *item, const Token **first) {
    const Syntax *statement = syntax_at(&function->syntax, item->at);
    const Token *open = *first = statement ? syntax_token_at(statement, item->at) : NULL;
    while (open && (token_is_word(open) || token_is(open, ".") || token_is(open, "->")))
        open++;
    if (!open || open == *first || !token_is(open, "("))
        return NULL;
    if (*first - statement->first == 3 && tokens_spell(statement->first, *first - 1, "(void)"))
        *first = statement->first;
    bool is_whole = *first == statement->first && open->partner + 1 == statement->last &&
                    function_is_plain(function, statement);
    return is_whole || !item->statement->span.in_macro ? open : NULL;
}

/* Does the macro at an item do more than release one thing? */
static bool does_more(const Function *function, const Item *item) {
    for (const Item *other = function->items; other < function->items + function->item_count;
         other++)
        if (other != item && other->at == item->at && item_is_call(other) &&
            released_argument(function, other->statement) >= 0)
            return true;
    return false;
}

static void add(GArray *all, Releaser releaser) {
    guint index = 0;
    for (guint i = 0; i < all->len; i++) {
        Releaser *other = &g_array_index(all, Releaser, i);
        if (g_str_equal(other->call, releaser.call) && other->example == releaser.example)
            return;
        index += other->is_shallow <= releaser.is_shallow;
    }
    g_array_insert_val(all, index, releaser);
}

static bool is_named(const Entity *callee, const char *name) {
    return callee && name && g_str_equal(callee->name, name);
}

static void add_own(GArray *all, const Subject *subject) {
    const Function *function = subject->function;
    for (uint32_t i = 0; i < function->item_count; i++) {
        const Item *item = &function->items[i];
        if (!item_is_call(item))
            continue;
        const Statement *call = item->statement;
        int index = released_argument(function, call);

        if (index < 0)
            continue;
        PlaceId place = argument_place(function, call, index);
        bool is_lent = function_address(function, call_argument(function->unit, call, index)).index;
        Tie tie = subject_tie(subject, place);
        const Token *first, *open = written_call(function, item, &first);
        if ((tie == TIE_SELF || (tie == TIE_OWNER && is_lent && !subject->is_indirect)) && open &&
            !does_more(function, item) && tokens_mention(open, open->partner, subject->root_name))
            add(all, (Releaser){call_identity(function, call),
                                called_entity(function->entity->module, call),
                                tokens_text(function->pool, first, open->partner),
                                function_spelling(function, place),
                                is_shallow_release(function, call, index),
                                !is_lent && accepts_null(function, call, index), true, i});
    }
}

static bool is_same_record(const Unit *a_unit, const Type *a, const Unit *b_unit, const Type *b) {
    return a && b && type_is_record(a) &&
           g_str_equal(unit_string(a_unit, a->name), unit_string(b_unit, b->name));
}

/* `name` may be that of a macro, which takes the address itself unless `is_lent`. */
static void add_by_name(GArray *all, const Subject *subject, Releaser releaser, const char *name,
                        bool is_lent) {
    const Entity *entity = releaser.entity;
    const Function *function = subject->function;
    const char *argument = releaser.subject = subject->spelling;
    const Type *target = pointee(subject->type_unit, subject->type);
    if (entity && subject->root.index && !subject->is_indirect) {
        const Unit *unit = entity->module->unit;
        TypeId root = body_local(function->unit, function->body, subject->root)->type;
        if (is_same_record(unit, pointee(unit, parameter_type(entity, 0)), function->unit,
                           unit_type(function->unit, root))) {
            argument = releaser.subject = subject->root_name;
            is_lent = true;
        }
    }
    const char *prefix = is_lent                                             ? "&"
                         : target && target->is_const && releaser.is_shallow ? "(void *)"
                                                                             : "";
    releaser.accepts_null &= !is_lent;
    releaser.call = pool_format(function->pool, "%s(%s%s)", name, prefix, argument);
    add(all, releaser);
}

/* After `#define xfree free`, the file may know the function by another name. */
static const char *name_in_file(const Function *function, const char *name) {
    const Unit *unit = function->unit;
    for (const Statement *call = unit->statements; call < unit->statements + unit->statements_count;
         call++) {
        const Entity *callee = called_entity(function->entity->module, call);
        if (!is_named(callee, name) || call->arguments.count != 1 ||
            call->span.file.index != function->entity->symbol->span.file.index)
            continue;
        Location where = span_location(unit, call->span);
        const Function *other = function_at(function->workshop, where, NULL);
        other = other && other->unit == unit ? other : NULL;
        const Syntax *statement =
            other ? syntax_at(&other->syntax, location_position(where)) : NULL;
        uint32_t count = 0;
        for (uint32_t i = 0; statement && i < other->item_count; i++)
            count += syntax_holds(statement, other->items[i].at);
        if (count == 1 && function_is_plain(other, statement) && token_is_word(statement->first) &&
            statement->first[1].partner == statement->last - 1 &&
            tokens_spell(statement->first + 2, statement->last - 2,
                         function_spelling(other, argument_place(other, call, 0)) ?: ""))
            return tokens_text(function->pool, statement->first, statement->first);
    }
    return name;
}

static void add_entity(GArray *all, const Subject *subject, const Entity *entity, bool is_proven) {
    const Unit *unit = entity->module->unit;
    if (unit_type(unit, entity->symbol->type)->members.count != 1)
        return;
    const Type *target = pointee(unit, parameter_type(entity, 0));
    const Type *own_target = pointee(subject->type_unit, subject->type);
    bool is_lent = target && target->kind == subject->type->kind &&
                   !(own_target && own_target->kind == TYPE_POINTER);
    Releaser releaser = {
        entity, entity, .is_shallow = is_shallow(entity, 0), .is_proven = is_proven,
        .accepts_null = function_accepts_null(subject->function->workshop, entity, 0)};
    add_by_name(all, subject, releaser, name_in_file(subject->function, entity->name), is_lent);
}

/* A call with one argument in another function. */
static void add_example(GArray *all, const Subject *subject, const Function *other,
                        const Item *item, bool is_proven) {
    const Statement *call = item->statement;
    const Entity *callee = called_entity(other->entity->module, call);
    const Token *first, *open = written_call(other, item, &first);
    int index = MAX(released_argument(other, call), 0);
    bool has_one = open && call->arguments.count && !does_more(other, item);
    for (const Token *token = has_one ? open + 1 : NULL; has_one && token < open->partner;
         token = (token->partner ?: token) + 1)
        has_one = !token_is(token, ",");
    if (has_one && (first + 1 == open || token_is(first, "("))) {
        Releaser releaser = {call_identity(other, call), callee,
                             .is_shallow = is_shallow_release(other, call, index),
                             .is_proven = is_proven,
                             .accepts_null = accepts_null(other, call, index)};
        const char *name =
            pool_format(other->pool, "%.*s", (int)(open->text - first->text), first->text);
        add_by_name(all, subject, releaser, name, token_is(open + 1, "&"));
    }
    if (callee)
        add_entity(all, subject, callee, is_proven);
}

static void add_from_remedy(GArray *all, const Subject *subject, const Remedy *remedy) {
    Workshop *workshop = subject->function->workshop;
    const Function *other =
        remedy->example.file ? function_at(workshop, remedy->example, NULL) : NULL;
    for (uint32_t i = 0; other && i < other->item_count; i++) {
        const Item *item = &other->items[i];
        if (item_is_call(item) && item->at == location_position(remedy->example) &&
            released_argument(other, item->statement) >= 0)
            add_example(all, subject, other, item, false);
    }
    const Program *program = workshop->program;
    for (uint32_t i = 0; remedy->releaser && i < program->entity_count; i++) {
        const Entity *entity = program->entities[i];
        if (entity->symbol->is_function && is_named(entity, remedy->releaser) &&
            has_release_word(entity->name))
            add_entity(all, subject, entity, false);
    }
}

/* A function that makes objects, and how it hands one over. */
typedef struct {
    const void *identity;
    const Entity *entity; /* NULL through a pointer */
    int output;           /* the argument whose target it sets; -1 for its result */
} Maker;

static PlaceId made_place(const Function *function, const Item *item, int output) {
    const Statement *call = item->statement, *next = item[1].statement;
    if (output >= 0)
        return (uint32_t)output < call->arguments.count ? argument_place(function, call, output)
                                                        : (PlaceId){0};
    bool is_copied = next && next->kind == STATEMENT_COPY && next->a.kind == OPERAND_PLACE &&
                     next->a.place.index == call->target.index &&
                     !function_spelling(function, call->target);
    return is_copied ? next->target : call->target;
}

static Maker maker_of(const Subject *subject) {
    const Function *function = subject->function;
    for (const Item *item = function->items; item < function->items + function->item_count;
         item++) {
        if (!item_is_call(item) || item->at != subject->origin)
            continue;
        const Statement *call = item->statement;
        Maker maker = {call_identity(function, call), called_entity(function->entity->module, call),
                       -1};
        for (uint32_t i = 0; i < call->arguments.count; i++)
            if (subject_tie(subject,
                            function_address(function, call_argument(function->unit, call, i))))
                maker.output = (int)i;
        /* What sets a field of the subject's owner says nothing of how that field is released. */
        if (subject_tie(subject, made_place(function, item, maker.output)) != TIE_OWNER ||
            !subject->is_indirect)
            return maker;
    }
    return (Maker){0};
}

static bool calls(const Entity *caller, const void *callee) {
    const Unit *unit = caller->module->unit;
    Rows rows = body_statements(unit, caller->body);
    for (uint32_t i = rows.first; i < rows.first + rows.count; i++)
        if (unit->statements[i].kind == STATEMENT_CALL &&
            module_call_identity(caller->module, &unit->statements[i]) == callee)
            return true;
    return false;
}

/* The first release of what the call at an item has made, or NULL. */
static const Item *release_after(const Function *function, const Item *making, Maker maker) {
    bool is_raw = maker.output < 0 && call_is_untyped(function, making->statement);
    PlaceId made = made_place(function, making, maker.output);
    for (const Item *item = making; made.index && item < function->items + function->item_count;
         item++) {
        int index = item_is_call(item) ? released_argument(function, item->statement) : -1;
        if (index >= 0 && argument_place(function, item->statement, index).index == made.index &&
            (!is_raw || is_shallow_release(function, item->statement, index)))
            return item;
    }
    return NULL;
}

static bool add_from_callers(GArray *all, const Subject *subject, Maker maker, bool is_proven) {
    enum { ENOUGH = 12 };
    Workshop *workshop = subject->function->workshop;
    uint32_t seen = 0;
    for (uint32_t i = 0; i < workshop->program->entity_count && seen < ENOUGH; i++) {
        const Entity *caller = workshop->program->entities[i];
        const Function *other =
            caller->body && calls(caller, maker.identity) ? function_of(workshop, caller) : NULL;
        for (uint32_t j = 0; other && j < other->item_count; j++) {
            const Item *item = &other->items[j];
            bool makes =
                item_is_call(item) && call_identity(other, item->statement) == maker.identity;
            const Item *release = makes ? release_after(other, item, maker) : NULL;
            if (release)
                add_example(all, subject, other, release, is_proven);
            seen += release != NULL;
        }
    }
    return seen;
}

/* The function whose result a wrapper returns. */
static Maker wrapped_maker(Workshop *workshop, Maker wrapper) {
    const Function *function = wrapper.output < 0 ? function_of(workshop, wrapper.entity) : NULL;
    for (uint32_t i = 0; function && i < function->item_count; i++) {
        const Item *item = &function->items[i];
        if (!item_is_call(item) || (call_result(function, item->statement).role != RESULT_OWNED &&
                                    !call_is_untyped(function, item->statement)))
            continue;
        PlaceId made = made_place(function, item, -1);
        for (const Item *later = item; made.index && later < function->items + function->item_count;
             later++) {
            const Statement *copy = later->statement;
            const Place *target =
                copy && copy->target.index ? unit_place(function->unit, copy->target) : NULL;
            if (target && target->kind == PLACE_LOCAL && target->local.index == RESULT_LOCAL &&
                (copy->target.index == made.index ||
                 (copy->a.kind == OPERAND_PLACE && copy->a.place.index == made.index)))
                return (Maker){call_identity(function, item->statement),
                               called_entity(function->entity->module, item->statement), -1};
        }
    }
    return (Maker){0};
}

/* For a program that releases no such object anywhere. The check refuses one of another family. */
static void add_standard(GArray *all, const Subject *subject, Maker maker) {
    const Type *target = pointee(subject->type_unit, subject->type);
    const char *record = target ? unit_string(subject->type_unit, target->name) : "";
    const char *name = subject_is_descriptor(subject)             ? "close"
                       : g_str_equal(maker.entity->name, "popen") ? "pclose"
                       : g_str_equal(record, "_IO_FILE")          ? "fclose"
                       : g_str_equal(record, "__dirstream")       ? "closedir"
                                                                  : "free";
    Releaser releaser = {.is_shallow = true, .accepts_null = g_str_equal(name, "free")};
    if (!maker.entity->body && maker.entity->symbol->is_from_system &&
        !type_is_record(subject->type))
        add_by_name(all, subject, releaser, name_in_file(subject->function, name), false);
}

/* The function that drops a reference to the type, or else its only destructor. */
static void add_by_type(GArray *all, const Subject *subject) {
    const Workshop *workshop = subject->function->workshop;
    const Entity *found = NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; i < workshop->program->entity_count; i++) {
        const Entity *entity = workshop->program->entities[i];
        const Unit *unit = entity->module->unit;
        if (!entity->symbol->is_function || *entity->name == '_' ||
            !is_same_record(unit, pointee(unit, parameter_type(entity, 0)), subject->type_unit,
                            pointee(subject->type_unit, subject->type)) ||
            parameter_type(entity, 1) || !has_release_word(entity->name))
            continue;
        if (strcasestr(entity->name, "unref") || strcasestr(entity->name, "decref")) {
            add_entity(all, subject, entity, false);
        } else if (infer_parameter_role(workshop->inference, entity, 0) == PARAMETER_RELEASED) {
            found = entity;
            count++;
        }
    }
    if (!all->len && count == 1)
        add_entity(all, subject, found, false);
}

GArray *releasers_of(const Subject *subject, const Remedy *remedy) {
    enum { MOST_WRAPPERS = 4 };
    GArray *all = g_array_new(false, false, sizeof(Releaser));
    add_own(all, subject);
    add_from_remedy(all, subject, remedy);
    Maker maker = maker_of(subject);
    for (int depth = 0; maker.identity && depth < MOST_WRAPPERS; depth++) {
        if (add_from_callers(all, subject, maker, !depth) || all->len)
            break;
        if (!depth)
            add_by_type(all, subject);
        if (maker.entity && !all->len)
            add_standard(all, subject, maker);
        if (all->len)
            break;
        maker = wrapped_maker(subject->function->workshop, maker);
    }
    return all;
}
