/* What the parts of the Rust reader share.
 *
 * Items keep their tokens unparsed. A type is read from them each time it is instantiated, into a
 * Term, and a Term is laid out only when a value of it is stored. So `Vec<Foreign>` has a layout
 * although `Foreign` has none, and a list may point to itself.
 */
#ifndef TENURE_LAYOUT_RUST_CRATE_H
#define TENURE_LAYOUT_RUST_CRATE_H

#include "layout/engine/repr.h"
#include "layout/hashes.h"
#include "layout/rust/tokens.h"

/* rustc's own limit is 128. */
enum { RUST_NESTING_LIMIT = 500 };

typedef enum {
    ITEM_MODULE,
    ITEM_STRUCT,
    ITEM_UNION,
    ITEM_ENUM,
    ITEM_ALIAS,
    ITEM_CONSTANT,
    ITEM_IMPORT,
} ItemKind;

typedef struct {
    const char *name;
    const Token *fallback; /* its default, or NULL */
    bool is_constant, may_be_unsized;
} Parameter;

typedef struct Item Item;
struct Item {
    ItemKind kind;
    const char *name, *path, *file;
    uint32_t line;
    Item *module;
    const Token *attributes;
    const Token *body; /* the bracket before the fields, or the type of an alias or constant */
    Parameter *parameters;
    uint32_t parameter_count;
    GHashTable *members;   /* of a module, by name */
    GPtrArray *globs;      /* of a module: its `use a::*`, as imports */
    const char **segments; /* of an import, ending with NULL */
    const Item *glob_source;
    bool glob_is_resolved;
    bool is_library;
    bool is_ambiguous; /* declared twice, under conditions that cannot be decided */
    bool is_busy;      /* a search for a name is passing through it */
};

typedef enum {
    TERM_UNKNOWN,
    TERM_SCALAR,
    TERM_NAMED,
    TERM_TUPLE,
    TERM_ARRAY, /* arguments: the element and the length */
    TERM_SLICE,
    TERM_TRAIT_OBJECT,
    TERM_REFERENCE,
    TERM_RAW_POINTER,
    TERM_VALUE, /* a constant argument */
} TermKind;

/* A type with all its arguments given. Equal terms are one object. */
typedef struct Term Term;
struct Term {
    TermKind kind;
    const char *name;
    const Item *item;
    Term **arguments;
    uint32_t argument_count;
    Term *expansion; /* of an alias */
    Integer128 value;
    const char *fault; /* why it has no layout */
    enum { TERM_FRESH, TERM_BUSY, TERM_LAID_OUT } state;
    Layout type;
};

typedef struct {
    Catalog *catalog;
    const Target *target;
    Item *root, *library;
    bool root_is_crate; /* `crate::` leads to the file that was named */
    GPtrArray *items;
    Hashes terms;
    unsigned depth;
} Crate;

/* Where a type or an expression is read: inside an item, with these arguments for its parameters.
 */
typedef struct {
    Crate *crate;
    const Item *item;
    Term **arguments;
} Scope;

typedef enum { CONDITION_FALSE, CONDITION_UNKNOWN, CONDITION_TRUE } Condition;

/* items.c */
Item *crate_add_module(Crate *crate, Item *parent, const char *name);
bool crate_read_text(Crate *crate, Item *module, const char *text, GError **error);
bool crate_read_file(Crate *crate, Item *module, const char *path, bool owns_folder,
                     GError **error);
const Token *skip_attributes(const Token *token);
const Token *skip_visibility(const Token *token);
/* The token after the name of the next attribute so called, or NULL. Moves `attributes` on. */
const Token *next_attribute(const Token **attributes, const char *name);
Condition condition_of(const Crate *crate, const Token *attributes);

/* names.c: NULL if the path names nothing that is known. */
const Item *resolve_path(const Crate *crate, const Item *module, const char *const *segments);

/* terms.c */
Term *term_make(Crate *crate, TermKind kind, const Item *item, Term **arguments, uint32_t count);
Term *term_unknown(Crate *crate, const char *name, const char *fault);
Term *term_value(Crate *crate, Integer128 value);
Term *term_scalar(Crate *crate, const char *name);
Term *parse_type(const Scope *scope, const Token **token);
const Item *scope_module(const Scope *scope);
Term *scope_argument(const Scope *scope, const char *name);

/* constants.c: a TERM_VALUE, or an unknown term. `integer` names the type that is expected; NULL
 * reads a generic argument, which is one operand. */
Term *parse_constant(const Scope *scope, const Token **token, const char *integer);

/* shapes.c: returns the term, with either its `type` or its `fault` set. */
Term *term_lay_out(Crate *crate, Term *term);

#endif
