/* Correct uses of the C library that look like faults. */
#pragma once

int count_fields(const char *line);
void log_release(void);
int resolved_length(const char *path);
char *rendered(int n);
int first_of(const char *path);
int first_by_name(const char *path);
