#include "toolkit.h"
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

static void clicked(void *data) {
    free(data);
}

static void count_one(void *data) {
    ++*(int *)data;
}

int build_dialog(const char *path) {
    struct widget *button = toolkit_button("Go");
    toolkit_on_click(button, clicked, strdup(path));
    struct request r = {strdup(path), open(path, O_RDONLY)};
    toolkit_submit(&r);
    toolkit_watch(open(path, O_RDONLY));
    free(toolkit_text(button));
    int count = 0;
    toolkit_each(count_one, &count);
    return count;
}
