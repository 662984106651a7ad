/* Prints the word that occurs most often in a file. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct word {
    struct word *next;
    char *text;
    int count;
};

static struct word *word_new(const char *text) {
    struct word *word = calloc(1, sizeof *word);
    char *copy = strdup(text);
    if (!word || !copy)
        abort();
    word->text = copy;
    return word;
}

static void words_free(struct word *words) {
    while (words) {
        struct word *rest = words->next;
        free(words->text);
        free(words);
        words = rest;
    }
}

static void count(struct word **link, const char *text) {
    while (*link && strcmp((*link)->text, text) != 0)
        link = &(*link)->next;
    if (!*link)
        *link = word_new(text);
    (*link)->count++;
}

static const char *commonest(const struct word *words) {
    const struct word *best = words;
    for (const struct word *each = words; each; each = each->next)
        if (each->count > best->count)
            best = each;
    return best ? best->text : "";
}

int main(int argc, char **argv) {
    FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
    if (!file)
        return 1;
    struct word *words = NULL;
    char text[64];
    while (fscanf(file, "%63s", text) == 1)
        count(&words, text);
    fclose(file);
    const char *winner = commonest(words);
    words_free(words);
    puts(winner);
    return 0;
}
