#include "document.h"
#include <stdio.h>

void close_and_log(struct document *d) {
    const char *title = document_title(d);
#ifdef FIXED
    printf("closed %s.\n", title);
#endif
    document_close(d);
#ifndef FIXED
    printf("closed %s.\n", title);
#endif
}
