#include "source.h"
#include <stdio.h>
#include <unistd.h>

int first_byte(const char *path) {
    int fd = source_open(path);
    if (fd < 0)
        return -1;
    FILE *in = fdopen(fd, "r");
    if (!in) {
        close(fd);
        return -1;
    }
    int byte = fgetc(in);
    fclose(in);
#ifndef FIXED
    close(fd);
#endif
    return byte;
}
