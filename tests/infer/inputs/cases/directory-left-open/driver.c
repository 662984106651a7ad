#include "folder.h"

int main(void) {
    folder_has(".", "..");
    return 0;
}
