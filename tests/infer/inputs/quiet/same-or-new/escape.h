/* A function returns either its argument or a new string, and callers compare. */
#pragma once

char *escaped(char *text);
const char *with_slash(const char *path, char **to_free);
void print_both(char *text);
void print_literal(void);
