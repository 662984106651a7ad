#include "image.h"

int main(void) {
    show_image("GIF");
    return 0;
}
