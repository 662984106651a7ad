/* Does for descriptors what AddressSanitizer does for memory. Link with --wrap=close. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static int open_at_start;

static int count_open(void) {
    int count = 0;
    for (int fd = 0; fd < 256; fd++)
        count += fcntl(fd, F_GETFD) != -1;
    return count;
}

static void fail(const char *message) {
    fputs(message, stderr);
    _exit(1);
}

__attribute__((constructor)) static void note_start(void) {
    open_at_start = count_open();
}

__attribute__((destructor)) static void check_end(void) {
    if (count_open() > open_at_start)
        fail("ERROR: descriptor leaked\n");
}

int __real_close(int fd);

int __wrap_close(int fd) {
    int result = __real_close(fd);
    if (result != 0 && errno == EBADF && fd >= 0)
        fail("ERROR: descriptor closed twice\n");
    return result;
}
