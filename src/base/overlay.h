/* A view of the file system in which some files are other than they are on disk.
 *
 * An overlay is a table of substitutes: from absolute paths without symbolic links, to GBytes. Each
 * is a text, or a redirection, which says that the path does not exist or stands for another. That
 * other may be a symbolic link, which is followed within the view.
 */
#ifndef TENURE_BASE_OVERLAY_H
#define TENURE_BASE_OVERLAY_H

#include <glib.h>
#include <stdbool.h>
#include <tenure/annotations.h>

/* An empty table, which owns its keys and values. */
GHashTable *tn_own overlay_new(void);

/* With a NULL target, the path does not exist. */
void overlay_redirect(GHashTable *overlay, const char *path, const char *target);

bool overlay_is_redirection(GBytes *substitute);

typedef struct {
    char *tn_own real;    /* the path without the view's symbolic links */
    char *tn_own on_disk; /* what to open; NULL when the view hides it */
    bool is_touched; /* a substitute lies on the way; otherwise the path can be used as it is */
} Located;

/* A relative path starts at the current folder. It calls neither `open` nor `stat`. */
Located overlay_locate(GHashTable *overlay, const char *path);
void located_clear(Located *tn_sink located);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Located, located_clear)

#endif
