/* What is held when the process ends, or when main returns, is no leak. */
#pragma once
#include <stdio.h>

struct tool {
    char *name;
    FILE *log;
};

void report(int fatal, const char *why);
void usage(void);
