#include "names.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void print_names(void) {
    for (int i = 0; i < 3; i++) {
        const char *folder = home_folder();
        const char *name = numbered(square(i));
        if (folder && name)
            printf("%s/%s\n", folder, name);
    }
    char *setting = strdup("QUIET=1");
    if (setting)
        putenv(setting);
}
