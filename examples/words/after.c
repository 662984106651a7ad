/* Prints the word that occurs most often in a file. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tenure/annotations.h>

tn_strict;

struct word {
    struct word *tn_own next;
    char *tn_own text;
    int count;
};

static struct word *tn_own word_new(const char *tn_ref text) {
    struct word *tn_own word = calloc(1, sizeof *word);
    char *tn_own copy = strdup(text);
    if (!word || !copy)
        abort();
    word->text = copy;
    return word;
}

static void words_free(struct word *tn_own words) {
    while (words) {
        struct word *tn_own rest = words->next;
        free(words->text);
        free(words);
        words = rest;
    }
}

static void count(struct word *tn_own *tn_mut link, const char *tn_ref text) {
    while (*link && strcmp((*link)->text, text) != 0)
        link = &(*link)->next;
    if (!*link)
        *link = word_new(text);
    (*link)->count++;
}

static const char *tn_ref commonest(const struct word *tn_ref words) {
    const struct word *tn_ref best = words;
    for (const struct word *tn_ref each = words; each; each = each->next)
        if (each->count > best->count)
            best = each;
    return best ? best->text : "";
}

int main(int argc, char *tn_ref *tn_ref argv) {
    FILE *tn_own file = argc == 2 ? fopen(argv[1], "r") : NULL;
    if (!file)
        return 1;
    struct word *tn_own words = NULL;
    char text[64];
    while (fscanf(file, "%63s", text) == 1)
        count(&words, text);
    fclose(file);
    const char *tn_ref winner = commonest(words);
    puts(winner);
    words_free(words);
    return 0;
}
