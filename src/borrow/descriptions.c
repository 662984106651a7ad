/* Reads the descriptions, and holds each against its type: whatever owns or is collected is listed
 * once and as what it is, or else is left to a drop function that takes the value in place. */
#include "borrow/descriptions.h"

#include <string.h>

#include "borrow/callees.h"
#include "borrow/complain.h"

/* A description starts with a pointer to its subject, and one to its drop or its table. */
enum { FIXED_FIELDS = 2 };

static const Entity *drop_named_by(const Module *module, uint32_t symbol) {
    const Unit *unit = module->unit;
    for (const Initial *each = unit->initials; each < unit->initials + unit->initials_count; each++)
        if (each->symbol.index == symbol && each->value.kind == OPERAND_SYMBOL)
            return module->entities[each->value.symbol.index];
    return NULL;
}

/* `name`, or for a tail `name;length`. */
static const char *listing(const Description *description, uint32_t which) {
    const Unit *unit = description->module->unit;
    return unit_string(unit, unit->fields[description->listed.first + which].attributes);
}

static void note_tail_length(Descriptions *all, const Description *description) {
    const Record *record = description->module->records[description->subject.index];
    for (uint32_t i = 0; record && i < description->listed.count; i++) {
        const char *length = strchr(listing(description, i), ';');
        for (uint32_t m = 0; length && m < record->member_count; m++)
            if (g_str_equal(record->members[m].name, length + 1))
                all->is_tail_length[record->members[m].number] = true;
    }
}

static Description *read_description(const Module *module, uint32_t number, const char *prefix,
                                     const Description **list, Pool *pool) {
    const Unit *unit = module->unit;
    const Symbol *symbol = &unit->symbols[number];
    const char *name = unit_string(unit, symbol->name);
    const Type *type = unit_type(unit, symbol->type);
    if (!g_str_has_prefix(name, prefix) || type->kind != TYPE_STRUCT ||
        type->members.count < FIXED_FIELDS)
        return NULL;
    const Field *fields = &unit->fields[type->members.first];
    Description *description = POOL_NEW(pool, Description, 1);
    *description = (Description){
        .next = *list,
        .module = module,
        .symbol = symbol,
        .name = name + strlen(prefix),
        .subject = unit_type(unit, fields[0].type)->target,
        .table = unit_type(unit, fields[1].type)->target,
        .drop = drop_named_by(module, number),
        .listed = {type->members.first + FIXED_FIELDS, type->members.count - FIXED_FIELDS}};
    *list = description;
    return description;
}

const Descriptions *descriptions_find(const Program *program, Pool *pool) {
    Descriptions *all = POOL_NEW(pool, Descriptions, 1);
    all->of_drop = POOL_NEW(pool, const Description *, program->entity_count);
    all->is_tail_length = POOL_NEW(pool, bool, program->member_count);
    for (const Module *module = program->modules; module < program->modules + program->module_count;
         module++) {
        for (uint32_t s = 1; s < module->unit->symbols_count; s++) {
            read_description(module, s, "tn_implementation_", &all->implementations, pool);
            const Description *type =
                read_description(module, s, "tn_description_", &all->types, pool);
            if (type)
                note_tail_length(all, type);
            if (type && type->drop)
                all->of_drop[type->drop->number] = type;
        }
    }
    return all;
}

typedef struct {
    uint32_t whole;                /* how often the path itself is listed */
    TypeId type;                   /* as what */
    bool has_fields, has_elements; /* that are listed themselves */
    bool has_named_index;          /* an element is picked by something else than a number */
} Listings;

static Listings find_listings(const Description *description, const char *path) {
    const Unit *unit = description->module->unit;
    size_t length = strlen(path);
    Listings found = {0};
    for (uint32_t i = 0; i < description->listed.count && length; i++) {
        const char *listed = listing(description, i);
        if (strncmp(listed, path, length) != 0)
            continue;
        found.has_fields |= listed[length] == '.';
        found.has_elements |= listed[length] == '[';
        found.has_named_index |= listed[length] == '[' && !g_ascii_isdigit(listed[length + 1]);
        if (!listed[length] || listed[length] == ';') {
            found.whole++;
            found.type = unit_type(unit, unit->fields[description->listed.first + i].type)->target;
        }
    }
    return found;
}

static const char *join_path(Pool *pool, const char *path, const char *field) {
    return pool_format(pool, "%s%s%s", path, *path && *field ? "." : "", field);
}

/* Spells the fields from `whole` down to `part`; NULL once one of them is listed. */
static const char *unlisted_path(Pool *pool, const Description *description, const Path *whole,
                                 const Path *part) {
    if (part == whole)
        return "";
    const char *path = unlisted_path(pool, description, whole, part->parent);
    if (!path || !part->field)
        return path;
    path = join_path(pool, path, unit_string(part->shape->module->unit, part->field->name));
    Listings found = find_listings(description, path);
    return found.whole || found.has_elements ? NULL : path;
}

bool description_lists(Pool *pool, const Description *description, const Path *whole,
                       const Path *part) {
    return !unlisted_path(pool, description, whole, part);
}

typedef struct {
    Flow *flow;
    const Description *description;
    bool has_releasing_drop;
} Review;

static void object_to(const Review *review, const char *message, const char *help) {
    complain(review->flow, NULL,
             &(Complaint){.kind = "bad-description",
                          .span = review->description->symbol->span,
                          .message = message,
                          .label = "libtenure acts on this description",
                          .help = help});
}

/* The compiler has seen to it that the types are the same but for their marks. */
static bool marks_agree(const Shape *field, const Shape *listed, bool is_strict) {
    while (field->type->kind == TYPE_ARRAY && listed->type->kind != TYPE_ARRAY)
        field = field->target;
    for (; field && listed; field = field->target, listed = listed->target) {
        bool is_marked = field->role || field->is_collected;
        if ((is_marked || is_strict) &&
            (field->role != listed->role || field->is_collected != listed->is_collected))
            return false;
    }
    return true;
}

static void review_unlisted(const Review *review, const Shape *shape, const char *path) {
    Flow *flow = review->flow;
    const char *type = review->description->name;
    const char *part = *path ? SAY(flow, "`%s.%s`", type, path) : SAY(flow, "`%s`", type);
    const char *help = *path ? "list it with `TN_FIELD`"
                             : "use the type's own name, or make it a listed field of a struct";
    if (shape->holds_collected)
        object_to(review,
                  SAY(flow, "%s is a collected pointer that the collector is not told of", part),
                  help);
    else if (shape->owns && !review->has_releasing_drop)
        object_to(review, SAY(flow, "%s owns something that nothing drops", part),
                  SAY(flow, "%s, or release it in a drop function", help));
}

static void review_part(const Review *review, const Shape *shape, const char *path) {
    Flow *flow = review->flow;
    const Description *description = review->description;
    Listings found = find_listings(description, path);
    TypeId listed = found.type;
    uint32_t count = found.whole;
    if (count + (found.has_fields || found.has_elements) > 1) {
        object_to(review, SAY(flow, "`%s.%s` is listed twice", description->name, path), NULL);
    } else if (listed.index &&
               !marks_agree(shape, shape_of(flow->shapes, description->module, listed),
                            flow->is_strict)) {
        object_to(review,
                  SAY(flow, "`%s.%s` is listed as a type with other marks than its own",
                      description->name, path),
                  "declare the field with the type that is listed; a borrow needs no listing");
    } else if (found.has_named_index) {
        if (flow->is_strict)
            object_to(review,
                      SAY(flow, "it is not known which elements of `%s.%s` are listed",
                          description->name, path),
                      "list the whole array, or write each index as a number");
    } else if (found.has_elements && shape->type->kind == TYPE_ARRAY) {
        /* One that is left out is found among the first few. */
        uint64_t length = shape->type->size / MAX(shape->target->type->size, 1);
        for (uint32_t i = 0; i < length && i <= description->listed.count; i++)
            review_part(review, shape->target, SAY(flow, "%s[%u]", path, i));
    } else if (!count && shape->type->kind == TYPE_STRUCT && !shape_is_named(shape, "tn_")) {
        for (uint32_t i = 0; i < shape->type->members.count; i++) {
            const Field *field = shape_fields(shape) + i;
            const char *name = unit_string(shape->module->unit, field->name);
            const Shape *part = shape_of(flow->shapes, shape->module, field->type);
            review_part(review, part, join_path(flow->pool, path, name));
        }
    } else if (!count) {
        review_unlisted(review, shape, path);
    }
}

/* What strict code asks of a drop function beyond the role of its parameter. */
static void review_strict_drop(const Review *review, Callees *callees, const Shape *subject,
                               const Shape *parameter) {
    Flow *flow = review->flow;
    const Description *description = review->description;
    const char *drop = description->drop->name;
    const Description *other = callees->descriptions->of_drop[description->drop->number];
    if (parameter->target && !shapes_agree(subject, parameter->target))
        object_to(
            review,
            SAY(flow, "`%s` takes a type with other marks than `%s`", drop, description->name),
            "mark both alike");
    else if (subject->regions && subject->type->kind != TYPE_STRUCT)
        object_to(review,
                  SAY(flow, "`%s` cannot be told from a borrow without a drop", description->name),
                  "make it a field of a struct");
    else if (!g_str_equal(other->name, description->name) &&
             (other->listed.count || description->listed.count))
        object_to(review, SAY(flow, "`%s` is checked only as the drop of `%s`", drop, other->name),
                  "give each type a drop of its own");
    else if (effects_of(callees, description->drop) & EFFECT_JUMPS)
        object_to(review,
                  SAY(flow,
                      "`%s` may leave its value half dropped, by a longjmp or by ending the thread",
                      drop),
                  "let it return");
}

void check_description(Flow *flow, Callees *callees, const Description *description) {
    Review review = {flow, description, false};
    const Entity *drop = description->drop;
    const Shape *subject = shape_of(flow->shapes, description->module, description->subject);
    const Signature *signature = drop ? signature_of_entity(callees, drop) : NULL;
    if (signature && signature->slot_count > 1) {
        const Slot *slot = &signature->slots[1];
        Role role = slot->shape->role;
        review.has_releasing_drop =
            role ? role != ROLE_REF : !flow->is_strict || name_is_reserved(drop->name);
        if (role == ROLE_OWN ||
            (!role && infer_parameter_role(callees->inference, drop, 0) == PARAMETER_RELEASED))
            object_to(
                &review,
                SAY(flow, "`%s` frees the `%s` that it is to drop", drop->name, description->name),
                "release only what the value holds: its owner frees the memory");
        else if (role == ROLE_OUT || slot->annotation.has_lenders)
            object_to(&review,
                      SAY(flow, "`%s` asks more of its parameter than a drop is given", drop->name),
                      "take it as `tn_mut` or `tn_sink`");
        else if (flow->is_strict && !name_is_reserved(drop->name))
            review_strict_drop(&review, callees, subject, slot->shape);
    }
    review_part(&review, subject, "");
}
