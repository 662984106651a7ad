/* stale NAME SIZE: prints an address in a freed block, then misuses it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    size_t size = atol(argv[2]);
    char *block = malloc(size); /* allocated */
    int twice = !strcmp(argv[1], "free-again");
    printf("%p\n", twice ? block : block + size - 1);
    fflush(stdout);
    free(strcmp(argv[1], "write-after-realloc") ? block : realloc(block, 4 * size)); /* freed */
    char *successor = malloc(size);
    if (twice)
        free(block); /* detected */
    if (strcmp(argv[1], "none"))
        block[size - 1] = 1;
    if (!strcmp(argv[1], "write-then-churn")) {
        for (int round = 0; round < 100; round++)
            free(malloc(1 << 20));
        puts("not caught in time");
        fflush(stdout);
    }
    free(successor);
}
