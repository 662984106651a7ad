/* Walks an initialiser with a cursor: the part that the next value belongs to. */
#include "front/braces.h"

#include "front/constants.h"
#include "front/spans.h"
#include "front/types.h"

typedef struct {
    Builder *builder;
    PartVisitor *visit;
    void *data;
} Walk;

static bool is_aggregate(const Type *type) {
    return type->kind == TYPE_ARRAY || type_is_record(type);
}

/* The member of `outer` at `index` or the next that takes a value; NULL past its end. */
static Part *member(const Walk *walk, const Part *outer, uint64_t index) {
    Builder *builder = walk->builder;
    list_members(builder, outer->type);
    const Type *type = type_row(builder, outer->type);
    Part part = {.outer = outer, .type = type->target};
    if (type->kind == TYPE_ARRAY) {
        uint64_t size = type_row(builder, type->target)->size;
        if (type->size && size && index >= type->size / size)
            return NULL;
    } else {
        for (;; index++) {
            if (index >= type->members.count)
                return NULL;
            part.field.index = type->members.first + index;
            const Field *field = field_row(builder, part.field);
            part.type = field->type;
            if (field->name.index || type_is_record(type_row(builder, field->type)))
                break; /* an unnamed bit-field is only padding */
        }
    }
    part.index = part.last = index;
    return obstack_copy(&builder->nodes, &part, sizeof part);
}

/* The part after this one within the braces of `whole`; NULL when they are full. */
static const Part *following(const Walk *walk, const Part *part, const Part *whole) {
    for (; part != whole; part = part->outer) {
        if (type_row(walk->builder, part->outer->type)->kind == TYPE_UNION)
            continue;
        const Part *next = member(walk, part->outer, part->last + 1);
        if (next)
            return next;
    }
    return NULL;
}

static const Part *designated_field(const Walk *walk, const Part *outer, FieldId field) {
    Builder *builder = walk->builder;
    TypeId parent = field_row(builder, field)->parent;
    if (parent.index != unqualified(builder, outer->type).index) {
        FieldId holder = anonymous_holder(builder, parent);
        if (!holder.index || !(outer = designated_field(walk, outer, holder)))
            return NULL;
    }
    return member(walk, outer, field.index - type_row(builder, parent)->members.first);
}

/* `[1 ... 2]` and `[1][2]` have the same children, so the tokens between them decide. */
static bool is_range(const Walk *walk, const Part *element, Node *low, Node *high) {
    Builder *builder = walk->builder;
    if (type_row(builder, element->type)->kind != TYPE_ARRAY)
        return true;
    CXSourceLocation after = clang_getRangeEnd(clang_getCursorExtent(low->cursor));
    return g_str_equal(word_at(builder, after).text, "...") &&
           required_constant(builder, high) >= (int64_t)element->index;
}

static const Part *designated(const Walk *walk, const Part *part, Node *node) {
    Builder *builder = walk->builder;
    uint32_t count = child_count(builder, node) - 1;
    for (uint32_t i = 0; part && i < count; i++) {
        Node *designator = child(builder, node, i), *next = child(builder, node, i + 1);
        list_members(builder, part->type);
        if (designator->kind == CXCursor_MemberRef) {
            FieldId field = lower_field(builder, clang_getCursorReferenced(designator->cursor));
            part = field.index ? designated_field(walk, part, field) : NULL;
            continue;
        }
        Part *element = member(walk, part, required_constant(builder, designator));
        if (element && i + 1 < count && next->kind != CXCursor_MemberRef &&
            is_range(walk, element, designator, next)) {
            element->last = required_constant(builder, next);
            i++;
        }
        part = element;
    }
    return part;
}

/* Whether the value is for all of the part, rather than for its first member. */
static bool fills(const Walk *walk, const Part *part, Node *value) {
    Builder *builder = walk->builder;
    Type type = *type_row(builder, part->type);
    if (type.kind == TYPE_ARRAY)
        return uncast(builder, value)->kind == CXCursor_StringLiteral &&
               type_row(builder, type.target)->kind == TYPE_INTEGER;
    return !type_is_record(&type) || unqualified(builder, node_type(builder, value)).index ==
                                         unqualified(builder, part->type).index;
}

static void walk_list(const Walk *walk, const Part *whole, Node *list) {
    Builder *builder = walk->builder;
    uint32_t count = child_count(builder, list);
    if (!count)
        return;
    Node *first = child(builder, list, 0);
    bool is_wrapped =
        !is_aggregate(type_row(builder, whole->type)) ||
        (type_row(builder, whole->type)->kind == TYPE_ARRAY && fills(walk, whole, first));
    const Part *part = is_wrapped ? whole : member(walk, whole, 0);
    uint64_t untouched = 0; /* the members from here on have no value yet */
    for (uint32_t i = 0; i < count; i++) {
        Node *value = child(builder, list, i);
        if (value->kind == NODE_DESIGNATED) {
            part = designated(walk, whole, value);
            value = last_child(builder, value);
        }
        if (!part)
            continue;
        const Part *top = part;
        while (top != whole && top->outer != whole)
            top = top->outer;
        bool is_again = top->index < untouched;
        untouched = MAX(untouched, top->last + 1);
        if (value->kind == CXCursor_InitListExpr) {
            if (is_again)
                walk->visit(part, NULL, walk->data);
            walk_list(walk, part, value);
        } else {
            const Part *inner;
            while (!fills(walk, part, value) && (inner = member(walk, part, 0)))
                part = inner;
            walk->visit(part, value, walk->data);
        }
        part = following(walk, part, whole);
    }
}

void visit_parts(Builder *builder, TypeId type, Node *initialiser, PartVisitor *visit, void *data) {
    Walk walk = {builder, visit, data};
    Part whole = {.type = type};
    if (initialiser->kind == CXCursor_InitListExpr)
        walk_list(&walk, &whole, initialiser);
    else
        visit(&whole, initialiser, data);
}
