/* What a type means to the borrow checker: who owns, who borrows, and how many regions it has.
 *
 * A region is the stretch of code for which a borrow must stay valid. Each borrowing pointer has
 * one, outermost first. A struct that holds borrows has one for them all, like Rust's `S<'a>`.
 */
#ifndef TENURE_BORROW_SHAPE_H
#define TENURE_BORROW_SHAPE_H

#include "base/pool.h"
#include "borrow/descriptions.h"
#include "ir/annotation.h"
#include "link/program.h"

typedef struct Shape {
    const Module *module;
    const Type *type;
    const struct Shape *target; /* of a pointer or array */
    Role role;
    uint32_t regions;
    uint32_t invariant; /* a bit for each region that lies behind an exclusive borrow */
    /* These tell what it holds by value. A union's annotations do not count. */
    bool is_tracked : 1; /* something annotated */
    bool owns : 1;
    bool holds_exclusive : 1;
    bool has_pointers : 1; /* of any kind, or an owned handle */
    bool holds_collected : 1;
    bool holds_function : 1;
    bool holds_guarded : 1;   /* a cell, a mutex or a jmp_buf, which are not to be copied */
    bool is_collected : 1;    /* a pointer into a collected heap */
    bool is_thread_bound : 1; /* it, or something that it leads to, must stay on its thread */
    /* These tell of all that it leads to. */
    bool has_drop : 1; /* dropping it runs a function of the user's, which may follow borrows */
    bool is_unsendable : 1;  /* another thread may not be given it; Rust's !Send */
    bool is_unshareable : 1; /* another thread may not be lent it; Rust's !Sync */
    bool leads_to_heap : 1;  /* a collected one: itself, an object, a handle, or a closure that
                                passes those */
    bool needs_heap : 1;     /* a collected pointer that no handle holds */
    bool owns_heap : 1;
    bool leads_to_handler : 1; /* a jmp_buf */
} Shape;

typedef struct Shapes Shapes;

/* Works out every type of the program. A struct is the same in units that see only its name. */
Shapes *shapes_new(const Program *program, const Descriptions *descriptions, Pool *pool);
const Shape *shape_of(const Shapes *shapes, const Module *module, TypeId type);

/* The same pointer or handle in another role, with `target` in place of its own. */
const Shape *shape_as(Pool *pool, const Shape *shape, Role role, const Shape *target);

/* A `void *` of libtenure: it stands for any type, so its target may hold borrows. */
const Shape *shape_generic(Pool *pool, const Shape *pointer);

/* Can memory of one be read as the other without making up a pointer? */
bool shapes_agree(const Shape *a, const Shape *b);

/* Is it a struct or union whose name starts so? */
bool shape_is_named(const Shape *shape, const char *prefix);

/* What an Rc, an Arc or a Weak points to. */
bool shape_is_counted(const Shape *shape);

/* A block that only libtenure can make and free: that of a count, handle, heap, thread or channel.
 */
bool shape_is_managed(const Shape *shape);

static inline bool role_is_exclusive(Role role) {
    return role >= ROLE_MUT;
}

static inline bool shape_is_pointer(const Shape *shape) {
    return shape->type->kind == TYPE_POINTER;
}

static inline bool shape_is_borrow(const Shape *shape) {
    return shape->role >= ROLE_REF;
}

static inline bool shape_is_data_pointer(const Shape *shape) {
    return shape_is_pointer(shape) && shape->target->type->kind != TYPE_FUNCTION;
}

/* Does copying it leave the original unusable? An exclusive borrow by itself is reborrowed. */
static inline bool shape_moves(const Shape *shape) {
    return shape->owns || (shape->holds_exclusive && !shape_is_borrow(shape));
}

static inline const Field *shape_fields(const Shape *record) {
    return &record->module->unit->fields[record->type->members.first];
}

static inline TypeId shape_type_id(const Shape *shape) {
    return (TypeId){(uint32_t)(shape->type - shape->module->unit->types)};
}

#endif
