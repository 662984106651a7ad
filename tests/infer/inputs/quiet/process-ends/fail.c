#include "tool.h"
#include <stdio.h>
#include <stdlib.h>

void report(int fatal, const char *why) {
    fputs(why, stderr);
    if (fatal)
        exit(1);
}

void usage(void) {
    report(1, "usage: tool [NAME]\n");
}
