/* Other callers leave a poster with `display`. This one releases it later, so it only lent it. */
#include <stdlib.h>
#include <string.h>

void display(char *poster);

void announce(const char *text) { char *poster = strdup(text); display(poster); }
void advertise(const char *text) { char *poster = strdup(text); display(poster); }
void warn(const char *text) { char *poster = strdup(text); display(poster); }

int preview(const char *text, int is_late) {
    char *poster = strdup(text);
    display(poster);
    if (is_late)
        return -1;
    free(poster);
    return 0;
}
