#include "spawn.h"
#include <fcntl.h>
#include <unistd.h>

int silence_input(void) {
    int fd = open("/dev/null", O_RDWR);
    if (fd < 0)
        return -1;
    dup2(fd, STDIN_FILENO);
    if (fd > STDERR_FILENO)
        close(fd);
    return 0;
}

void fill_standard_streams(void) {
    int fd;
    while ((fd = open("/dev/null", O_RDWR)) >= 0 && fd <= 2)
        continue;
    if (fd > 2)
        close(fd);
}
