/* Finds the place that a finding's text names. */
#include "fix/subject.h"

static PlaceId root_of(const Unit *unit, PlaceId id) {
    while (unit_place(unit, id)->kind > PLACE_GLOBAL)
        id = unit_place(unit, id)->base;
    return id;
}

static bool has_root(const Subject *subject, PlaceId id) {
    const Place *root = unit_place(subject->function->unit, root_of(subject->function->unit, id));
    return root->kind == PLACE_LOCAL ? root->local.index == subject->root.index
                                     : subject->root.index == RESULT_LOCAL;
}

static void tie_owners(Subject *subject, PlaceId id) {
    const Function *function = subject->function;
    uint8_t *ties = subject->ties;
    uint32_t first = function->body->places.first;
    for (;; id = unit_place(function->unit, id)->base) {
        const Place *place = unit_place(function->unit, id);
        ties[id.index - first] = ties[id.index - first] ?: TIE_OWNER;
        subject->is_indirect |= place->kind == PLACE_DEREF || place->kind == PLACE_GLOBAL;
        if (place->kind == PLACE_INDEX && place->subscript.kind == OPERAND_PLACE)
            ties[place->subscript.place.index - first] = TIE_INDEX;
        if (place->kind <= PLACE_GLOBAL)
            return;
    }
}

static bool tie_places(Subject *subject, const char *spelling, Tie tie, PlaceId *found) {
    const Function *function = subject->function;
    Rows places = function->body->places;
    *found = (PlaceId){0};
    for (PlaceId id = {places.first}; id.index < places.first + places.count; id.index++) {
        if (g_strcmp0(function_spelling(function, id), spelling) || !has_root(subject, id))
            continue;
        subject->ties[id.index - places.first] = tie;
        tie_owners(subject, *found = id);
    }
    return found->index;
}

/* A field that only callees touch is no place of this function, but its record is. */
static bool find_member(Subject *subject) {
    const Function *function = subject->function;
    const char *spelling = subject->spelling, *name = spelling + strlen(spelling);
    while (name > spelling && is_word_byte(name[-1]))
        name--;
    if (name - spelling < 2 || (name[-1] != '.' && name[-1] != '>'))
        return false;
    bool is_pointer = name[-1] == '>';
    g_autofree char *record_text = g_strndup(spelling, name - spelling - 1 - is_pointer);
    PlaceId owner;
    if (!tie_places(subject, record_text, TIE_OWNER, &owner))
        return false;
    subject->is_indirect |= is_pointer;
    const Module *module = function->entity->module;
    TypeId type = unit_place(function->unit, owner)->type;
    const Record *record = is_pointer ? pointee_record(module, type) : module->records[type.index];
    for (uint32_t i = 0; record && i < record->member_count; i++)
        if (g_str_equal(record->members[i].name, name))
            subject->member = &record->members[i];
    return subject->member;
}

bool subject_find(Subject *subject, const Function *function, const char *spelling, Position at) {
    if (!spelling)
        return false;
    const char *root = spelling + strspn(spelling, "(*"), *end = root;
    while (is_word_byte(*end))
        end++;
    *subject =
        (Subject){function, spelling, pool_format(function->pool, "%.*s", (int)(end - root), root),
                  .ties = POOL_NEW(function->pool, uint8_t, function->body->places.count)};
    subject->root = function_local(function, subject->root_name, at);
    PlaceId place;
    if (tie_places(subject, spelling, TIE_SELF, &place)) {
        subject->member = place_member(function->entity->module, place);
        if (unit_place(function->unit, place)->kind != PLACE_INDEX)
            subject->slot =
                place_slot(function->workshop->program, function->entity->module, place);
        subject->type_unit = function->unit;
        subject->type = unit_type(function->unit, unit_place(function->unit, place)->type);
    } else if (find_member(subject)) {
        subject->slot = member_slot(subject->member);
        subject->type_unit = subject->member->module->unit;
        subject->type = member_type(subject->member);
    } else {
        return false;
    }
    subject_set_owning(subject, subject->member && infer_member_owns(function->workshop->inference,
                                                                     subject->member));
    return true;
}

bool subject_of_place(Subject *subject, const Function *function, PlaceId place) {
    const Place *root = unit_place(function->unit, root_of(function->unit, place));
    Span declared = root->kind == PLACE_LOCAL
                        ? body_local(function->unit, function->body, root->local)->span
                        : (Span){0};
    return subject_find(subject, function, function_spelling(function, place),
                        position_at(declared.line, declared.column)) &&
           subject_tie(subject, place) == TIE_SELF;
}

void subject_set_owning(Subject *subject, bool owns) {
    subject->field_owns = owns;
    subject->at_entry = subject->root.index > subject->function->body->parameter_count ? HOLD_UNSET
                        : owns ? HOLD_INHERITED
                               : HOLD_FOREIGN;
}

/* `(void)fd;` or `UNUSED(fd);` says that the author means to do nothing with it. */
static bool is_unused_mark(const Syntax *statement) {
    const Token *first = statement->first;
    return statement->last - first == 4 &&
           (token_is(first + 1, "void") || g_strstr_len(first->text, first->length, "UNUSED"));
}

static bool only_prints(const Subject *subject, const Syntax *statement) {
    const Token *name = statement->first;
    return statement->kind == SYNTAX_SIMPLE && name[1].partner == statement->last - 1 &&
           has_name_word(tokens_text(subject->function->pool, name, name),
                         "print printf fprintf dprintf debug dbg trace log assert");
}

/* Could the text do more to the subject than reach through its variable, to other data? */
static bool may_handle(const Subject *subject, const Token *first, const Token *last) {
    bool is_variable = g_str_equal(subject->spelling, subject->root_name);
    for (const Token *token = first; token <= last; token++) {
        if (!tokens_mention(token, token, subject->root_name))
            continue;
        bool selects = token_is(token + 1, "->") || token_is(token + 1, ".");
        if (is_variable ? !subject->is_shallow || token_is(token - 1, "&") ||
                              !(selects || token_is(token + 1, "["))
                        : !selects || !subject->member ||
                              strstr(subject->spelling,
                                     tokens_text(subject->function->pool, token + 2, token + 2)))
            return true;
    }
    return false;
}

/* Is the variable given its new object after the statement, on each path to the release? */
static bool is_superseded(const Subject *subject, const Syntax *statement, Position release) {
    const Syntax *origin = syntax_at(&subject->function->syntax, subject->origin);
    if (!origin || origin->kind != SYNTAX_SIMPLE || origin->first->is_conditional ||
        !token_is(origin->first, subject->spelling) || !token_is(origin->first + 1, "=") ||
        tokens_mention(origin->first + 1, origin->last, subject->spelling) ||
        statement->last >= origin->first || subject->is_indirect || release < subject->origin ||
        syntax_is_unbraced(origin) || !syntax_holds(origin->parent, release))
        return false;
    for (const Syntax *later = origin; later && later->first->at < release; later = later->next)
        if (later->kind == SYNTAX_LABEL)
            return false;
    for (const Syntax *outer = origin; outer; outer = outer->parent)
        if (outer->kind == SYNTAX_LOOP && syntax_holds(outer, statement->first->at))
            return false;
    return true;
}

/* `is_before`: it cannot run after the release. */
static bool hides(const Subject *subject, const Syntax *statement, bool is_before) {
    const Token *last = statement->child ? statement->child->first - 1 : statement->last;
    if (!(statement->first->is_conditional || !is_before || is_unused_mark(statement)) ||
        !tokens_mention(statement->first, last, subject->root_name) ||
        function_has_items(subject->function, statement))
        return false;
    return !is_before || statement->first->at < subject->origin ||
           (!only_prints(subject, statement) && may_handle(subject, statement->first, last));
}

bool subject_is_hidden(const Subject *subject, Position release) {
    const GPtrArray *all = subject->function->syntax.all;
    for (guint i = 0; i < all->len; i++) {
        const Syntax *statement = all->pdata[i];
        if (hides(subject, statement, statement->first->at <= release) &&
            !is_superseded(subject, statement, release))
            return true;
    }
    return false;
}

/* The end of the text from which control can come to a statement. */
static Position reach_of(const Function *function, const Syntax *exit) {
    Position reach = exit->last->at;
    for (const Syntax *outer = exit; outer; outer = outer->parent)
        reach = outer->kind == SYNTAX_LOOP ? outer->last->at : reach;
    for (guint i = 0; i < function->syntax.all->len; i++) {
        const Syntax *label = function->syntax.all->pdata[i];
        if (label->kind == SYNTAX_LABEL && label->first->at < reach &&
            !token_is(label->first, "case") && !token_is(label->first, "default"))
            return UINT64_MAX;
    }
    return reach;
}

bool subject_is_hidden_before(const Subject *subject, const Syntax *exit) {
    const GPtrArray *all = subject->function->syntax.all;
    Position reach = reach_of(subject->function, exit);
    for (guint i = 0; i < all->len; i++) {
        const Syntax *statement = all->pdata[i];
        if ((statement->first->at <= reach || is_unused_mark(statement)) &&
            hides(subject, statement, true) && !is_superseded(subject, statement, exit->first->at))
            return true;
    }
    return false;
}
