#include "archive.h"

int main(void) {
    struct archive *a;
    archive_open("/a", 0, &a);
    return 0;
}
