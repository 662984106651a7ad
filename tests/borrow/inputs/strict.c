/* In a strict file, nothing is left to inference. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tenure/annotations.h>

tn_strict;

struct node {
    struct node *tn_own next;
    struct node *parent;
    int value;
};

int follows_an_annotated_pointer(const struct node *tn_ref node) {
    return node->next->value;
}

int follows_an_unannotated_one(const struct node *tn_ref node) {
    return node->parent->value; //~ unproved
}

int vouches_for_it(const struct node *tn_ref node) {
    tn_unsafe {
        return node->parent->value;
    }
}

int vouches_for_one_statement(const struct node *tn_ref node) {
    int sum = 0;
    tn_unsafe sum += node->parent->value;
    return sum + node->parent->value; //~ unproved
}

void rules_still_hold_in_unsafe(char *tn_own text) {
    free(text);
    tn_unsafe puts(text); //~ use-after-move
}

int hides_a_borrow(int x) {
    int *alias = &x;
    return *alias; //~ unproved
}

void hides_an_owner(char *tn_own text) {
    char *alias = text;
    free(alias); //~ unproved
} //~ leak

char *tn_own makes_up_an_owner(size_t address) {
    return (char *)address; //~ unproved
}

void unannotated(char *text);

void calls_an_unannotated_function(char *tn_mut text) {
    unannotated(text); //~ unproved
}

char *tn_own calls_the_c_library(const char *tn_ref text) {
    char *tn_own copy = malloc(strlen(text) + 1);
    if (copy)
        strcpy(copy, text);
    fprintf(stderr, "%s\n", text);
    return copy;
}

int reads_a_file(const char *tn_ref path) {
    FILE *tn_own file = fopen(path, "r");
    if (!file)
        return -1;
    char line[80];
    int count = 0;
    while (fgets(line, sizeof line, file))
        count++;
    fclose(file);
    return count;
}

void copies_an_owner_as_bytes(struct node *tn_mut to, const struct node *tn_ref from) {
    memcpy(to, from, sizeof *to); //~ unproved
}

int reads_bytes_as_a_pointer(const long *tn_ref bytes) {
    return ((const struct node *)bytes)->next->value; //~ unproved
}

int reads_a_pointer_from_a_union(long number) {
    union {
        long number;
        const int *tn_ref pointer;
    } both = {number}; //~ unproved
    return *both.pointer; //~ unproved
}

static char *tn_own shared;

char uses_an_owning_global(void) {
    return *shared; //~ unproved
}

const char *tn_ref forgets_to_return(int code) {
    if (code)
        return "error";
} //~ uninitialized

struct node *tn_own fills_one_value(void) {
    struct node *tn_own node = malloc(sizeof *node);
    if (node)
        node->next = NULL;
    return node;
}

struct node *tn_own fills_one_of_two(void) {
    struct node *tn_own nodes = malloc(2 * sizeof *nodes); //~ unproved
    if (nodes)
        nodes->next = NULL;
    return nodes;
}

void grows_numbers(int *tn_own *tn_mut numbers) {
    int *tn_own larger = realloc(*numbers, 80);
    if (larger)
        *numbers = larger;
}

void grows_pointers(struct node *tn_own *tn_mut nodes) {
    struct node *tn_own larger = realloc(*nodes, 80); //~ unproved
    if (larger)
        *nodes = larger;
}

int lets_the_library_keep_a_local(void) {
    char buffer[80];
    return setvbuf(stdout, buffer, _IOFBF, sizeof buffer); //~ unproved
}

const char *tn_ref returns_stack_memory(void) {
    return __builtin_alloca(4); //~ unproved
}

void hides_a_new_owner(void) {
    char *text = strdup("a"); //~ unproved
    tn_unsafe free(text);
}

void unannotated_reader(const char *text);

void believes_no_const(const char *tn_ref text) {
    unannotated_reader(text); //~ unproved
}
