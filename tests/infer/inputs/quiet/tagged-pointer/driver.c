#include "word.h"

int main(void) {
    use_words("");
    use_words("a");
    return 0;
}
