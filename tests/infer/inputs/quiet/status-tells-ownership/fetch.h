/* Whether something was handed over is known from a status that passes through helpers. */
#pragma once

enum status { DONE, EMPTY, REFUSED };

int complain(const char *why);
enum status fetch(const char *key, char **value);
int fetch_length(const char *key, char **value);
int print_value(const char *key, unsigned mode);
