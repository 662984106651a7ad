/* A file or a macro's body as an array of tokens, with its brackets matched, and the little grammar
 * that can be read from that without knowing any type.
 */
#ifndef TENURE_LAYOUT_FIX_PASSAGE_H
#define TENURE_LAYOUT_FIX_PASSAGE_H

#include <glib.h>

#include "base/c_tokens.h"

typedef struct {
    CToken token;
    int partner;   /* of a bracket; for any other token, itself */
    int enclosing; /* the innermost bracket that is open, or -1 */
    int position;  /* within that bracket, counting commas from 1 */
} Item;

/* Of Item. */
typedef GArray Passage;

/* The tokens from `first` to `last`. */
typedef struct {
    int first, last;
} Phrase;

Passage *passage_new(void);
void passage_add(Passage *passage, CToken token);

/* Outside the passage, an empty token. */
Item passage_at(const Passage *passage, int index);

/* `words` are parted by spaces. */
bool passage_has(const Passage *passage, int index, const char *words);

/* A word that is no keyword which an expression may follow. */
bool passage_has_name(const Passage *passage, int index);

/* The last token before the subscripts that end at `index`. */
int passage_before_subscripts(const Passage *passage, int index);

/* `a.b[i]->c[j]`, for the index of `c`. */
Phrase passage_chain(const Passage *passage, int index);

/* With the brackets around it that only group. */
Phrase passage_grouped(const Passage *passage, Phrase phrase);

/* The index of the name that is called with the phrase as a whole argument, or -1. */
int passage_callee(const Passage *passage, Phrase phrase);

/* The index of the last name in the chain or call that starts at `first`, after any `&` or `*`;
 * -1 unless that is the whole of an argument or of the right side of an assignment. */
int passage_last_name(const Passage *passage, int first);

/* The first token of an argument of the call whose bracket opens at `open`, or -1. */
int passage_argument(const Passage *passage, int open, int position);

#endif
