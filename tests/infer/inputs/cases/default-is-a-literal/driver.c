#include "editor.h"

int main(void) {
    launch_editor("");
    return 0;
}
