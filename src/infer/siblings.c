#include "infer/siblings.h"

void siblings_compare_exits(Walk *walk) {
    (void)walk;
}
