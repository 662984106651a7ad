/* The array of a split is released, and its elements are not. */
#pragma once

char **split_words(const char *line, int *count);
void free_words(char **words, int count);
int count_long_words(const char *line);
