#include "records.h"

int main(void) {
    const char *sources[] = {"1", ""};
    sum_records(sources, 2);
    return 0;
}
