/* The pointer has moved past the blanks by the time it is freed. */
#pragma once
#include <stdbool.h>

char *skip_marker(char *text);
bool is_comment(const char *line);
