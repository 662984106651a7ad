/* The formats in which a catalog is shown. */
#ifndef TENURE_LAYOUT_VIEWS_VIEWS_H
#define TENURE_LAYOUT_VIEWS_VIEWS_H

#include <stdio.h>

#include "layout/model.h"

enum { LAYOUT_JSON_VERSION = 1 };

typedef struct {
    const Catalog *catalog; /* with best sizes found, and the most wasteful types first */
    guint shown;            /* how many of them text and SVG show, and HTML opens */
    uint64_t line_size;
    uint64_t effort; /* for each search for the fewest moves */
} View;

/* Finds each type's best size, and sorts by bytes to gain, then by padding, then by name. */
void catalog_rank(Catalog *catalog);

void view_text(const View *view, FILE *out);
void view_json(const View *view, FILE *out);
void view_svg(const View *view, FILE *out);
void view_html(const View *view, FILE *out);

/* Tells how two catalogs differ, as text or JSON, and returns whether a layout changed. */
bool view_difference(const Catalog *old, const Catalog *new, bool as_json, FILE *out);

/* What follows is shared by the views. */

/* The facts of a type, which read_json takes back. */
void append_type_json(GString *json, const Layout *type);

/* "32 bytes, aligned to 8; 16 bytes of padding; 16 to gain" */
void append_type_summary(GString *text, const Layout *type);
void append_catalog_summary(GString *text, const View *view);

/* Sentences on reordering, false sharing and doubts. */
GPtrArray *type_advice(const Layout *type, const View *view);

void append_markup(GString *markup, const char *text);

/* Draws a type's byte map from `top` down, and returns where it ends. A fluid one is for a page:
 * its boxes follow the width that it is given, and its labels keep their size. */
int append_svg_map(GString *svg, const Layout *type, uint64_t line_size, int top, bool is_fluid);
extern const char embedded_map_css[];

static inline const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

#endif
