/* What tenure-front tells `--fix` about the ways that addresses take through the program.
 *
 * A carrier is whatever can hold an address: a variable, a parameter, a result, a field of any
 * object of its struct, a cast. It has the type that it points to. Types, carriers, calls and texts
 * go by hashes that are the same in every translation unit, and 0 is none.
 */
#ifndef TENURE_LAYOUT_TRACES_H
#define TENURE_LAYOUT_TRACES_H

#include <stdint.h>
#include <string.h>
#include <xxhash.h>

#include "layout/hashes.h"

typedef uint64_t Key;

typedef enum {
    /* subject: a type. object: its first member's type, or for a pointer what it points to.
     * number: its size. detail: a TypeClass. The place is that of a record's definition. */
    TRACE_TYPE,
    TRACE_HOLDS,   /* the record `subject` has an `object` within it */
    TRACE_CARRIER, /* subject points to the type `object`. detail: whether it outlives a call */
    TRACE_PART_OF, /* the carrier `subject` lies in objects of the type `object` */
    TRACE_FLOW,    /* from the carrier `subject` to the carrier `object` */
    TRACE_USE,     /* of the carrier `subject`. detail: a UseKind. text: what it does to a struct */
    /* The carrier `subject` starts as the address of the field `text` of the type
     * `object`. number: the bytes that belong to it. detail: a Reach. */
    TRACE_MEMBER,
    TRACE_SYMBOL, /* the carrier `subject` is the address of `text`. detail: SymbolFlags */
    TRACE_FORMAL, /* the function `subject` has the carrier `object` at `position` */
    /* subject: a call. object: the carrier that is called. position: how many arguments it has.
     * detail: whether its result is only compared with zero. */
    TRACE_CALL,
    TRACE_ACTUAL, /* the call `subject` has the carrier `object` at `position`. detail: Passing */
    /* The integer at `position` of the call `subject` is `number`, or unless `detail` is set, a
     * multiple of it. */
    TRACE_LENGTH,
    /* `text` names the carrier `subject`. detail: a Scope. A function's result is a local named
       `return`. A local's scope ends at line `number`. A field is of the type `object`, and has
       `number` bytes. */
    TRACE_NAME,
} TraceKind;

typedef struct {
    Key subject, object, text, file;
    uint64_t number;
    uint32_t line;
    uint16_t position;
    uint8_t kind, detail;
} Trace;

/* The traces of one source, and the texts that they are the first to use, each ended by a NUL. */
#define TRACES_TYPE "(atay)"

/* The arguments count from 1. */
enum { POSITION_RESULT = 0, POSITION_VARIADIC = UINT16_MAX };

typedef enum {
    CLASS_VOID, /* a `va_list` too */
    CLASS_FUNCTION,
    CLASS_OPAQUE, /* a record that this unit only declares */
    CLASS_BYTE,
    CLASS_SCALAR,
    CLASS_POINTER,
    CLASS_RECORD,
} TypeClass;

typedef enum {
    USE_INDEX,   /* arithmetic in steps of the carrier's type */
    USE_BLOCK,   /* filled, or copied or compared with its like */
    USE_LENT,    /* a library gets it under its own type */
    USE_HOOK,    /* a function that a caller from outside supplies gets it as `void *` */
    USE_BYTES,   /* its bytes are read or written, or it may point to any bytes */
    USE_ESCAPE,  /* as USE_BYTES, by code that may follow the pointers in those bytes too */
    USE_MENTION, /* by text that was not parsed */
} UseKind;

typedef enum {
    SYMBOL_DEFINED = 1,
    SYMBOL_EXTERNAL = 2,
    SYMBOL_SYSTEM = 4,
    SYMBOL_FUNCTION = 8,
    SYMBOL_ALLOCATES = 16, /* it has the `malloc` attribute */
} SymbolFlags;

/* How far a call may go with the address of a field that it is given. */
typedef enum {
    REACH_UNKNOWN,
    REACH_ARGUMENT, /* with no length that is known; in a trace, only for an array at the start */
    REACH_WITHIN,
    REACH_BEYOND,
} Reach;

typedef enum { PASSED_TYPED, PASSED_AS_VOID, PASSED_VARIADIC } Passing;

typedef enum {
    SCOPE_LOCAL,
    SCOPE_ALLOCATOR, /* a local of a function that calls malloc, realloc or free */
    SCOPE_FILE,
    SCOPE_EXTERNAL,
    SCOPE_TAG,
    SCOPE_TYPEDEF,
    SCOPE_MEMBER, /* the carrier is what the field holds */
    SCOPE_FIELD,  /* the carrier is the address of the record that has the field */
    SCOPE_ARRAY,  /* likewise, for a field that is an array */
} Scope;

static inline Key key_of_text(const char *text) {
    return XXH3_64bits(text, strlen(text));
}

/* The carrier of every pointer to `target` that is reached through another, or is in an array. */
static inline Key key_of_cell(Key target) {
    return hash_mix(key_of_text("cell"), target);
}

static inline Key key_of_void(void) {
    return key_of_text("void");
}

#endif
