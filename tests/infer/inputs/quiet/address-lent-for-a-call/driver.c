#include "parser.h"

int main(void) {
    struct parser p = {0};
    count_visits("{{x");
    count_with(&p, "{x");
    return 0;
}
