#include "shape.h"

int area_of(int corners) {
    struct shape *s = shape_new(corners);
    int area = s->class->area(s);
    s->class->destroy(s);
    return area;
}
