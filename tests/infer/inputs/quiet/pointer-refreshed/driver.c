#include "buffer.h"

int main(void) {
    frame_text("some text");
    return 0;
}
