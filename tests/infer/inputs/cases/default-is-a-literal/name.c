#include "editor.h"
#include <string.h>

char *editor_name(const char *configured) {
    if (configured && *configured)
        return strdup(configured);
#ifdef FIXED
    return strdup("vi");
#else
    return "vi";
#endif
}
