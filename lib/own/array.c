/* The buffers of vectors and boxed slices: growing, shrinking and dropping them. */
#include <tenure/vec.h>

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

typedef struct {
    const tn_type *element;
    void *data;
    size_t length;
} Deletion;

static void resume_deletion(void *record) {
    Deletion deletion = *(Deletion *)record;
    tn_free(record);
    tn_array_delete_(deletion.element, deletion.data, deletion.length);
}

void tn_array_delete_(const tn_type *element, void *data, size_t length) {
    if (element->traits & TN_DROPS) {
        if (tn_drop_depth_ >= TN_DROP_DEPTH_LIMIT_) {
            Deletion *record = tn_alloc(sizeof *record, _Alignof(Deletion));
            *record = (Deletion){element, data, length};
            tn_drop_later_(resume_deletion, record);
            return;
        }
        tn_drop_depth_++;
        drop_elements(element, data, 0, length);
        if (!tn_drop_leave_(tn_free, data))
            return;
    }
    tn_free(data);
}
