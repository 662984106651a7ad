/* The buffers of vectors, boxed slices and deques: growing, shrinking, sorting and dropping. */
#include <stdlib.h>
#include <string.h>

#include <tenure/deque.h>
#include <tenure/vec.h>

#include "drop.h"

enum { FIRST_BYTES = 64 };

static size_t bytes_for(size_t count, size_t size) {
    size_t bytes;
    return __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes;
}

tn_grown_ tn_array_grow_(void *data, size_t capacity, size_t length, size_t more, size_t size,
                         size_t align, bool must_succeed) {
    size_t needed = more > SIZE_MAX - length ? SIZE_MAX : length + more;
    size_t doubled = capacity ? bytes_for(capacity, 2) : FIRST_BYTES / (size ? size : 1);
    if (doubled > needed) {
        void *roomy = tn_try_realloc(data, bytes_for(doubled, size), align);
        if (roomy)
            return (tn_grown_){roomy, doubled};
    }
    void *exact = tn_try_realloc(data, bytes_for(needed, size), align);
    if (!exact && must_succeed)
        tn_out_of_memory(bytes_for(needed, size));
    return (tn_grown_){exact, exact ? needed : 0};
}

void *tn_array_shrink_(const tn_type *element, void *data, size_t length) {
    void *smaller = data ? tn_try_realloc(data, length * element->size, element->align) : NULL;
    return smaller ? smaller : data;
}

void *tn_array_zeroed_(const tn_type *element, size_t length, bool must_succeed) {
    size_t bytes = bytes_for(length, element->size);
    void *data = tn_try_alloc_zeroed(bytes, element->align);
    return must_succeed ? tn_heap_or_abort(data, bytes) : data;
}

static void drop_elements(const tn_type *element, char *data, size_t from, size_t to) {
    if (element->traits & TN_DROPS)
        for (size_t i = from; i < to; i++)
            tn_type_drop(element, data + i * element->size);
}

/* The length goes first, so that the cycle collector never sees a dropped element. */
void tn_array_truncate_(const tn_type *element, void *data, size_t *length, size_t new_length) {
    size_t old_length = *length;
    if (new_length < old_length) {
        *length = new_length;
        drop_elements(element, data, new_length, old_length);
    }
}

void tn_array_delete_(const tn_type *element, void *data, size_t length) {
    if (element->traits & TN_DROPS) {
        if (tn_drop_depth_ >= TN_DROP_DEPTH_LIMIT_) {
            tn_drop_deep_array(element, data, length);
            return;
        }
        tn_drop_depth_++;
        drop_elements(element, data, 0, length);
        if (!tn_drop_leave_(tn_free, data))
            return;
    }
    tn_free(data);
}

void tn_sort_(void *data, size_t length, size_t size,
              int (*compare)(const void *, const void *, void *), void *context) {
    if (length > 1)
        qsort_r(data, length, size, compare, context);
}

/* The elements that had wrapped round to the start move to just past the old end. */
void *tn_ring_grow_(void *data, tn_ring_ *ring, size_t size, size_t align) {
    size_t capacity = ring->capacity ? bytes_for(ring->capacity, 2) : 8;
    char *grown = tn_realloc(data, bytes_for(capacity, size), align);
    memcpy(grown + ring->capacity * size, grown, ring->first * size);
    ring->capacity = capacity;
    return grown;
}

void tn_ring_parts_(const tn_type *element, void *data, tn_ring_ ring, size_t length,
                    tn_part_visitor *visit, void *context) {
    size_t before_end = ring.capacity - ring.first;
    if (length)
        visit(context, element, (char *)data + ring.first * element->size,
              length < before_end ? length : before_end);
    if (length > before_end)
        visit(context, element, data, length - before_end);
}

static void reverse_bytes(char *bytes, size_t count) {
    for (size_t i = 0; i < count / 2; i++)
        tn_swap(&bytes[i], &bytes[count - 1 - i]);
}

/* The elements become an array first, so that the drop may be as deep as an array's. */
void tn_ring_delete_(const tn_type *element, void *data, tn_ring_ ring, size_t length) {
    char *bytes = data;
    if (!data)
        return;
    size_t size = element->size, before_end = ring.capacity - ring.first;
    if (element->traits & TN_DROPS && length <= before_end) {
        memmove(bytes, bytes + ring.first * size, length * size);
    } else if (element->traits & TN_DROPS) {
        memmove(bytes + (length - before_end) * size, bytes + ring.first * size, before_end * size);
        reverse_bytes(bytes, (length - before_end) * size);
        reverse_bytes(bytes + (length - before_end) * size, before_end * size);
        reverse_bytes(bytes, length * size);
    }
    tn_array_delete_(element, data, length);
}
