/* Loops release exactly the elements that were filled. */
#pragma once

char **rows_new(const char *const *texts, int count);
void rows_free(char **rows);
void copy_rows(const char *const *texts, int count);
int open_three(const char *path);
void fill_six(void);
