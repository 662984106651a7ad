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
                        span_position(declared)) &&
           subject_tie(subject, place) == TIE_SELF;
}

void subject_set_owning(Subject *subject, bool owns) {
    subject->field_owns = owns;
    subject->at_entry = subject->root.index > subject->function->body->parameter_count ? HOLD_UNSET
                        : owns ? HOLD_INHERITED
                               : HOLD_FOREIGN;
}
