/* The search returns from inside the loop with the directory open. */
#pragma once
#include <dirent.h>
#include <stdbool.h>

DIR *folder_open(const char *path);
bool folder_has(const char *path, const char *name);
