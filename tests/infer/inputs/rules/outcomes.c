/* What must survive when a function's paths become a few outcomes. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int next_choice(void);

struct guest {
    char *name, *room, *note;
};

static void guest_clear(struct guest *guest) {
    free(guest->note);
    memset(guest, 0, sizeof *guest);
}

static int guest_read(struct guest *guest, const char *line) {
    guest_clear(guest);
    if (next_choice())
        return -1;
    if (next_choice())
        guest->note = strdup(line);
    if (next_choice())
        guest->note = guest->note ? guest->note : strdup(line);
    return next_choice();
}

void wiped_record_is_cleared_again(const char *line) {
    struct guest guest = {0};
    while (next_choice())
        guest_read(&guest, line);
    guest_clear(&guest);
}

struct count {
    int users;
};

struct tent {
    struct count *count;
};

static struct count *count_drop(struct count *count) {
    if (--count->users)
        return count;
    free(count);
    return NULL;
}

static struct tent *tent_new(void) {
    struct tent *tent = malloc(sizeof *tent);
    if (!tent || !(tent->count = malloc(sizeof *tent->count)))
        abort();
    tent->count->users = 1;
    return tent;
}

static void tent_drop(struct tent *tent) {
    if (!count_drop(tent->count))
        free(tent);
}

void count_lives_in_a_part(void) {
    tent_drop(tent_new());
}

struct basket {
    char *items[8];
    int count;
};

static int pick(struct basket *basket, char **fruit) {
    if (!fruit)
        return 0;
    char *picked = strdup("plum");
    if (basket)
        basket->items[basket->count++] = picked;
    *fruit = picked;
    return 0;
}

void object_is_ours_only_without_a_basket(void) {
    static struct basket basket;
    char *fruit;
    pick(&basket, &fruit);
}

struct pipes {
    int in, out;
};

static void pipes_close(const struct pipes *pipes) {
    if (pipes->in)
        close(pipes->in);
    if (pipes->out)
        close(pipes->out);
}

void zero_stands_for_no_descriptor(const struct pipes *pipes) {
    close(pipes->out);
    pipes_close(pipes); //~ double-free
}

struct reply {
    char *message;
};

long local_goes_out_in_an_output(FILE *from, struct reply **out) {
    char line[80];
    struct reply *reply = fgets(line, sizeof line, from) ? malloc(sizeof *reply) : NULL;
    if (!reply)
        return -1;
    *out = reply;
    return strtol(line, &reply->message, 10); //~ dangling
}

struct link {
    struct link *left, *right;
};

struct leaf {
    int key;
    struct link link;
};

void rebalance(struct link *link);

static void attach(struct link *link, struct link **place) {
    *place = link;
}

static struct link *tree;

static int plant(struct leaf *leaf) {
    if (leaf->key < 0)
        return -1;
    attach(&leaf->link, &tree);
    rebalance(tree);
    return 0;
}

void linked_through_a_place(void) {
    struct leaf *leaf = calloc(1, sizeof *leaf);
    if (leaf)
        plant(leaf);
}

struct map;
void map_put(struct map *map, const char *key, const void *value);

void container_takes_a_constant_pointer(struct map *map) {
    map_put(map, "key", strdup("value"));
}

struct chain {
    struct chain *next, *previous;
};

struct bead {
    struct chain chain;
};

static void chain_init(struct chain *chain) {
    chain->next = chain->previous = chain;
}

struct bead *points_to_itself_and_is_lost(void) {
    struct bead *bead = malloc(sizeof *bead);
    if (!bead)
        return NULL;
    chain_init(&bead->chain);
    if (next_choice())
        return NULL; //~ leak
    return bead;
}

struct pearl { struct pearl *next; };

static struct pearl *pearl_add(struct pearl *string) {
    struct pearl *pearl = calloc(1, sizeof *pearl), *last = string;
    if (!pearl || !string)
        return string ? string : pearl;
    while (last->next)
        last = last->next;
    last->next = pearl;
    return string;
}

/* The result is the argument on some paths, but not when that is NULL. */
void starts_a_list_and_drops_it(void) {
    struct pearl *string = pearl_add(NULL);
    (void)string;
} //~ leak
