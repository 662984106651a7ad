/* An option that is given twice overwrites the first copy. */
#pragma once

struct options {
    char *output;
    char *title;
    int verbose;
};

int parse_options(struct options *o, int count, char **words);
void clear_options(struct options *o);
int run_report(int count, char **words);
