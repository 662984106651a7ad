/* What the borrow checker knows of the functions that a body may call. */
#ifndef TENURE_BORROW_CALLEES_H
#define TENURE_BORROW_CALLEES_H

#include <glib.h>

#include "borrow/descriptions.h"
#include "borrow/signature.h"
#include "infer/infer.h"

typedef struct Callees {
    Pool *pool;
    const Program *program;
    const Inference *inference;
    const Shapes *shapes;
    const Shape **prototypes; /* by entity: an annotated one, if any unit has one */
    const Descriptions *descriptions;
    const struct Effects *effects[2]; /* for effects.c: of direct calls, and of all */
    GHashTable *signatures;
    const struct Destruction **destructions; /* by entity, for destructions.c */
    uint32_t destruction_depth;
    bool uses_library; /* something of libtenure is named somewhere */
} Callees;

void callees_open(Callees *callees, const Program *program, const Inference *inference, Pool *pool);
void callees_close(Callees *callees);

const Signature *signature_of_entity(Callees *callees, const Entity *function);
const Signature *signature_of_type(Callees *callees, const Shape *function);

/* contracts.c */
/* The signature that strict code holds a function of the C library to, or NULL. */
const Signature *library_contract(Callees *callees, const Module *module, const Statement *call);
/* What to write instead of a function that strict code cannot call, or NULL. */
const char *replacement_for(const Entity *function);
/* Do its variadic arguments go nowhere but to vprintf and its kin? */
bool only_formats(const Entity *function);

/* effects.c */
enum {
    EFFECT_LONGJMP = 1,
    EFFECT_ENDS_THREAD = 2,
    EFFECT_REACHES_COLLECTED = 4, /* it may use a collected object, or start a collection */
};
enum { EFFECT_JUMPS = EFFECT_LONGJMP | EFFECT_ENDS_THREAD };
/* Those of a function, or with NULL of any whose address is taken. */
unsigned effects_of(Callees *callees, const Entity *function);
/* `is_thorough`: calls through pointers, and the drops that libtenure makes, count too. */
unsigned hidden_effects(Callees *callees, const Module *module, const Statement *call,
                        bool is_thorough);

/* libtenure's functions: their bodies are trusted, and their `void *` stand for any type. */
static inline bool name_is_reserved(const char *name) {
    return name[0] == 't' && name[1] == 'n' && name[2] == '_';
}

/* What a macro defines only so that the checker holds the macro's arguments to it. */
static inline bool name_is_proof(const char *name) {
    return g_str_has_prefix(name, "tn_proof_");
}

static inline bool is_users_function(const Entity *entity) {
    return entity->body && entity->body->blocks.count && !entity->symbol->is_from_system &&
           !name_is_reserved(entity->name);
}

/* Is it one of the words of `names`, which each have a space on both sides, or its builtin? */
bool entity_is_among(const Entity *entity, const char *names);

#define FOR_EACH_STATEMENT(statement, unit, body)                                                  \
    for (const Block *block_ = &(unit)->blocks[(body)->blocks.first],                              \
                     *end_ = block_ + (body)->blocks.count;                                        \
         block_ < end_; block_++)                                                                  \
        for (const Statement *statement = &(unit)->statements[block_->statements.first],           \
                             *stop_ = statement + block_->statements.count;                        \
             statement < stop_; statement++)

#endif
