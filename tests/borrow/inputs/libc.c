/* Everyday uses of C and its library under --strict, and those that no prototype shows to be wrong.
 */
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <tenure.h>

tn_strict;

struct buffer {
    char *tn_own data;
    size_t size;
};

void may_shrink_to_nothing(struct buffer *tn_mut buffer) {
    char *tn_own data = realloc(buffer->data, buffer->size * 2); //~ move-out-of-borrow
    if (data)
        buffer->data = data;
}

void grows(struct buffer *tn_mut buffer, size_t needed) {
    size_t size = buffer->size ? buffer->size * 2 : 8;
    while (size < needed)
        size *= 2;
    char *tn_own data = realloc(buffer->data, size);
    if (data)
        buffer->data = data;
}

void resizes(struct buffer *tn_mut buffer) {
    if (buffer->size == 0)
        return;
    char *tn_own data = reallocarray(buffer->data, buffer->size, 4);
    if (data)
        buffer->data = data;
}

void resizes_or_aborts(struct buffer *tn_mut buffer) {
    char *tn_own data = realloc(buffer->data, buffer->size);
    if (!data)
        abort();
    buffer->data = data;
}

static jmp_buf handler;

static void fail(void) {
    longjmp(handler, 1);
}

static void (*const on_error)(void) = fail;

void jumps_over_a_hole(struct buffer *tn_mut buffer) {
    free(buffer->data); //~ move-out-of-borrow
    fail();
    buffer->data = NULL;
}

void jumps_through_a_pointer(char *tn_own text) {
    on_error(); //~ jump-past-owner
    free(text);
}

void jumps_with_a_local(const char *tn_ref *tn_mut message) {
    char text[] = "bad";
    *message = text; //~ outlives-referent
    fail();
}

void ends_the_thread(void) {
    tn_local(tn_string) text = tn_string_format("a");
    pthread_exit(NULL); //~ jump-past-owner
}

static _Thread_local char mine[8];
static const char *tn_ref seen;

void shares_a_thread_local(void) {
    puts(mine);
    seen = mine; //~ outlives-referent
}

void measures_an_array(char *tn_own text) {
    (void)sizeof(char[(free(text), 1)]);
    free(text); //~ use-after-move
}

void casts_to_an_array(char *tn_own text, size_t address) {
    (void)(char(*)[(free(text), 1)])address;
    free(text); //~ use-after-move
}

void names_an_array(char *tn_own first, char *tn_own second) {
    typedef char Row[(free(first), 1)];
    char(*row)[(free(second), 1)] = NULL;
    free(first);  //~ use-after-move
    free(second); //~ use-after-move
}

char sets_one_element(int which) {
    const char *tn_ref words[2];
    words[0] = "a";
    return words[which][0]; //~ uninitialized
}

void leaves_a_pointer_with_the_library(char *tn_mut text) {
    struct iovec part = {text, 1}; //~ unproved
    writev(1, &part, 1);
    strtok(text, " "); //~ unproved
}

long reads_lines(void) {
    char *tn_own line = NULL;
    char *tn_ref end = NULL;
    size_t size = 0;
    long sum = 0;
    while (getline(&line, &size, stdin) > 0)
        if (strtol(line, &end, 10))
            sum += *end;
    free(line);
    return sum;
}

void keeps_a_line(char *tn_own *tn_mut line, size_t size) {
    const char *tn_ref before = *line;
    getline(line, &size, stdin); //~ mutable-and-shared
    puts(before);
}

void splits(char *tn_own text) {
    char *tn_mut rest;
    for (char *tn_ref word = strtok_r(text, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        puts(word);
    free(text); //~ use-while-borrowed
    strtok_r(NULL, " ", &rest);
}

static int by_number(const void *tn_ref a, const void *tn_ref b) {
    return *(const int *)a - *(const int *)b;
}

int takes(void *tn_own a, const void *tn_ref b);

void sorts(int *tn_mut numbers) {
    qsort(numbers, 2, sizeof *numbers, by_number);
    qsort(numbers, 2, sizeof *numbers,
          (int (*)(const void *, const void *))takes); //~ signature-mismatch
}

static void say(const char *tn_ref format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
}

void keep(int count, ...);

void formats(char *tn_own text) {
    say("%s", text);
    keep(1, text); //~ unproved
    free(text);
    say("%s", text); //~ use-after-move
}

struct counters {
    atomic_int hits;
    int plain;
};

void counts(struct counters *tn_ref shared) {
    atomic_fetch_add(&shared->hits, 1);
    shared->plain++; //~ write-through-shared
}

void follows_a_flag(bool wanted, bool other) {
    char *tn_own text = NULL;
    if (wanted)
        text = strdup("a");
    if (wanted)
        free(text);
    char *tn_own lost = NULL;
    if (wanted)
        lost = strdup("a");
    wanted = other;
    if (wanted)
        free(lost);
} //~ leak

struct node {
    struct node *tn_own next;
};

void appends(struct node *tn_own *tn_out list, struct node *tn_own *tn_mut other) {
    *list = NULL;
    struct node *tn_own *tn_mut tail = list;
    for (int i = 0; i < 3 && (*tail = calloc(1, sizeof **tail)); i++)
        tail = &(*tail)->next;
    tail = other;
    *tail = NULL; //~ leak
}
