/* Takes a releaser from the function's own text, from the finding, or from the allocator's other
 * callers. One that knows the object's type comes before a plain `free`. */
#include "fix/releasers.h"

#include "fix/makers.h"
#include "fix/patch.h"
#include "fix/precedents.h"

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

/* Does the macro at an item make another call, or with `releases` another release? */
static bool calls_more(const Function *function, const Item *item, bool releases) {
    EACH_ITEM(other, function)
        if (other != item && other->at == item->at && item_is_call(other) &&
            (!releases || released_argument(function, other->statement) >= 0))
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
            !calls_more(function, item, true) &&
            tokens_mention(open, open->partner, subject->root_name))
            add(all, (Releaser){call_identity(function, call), function_callee(function, call),
                                tokens_line(function->pool, first, open->partner),
                                function_spelling(function, place),
                                is_shallow_release(function, call, index),
                                !is_lent && accepts_null(function, call, index), true, i});
    }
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
        const Entity *callee = function_callee(function, call);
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
    /* What is there for the compiler to call takes an address, often as a `void *`. */
    if (unit_type(unit, entity->symbol->type)->members.count != 1 ||
        g_hash_table_contains(subject->function->workshop->cleanups, entity))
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

/* Is it text, such as `self->pool`, that starts with a parameter which never changes, and that the
 * object was made with? */
static bool is_context(const Subject *subject, const Token *first, const Token *last) {
    const Function *function = subject->function;
    const Syntax *origin = syntax_at(&function->syntax, subject->origin);
    const char *root = tokens_text(function->pool, first, first);
    LocalId local = function_local(function, root, subject->origin);
    if (!origin || !local.index || local.index > function->body->parameter_count ||
        unit_type(function->unit, body_local(function->unit, function->body, local)->type)->kind !=
            TYPE_POINTER ||
        tokens_assign(function->syntax.body->first, function->syntax.body->last, root))
        return false;
    const char *text = tokens_text(function->pool, first, last);
    for (const Token *start = origin->first; start + (last - first) <= origin->last; start++)
        if (tokens_mention(start, start, root) && tokens_spell(start, start + (last - first), text))
            return true;
    return false;
}

/* As in `string_free(s, TRUE)`. A number could be the size of that other object. */
static bool is_plain_option(const Token *first, const Token *last) {
    return first == last &&
           (token_is(first, "TRUE") || token_is(first, "true") || token_is(first, "NULL"));
}

/* The call at an item, made to release the subject; or NULL. */
static const char *call_in_context(const Subject *subject, const Function *other,
                                   const Item *item) {
    const Token *first, *open = written_call(other, item, &first);
    int index = released_argument(other, item->statement);
    if (!open || index < 0 || item->statement->span.in_macro ||
        (open - first > 1 && !is_context(subject, first, open - 3)))
        return NULL;
    Pool *pool = other->pool;
    const char *call = tokens_text(pool, first, open);
    for (const Token *start = open + 1, *end; start < open->partner; start = end + 1) {
        end = tokens_argument_end(start, open->partner);
        bool is_object = !index--;
        if (is_object ? token_is(start, "&")
                      : !is_context(subject, start, end - 1) && !is_plain_option(start, end - 1))
            return NULL;
        call = pool_format(pool, "%s%s%s", call,
                           is_object ? subject->spelling : tokens_text(pool, start, end - 1),
                           end < open->partner ? ", " : ")");
    }
    return call;
}

/* For `pool_free(self->pool, p)` and `hooks->free(p)`: some call of the same releaser that has the
 * context in which the subject was made. */
static void add_in_context(GArray *all, const Subject *subject, const void *identity,
                           bool is_proven) {
    Workshop *workshop = subject->function->workshop;
    for (guint i = 0; i < all->len; i++)
        if (g_array_index(all, Releaser, i).identity == identity)
            return;
    EACH_CALL(site, calls_of(workshop, identity)) {
        const Function *other = site->caller;
        const Statement *release = site->item->statement;
        const char *call = call_in_context(subject, other, site->item);
        if (!call)
            continue;
        int index = released_argument(other, release);
        add(all, (Releaser){identity, function_callee(other, release), call, subject->spelling,
                            is_shallow_release(other, release, index),
                            accepts_null(other, release, index), is_proven, 0});
        return;
    }
}

/* A call in another function. */
static void add_example(GArray *all, const Subject *subject, const Function *other,
                        const Item *item, bool is_proven) {
    const Statement *call = item->statement;
    const Entity *callee = function_callee(other, call);
    const Token *first, *open = written_call(other, item, &first);
    int index = MAX(released_argument(other, call), 0);
    bool has_one = open && call->arguments.count && !calls_more(other, item, false) &&
                   tokens_argument_end(open + 1, open->partner) == open->partner;
    if (has_one && (first + 1 == open || token_is(first, "("))) {
        Releaser releaser = {call_identity(other, call), callee,
                             .is_shallow = is_shallow_release(other, call, index),
                             .is_proven = is_proven,
                             .accepts_null = accepts_null(other, call, index)};
        const char *name =
            pool_format(other->pool, "%.*s", (int)(open->text - first->text), first->text);
        add_by_name(all, subject, releaser, name, token_is(open + 1, "&"));
    } else if (open) {
        add_in_context(all, subject, call_identity(other, call), is_proven);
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

/* The first release of what the call at an item has made, or NULL. */
static const Item *release_after(const Function *function, const Item *making, Maker maker) {
    bool is_raw = maker.output < 0 && call_is_untyped(function, making->statement);
    bool is_library = maker.entity && !maker.entity->body;
    PlaceId made = made_place(function, making, maker.output);
    for (const Item *item = making; made.index && item < function->items + function->item_count;
         item++) {
        int index = item_is_call(item) && !item->statement->is_cleanup
                        ? released_argument(function, item->statement)
                        : -1;
        if (index < 0 || argument_place(function, item->statement, index).index != made.index)
            continue;
        /* The project's function for a library's container knows what that caller has put there. */
        const Entity *releaser = function_callee(function, item->statement);
        if (!(is_raw || (is_library && releaser && releaser->body)) ||
            is_shallow_release(function, item->statement, index))
            return item;
    }
    return NULL;
}

static bool add_from_callers(GArray *all, const Subject *subject, Maker maker, bool is_proven) {
    enum { ENOUGH = 12 };
    uint32_t seen = 0;
    EACH_CALL(site, calls_of(subject->function->workshop, maker.identity)) {
        const Item *release = seen < ENOUGH ? release_after(site->caller, site->item, maker) : NULL;
        if (release)
            add_example(all, subject, site->caller, release, is_proven);
        seen += release != NULL;
    }
    return seen;
}

static bool passes_member(const Entity *user, const Member *member) {
    const Unit *unit = user->module->unit;
    Rows rows = body_statements(unit, user->body);
    for (const Statement *call = unit->statements + rows.first;
         call < unit->statements + rows.first + rows.count; call++) {
        for (uint32_t i = 0; i < call->arguments.count; i++) {
            Operand argument = call_argument(unit, call, i);
            if (argument.kind == OPERAND_PLACE &&
                place_member(user->module, argument.place) == member)
                return true;
        }
    }
    return false;
}

/* As the program releases the same field of other records. */
static void add_from_field(GArray *all, const Subject *subject) {
    Workshop *workshop = subject->function->workshop;
    for (uint32_t i = 0; i < workshop->program->entity_count; i++) {
        const Entity *user = workshop->program->entities[i];
        const Function *other =
            user->body && passes_member(user, subject->member) ? function_of(workshop, user) : NULL;
        for (uint32_t j = 0; other && j < other->item_count; j++) {
            const Item *item = &other->items[j];
            int index = item_is_call(item) ? released_argument(other, item->statement) : -1;
            PlaceId place =
                index < 0 ? (PlaceId){0} : argument_place(other, item->statement, index);
            if (place.index && unit_place(other->unit, place)->kind == PLACE_FIELD &&
                place_member(user->module, place) == subject->member)
                add_example(all, subject, other, item, false);
        }
    }
}

/* `cipher_free` for `cipher_fetch`, `list_unref` for `list_new_full`, and `KEY_free` for a `KEY *`.
 * The check refuses a name that is not declared for this type. */
static void add_namesakes(GArray *all, const Subject *subject, const Entity *entity) {
    const Type *target = pointee(subject->type_unit, subject->type);
    const char *type = target && subject->type_unit == subject->function->unit
                           ? written_type(subject->function, target)
                           : NULL;
    if (type && !strpbrk(type, "abcdefghijklmnopqrstuvwxyz"))
        add_by_name(all, subject, (Releaser){0},
                    pool_format(subject->function->pool, "%s_free", type), false);
    const char *maker = entity->name;
    const char *end = strstr(maker, "_new") ?: strrchr(maker, '_');
    const char *const endings[] = {"_unref", "_free"};
    for (size_t i = 0; end && i < G_N_ELEMENTS(endings); i++)
        add_by_name(
            all, subject, (Releaser){0},
            pool_format(subject->function->pool, "%.*s%s", (int)(end - maker), maker, endings[i]),
            false);
    /* What GIO makes without a releaser of its own is an object. */
    if (strstr(unit_string(entity->module->unit, entity->symbol->declared.file), "/gio/"))
        add_by_name(all, subject, (Releaser){0}, "g_object_unref", false);
}

/* For text, a library has a `free` of its own: `bus_free` for `bus_get_name`, `xmlFree` for
 * `xmlGetProp`, or `CRYPT_free` for `BN_to_text` from a header in `crypt/`. */
static void add_library_free(GArray *all, const Subject *subject, const Entity *maker) {
    Pool *pool = subject->function->pool;
    const char *name = maker->name;
    int length = (int)strcspn(name, "_ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    g_autofree char *folder =
        g_path_get_dirname(unit_string(maker->module->unit, maker->symbol->declared.file));
    g_autofree char *library =
        g_ascii_strup(strrchr(folder, '/') ? strrchr(folder, '/') + 1 : folder, -1);
    add_by_name(
        all, subject, (Releaser){.is_shallow = true},
        length ? pool_format(pool, "%.*s%s", length, name, name[length] == '_' ? "_free" : "Free")
               : pool_format(pool, "%s_free", library),
        false);
}

/* For a program that releases no such object anywhere. The check refuses one of another family. */
static void add_standard(GArray *all, const Subject *subject, Maker maker) {
    const Function *function = subject->function;
    if (maker.entity->body || type_is_record(subject->type))
        return;
    const Unit *unit = maker.entity->module->unit;
    const Type *filled =
        maker.output < 0 ? NULL : pointee(unit, parameter_type(maker.entity, maker.output));
    if (filled && type_is_record(filled)) {
        const char *name = library_releaser(unit_string(unit, filled->name));
        if (name && !subject->is_indirect)
            add(all,
                (Releaser){.call = pool_format(function->pool, "%s(&%s)", name, subject->root_name),
                           .subject = subject->root_name});
        return;
    }
    const Type *made =
        filled ? pointee(unit, filled) : pointee(unit, function_result_type(maker.entity));
    bool is_record = made && type_is_record(made);
    const char *name = standard_releaser(subject, maker.entity, made);
    if (name)
        add_by_name(
            all, subject,
            (Releaser){.is_shallow = !made || made->kind < TYPE_POINTER,
                       .accepts_null = g_str_equal(name, "free") || g_str_equal(name, "g_free")},
            name_in_file(function, name), false);
    else if (made && made->kind == TYPE_INTEGER)
        add_library_free(all, subject, maker.entity);
    if (is_record && !library_releaser(unit_string(unit, made->name)))
        add_namesakes(all, subject, maker.entity);
}

/* Do only functions that a macro has defined call it? It is then a part of that macro. */
static bool is_behind_macro(const Workshop *workshop, const Entity *entity) {
    const Routine *routine = workshop->graph->by_entity[entity->number];
    for (uint32_t i = 0; routine && i < routine->caller_count; i++)
        if (!routine->callers[i]->function || !routine->callers[i]->function->symbol->span.in_macro)
            return false;
    return routine && routine->caller_count && entity->symbol->is_inline;
}

/* Such as a Python type's `tp_dealloc`. */
static bool is_run_by_last_reference(const Workshop *workshop, const Entity *entity) {
    const Routine *routine = workshop->graph->by_entity[entity->number];
    return routine && routine->is_address_taken && has_name_word(entity->name, "dealloc dispose");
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
            parameter_type(entity, 1) || !has_release_word(entity->name) ||
            is_behind_macro(workshop, entity) || is_run_by_last_reference(workshop, entity))
            continue;
        if (strcasestr(entity->name, "unref") || strcasestr(entity->name, "decref")) {
            add_entity(all, subject, entity, false);
        } else if (infer_parameter_role(workshop->inference, entity, 0) == PARAMETER_RELEASED) {
            /* Of a library's, such as `BIO_free` and `BIO_free_all`, the plainest will do. */
            bool is_variant = found && !found->body && !entity->body &&
                              (g_str_has_prefix(found->name, entity->name) ||
                               g_str_has_prefix(entity->name, found->name));
            if (!is_variant || strlen(entity->name) < strlen(found->name))
                found = entity;
            count += !is_variant;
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
    if (!all->len && subject->slot && subject->member)
        add_from_field(all, subject);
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

const Releaser *plain_releaser_of(const GArray *releasers, const Subject *subject) {
    const Releaser *best = releasers->len ? &g_array_index(releasers, Releaser, 0) : NULL;
    return best && !strchr(best->call, ',') && g_str_equal(best->subject, subject->spelling) ? best
                                                                                             : NULL;
}
