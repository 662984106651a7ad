/* The failure path frees a field and leaves it set for the destructor. */
#pragma once

struct image {
    unsigned char *pixels;
    int width;
};

struct image *image_new(void);
int image_load(struct image *im, const char *data);
void image_free(struct image *im);
int show_image(const char *data);
