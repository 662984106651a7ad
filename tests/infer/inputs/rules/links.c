/* A place that is read again may have moved on, by a write that is known under another name. */
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct link {
    struct link *next, *previous;
};

struct message {
    char *text;
    struct link link;
};

static void unlink_entry(struct link *entry) {
    entry->next->previous = entry->previous;
    entry->previous->next = entry->next;
}

void empties_a_ring(struct link *ring) {
    while (ring->next != ring) {
        struct message *first =
            (struct message *)((char *)ring->next - offsetof(struct message, link));
        unlink_entry(&first->link);
        free(first->text);
        free(first);
    }
}

struct entry {
    struct entry *next;
    void *data;
};

struct queue {
    struct entry *first, *last;
};

static void *pop(struct queue *queue) {
    struct entry *entry = queue->first;
    if (!entry)
        return NULL;
    void *data = entry->data;
    queue->first = entry->next;
    if (queue->last == entry)
        queue->last = NULL;
    free(entry);
    return data;
}

void empties_a_queue(struct queue *queue) {
    while (queue->first)
        free(pop(queue));
}

void releases_the_same_each_turn(struct entry *entry, int count) {
    for (int i = 0; i < count; i++)
        free(entry->data); //~ double-free
}

struct set {
    intptr_t leaves_offset;
    int count;
};

void follows_a_relative_pointer(struct set *set) {
    free((void *)((intptr_t)set + set->leaves_offset));
    free(set);
}

struct buffer {
    char *bytes;
    size_t used, size;
};

static char *make_room(struct buffer *buffer, size_t more) {
    if (buffer->used + more > buffer->size) {
        buffer->size = buffer->used + more;
        buffer->bytes = realloc(buffer->bytes, buffer->size);
        if (!buffer->bytes)
            abort();
    }
    return buffer->bytes + buffer->used;
}

char room_was_kept_ahead(struct buffer *buffer) {
    char *start = make_room(buffer, 64);
    make_room(buffer, 8);
    return *start;
}

char no_room_was_kept(struct buffer *buffer) {
    char *start = buffer->bytes;
    make_room(buffer, 8);
    return *start; //~ use-after-free
}
