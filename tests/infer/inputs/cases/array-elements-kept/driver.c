#include "words.h"

int main(void) {
    count_long_words("some longer words");
    return 0;
}
