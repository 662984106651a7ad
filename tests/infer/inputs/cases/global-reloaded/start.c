#include "theme.h"

void theme_start(const char *preferred) {
    theme_load("plain");
    if (preferred)
        theme_load(preferred);
    theme_unload();
}
