/* What a function for users to call leaves behind, for the next call to trip over. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

struct letter { char *subject, *sender; FILE *copy; };

void letter_set_subject(struct letter *letter, const char *subject) {
    letter->subject = strdup(subject); //~ leak
}

void letter_set_sender(struct letter *letter, const char *sender) {
    free(letter->sender);
    letter->sender = strdup(sender);
}

int letter_finish(struct letter *letter) {
    if (!letter->copy)
        return 0;
    return fclose(letter->copy); //~ double-free
}

void letter_free(struct letter *letter) {
    if (letter->copy)
        fclose(letter->copy);
    free(letter->subject);
    free(letter->sender);
    free(letter);
}

static char *greeting;

void greeting_reload(const char *text) {
    greeting = strdup(text); //~ leak
}

void greeting_forget(void) {
    free(greeting);
    greeting = NULL;
}

struct shelf { char **titles; size_t count; };

int shelf_open(struct shelf *shelf, size_t size) {
    shelf->count = 0;
    shelf->titles = calloc(size, sizeof *shelf->titles);
    return shelf->titles ? 0 : -1;
}

void shelf_push(struct shelf *shelf, const char *title) {
    shelf->titles[shelf->count++] = strdup(title);
}

void shelf_set(struct shelf *shelf, size_t index, const char *title) {
    shelf->titles[index] = strdup(title); //~ leak
}

void shelf_replace(struct shelf *shelf, size_t index, const char *title) {
    free(shelf->titles[index]);
    shelf->titles[index] = strdup(title);
}

void shelf_free(struct shelf *shelf) {
    for (size_t i = 0; i < shelf->count; i++)
        free(shelf->titles[i]);
    free(shelf->titles);
}

int succeeds_with_released_text(char **out) {
    char *text = strdup("text");
    if (!text)
        return -1;
    *out = text;
    free(text);
    return 0; //~ use-after-free
}

int fails_with_released_text(char **out) {
    *out = strdup("text");
    if (*out && puts(*out) >= 0)
        return 0;
    free(*out);
    return -1;
}

struct parcel { STAILQ_ENTRY(parcel) link; int is_damaged; };
STAILQ_HEAD(van, parcel);

void van_load(struct van *van) {
    struct parcel *parcel = calloc(1, sizeof *parcel);
    if (parcel)
        STAILQ_INSERT_TAIL(van, parcel, link);
}

void van_deliver(struct van *van) {
    struct parcel *parcel;
    while ((parcel = STAILQ_FIRST(van))) {
        STAILQ_REMOVE_HEAD(van, link); //~ leak
        if (parcel->is_damaged)
            continue;
        free(parcel);
    }
}

struct sign {
    char *words, *owner;
};

void sign_paint(struct sign *sign, const char *words) {
    if (!sign->words && !words)
        return;
    sign->words = words ? strdup(words) : NULL; //~ leak
}

/* Nothing at all releases this field. */
void sign_sell(struct sign *sign, const char *owner) {
    if (!sign->owner || strcmp(sign->owner, owner) != 0)
        sign->owner = strdup(owner); //~ leak
}

void sign_strip(struct sign *sign) {
    free(sign->words);
    sign->words = NULL;
}
