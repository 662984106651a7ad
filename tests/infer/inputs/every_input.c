/* Runs each generated scenario on every input, and prints the numbers of those that can fail. */
#include "generated.h"
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

size_t __sanitizer_get_current_allocated_bytes(void);

/* The verdict is all that is wanted, and a full report is slow. */
void __asan_on_error(void) {
    _exit(1);
}

static int fails(void (*scenario)(bool, bool, unsigned)) {
    if (fork() == 0) {
        size_t before = __sanitizer_get_current_allocated_bytes();
        for (unsigned input = 0; input < 16; input++)
            scenario(input & 4, input & 8, input & 3);
        _exit(__sanitizer_get_current_allocated_bytes() != before);
    }
    int status;
    return wait(&status) < 0 || status != 0;
}

int main(void) {
    void (*const scenarios[])(bool, bool, unsigned) = {SCENARIOS};
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++)
        if (fails(scenarios[i]))
            printf("%zu\n", i);
    return 0;
}
