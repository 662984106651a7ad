/* Between hidden.c, which finds the text that was not parsed, meanings.c, which looks its words
 * up, and mentions.c, which judges them. */
#ifndef TENURE_LAYOUT_FIX_MENTIONS_H
#define TENURE_LAYOUT_FIX_MENTIONS_H

#include "edit/tree.h"
#include "layout/fix/passage.h"
#include "layout/fix/plan.h"

typedef struct {
    const TreeFile *file;
    CToken name;
    Passage *parameters, *body; /* NULL until they are needed */
} Macro;

typedef struct {
    Plan *plan;
    const Tree *tree;
    Hashes macros;     /* lists, by the key of the name */
    Hashes parameters; /* the set of those that hidden functions declare: see key_of_parameter */
    GArray *handovers; /* the arguments that wait for those */

    const TreeFile *file;
    bool is_parsed;     /* in part */
    bool *companions;   /* of the file; NULL until they are needed */
    Hashes declared[2]; /* lists of the Name that its hidden text declares: within a function, and
                           not */
    Hashes expanded;    /* the macros whose bodies have been read for this line */
    uint32_t line;
    bool is_allocator_code; /* the hidden text here speaks of allocating, freeing or filling */
    const Macro *macro;     /* whose body is being read, or NULL */
} Reader;

/* Takes the word at `index` for all that it could mean. */
void read_word(Reader *reader, const Passage *passage, int index);

/* For a word in assembly or in another language. */
void read_foreign_word(Reader *reader, CToken word);

/* Call it when all files have been read. */
void settle_handovers(Reader *reader);

/* meanings.c. Of Name. */
GPtrArray *meanings_of(Reader *reader, const Passage *passage, int index);
bool may_lead_to(const GPtrArray *names, const Pointee *record);
bool sees_file(Reader *reader, const char *path);
bool sees_definition(Reader *reader, const Pointee *record);
Carrier *formal_of(const Carrier *function, unsigned position);

/* The record that a name leads to, through any pointers and calls; or NULL. */
const Pointee *record_behind(const Carrier *carrier);

/* From 1; 0 when the word is no parameter of the macro, or that is NULL. */
int parameter_position(const Macro *macro, CToken word);

/* Its `parameters` and `body` are there afterwards. */
void macro_read(Macro *macro);

static inline Key key_of_token(CToken token) {
    return XXH3_64bits(token.start, token.length);
}

#endif
