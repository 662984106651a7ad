#include "window.h"

void window_refresh(struct window *w, const char *wanted) {
    window_rename(w, wanted ? wanted : w->name);
}
