/* Only a path whose conditions agree with each other can hold a fault. */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

void tests_another_bit(unsigned flags) {
    char *name = NULL;
    if (flags & 2)
        name = strdup("x");
    if (flags & 4)
        free(name);
} //~ leak

void tests_the_same_bit(unsigned flags) {
    char *name = NULL;
    if (flags & 2)
        name = strdup("x");
    if ((flags & 2) != 0)
        free(name);
}

int returns_past_the_clean_up(int n) {
    char *name = strdup("x");
    if (n < 0)
        goto done;
    if (n == 0)
        return 0; //~ leak
    n++;
done:
    free(name);
    return n;
}

void releases_on_each_turn(int n) {
    char *name = strdup("x");
    do
        free(name); //~ double-free
    while (n-- > 0);
}

void renews_on_each_turn(int n) {
    for (int i = 0; i < n; i++) {
        char *name = strdup("x");
        free(name);
    }
}

struct parcel {
    char *label;
};

void empties_its_own_copy(struct parcel parcel) {
    free(parcel.label);
}

int is_frayed(int question);

void leaks_among_many_optional_owners(int leaves) {
    char *rope = malloc(1), *hat = malloc(1), *map = malloc(1), *cup = malloc(1), *pen = malloc(1);
    if (leaves & 1)
        free(hat);
    if (leaves & 2)
        free(map);
    if (leaves & 4)
        free(cup);
    if (leaves & 8)
        free(pen);
    int is_gone = is_frayed(1);
    if (is_gone)
        free(rope);
    if (!(leaves & 1))
        free(hat);
    if (!(leaves & 2))
        free(map);
    if (!(leaves & 4))
        free(cup);
    if (!(leaves & 8))
        free(pen);
    if (!is_gone && is_frayed(2))
        free(rope);
} //~ leak

/* Both jumps lose the block's variable before they meet, and only the second can be taken. */
int jumps_meet_at_one_label(int count, const int *sizes) {
    for (int i = 0; i < count; i++) {
        char *row = malloc(8);
        if (!row)
            return -1;
        if (sizes[i] > 9 && sizes[i] < 3)
            goto failed;
        if (sizes[i] == 5)
            goto failed; //~ leak
        free(row);
    }
    return 0;
failed:
    return -1;
}

void announce_step(int);

/* Only the last of 32 ways to the allocation goes on to lose it. */
int needs_every_earlier_branch(int a, int b, int c, int d, int e) {
    if (a) announce_step(1);
    if (b) announce_step(2);
    if (c) announce_step(3);
    if (d) announce_step(4);
    if (e) announce_step(5);
    char *ticket = malloc(8);
    if (a && b && c && d && e)
        return -1; //~ leak
    free(ticket);
    return 0;
}
