/* The callee returns its complaint through a parameter, and this caller drops it. */
#pragma once
#include <stdbool.h>

bool price_parse(const char *text, long *cents, char **complaint);
long price_or_zero(const char *text);
