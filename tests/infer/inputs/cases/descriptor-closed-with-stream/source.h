/* Closing the stream has closed its descriptor already. */
#pragma once

int source_open(const char *path);
int first_byte(const char *path);
