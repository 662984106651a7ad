/* Allocators hand out an aligned address, or one past a header of varying size. */
#pragma once
#include <stddef.h>

void *aligned_get(size_t size);
void aligned_put(void *p);
char *string_new(size_t length);
char *string_grow(char *s, size_t length);
void string_free(char *s);
void use_blocks(size_t size);
