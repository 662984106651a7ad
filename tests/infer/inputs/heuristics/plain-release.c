/* A frame has a destructor, which `picture_free` does not call. */
#include <stdlib.h>
#include <string.h>

struct frame { char *motto; };
struct picture { struct frame *frame; };

void frame_engrave(struct frame *frame, const char *motto) {
    free(frame->motto);
    frame->motto = strdup(motto);
}

void frame_free(struct frame *frame) {
    free(frame->motto);
    free(frame);
}

void picture_free(struct picture *picture) {
    free(picture->frame);
    free(picture);
}
