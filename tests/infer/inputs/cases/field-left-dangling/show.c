#include "image.h"

int show_image(const char *data) {
    struct image *im = image_new();
    if (!im)
        return -1;
    int width = image_load(im, data) == 0 ? im->width : -1;
    image_free(im);
    return width;
}
