/* The range of a heap: its blocks, the holes in them, and finding the objects they hold. */
#ifndef TENURE_GC_SPACE_H
#define TENURE_GC_SPACE_H

#include "bits.h"
#include "object.h"

#pragma GCC visibility push(hidden)

#define NO_BLOCK SIZE_MAX

/* A larger object is given a region apart, so that it does not make us pass over small holes. */
enum { LARGEST_SMALL = 256 };

bool tn_space_reserve(Heap *heap, size_t limit);
void tn_space_unreserve(Heap *heap);

/* The first of `count` adjacent blocks, or NO_BLOCK. */
size_t tn_space_take(Heap *heap, size_t count, BlockUse use);
void tn_space_release(Heap *heap, size_t block);

/* Gives the system the memory of all free blocks but the first `spare` bytes of them. */
void tn_space_discard(Heap *heap, size_t spare);

/* A whole free block, or a hole in an old one, of at least `size` bytes; else an empty region. */
Region tn_space_take_young(Heap *heap);
Region tn_space_take_old(Heap *heap, size_t lane, size_t size);

/* Enters the objects from `start` to `end` in the bitmaps. */
void tn_space_record(Heap *heap, uintptr_t start, uintptr_t end);

/* Makes a young block old, with all its objects. The bitmaps must be complete. */
void tn_space_promote(Heap *heap, size_t block);

/* Records what has been put in the open regions, so that the bitmaps are complete. */
void tn_space_flush(Heap *heap);
void tn_space_flush_lane(Heap *heap, size_t lane);

/* The same, and forget what was free in the lanes, or in all regions. */
void tn_space_close_lanes(Heap *heap);
void tn_space_close_regions(Heap *heap);

/* Room in the old space for an ordinary object, or 0. */
uintptr_t tn_space_allocate_old(Heap *heap, size_t size);

/* Frees what the finished marking did not reach, and lists the blocks with holes. */
void tn_space_sweep(Heap *heap);

/* The object whose header or value holds that address, or NULL. Any number may be asked about. */
void *tn_space_find_object(const Heap *heap, uintptr_t address);

typedef void ObjectVisitor(void *context, void *object);
void tn_space_each_object(const Heap *heap, size_t block, ObjectVisitor *visit, void *context);

/* Survivors keep to their lanes, or holes among one size would be filled with another. */
static inline size_t survivor_lane(size_t size) {
    return size > LARGEST_SMALL ? ANY_LANE : tn_gc_lane_(size / WORD);
}

#pragma GCC visibility pop

#endif
