#include "blank.h"

char *skip_marker(char *text) {
    return text[0] == '>' ? text + 1 : text;
}
