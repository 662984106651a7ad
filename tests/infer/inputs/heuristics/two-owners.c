/* The clone gets a text of its own, and shares the other. */
#include <stdlib.h>
#include <string.h>

struct card { char *front, *back; };

void card_write(struct card *card, const char *back) {
    free(card->back);
    card->back = strdup(back);
}

struct card *card_clone(const struct card *original) {
    struct card *card = malloc(sizeof *card);
    if (!card)
        return NULL;
    *card = *original;
    card->front = strdup(original->front);
    return card;
}

void card_free(struct card *card) {
    free(card->front);
    free(card->back);
    free(card);
}
