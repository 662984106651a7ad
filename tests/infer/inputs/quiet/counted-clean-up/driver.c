#include "rows.h"

int main(void) {
    const char *texts[] = {"a", "b", ""};
    copy_rows(texts, 2);
    copy_rows(texts, 3);
    open_three("/dev/null");
    fill_six();
    return 0;
}
