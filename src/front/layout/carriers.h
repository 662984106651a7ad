/* Writes down the carriers of one translation unit, and what passes between them (layout/traces.h).
 *
 * carriers.c makes types and carriers, values.c follows expressions, arguments.c calls, and
 * bodies.c declarations, statements and initialisers. An expression of a kind that is not known
 * lets its pointers escape.
 */
#ifndef TENURE_FRONT_LAYOUT_CARRIERS_H
#define TENURE_FRONT_LAYOUT_CARRIERS_H

#include "front/layout/survey.h"

typedef struct {
    Survey *survey;
    Hashes types;         /* Key by CXType */
    Hashes carriers;      /* Key by declaration */
    GHashTable *statics;  /* the carriers of this unit's static functions, by name */
    Key seed;             /* of the declaration at hand; each new carrier moves it on */
    Key result, variadic; /* of the function at hand */
    GArray *locals;       /* its TRACE_NAME traces, which wait for its end */
    bool calls_allocator;
    Reach reach; /* for the next address of a field */
} Tracer;

/* bodies.c */
void trace_unit(Survey *survey);
void trace_statement(Tracer *tracer, CXCursor statement);
Key trace_list(Tracer *tracer, CXCursor list);

/* values.c. The carrier of an expression's value, or 0 for one that is no pointer or record. A cast
 * to `void *` gives the carrier of its operand. */
Key value_of(Tracer *tracer, CXCursor expression);
/* For an expression that is only compared or tested. */
void trace_test(Tracer *tracer, CXCursor expression);
Key address_of_variable(Tracer *tracer, CXCursor variable);

/* arguments.c. `is_tested`: the result is only compared with zero. */
Key trace_call(Tracer *tracer, CXCursor call, bool is_tested);
bool is_atomic_name(const char *name);
Key atomic_result(Tracer *tracer, CXCursor expression, const GArray *arguments);

/* carriers.c */
void trace(Tracer *tracer, Trace row, const char *text, CXCursor where);
void trace_flow(Tracer *tracer, Key from, Key to, CXCursor where);
void trace_use(Tracer *tracer, Key carrier, UseKind kind, const char *reason, CXCursor where);
Key new_key(Tracer *tracer);
Key key_of_type(Tracer *tracer, CXType type);
/* For a value of this type that lives within one call; 0 unless it is a pointer or a record. */
Key new_carrier(Tracer *tracer, CXType type);
Key new_pointer_to(Tracer *tracer, CXType target);
/* The address of any variable or literal of the type. Nothing flows into it. */
Key any_object(Tracer *tracer, CXType type);
/* What a variable, parameter or field holds, or a function's address. */
Key carrier_of(Tracer *tracer, CXCursor declaration);
/* What any pointer of this type holds when it is reached through another, or is in an array. */
Key cell_of(Tracer *tracer, CXType pointer);
/* The address of a variable that other units can name, and may declare otherwise. */
Key external_object(Tracer *tracer, CXCursor variable);
/* As C or an attribute spells it, without the initialiser or body. */
const char *declaration_text(Tracer *tracer, CXCursor declaration);

/* The canonical type, without `_Atomic`. */
CXType plain_type_of(CXCursor cursor);

static inline bool is_function(CXType type) {
    return type.kind == CXType_FunctionProto || type.kind == CXType_FunctionNoProto;
}

static inline bool is_pointer(CXType type) {
    return type.kind == CXType_Pointer || is_array(type) || is_function(type);
}

#endif
