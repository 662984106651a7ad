#include "context.h"

int main(void) {
    plan_query(1);
    plan_query(5);
    return 0;
}
