/* Checking the heap's invariants, in the terms of the program that broke them. */
#include "space.h"

typedef struct {
    Heap *heap;
    uint64_t *starts; /* a bit at each object's address */
    void *object;
} Verifier;

static void note_start(void *context, void *object) {
    Verifier *verifier = context;
    uint64_t header = *header_of(object);
    if (is_forwarded(header) || !tn_plans[plan_number(header)] || !object_words(object))
        tn_panic("the header of the collected object at %p has been overwritten", object);
    bits_set(verifier->starts, word_index(verifier->heap, object));
}

static const char *field_name(const tn_type *type, size_t offset) {
    const tn_field *nearest = type->fields;
    for (const tn_field *field = nearest; field < type->fields + type->field_count; field++)
        if (field->offset <= offset &&
            (nearest->offset > offset || field->offset > nearest->offset))
            nearest = field;
    return nearest->name;
}

static void verify_slot(void *context, Slot *slot) {
    const Verifier *verifier = context;
    const Heap *heap = verifier->heap;
    void *target = *slot;
    const char *fault = NULL;
    if (!target)
        return;
    if (!heap_contains(heap, target) || block_index(heap, target) >= heap->blocks_touched ||
        (uintptr_t)target % WORD || !bits_test(verifier->starts, word_index(heap, target)))
        fault = "which is not an object of this heap";
    else if (is_young(heap, target) && !is_young(heap, slot) &&
             !bits_test(heap->remembered_bits, word_index(heap, slot)))
        fault = "which was stored without tn_gc_set";
    if (fault) {
        const tn_type *type = object_plan(verifier->object)->type;
        tn_panic("%s.%s of the collected object at %p holds %p, %s", type->name,
                 field_name(type, (size_t)((char *)slot - (char *)verifier->object)),
                 verifier->object, target, fault);
    }
}

static void verify_object(void *context, void *object) {
    ((Verifier *)context)->object = object;
    slots_visit(object, verify_slot, context);
}

void tn_gc_verify(tn_gc_heap *heap) {
    Heap *self = heap_of(heap);
    tn_space_flush(self);
    Verifier verifier = {self,
                         .starts = tn_alloc_zeroed(self->blocks_touched * BLOCK_WORDS / 8, WORD)};
    for (size_t block = 0; block < self->blocks_touched; block++)
        tn_space_each_object(self, block, note_start, &verifier);
    for (size_t block = 0; block < self->blocks_touched; block++)
        tn_space_each_object(self, block, verify_object, &verifier);
    tn_free(verifier.starts);
}
