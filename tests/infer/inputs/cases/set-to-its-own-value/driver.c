#include "window.h"
#include <stdlib.h>
#include <string.h>

int main(void) {
    struct window w = {strdup("shell")};
    window_refresh(&w, NULL);
    free(w.name);
    return 0;
}
