/* What a library does with the fields of its own records is not seen. */
#include <search.h>
#include <stdlib.h>
#include <string.h>

void entry_fill(ENTRY *entry, const char *text) { entry->data = strdup(text); }

void entry_spend(ENTRY *entry) { free(entry->data); }

void entry_free(ENTRY *entry) {
    free(entry->data);
    free(entry);
}
