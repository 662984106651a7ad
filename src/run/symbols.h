/* Turns return addresses into functions, files and lines. */
#ifndef TENURE_RUN_SYMBOLS_H
#define TENURE_RUN_SYMBOLS_H

#include <jansson.h>
#include <stdint.h>
#include <tenure/annotations.h>

typedef struct Symbols Symbols;

Symbols *tn_own symbols_new(void);
void symbols_free(Symbols *tn_own symbols);

/* Appends {module, address, function, file, line} for a return address, with one more for each call
 * inlined there, innermost first. What the module's file does not tell is left out. */
void symbols_append_frames(Symbols *symbols, const char *module, uint64_t address, json_t *frames);

/* The names, mangled and without versions, that the module's symbol table has for the function
 * around a return address. The list ends with NULL, or is NULL. */
const char *const *symbols_names_at(Symbols *symbols, const char *module, uint64_t address);

/* Paths and symbols are bytes, and JSON is Unicode. */
json_t *symbols_json_text(const char *bytes);

#endif
