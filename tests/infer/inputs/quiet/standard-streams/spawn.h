/* Descriptors are moved onto the standard streams, in a child and in a daemon. */
#pragma once

int silence_input(void);
void fill_standard_streams(void);
int spawn_reader(const char *program, int *child);
