#include <stdlib.h>
#include <string.h>

struct recipe {
    char *title;
};

void recipe_read_line(struct recipe *recipe, const char *key, const char *value) {
    if (!strcmp(key, "title"))
        recipe->title = strdup(value);
}

void recipe_clear(struct recipe *recipe) {
    free(recipe->title);
}
