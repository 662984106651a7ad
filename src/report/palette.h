/* The colours of a terminal, or none. */
#ifndef TENURE_REPORT_PALETTE_H
#define TENURE_REPORT_PALETTE_H

#include <stdbool.h>

typedef struct {
    const char *error, *warning, *frame, *strong, *plain;
} Palette;

static inline Palette palette_for(bool use_colour) {
    if (!use_colour)
        return (Palette){"", "", "", "", ""};
    return (Palette){"\033[1;31m", "\033[1;33m", "\033[1;34m", "\033[1m", "\033[0m"};
}

#endif
