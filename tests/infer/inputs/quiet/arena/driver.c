#include "arena.h"

int main(void) {
    const char *texts[] = {"a", "", "b", "c", "d"};
    count_words(texts, 5);
    return 0;
}
