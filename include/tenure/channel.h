/* Channels: queues between threads, with no limit, for any number of senders and receivers.
 *
 *     TN_CHANNEL(int);
 *     tn_receiver(int) results = tn_channel(int);
 *     tn_sender(int) sender = tn_sender_for(int, results);
 *     tn_send(int, sender, 42);
 *     tn_drop(tn_sender_t(int), &sender);
 *     for (int number = 0; tn_receive(int, results, &number);)
 *         printf("%d\n", number);
 *
 * Both ends are described owners. Values that nobody received are dropped with the last receiver.
 */
#ifndef TENURE_CHANNEL_H
#define TENURE_CHANNEL_H

#include "thread.h"

#define tn_sender_t(T) TN_JOIN_(tn_sender_, T)
#define tn_receiver_t(T) TN_JOIN_(tn_receiver_, T)
#define tn_sender(T) tn_local(tn_sender_t(T))
#define tn_receiver(T) tn_local(tn_receiver_t(T))

/* Defines the two ends of a channel of a described type. */
#define TN_CHANNEL(T) TN_CHANNEL_(T)

/* The receiver of a new channel, which has no sender yet. */
#define tn_channel(T) TN_JOIN_(tn_channel_new_, T)()

/* Further ends of the same channel. */
#define tn_sender_for(T, receiver) TN_JOIN_(tn_channel_sender_, T)(receiver)
#define tn_sender_clone(T, sender) TN_JOIN_(tn_channel_clone_sender_, T)(sender)
#define tn_receiver_clone(T, receiver) TN_JOIN_(tn_channel_clone_receiver_, T)(receiver)

/* Never waits. When no receiver is left, it drops the value and is false. The value may hold only
 * borrows that are static. */
#define tn_send(T, sender, ...)                                                                    \
    TN_HAND_OVER_(TN_HELD_(TN_FRESH_), T, (__VA_ARGS__), tn_send_, sender)

/* Drops what `*out` holds, waits for the oldest value and stores it there. When there is none and
 * no sender is left, it is false. */
#define tn_receive(T, receiver, out) TN_JOIN_(tn_receive_, T)(receiver, out)

void *tn_channel_open_(const tn_type *type);
void *tn_channel_add_end_(const void *end, bool is_sender);
void tn_channel_drop_end_(void *end, bool is_sender);

/* Each gives the place of a value, which the caller copies before it calls the function after it.
 * Or else it gives NULL, and that is all. */
void *tn_channel_begin_send_(const void *end);
void tn_channel_end_send_(const void *end);
void *tn_channel_begin_receive_(const void *end);
void tn_channel_end_receive_(const void *end);

#define TN_CHANNEL_END_(End, is_sender)                                                            \
    TN_NAME_(End, struct End *tn_own, TN_DROPS | TN_USER_DROP_);                                   \
    TN_OWNER_(End, TN_KIND_OPAQUE, NULL, if (tn_old_) tn_channel_drop_end_(tn_old_, is_sender))

#define TN_CHANNEL_ADD_(name, End, From, is_sender)                                                \
    TN_INLINE_ End name(const struct From *tn_ref tn_end_)                                         \
        TN_BODY_({ return (End)tn_channel_add_end_(tn_end_, is_sender); })

#define TN_CHANNEL_(T)                                                                             \
    TN_REQUIRE_SENDABLE_(T);                                                                       \
    TN_CHANNEL_END_(tn_sender_##T, true)                                                           \
    TN_CHANNEL_END_(tn_receiver_##T, false)                                                        \
    TN_CHANNEL_ADD_(tn_channel_sender_##T, tn_sender_##T, tn_receiver_##T, true)                   \
    TN_CHANNEL_ADD_(tn_channel_clone_sender_##T, tn_sender_##T, tn_sender_##T, true)               \
    TN_CHANNEL_ADD_(tn_channel_clone_receiver_##T, tn_receiver_##T, tn_receiver_##T, false)        \
    TN_INLINE_ tn_receiver_##T tn_channel_new_##T(void)                                            \
        TN_BODY_({ return (tn_receiver_##T)tn_channel_open_(tn_type_##T()); })                     \
            TN_INLINE_ bool tn_send_##T(const struct tn_sender_##T *tn_ref tn_end_,                \
                                        T *TN_SENT_FOR_GOOD_ tn_value_) TN_BODY_({                 \
                void *tn_place_ = tn_channel_begin_send_(tn_end_);                                 \
                if (!tn_place_) {                                                                  \
                    tn_drop_##T(tn_value_);                                                        \
                    return false;                                                                  \
                }                                                                                  \
                __builtin_memcpy(tn_place_, tn_value_, sizeof(T));                                 \
                tn_channel_end_send_(tn_end_);                                                     \
                return true;                                                                       \
            }) TN_INLINE_ bool tn_receive_##T(const struct tn_receiver_##T *tn_ref tn_end_,        \
                                              T *tn_mut tn_out_) TN_BODY_({                        \
                tn_drop_##T(tn_out_);                                                              \
                void *tn_place_ = tn_channel_begin_receive_(tn_end_);                              \
                if (!tn_place_)                                                                    \
                    return false;                                                                  \
                __builtin_memcpy((void *)tn_out_, tn_place_, sizeof(T));                           \
                tn_channel_end_receive_(tn_end_);                                                  \
                return true;                                                                       \
            }) TN_END_

#endif
