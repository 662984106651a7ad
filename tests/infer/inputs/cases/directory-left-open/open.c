#include "folder.h"
#include <dirent.h>
#include <stdio.h>

DIR *folder_open(const char *path) {
    DIR *d = opendir(path);
    if (!d)
        perror(path);
    return d;
}
