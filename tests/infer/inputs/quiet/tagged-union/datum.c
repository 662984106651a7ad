#include "datum.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static struct datum *datum_new(int tag) {
    struct datum *d = calloc(1, sizeof *d);
    if (!d)
        abort();
    d->tag = tag;
    return d;
}

struct datum *datum_parse(const char *text) {
    struct datum *d;
    if (isdigit((unsigned char)*text)) {
        d = datum_new(NUMBER);
        d->number = atoi(text);
    } else if (!*text) {
        d = datum_new(BORROWED);
        d->borrowed = "nothing";
    } else if (*text == ',') {
        d = datum_new(PAIR);
        d->pair.head = datum_parse(text + 1);
        d->pair.tail = datum_parse("");
    } else {
        d = datum_new(OWNED);
        d->owned = strdup(text);
    }
    return d;
}

void datum_free(struct datum *d) {
    switch (d->tag) {
    case OWNED:
        free(d->owned);
        break;
    case PAIR:
        datum_free(d->pair.head);
        datum_free(d->pair.tail);
        break;
    default:
        break;
    }
    free(d);
}
