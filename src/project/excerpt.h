/* The part of a large compile_commands.json that a few named files need.
 *
 * Parsing all of the kernel's takes longer than checking one of its files. An entry is left out
 * only if it is plainly of another file, and adds nothing to the project's root.
 */
#ifndef TENURE_PROJECT_EXCERPT_H
#define TENURE_PROJECT_EXCERPT_H

/* A shorter database, or NULL if the text is not plain enough. `root` starts as the database's
 * folder, and ends as the lowest that also holds each `.c` file of the text. */
char *excerpt_for(const char *text, char *const *paths, char *root);

#endif
