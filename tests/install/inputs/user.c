#include <stdio.h>
#include <tenure.h>

typedef struct {
    int width, height;
} Rect;
TN_TYPE(Rect);

int main(void) {
    tn_box(Rect) rect = tn_new(Rect, .width = 6, .height = 7);
    printf("%d\n", rect->width * rect->height);
    return 0;
}
