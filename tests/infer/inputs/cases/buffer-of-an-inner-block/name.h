/* The buffer's block ends before the pointer is used. */
#pragma once
#include <stddef.h>

char *shorten(char *into, size_t size, const char *name);
int width_of_name(const char *name, int narrow);
