#include "listing.h"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

bool listing_each_number(const char *path, NumberVisitor *visit, void *context) {
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return false;
    static _Alignas(struct dirent64) char entries[4096];
    ssize_t size;
    while ((size = getdents64(folder, entries, sizeof entries)) > 0) {
        for (char *next = entries; next < entries + size;) {
            const struct dirent64 *entry = (struct dirent64 *)next;
            next += entry->d_reclen;
            int number = 0;
            const char *digit = entry->d_name;
            for (; *digit >= '0' && *digit <= '9'; digit++)
                number = number * 10 + (*digit - '0');
            if (!*digit)
                visit(folder, entry->d_name, number, context);
        }
    }
    close(folder);
    return size == 0;
}
