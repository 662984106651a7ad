#include "scene.h"
#include <stdlib.h>

int main(void) {
    struct scene s = {0};
    scene_push(&s);
    scene_split(&s, 0);
    free(s.shapes);
    return 0;
}
