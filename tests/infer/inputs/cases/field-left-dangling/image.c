#include "image.h"
#include <stdlib.h>

struct image *image_new(void) {
    return calloc(1, sizeof(struct image));
}

int image_load(struct image *im, const char *data) {
    im->pixels = malloc(64);
    if (!im->pixels)
        return -1;
    if (data[0] != 'P') {
        free(im->pixels);
#ifdef FIXED
        im->pixels = NULL;
#endif
        return -1;
    }
    im->width = 8;
    return 0;
}

void image_free(struct image *im) {
    free(im->pixels);
    free(im);
}
