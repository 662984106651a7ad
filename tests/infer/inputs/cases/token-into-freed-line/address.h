/* A pointer that strchr found outlives the copy it points into. */
#pragma once

char *trimmed_copy(const char *text);
const char *after_colon(const char *text);
int port_of(const char *address);
