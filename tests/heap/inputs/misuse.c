/* misuse ADDRESS OPERATION SIZE: prints an address that is not a live block, then passes it on. */
#include <sys/mman.h>

#include "either.h"

static char global[64] __attribute__((aligned(16)));
static const char *kind;

static int is(const char *name) {
    return !strcmp(kind, name);
}

static void *release(void *block) {
    free(block);
    return NULL;
}

int main(int argc, char **argv) {
    setvbuf(stdout, NULL, _IONBF, 0);
    char local[64] __attribute__((aligned(16)));
    size_t size = strtoul(argv[3], NULL, 10);
    char *neighbour = malloc(size), *block = malloc(size), *bad = block;
    kind = argv[1];
    if (is("freed")) {
        free(block);
    } else if (is("freed-elsewhere")) {
        in_thread(release, block);
    } else if (is("freed-and-overwritten")) {
        free(block);
        if (size < 1 << 20)
            memset(block, 0, size);
    } else if (is("freed-long-ago")) {
        size_t count = 1 + (100 << 20) / (size + 4000);
        void **others = malloc(count * sizeof *others);
        for (size_t index = 0; index < count; index++)
            others[index] = malloc(size);
        free(block);
        for (size_t index = 0; index < count; index++)
            free(others[index]);
    } else if (is("moved")) {
        REQUIRE(realloc(block, size > 1 << 18 ? 1 : 4 * size + 100) != block);
    } else {
        bad = is("interior")     ? block + size / 32 * 16
              : is("misaligned") ? block + 1
              : is("stack")      ? local
              : is("global")     ? global
              : is("mapped")     ? mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
              : is("low")        ? (char *)16
                                 : (char *)-16;
    }
    printf("%p\n", bad);
    if (!strcmp(argv[2], "free"))
        free(bad);
    else if (!strcmp(argv[2], "realloc"))
        bad = realloc(bad, size);
    else
        in_thread(release, bad);
    return !neighbour;
}
