#include "context.h"

int main(void) {
    render_page(-1);
    return 0;
}
