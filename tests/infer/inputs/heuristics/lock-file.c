#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

int claim(const char *path) {
    int file = open(path, O_RDWR);
    if (file < 0)
        return -1;
    if (flock(file, LOCK_EX) < 0) {
        close(file);
        return -1;
    }
    return 0;
}
