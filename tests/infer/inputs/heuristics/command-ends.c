/* `main` ends as soon as `greet` has run, in a program too large for that to be true of everything. */
#include <stdio.h>
#include <string.h>

static int greet(const char *name) {
    char *copy = strdup(name);
    return copy ? puts(copy) : 0;
}

#define TEN(x) x(0) x(1) x(2) x(3) x(4) x(5) x(6) x(7) x(8) x(9)
#define SIX(n)                                                                                     \
    int a##n(void) { return n; } int b##n(void) { return n; } int c##n(void) { return n; }         \
    int d##n(void) { return n; } int e##n(void) { return n; } int f##n(void) { return n; }
TEN(SIX)

int main(int count, char **words) {
    return count > 1 ? greet(words[1]) : 0;
}
