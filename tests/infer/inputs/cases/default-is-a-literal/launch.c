#include "editor.h"
#include <stdio.h>
#include <stdlib.h>

int launch_editor(const char *configured) {
    char *name = editor_name(configured);
    if (!name)
        return -1;
    puts(name);
    free(name);
    return 0;
}
