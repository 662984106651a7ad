/* Reads the part of a line that follows its names: `(ref, out:memory) if 1=0 -> ok:zero`. */
#ifndef TENURE_MODEL_LANGUAGE_H
#define TENURE_MODEL_LANGUAGE_H

#include "model/catalog.h"

/* Each returns what is wrong, or NULL. They cut the text up, and keep pointers into it. */
const char *language_read_model(Models *models, char *text, Model *model);
const char *language_read_role(Models *models, char *word, Action *action);

/* Cuts the next word out of a line; NULL at its end. */
char *language_next_word(char **text);

#endif
