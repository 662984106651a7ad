/* A test that has been answered keeps its answer, also where paths lose sight of it. */
#include <stdlib.h>
#include <string.h>

enum { SAVED = 1, SENT = 2, SIGNED = 4 };

void *lookup(const char *key);

struct editor {
    struct editor *other;
    int is_marked, has_failed, flags;
};

static void touch(struct editor *editor) {
    for (struct editor *each = editor->other; each; each = each->other)
        each->is_marked = each->has_failed = rand();
}

void tests_the_mark_twice(struct editor *editor) {
    char *lead = NULL;
    if (editor->is_marked)
        lead = strdup("> ");
    editor->is_marked = rand();
    touch(editor);
    if (editor->is_marked)
        free(lead);
    touch(editor);
    touch(editor);
    touch(editor);
}

void some_bits_imply_more(int flags) {
    char *name = NULL;
    if (flags & (SAVED | SENT))
        name = strdup("old");
    if (!(flags & (SAVED | SENT | SIGNED)))
        name = strdup("new");
    free(name);
}

void other_bits_imply_nothing(int flags) {
    char *name = NULL;
    if (flags & (SAVED | SIGNED))
        name = strdup("old");
    if (!(flags & (SAVED | SENT)))
        name = strdup("new"); //~ leak
    free(name);
}

struct arena {
    void **last;
};

static void *take(struct arena *arena, size_t size) {
    if (!arena)
        return malloc(size);
    void **block = malloc(sizeof(void *) + size);
    if (!block)
        abort();
    *block = arena->last;
    arena->last = block;
    return block + 1;
}

int given_arena_is_there(struct arena *arena) {
    char *text = take(arena, 8);
    return text != NULL;
}

int no_arena_means_the_heap(void) {
    char *text = take(NULL, 8);
    return text != NULL; //~ leak
}

void loop_is_trusted_to_run(struct editor *editors, char **slots, int count) {
    char *name = strdup("shared");
    for (int i = 0; i < count; i++)
        slots[i] = name;
}

char **empty_array_holds_nothing(const char **words) {
    char **copies = calloc(64, sizeof *copies);
    size_t count = 0;
    for (; copies && *words; words++)
        if (lookup(*words))
            copies[count++] = strdup(*words);
    if (count == 0) {
        free(copies);
        return NULL;
    }
    return copies;
}

struct answer {
    int name_length, address_count;
    union {
        char *name;
        int *addresses;
    } data;
};

void one_member_is_in_use(struct answer *answer) {
    if (answer->name_length)
        free(answer->data.name);
    if (answer->address_count > 1)
        free(answer->data.addresses);
}

extern const char *const reasons[];

static const char *load(char **text, int attempt) {
    *text = malloc(8);
    if (!lookup("text")) {
        free(*text);
        return reasons[attempt];
    }
    return NULL;
}

void a_reason_is_never_null(int attempt) {
    char *text;
    if (!load(&text, attempt))
        free(text);
}

static int read_or_leave_dangling(char **text) {
    *text = malloc(8);
    if (!lookup("text")) {
        free(*text);
        return -1;
    }
    return 0;
}

void releases_after_failure_too(void) {
    char *text;
    if (read_or_leave_dangling(&text) < 0)
        free(text); //~ double-free
    else
        free(text);
}

void one_element_has_its_own_name(const char **words, int count) {
    char **all = calloc(count + 1, sizeof *all), *last = strdup("last");
    if (all)
        all[count] = last;
    lookup(words[0]);
    free(all);
    free(last);
}

void loop_is_trusted_to_empty(int count) {
    char **rows = calloc(count, sizeof *rows);
    int made = 0;
    while (rows && made < count && lookup("row"))
        rows[made++] = strdup("row");
    for (int left = rand(); left > 0; left--)
        free(rows[left - 1]);
    free(rows);
}

/* A library's getter gives the same answer twice. */
struct key;
int key_kind(const struct key *key);

char *names_a_key(const struct key *key) {
    char *name = NULL;
    if (key_kind(key) == 1)
        name = strdup("short");
    if (key_kind(key) == 2)
        name = strdup("long");
    return name;
}
