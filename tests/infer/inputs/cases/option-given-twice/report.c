#include "options.h"
#include <stdio.h>

int run_report(int count, char **words) {
    struct options o = {0};
    int status = parse_options(&o, count, words);
    if (status == 0 && o.output)
        puts(o.output);
    clear_options(&o);
    return status;
}
