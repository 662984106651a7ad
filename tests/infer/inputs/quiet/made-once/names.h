/* Globals are filled on first use, or replaced after the old value is released. */
#pragma once

const char *home_folder(void);
int square(int n);
const char *numbered(int n);
void print_names(void);
