/* A thread is one block: this record, then the value that it works on. */
#include <pthread.h>
#include <string.h>

#include <tenure/heap.h>
#include <tenure/thread.h>

typedef struct Thread {
    struct Thread *older; /* in its scope */
    pthread_t id;
    const tn_type *type;
    void *value;
    tn_caller_ *caller;
    void (*function)(void);
    bool is_scoped;
} Thread;

struct tn_scope_state_ {
    Thread *newest;
};

static void *run(void *argument) {
    Thread *thread = argument;
    thread->caller(thread->function, thread->value);
    if (thread->is_scoped) /* nobody can ask for it, and a sender in it should hang up now */
        tn_type_drop(thread->type, thread->value);
    return NULL;
}

void *tn_thread_start_(tn_scope_t *scope, const tn_type *type, const void *value,
                       tn_caller_ *caller, void (*function)(void)) {
    /* On cache lines of its own, as the blocks of two threads would otherwise be neighbours. */
    size_t align = type->align > 128 ? type->align : 128,
           offset = (sizeof(Thread) + type->align - 1) & -type->align;
    Thread *thread = tn_alloc((offset + type->size + align - 1) & -align, align);
    *thread = (Thread){.older = scope ? scope->newest : NULL,
                       .type = type,
                       .value = memcpy((char *)thread + offset, value, type->size),
                       .caller = caller,
                       .function = function,
                       .is_scoped = scope};
    int error = pthread_create(&thread->id, NULL, run, thread);
    if (error)
        tn_panic("cannot start a thread: %s", strerror(error));
    if (scope)
        scope->newest = thread;
    return thread;
}

void tn_thread_join_(void *handle, void *out) {
    Thread *thread = handle;
    if (!thread)
        tn_panic("an empty thread is joined");
    int error = pthread_join(thread->id, NULL);
    if (error)
        tn_panic("cannot join a thread: %s", strerror(error));
    if (out)
        memcpy(out, thread->value, thread->type->size);
    else if (!thread->is_scoped)
        tn_type_drop(thread->type, thread->value);
    tn_free(thread);
}

tn_scope_t *tn_scope_begin_(void) {
    return tn_alloc_zeroed(sizeof(tn_scope_t), _Alignof(tn_scope_t));
}

void tn_scope_end_(tn_scope_t **scope) {
    for (Thread *thread = (*scope)->newest, *older; thread; thread = older) {
        older = thread->older;
        tn_thread_join_(thread, NULL);
    }
    tn_free(*scope);
}
