#include "work.h"
#include <stdlib.h>
#include <unistd.h>

int main(void) {
    start_work("job");
    int ends[2];
    struct work *w;
    if (pipe(ends))
        return 1;
    post_work(ends[1]);
    if (read(ends[0], &w, sizeof w) > 0)
        free(w);
    watch_work(-1, ends[1]);
    close(ends[0]);
    close(ends[1]);
    return 0;
}
