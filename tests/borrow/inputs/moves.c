/* An owner is used until it moves, and is released or moved on every path. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tenure/annotations.h>
#include <unistd.h>

char *tn_own make(void);
void take(char *tn_own text);
void look(const char *tn_ref text);
int flip(void);

void moves_once(char *tn_own a) {
    char *tn_own b = a;
    look(b);
    take(b);
}

void uses_after_move(char *tn_own a) {
    char *tn_own b = a;
    look(a); //~ use-after-move
    take(b);
}

void moves_on_one_path(char *tn_own a) {
    if (flip())
        take(a);
    take(a); //~ use-after-move
}

void moves_in_a_loop(char *tn_own a) {
    do
        take(a); //~ use-after-move
    while (flip());
}

void refills_in_a_loop(char *tn_own a) {
    while (flip()) {
        take(a);
        a = make();
    }
    free(a);
}

void leaks_on_one_path(char *tn_own a) {
    if (flip())
        return; //~ leak
    take(a);
}

void null_owns_nothing(void) {
    char *tn_own a = make();
    if (!a)
        return;
    take(a);
}

void tests_as_it_assigns(void) {
    char *tn_own a;
    if (!(a = make()))
        return;
    take(a);
}

void assigns_over_an_owner(char *tn_own a) {
    a = make(); //~ leak
    take(a);
}

void drops_a_result(void) {
    make(); //~ leak
}

void lends_a_result(void) {
    look(make()); //~ leak
}

void picks_one(char *tn_own a) {
    char *tn_own b = a ? a : make();
    take(b);
}

void picks_one_of_two(char *tn_own a, char *tn_own b) {
    take(flip() ? a : b);
} //~ leak

int cleans_up_with_goto(void) {
    int status = -1;
    char *tn_own a = NULL, *tn_own b = NULL;
    if (!(a = make()))
        goto out;
    b = strdup(a);
    if (!b)
        goto out;
    status = 0;
out:
    free(a);
    free(b);
    return status;
}

void jumps_past_the_value(void) {
    if (flip())
        goto out;
    char *tn_own a = make();
out:
    free(a); //~ uninitialized
}

void falls_through(char *tn_own a) {
    switch (flip()) {
    case 0:
        take(a);
    default:
        take(a); //~ use-after-move
    }
}

void exits_with_an_owner(char *tn_own a) {
    if (flip())
        exit(1);
    take(a);
}

struct pair {
    char *tn_own left;
    char *tn_own right;
};
void take_pair(struct pair pair);

void moves_field_by_field(struct pair pair) {
    take(pair.left);
    take(pair.right);
}

void moves_a_part_then_the_whole(struct pair pair) {
    take(pair.left);
    take_pair(pair); //~ use-after-move
}

void frees_only_the_container(struct pair *tn_own pair) {
    free(pair->left);
    free(pair); //~ leak
}

void frees_everything(struct pair *tn_own pair) {
    if (!pair)
        return;
    free(pair->left);
    free(pair->right);
    free(pair);
}

void frees_in_the_wrong_order(struct pair *tn_own pair) {
    free(pair->left);
    free(pair);        //~ leak
    free(pair->right); //~ use-after-move
}

struct pair *tn_own starts_from_zero(void) {
    struct pair *tn_own pair = calloc(1, sizeof *pair);
    if (pair)
        pair->left = make();
    return pair;
}

struct pair *tn_own clears_by_hand(void) {
    struct pair *tn_own pair = malloc(sizeof *pair);
    if (!pair)
        return NULL;
    memset(pair, 0, sizeof *pair);
    pair->left = make();
    return pair;
}

void replaces_a_field(struct pair *tn_mut pair) {
    free(pair->left);
    pair->left = make();
}

void swaps_fields(struct pair *tn_mut pair) {
    char *tn_own old = pair->left;
    pair->left = pair->right;
    pair->right = old;
}

char *tn_own steals_a_field(struct pair *tn_mut pair) {
    return pair->left; //~ move-out-of-borrow
}

void empties(struct pair *tn_sink pair) {
    free(pair->left);
    free(pair->right);
}

void uses_after_emptying(struct pair pair) {
    empties(&pair);
    look(pair.left); //~ use-after-move
}

struct node {
    struct node *tn_own next;
    int value;
};

void frees_a_list(struct node *tn_own list) {
    while (list) {
        struct node *tn_own next = list->next;
        free(list);
        list = next;
    }
}

struct node *tn_own reverses(struct node *tn_own list) {
    struct node *tn_own done = NULL;
    while (list) {
        struct node *tn_own rest = list->next;
        list->next = done;
        done = list;
        list = rest;
    }
    return done;
}

void pushes(struct node *tn_own *tn_mut list, int value) {
    struct node *tn_own node = malloc(sizeof *node);
    if (!node)
        abort();
    node->value = value;
    node->next = *list;
    *list = node;
}

void appends(struct node *tn_own *tn_mut link, struct node *tn_own node) {
    while (*link)
        link = &(*link)->next;
    *link = node;
}

void removes_zeroes(struct node *tn_own *tn_mut link) {
    while (*link) {
        if ((*link)->value) {
            link = &(*link)->next;
            continue;
        }
        struct node *tn_own gone = *link;
        *link = gone->next;
        free(gone);
    }
}

int grows(char *tn_own *tn_mut buffer, size_t size) {
    char *tn_own larger = realloc(*buffer, size);
    if (!larger)
        return -1;
    *buffer = larger;
    return 0;
}

char *tn_own loses_the_block_when_growing_fails(char *tn_own buffer) {
    buffer = realloc(buffer, 100); //~ leak
    return buffer;
}

struct words {
    char *tn_own *tn_own items;
    size_t count;
};

void frees_an_array(struct words *tn_sink words) {
    for (size_t i = 0; i < words->count; i++) {
        free(words->items[i]);
        words->items[i] = NULL;
    }
    free(words->items);
}

char *tn_own takes_an_element(struct words *tn_mut words) {
    return words->items[1]; //~ move-out-of-borrow
}

int closes_a_handle(const char *tn_ref path) {
    int tn_own file = open(path, O_RDONLY);
    if (file < 0)
        return -1;
    char byte;
    ssize_t count = read(file, &byte, 1);
    close(file);
    return count;
}

void closes_a_handle_twice(int tn_own file) {
    close(file);
    close(file); //~ use-after-move
}

void forgets_a_handle(int tn_own file) {
    fsync(file);
} //~ leak

void walks_with_the_owner(char *tn_own text) {
    text++; //~ release-of-borrow
    free(text);
}

void releases_a_literal(void) {
    take("text"); //~ release-of-borrow
}
