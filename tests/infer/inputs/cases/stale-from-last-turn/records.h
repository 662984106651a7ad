/* The clean-up label frees what the last turn of the loop already freed. */
#pragma once

int record_fetch(const char *source, char **record);
int sum_records(const char *const *sources, int count);
