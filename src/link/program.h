/* The units of a project, joined: which symbols and fields of different units are the same thing.
 *
 * A name with several definitions resolves to the one in the same unit, else to the one that is
 * clearly nearest, unless the unit's own users disagree; one that stays ambiguous has no body.
 * Nothing changes after program_link, so any thread may read.
 */
#ifndef TENURE_LINK_PROGRAM_H
#define TENURE_LINK_PROGRAM_H

#include <string.h>

#include "ir/ir.h"

typedef struct Module Module;

/* A function or variable of the whole program. */
typedef struct Entity {
    uint32_t number; /* its row in Program.entities */
    const char *name;
    const Module *module; /* where it is defined, else where it was first seen */
    const Symbol *symbol; /* in that module */
    const Body *body;     /* or NULL; copies of one header function share an entity */
    bool is_noreturn;     /* by any declaration */
} Entity;

typedef struct Record Record;

/* A field of a record of the whole program. */
typedef struct Member {
    uint32_t number; /* its row in Program.members */
    const char *name;
    const Record *record;
    const Module *module; /* where it was first seen */
    const Field *field;   /* in that module */
} Member;

struct Record {
    uint32_t number;
    const char *name;
    const Type *type; /* in the module of its members */
    const Member *members;
    uint32_t member_count;
};

struct Module {
    const Unit *unit;
    const Entity **entities; /* by SymbolId */
    const Member **members;  /* by FieldId; NULL for parameters */
    const Record *
        *records; /* by TypeId; NULL for other types, and where no unit lists the fields */
};

typedef struct {
    Module *modules;
    uint32_t module_count;
    Entity **entities;
    uint32_t entity_count;
    const Member **members;
    uint32_t member_count;
    uint32_t record_count;
    struct Pool *pool;
} Program;

/* The units must outlive the program. Their order must not depend on timing. */
Program *program_link(const Unit *const *units, uint32_t count);
void program_free(Program *program);

/* The field that a place is, or is an element of; else NULL. */
const Member *place_member(const Module *module, PlaceId id);

/* The record that a pointer type points to; else NULL. */
const Record *pointee_record(const Module *module, TypeId id);

/* The function that the statement calls by name, or NULL. */
static inline const Entity *called_entity(const Module *module, const Statement *statement) {
    bool is_direct = statement->kind == STATEMENT_CALL && statement->a.kind == OPERAND_SYMBOL;
    return is_direct ? module->entities[statement->a.symbol.index] : NULL;
}

static inline bool function_is_main(const Entity *function) {
    return !function->symbol->is_internal && !strcmp(function->name, "main");
}

static inline const Type *function_result_type(const Entity *function) {
    const Unit *unit = function->module->unit;
    return unit_type(unit, unit_type(unit, function->symbol->type)->target);
}

static inline const Type *member_type(const Member *member) {
    return unit_type(member->module->unit, member->field->type);
}

/* The record that a field is; else NULL. */
static inline const Record *member_record(const Member *member) {
    return member->module->records[member->field->type.index];
}

#endif
