#include "spawn.h"
#include <stddef.h>
#include <unistd.h>

int spawn_reader(const char *program, int *child) {
    int ends[2];
    if (pipe(ends) == -1)
        return -1;
    switch (*child = fork()) {
    case -1:
        close(ends[0]);
        close(ends[1]);
        return -1;
    case 0:
        close(ends[0]);
        if (ends[1] != STDOUT_FILENO) {
            dup2(ends[1], STDOUT_FILENO);
            close(ends[1]);
        }
        execlp(program, program, (char *)NULL);
        _exit(127);
    }
    close(ends[1]);
    return ends[0];
}
