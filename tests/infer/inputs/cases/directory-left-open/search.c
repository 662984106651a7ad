#include "folder.h"
#include <dirent.h>
#include <stdbool.h>
#include <string.h>

bool folder_has(const char *path, const char *name) {
    DIR *d = folder_open(path);
    if (!d)
        return false;
    for (struct dirent *e; (e = readdir(d));) {
        if (strcmp(e->d_name, name) == 0) {
#ifdef FIXED
            closedir(d);
#endif
            return true;
        }
    }
    closedir(d);
    return false;
}
