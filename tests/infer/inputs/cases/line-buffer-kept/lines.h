/* getline leaves a buffer even when it reads nothing. */
#pragma once
#include <stdio.h>

int next_line(FILE *in, char **line, size_t *capacity);
int count_lines(const char *path);
