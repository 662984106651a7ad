/* Works out the shape of every type. Types refer to each other in cycles and across units, and
 * each fact only ever grows, so they are derived again until none changes. */
#include "borrow/shape.h"

#include <glib.h>
#include <string.h>

enum { MAX_REGIONS = 32 };

struct Shapes {
    const Program *program;
    Shape **by_module;
    const Descriptions *descriptions;
};

const Shape *shape_of(const Shapes *shapes, const Module *module, TypeId type) {
    return &shapes->by_module[module - shapes->program->modules][type.index];
}

static void derive_from_target(Shape *shape) {
    const Shape *target = shape->target;
    shape->is_tracked = shape->role != ROLE_NONE;
    shape->owns = shape->role == ROLE_OWN;
    shape->holds_exclusive = role_is_exclusive(shape->role);
    shape->has_pointers = shape->owns || target;
    shape->holds_collected = shape->is_collected;
    if (!target)
        return;
    shape->holds_function = target->type->kind == TYPE_FUNCTION;
    shape->is_thread_bound |= target->is_thread_bound;
    shape->leads_to_heap |= shape->is_collected || target->leads_to_heap;
    shape->needs_heap |= shape->is_collected || target->needs_heap;
    shape->owns_heap |= shape->owns && (target->owns_heap || shape_is_named(target, "tn_gc_heap"));
    shape->leads_to_handler |= target->leads_to_handler;
    shape->has_drop |= shape->owns && target->has_drop;
    bool is_sole = shape->owns || shape->holds_exclusive;
    shape->is_unshareable |= shape->is_thread_bound || target->is_unshareable;
    shape->is_unsendable |=
        shape->is_thread_bound || (is_sole ? target->is_unsendable : target->is_unshareable);
    shape->regions = shape->is_tracked ? target->regions : 0;
    shape->invariant = shape->is_tracked ? target->invariant : 0;
    if (shape_is_borrow(shape)) {
        uint32_t inner = MIN(shape->regions, MAX_REGIONS - 1);
        shape->regions = inner + 1;
        shape->invariant = (shape->holds_exclusive ? (1U << inner) - 1 : shape->invariant) << 1;
    }
}

static void absorb(Shape *whole, const Shape *part) {
    whole->has_pointers |= part->has_pointers;
    whole->holds_collected |= part->holds_collected;
    whole->is_thread_bound |= part->is_thread_bound;
    whole->has_drop |= part->has_drop;
    whole->holds_function |= part->holds_function && !whole->type->is_from_system;
    whole->holds_guarded |= part->holds_guarded;
    whole->leads_to_heap |= part->leads_to_heap;
    whole->needs_heap |= part->needs_heap;
    whole->owns_heap |= part->owns_heap;
    whole->leads_to_handler |= part->leads_to_handler;
    whole->is_unsendable |= part->is_unsendable;
    whole->is_unshareable |= part->is_unshareable;
    if (whole->type->kind == TYPE_UNION)
        return;
    whole->is_tracked |= part->is_tracked;
    whole->owns |= part->owns;
    whole->holds_exclusive |= part->holds_exclusive;
    if (whole->type->kind == TYPE_ARRAY) {
        whole->regions = part->regions;
        whole->invariant = part->invariant;
    } else {
        whole->regions |= part->regions != 0;
        whole->invariant |= part->invariant != 0;
    }
}

static const char *record_name(const Shape *shape) {
    return unit_string(shape->module->unit, shape->type->name);
}

bool shape_is_named(const Shape *shape, const char *prefix) {
    return type_is_record(shape->type) && g_str_has_prefix(record_name(shape), prefix);
}

bool shape_is_counted(const Shape *shape) {
    return shape_is_named(shape, "tn_rc_") || shape_is_named(shape, "tn_arc_") ||
           shape_is_named(shape, "tn_weak_");
}

bool shape_is_managed(const Shape *shape) {
    return shape_is_counted(shape) || shape_is_named(shape, "tn_handle_") ||
           shape_is_named(shape, "tn_gc_heap") ||
           (shape_is_named(shape, "tn_") && !shape->type->members.count &&
            !shape_is_named(shape, "tn_unit"));
}

static const Shape *subject_of(const Shapes *shapes, const Description *description) {
    return shape_of(shapes, description->module, description->subject);
}

/* A trait object may be any of the types that implement the trait. */
static void derive_trait(const Shapes *shapes, Shape *table) {
    for (const Description *each = shapes->descriptions->implementations; each; each = each->next) {
        if (!g_str_equal(record_name(shape_of(shapes, each->module, each->table)),
                         record_name(table)))
            continue;
        const Shape *subject = subject_of(shapes, each);
        table->is_unshareable |= subject->is_unshareable || subject->is_unsendable;
        table->needs_heap |= subject->needs_heap;
        table->leads_to_handler |= subject->leads_to_handler;
    }
}

/* What libtenure's types mean beyond their fields. */
static void derive_library_type(const Shapes *shapes, Shape *shape) {
    bool is_cell = shape_is_named(shape, "tn_cell_"), is_mutex = shape_is_named(shape, "tn_mutex_");
    if (shape_is_named(shape, "tn_scope_state_"))
        shape->regions = 1;
    shape->holds_guarded |= is_cell || is_mutex;
    shape->has_pointers |= shape_is_managed(shape);
    shape->leads_to_heap |= shape_is_named(shape, "tn_gc_heap");
    if (shape_is_named(shape, "tn_handle_"))
        shape->needs_heap = false;
    /* These can be written through a shared borrow. */
    if (shape->regions && (is_cell || is_mutex))
        shape->invariant = 1;
    if (is_mutex)
        shape->is_unshareable = shape->is_unsendable;
    else if (is_cell || g_str_equal(record_name(shape), "tn_arena"))
        shape->is_unshareable = true;
    else if (shape_is_named(shape, "tn_arc_"))
        shape->is_unshareable = shape->is_unsendable |= shape->is_unshareable;
    else if (shape_is_named(shape, "tn_vtable_"))
        derive_trait(shapes, shape);
    /* An arena or a trait object may hold anything. */
    shape->has_drop |=
        shape_is_named(shape, "tn_box_dyn_") || g_str_equal(record_name(shape), "tn_arena");
    if (shape_is_named(shape, "tn_gc_heap") || g_str_equal(record_name(shape), "tn_arena"))
        shape->is_unshareable = shape->is_unsendable = true;
}

static void derive_record(const Shapes *shapes, Shape *shape) {
    const Module *module = shape->module;
    Rows fields = shape->type->members;
    for (uint32_t i = 0; i < fields.count; i++)
        absorb(shape, shape_of(shapes, module, module->unit->fields[fields.first + i].type));
    const Record *record = module->records[shape_type_id(shape).index];
    if (record && record->member_count) {
        const Module *home = record->members[0].module;
        absorb(shape, shape_of(shapes, home, (TypeId){record->type - home->unit->types}));
    }
    if (shape_is_named(shape, "tn_"))
        derive_library_type(shapes, shape);
    else if (shape_is_named(shape, "__jmp_buf_tag"))
        shape->leads_to_handler = shape->holds_guarded = shape->has_pointers =
            shape->is_unshareable = shape->is_unsendable = true;
}

/* A function with a context may keep a heap there, and trade its objects with a caller. */
static void derive_function(const Shapes *shapes, Shape *shape) {
    bool has_context = false;
    bool trades = shape_of(shapes, shape->module, shape->type->target)->leads_to_heap;
    for (uint32_t i = 0; i < shape->type->members.count; i++) {
        const Shape *parameter = shape_of(shapes, shape->module, shape_fields(shape)[i].type);
        has_context |= parameter->target && parameter->target->type->kind == TYPE_VOID;
        trades |= parameter->leads_to_heap;
    }
    shape->leads_to_heap |= has_context && trades;
}

static bool derive(const Shapes *shapes, Shape *shape) {
    Shape before;
    memcpy(&before, shape, sizeof before);
    if (type_is_record(shape->type))
        derive_record(shapes, shape);
    else if (shape->type->kind == TYPE_ARRAY)
        absorb(shape, shape->target);
    else if (shape->type->kind == TYPE_FUNCTION)
        derive_function(shapes, shape);
    else
        derive_from_target(shape);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the padding was copied too
    return memcmp(&before, shape, sizeof before) != 0;
}

static void read_tags(Shape *shape, GHashTable *borrowing_records) {
    const Unit *unit = shape->module->unit;
    TypeId id = shape_type_id(shape);
    Annotation annotation = annotation_read(unit, id);
    bool is_handle = shape->type->kind == TYPE_INTEGER && annotation.role == ROLE_OWN;
    if (is_handle || shape_is_data_pointer(shape))
        shape->role = annotation.role;
    shape->is_collected = annotation_has_tag(unit, id, "tn_gc");
    shape->is_thread_bound = shape->is_collected || annotation_has_tag(unit, id, "tn_local_only");
    /* `Parser *tn_own tn_from(text)` is all that tells that an opaque struct holds a borrow. */
    if (annotation.has_lenders && shape->role == ROLE_OWN && shape->target &&
        shape->target->type->kind == TYPE_STRUCT)
        g_hash_table_add(borrowing_records, (char *)record_name(shape->target));
}

static Shape *start_module(const Module *module, Pool *pool, GHashTable *borrowing_records) {
    const Unit *unit = module->unit;
    Shape *rows = POOL_NEW(pool, Shape, unit->types_count);
    for (uint32_t i = 0; i < unit->types_count; i++) {
        const Type *type = &unit->types[i];
        rows[i].module = module;
        rows[i].type = type;
        if (type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY)
            rows[i].target = &rows[type->target.index];
    }
    for (uint32_t i = 0; i < unit->types_count; i++)
        if (rows[i].type->tags.index)
            read_tags(&rows[i], borrowing_records);
    return rows;
}

Shapes *shapes_new(const Program *program, const Descriptions *descriptions, Pool *pool) {
    g_autoptr(GHashTable) dropping_records = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) borrowing_records = g_hash_table_new(g_str_hash, g_str_equal);
    Shapes *shapes = POOL_NEW(pool, Shapes, 1);
    *shapes = (Shapes){program, POOL_NEW(pool, Shape *, program->module_count), descriptions};
    for (uint32_t m = 0; m < program->module_count; m++)
        shapes->by_module[m] = start_module(&program->modules[m], pool, borrowing_records);
    for (const Description *each = descriptions->types; each; each = each->next)
        if (each->drop)
            g_hash_table_add(dropping_records, (char *)record_name(subject_of(shapes, each)));
    for (bool changed = true, is_first = true; changed; is_first = false) {
        changed = is_first;
        for (uint32_t m = 0; m < program->module_count; m++) {
            for (uint32_t i = 0; i < program->modules[m].unit->types_count; i++) {
                Shape *shape = &shapes->by_module[m][i];
                if (is_first && shape->type->kind == TYPE_STRUCT) {
                    shape->regions = g_hash_table_contains(borrowing_records, record_name(shape));
                    shape->has_drop = g_hash_table_contains(dropping_records, record_name(shape));
                }
                changed |= derive(shapes, shape);
            }
        }
    }
    return shapes;
}

const Shape *shape_as(Pool *pool, const Shape *shape, Role role, const Shape *target) {
    Shape *made = POOL_NEW(pool, Shape, 1);
    *made = (Shape){.module = shape->module, .type = shape->type, .target = target, .role = role};
    derive_from_target(made);
    return made;
}

const Shape *shape_generic(Pool *pool, const Shape *pointer) {
    Shape *anything = pool_copy(pool, pointer->target, sizeof *anything);
    anything->regions = anything->invariant = 1;
    return shape_as(pool, pointer, pointer->role, anything);
}

static bool marks_are_equal(const Unit *unit_a, TypeId a, const Unit *unit_b, TypeId b) {
    for (;; a = unit_type(unit_a, a)->target, b = unit_type(unit_b, b)->target) {
        const Type *type_a = unit_type(unit_a, a), *type_b = unit_type(unit_b, b);
        if (type_a->kind != type_b->kind ||
            !g_str_equal(unit_string(unit_a, type_a->tags), unit_string(unit_b, type_b->tags)) ||
            !g_str_equal(unit_string(unit_a, type_a->name), unit_string(unit_b, type_b->name)))
            return false;
        if (type_a->kind == TYPE_FUNCTION) {
            if (type_a->members.count != type_b->members.count)
                return false;
            for (uint32_t i = 0; i < type_a->members.count; i++)
                if (!marks_are_equal(unit_a, unit_a->fields[type_a->members.first + i].type, unit_b,
                                     unit_b->fields[type_b->members.first + i].type))
                    return false;
        } else if (type_a->kind != TYPE_POINTER && type_a->kind != TYPE_ARRAY) {
            return true;
        }
    }
}

bool shapes_agree(const Shape *a, const Shape *b) {
    for (; a != b; a = a->target, b = b->target) {
        if (a->type->kind == TYPE_FUNCTION || b->type->kind == TYPE_FUNCTION)
            return marks_are_equal(a->module->unit, shape_type_id(a), b->module->unit,
                                   shape_type_id(b));
        if (!a->has_pointers && !b->has_pointers && !type_is_record(a->type) &&
            !type_is_record(b->type))
            return true;
        if (a->type->kind != b->type->kind || a->role != b->role)
            return false;
        if (type_is_record(a->type))
            return !strcmp(record_name(a), record_name(b));
        if (!a->target || !b->target ||
            (!a->is_tracked && shape_is_data_pointer(a) && shape_is_data_pointer(b)))
            return true;
    }
    return true;
}
