#include <string.h>
#include <unistd.h>

char *read_options(int count, char **words) {
    char *name = NULL;
    while (getopt(count, words, "n:") == 'n')
        name = strdup(optarg);
    return name;
}
