/* Nothing is lost on a path that crashes or ends the process, nor on one that cannot be taken. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int crashes_when_it_cannot_grow(size_t count) {
    int *numbers = malloc(sizeof *numbers);
    if (!numbers)
        return -1;
    if (count > 1)
        numbers = realloc(numbers, count * sizeof *numbers);
    int *last = numbers + count;
    last[-1] = 0;
    free(numbers);
    return 0;
}

int returns_when_it_cannot_grow(size_t count) {
    int *numbers = malloc(sizeof *numbers);
    if (!numbers)
        return -1;
    if (count > 1)
        numbers = realloc(numbers, count * sizeof *numbers); //~ leak
    if (!numbers)
        return -1;
    numbers[count - 1] = 0;
    free(numbers);
    return 0;
}

void drops_elements(int count, int ends) {
    char **names = malloc(count * sizeof *names);
    if (!names)
        return;
    for (int i = 0; i < count; i++)
        names[i] = strdup("x");
    if (ends) {
        free(names);
        _exit(1);
    }
    free(names); //~ leak
}

void closes_under_its_stream(const char *command) {
    int ends[2];
    if (pipe(ends))
        return;
    FILE *stream = fdopen(ends[0], "r");
    if (!stream)
        _exit(1);
    if (!fork()) {
        close(ends[0]);
        execl(command, command, NULL);
        _exit(1);
    }
    close(ends[1]);
    fclose(stream);
}

static pid_t start(char **name) {
    pid_t child = fork();
    if (child == 0)
        _exit(0);
    if (child == -1)
        return -1;
    *name = strdup("child");
    return child;
}

void no_other_failure_than_minus_one(void) {
    char *name;
    if (start(&name) >= 0)
        free(name);
}

void cannot_be_less_and_greater(int wanted, int present, char **kept) {
    char *block = NULL;
    if (present < wanted)
        block = malloc(8);
    if (present > wanted)
        return;
    *kept = block;
}

void takes_both_turns(char **kept) {
    char *table = NULL;
    for (int pass = 0; pass < 2; pass++) {
        if (pass)
            *kept = table;
        else
            table = malloc(8);
    }
}

void takes_one_turn(char **kept) {
    char *table = NULL;
    for (int pass = 0; pass < 1; pass++) {
        if (pass)
            *kept = table;
        else
            table = malloc(8);
    }
} //~ leak

struct relocatable {
    intptr_t distance;
};

void keeps_a_distance(struct relocatable *owner) {
    char *block = malloc(8);
    owner->distance = (intptr_t)block - (intptr_t)owner;
}

struct node {
    struct node *next;
    int is_empty;
};

void unlink_node(struct node **link);

static void remove_node(struct node **link) {
    struct node *node = *link;
    unlink_node(link);
    free(node);
}

/* Whoever asks whether a released node is still linked expects to hear that it is not. */
void steps_past_what_stays(struct node **link) {
    for (struct node *node = *link; node; node = *link) {
        if (node->is_empty)
            remove_node(link);
        if (*link == node)
            link = &node->next;
    }
}
