/* The kinds of finding. */
#include "report/kinds.h"

#include <string.h>

const Kind finding_kinds[] = {
    {"leak", "A resource is never released", 772},
    {"use-after-free", "A resource is used after its release", 416},
    {"double-free", "A resource is released twice", 415},
    {"dangling", "The address of a local outlives it", 562},
    {"invalid-free", "Something is released that this function cannot release", 763},
    {NULL, NULL, 0},
};

bool kind_exists(const char *name) {
    for (const Kind *kind = finding_kinds; kind->name; kind++)
        if (strcmp(kind->name, name) == 0)
            return true;
    return false;
}
