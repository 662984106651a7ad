/* A channel is a list of blocks with a lock at each end, so senders and receivers do not meet.
 *
 * `sent` publishes the values. A receiver that finds none keeps its lock while it waits, so at most
 * one sleeps on the channel and the others queue for that lock. It says that it sleeps under the
 * senders' lock, which is why a sender needs no fence to see that.
 */
#include <tenure/channel.h>
#include <tenure/heap.h>
#include <tenure/mutex.h>

#include "futex.h"

enum { BLOCK_BYTES = 2048, SPINS = 7 };

typedef struct Block {
    struct Block *next;
} Block;

typedef struct {
    int32_t lock;
    Block *block;
    size_t used; /* of the block's values */
} End;

typedef struct {
    const tn_type *type;
    size_t offset, per_block; /* of the values in a block */
    size_t ends;              /* of both kinds; the last one frees the channel */
    struct TN_CACHE_PADDED {
        End tail;
        size_t sent, senders, receivers;
        int32_t is_awaited;
    };
    struct TN_CACHE_PADDED {
        End head;
        size_t received, known; /* `sent`, when it was last read */
    };
} Channel;

static Block *new_block(const Channel *channel) {
    const tn_type *type = channel->type;
    Block *block = tn_alloc(channel->offset + channel->per_block * type->size, channel->offset);
    block->next = NULL;
    return block;
}

static void *next_place(const Channel *channel, End *end) {
    return (char *)end->block + channel->offset + end->used++ * channel->type->size;
}

void *tn_channel_open_(const tn_type *type) {
    Channel *channel = tn_alloc(sizeof *channel, _Alignof(Channel));
    *channel = (Channel){.type = type,
                         .offset = type->align > sizeof(Block) ? type->align : sizeof(Block),
                         .per_block = BLOCK_BYTES / (type->size + 1) + 1,
                         .ends = 1,
                         .receivers = 1};
    channel->head.block = channel->tail.block = new_block(channel);
    return channel;
}

void *tn_channel_add_end_(const void *end, bool is_sender) {
    Channel *channel = (Channel *)end;
    __atomic_fetch_add(&channel->ends, 1, __ATOMIC_RELAXED);
    tn_lock_take_(&channel->tail.lock);
    ++*(is_sender ? &channel->senders : &channel->receivers);
    tn_lock_give_(&channel->tail.lock);
    return channel;
}

static void unlock_and_wake(Channel *channel) {
    bool is_awaited = __atomic_load_n(&channel->is_awaited, __ATOMIC_RELAXED);
    if (is_awaited)
        __atomic_store_n(&channel->is_awaited, false, __ATOMIC_RELAXED);
    tn_lock_give_(&channel->tail.lock);
    if (is_awaited)
        futex_wake_one(&channel->is_awaited);
}

void *tn_channel_begin_send_(const void *end) {
    Channel *channel = (Channel *)end;
    End *tail = &channel->tail;
    tn_lock_take_(&tail->lock);
    if (!channel->receivers) {
        tn_lock_give_(&tail->lock);
        return NULL;
    }
    if (tail->used == channel->per_block) {
        tail->block = tail->block->next = new_block(channel);
        tail->used = 0;
    }
    return next_place(channel, tail);
}

void tn_channel_end_send_(const void *end) {
    Channel *channel = (Channel *)end;
    __atomic_store_n(&channel->sent, channel->sent + 1, __ATOMIC_RELEASE);
    unlock_and_wake(channel);
}

static bool has_value(Channel *channel) {
    channel->known = __atomic_load_n(&channel->sent, __ATOMIC_ACQUIRE);
    return channel->known != channel->received;
}

/* False when no value will come. */
static bool await_value(Channel *channel) {
    for (int round = 0; round < SPINS; round++) {
        if (has_value(channel))
            return true;
        for (int i = 0; i < 4 << round; i++)
            spin_once();
    }
    for (;;) {
        tn_lock_take_(&channel->tail.lock);
        bool is_ready = has_value(channel), must_wait = !is_ready && channel->senders;
        __atomic_store_n(&channel->is_awaited, must_wait, __ATOMIC_RELAXED);
        tn_lock_give_(&channel->tail.lock);
        if (!must_wait)
            return is_ready;
        futex_sleep(&channel->is_awaited, true);
    }
}

static void *take_oldest(Channel *channel) {
    End *head = &channel->head;
    if (head->used == channel->per_block) {
        Block *spent = head->block;
        head->block = spent->next;
        head->used = 0;
        tn_free(spent);
    }
    channel->received++;
    return next_place(channel, head);
}

void *tn_channel_begin_receive_(const void *end) {
    Channel *channel = (Channel *)end;
    tn_lock_take_(&channel->head.lock);
    if (channel->received != channel->known || await_value(channel))
        return take_oldest(channel);
    tn_lock_give_(&channel->head.lock);
    return NULL;
}

void tn_channel_end_receive_(const void *end) {
    tn_lock_give_(&((Channel *)end)->head.lock);
}

void tn_channel_drop_end_(void *end, bool is_sender) {
    Channel *channel = end;
    tn_lock_take_(&channel->tail.lock);
    bool is_last = !--*(is_sender ? &channel->senders : &channel->receivers);
    unlock_and_wake(channel);
    /* Nothing can be sent or received any more, so the rest is this thread's. */
    while (is_last && !is_sender && has_value(channel))
        tn_type_drop(channel->type, take_oldest(channel));
    if (__atomic_sub_fetch(&channel->ends, 1, __ATOMIC_ACQ_REL) == 0) {
        tn_free(channel->head.block);
        tn_free(channel);
    }
}
