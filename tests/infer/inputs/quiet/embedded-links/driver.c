#include "list.h"

int main(void) {
    run_tasks(0);
    run_tasks(5);
    return 0;
}
