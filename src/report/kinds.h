/* The kinds of finding that users may name, in a suppression or in the configuration. */
#ifndef TENURE_REPORT_KINDS_H
#define TENURE_REPORT_KINDS_H

#include <stdbool.h>

typedef struct {
    const char *name;
    const char *meaning;
    unsigned cwe; /* its number in the Common Weakness Enumeration, or 0 */
} Kind;

/* Ends with a row that has no name. */
extern const Kind finding_kinds[];

bool kind_exists(const char *name);

/* Equal for kinds that one fault may be given, depending on which access is seen first. */
const char *kind_family(const char *name);

#endif
