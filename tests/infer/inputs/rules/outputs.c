/* A callee's status may not say whether it has filled an output. A replay of the callee tells. */
#include <stdio.h>
#include <stdlib.h>

int next_length(void);

static int read_line(char **line) {
    int length = next_length();
    if (length < 0)
        return length;
    *line = calloc(1, 80);
    return *line ? length + 1 : -1;
}

void trusts_the_status(void) {
    char *line;
    if (read_line(&line) <= 0)
        return;
    puts(line);
    free(line);
}

void forgets_after_use(void) {
    char *line;
    if (read_line(&line) <= 0)
        return;
    if (puts(line) < 0)
        return; //~ leak
    free(line);
}

