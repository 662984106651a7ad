/* Objects that only look lost. */
#include <stdlib.h>
#include <string.h>

struct index;
void *index_find(struct index *, int key);
void index_put(struct index *, int key, void *value);
int index_next(struct index *, void **value);

/* What is released is what the iterator gave, not what the lookup did. */
void tally(struct index *index, const int *keys, int count) {
    int *total;
    for (int i = 0; i < count; i++) {
        total = index_find(index, keys[i]);
        if (total)
            ++*total;
    }
    while (index_next(index, (void **)&total))
        free(total);
}

struct seal;
int seal_take(struct seal *, char *text);

/* A library may as well report failure with zero. */
void sign(struct seal *seal) {
    char *text = strdup("signed");
    if (seal_take(seal, text) == 0)
        goto done;
    text = NULL;
done:
    free(text);
}

struct frame { char *note; unsigned body_offset; };

struct frame *frame_new(size_t header) {
    char *start = malloc(sizeof(struct frame) + header), *body = start + header;
    if (!start)
        return NULL;
    struct frame *frame = (struct frame *)start;
    frame->note = strdup("new");
    frame->body_offset = body - start;
    return frame;
}

void frame_free(struct frame *frame) {
    free(frame->note);
    free(frame);
}

struct chunk { struct chunk *next; int used; };
static struct chunk *spare;

struct chunk *chunk_new(void) {
    struct chunk *chunk = spare;
    if (!chunk)
        return calloc(1, sizeof *chunk);
    spare = chunk->next;
    return chunk;
}

static void chunk_free(struct chunk *chunk) {
    chunk->next = spare;
    spare = chunk;
}

struct spool { struct chunk *head; };

void spool_delete(struct spool *spool) {
    struct chunk *chunk;
    while ((chunk = spool->head)) {
        spool->head = chunk->next;
        chunk_free(chunk);
    }
}

struct lookup { char *name; };

void lookup_free(struct lookup *lookup) {
    free(lookup->name);
    lookup->name = NULL;
}

struct lookup *look_up(const char *name) {
    static struct lookup last;
    if (!last.name || strcmp(last.name, name) != 0) {
        lookup_free(&last);
        last.name = strdup(name);
    }
    return &last;
}

struct badge { char *text; };

void badge_set(struct badge *badge, const char *text) {
    free(badge->text);
    badge->text = NULL;
    if (text)
        badge->text = strdup(text);
}

void badge_blank(struct badge *badge) { badge_set(badge, NULL); }
void badge_end(struct badge *badge) { badge_blank(badge); }

void badge_destroy(struct badge *badge) {
    badge_end(badge);
    free(badge);
}

struct door { char *sign; };
void door_lock(struct door *);

int door_name(struct door *door, const char *name) {
    int error = 0;
    if (door->sign)
        error = -1;
    door_lock(door);
    if (error < 0)
        return error;
    door->sign = strdup(name);
    return 0;
}

void door_free(struct door *door) {
    free(door->sign);
    free(door);
}

/* One function takes it apart, and a later one releases it. */
struct tenant { struct tenant *next; char *name; };
void tenant_remove(struct tenant *);

struct tenant *tenant_new(const char *name) {
    struct tenant *tenant = calloc(1, sizeof *tenant);
    if (tenant)
        tenant->name = strdup(name);
    return tenant;
}

void tenant_destroy(struct tenant *tenant) {
    tenant_remove(tenant);
    free(tenant->name);
}

void tenant_last_call(struct tenant *tenant) {
    tenant_destroy(tenant);
    free(tenant);
}

struct tree;
char *tree_find(struct tree *, int key);
void tree_remove(struct tree *, char *name);

/* A lookup lends, though its result is released once it has been taken out. */
void prune(struct tree *tree, int key) {
    char *name = tree_find(tree, key);
    if (!name || *name)
        return;
    tree_remove(tree, name);
    free(name);
}

struct words {
    char *text;
};

void words_grow(struct words *words) {
    words->text = realloc(words->text, 64);
    if (!words->text)
        abort();
}

void words_release(struct words *words) {
    free(words->text);
}

static char *words_move(struct words *words) {
    char *text = words->text;
    memset(words, 0, sizeof *words);
    return text;
}

/* A record that has been wiped needs no clean-up. */
char *compose(struct index *index) {
    struct words words = {0};
    words_grow(&words);
    index_put(index, 0, NULL);
    return words_move(&words);
}

char *index_at(struct index *, int position);
void index_delete(struct index *, int position);

/* What is released only once it has been deleted was only lent until then. */
void weed(struct index *index, int position) {
    char *name = index_at(index, position);
    if (name && !*name) {
        index_delete(index, position);
        free(name);
    }
}

extern void (*library_free)(void *);

/* A variable without a model may release what it is called with. */
void gives_to_a_hook(void) {
    library_free(strdup("x"));
}
