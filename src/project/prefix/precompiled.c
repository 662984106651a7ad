/* The file is unlinked at once and reached through /proc, so that a killed run leaves none behind.
 */
#include "project/prefix/precompiled.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/paths.h"
#include "base/words.h"
#include "cache/inputs.h"
#include "project/job/wire.h"

struct Precompiled {
    int file;
    GString *inputs;
    GString *text;    /* of all the files that it read */
    GHashTable *read; /* their paths, resolved */
};

static void append_lines(GString *text, const Step *step) {
    if (!step)
        return;
    append_lines(text, step->before);
    if (step->text)
        g_string_append_printf(text, "%s\n", step->text);
}

GVariant *precompiled_request(const Prefix *prefix, const GPtrArray *sources) {
    const PrefixUser *users = (const PrefixUser *)prefix->users->data;
    g_autoptr(GString) text = g_string_new(NULL);
    append_lines(text, users->last);
    g_autoptr(GHashTable) loose = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) flags = NULL;
    for (guint i = 0; i < prefix->users->len; i++) {
        g_strfreev(flags);
        flags = group_shared_flags(prefix->group, sources->pdata[users[i].source], loose);
    }
    g_autofree gpointer *names = g_hash_table_get_keys_as_array(loose, NULL);
    return g_variant_new("(^ay^aay^aay)", text->str, flags, names);
}

static void read_files(Precompiled *precompiled) {
    precompiled->text = g_string_new("\n");
    precompiled->read = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const GString *inputs = precompiled->inputs;
    for (const char *at = inputs->str; at < inputs->str + inputs->len; at += strlen(at) + 1) {
        g_autofree char *text = NULL;
        size_t size;
        if (*at != INPUT_READ || !g_file_test(at + 1, G_FILE_TEST_IS_REGULAR) ||
            !g_file_get_contents(at + 1, &text, &size, NULL))
            continue;
        g_string_append_c(g_string_append_len(precompiled->text, text, size), '\n');
        g_hash_table_add(precompiled->read, path_resolve(at + 1));
    }
}

static bool mentions(const GString *text, const char *word) {
    return has_whole_word(text->str, text->len, word);
}

/* A precompiled header forgets what these pragmas did, and these macros tell where they are read.
 * The last word could silence the warnings that show the use of a loose macro.
 */
static bool keeps_its_meaning(const Precompiled *precompiled) {
    static const char *const words[] = {"push_macro",    "include_alias",     "redefine_extname",
                                        "__BASE_FILE__", "__INCLUDE_LEVEL__", "Weverything"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (mentions(precompiled->text, words[i]))
            return false;
    return true;
}

Precompiled *precompiled_open(GVariant *answer, GHashTable *blamed) {
    const char *path;
    g_autoptr(GVariant) inputs = NULL;
    g_autofree char **used = NULL;
    g_variant_get(answer, "(^&ay@ay^aay)", &path, &inputs, &used);
    for (char **name = used; *name; name++)
        g_hash_table_add(blamed, *name);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    unlink(path);
    if (file < 0)
        return NULL;
    Precompiled *precompiled = g_new0(Precompiled, 1);
    precompiled->file = file;
    precompiled->inputs = g_string_new_len(g_variant_get_data(inputs), g_variant_get_size(inputs));
    read_files(precompiled);
    if (keeps_its_meaning(precompiled))
        return precompiled;
    close(precompiled_finish(precompiled));
    return NULL;
}

/* Whether the prefix can run before a guard that the source has ahead of it. */
static bool can_overtake(Precompiled *precompiled, const Source *source, const Step *last,
                         const Step *step) {
    g_autofree char *resolved = path_resolve(step->file->path);
    if (g_hash_table_contains(precompiled->read, resolved))
        return false;
    if (step->directive->kind != DIRECTIVE_FLAG)
        return true;
    const char *name = step->directive->name;
    for (char **flag = source->flags; *flag; flag++)
        if (strstr(*flag, name))
            return false;
    g_autoptr(GString) lines = g_string_new(NULL);
    append_lines(lines, last);
    return !mentions(lines, name) && !mentions(precompiled->text, name);
}

static GVariant *blanked_text(const Header *file, const Step *last) {
    char *text = g_memdup2(file->text, file->size + 1);
    for (const Step *step = last; step; step = step->before)
        if (step->file == file && !step->stays)
            for (size_t at = step->directive->start; at < step->directive->end; at++)
                text[at] = strchr("\r\n", text[at]) ? text[at] : ' ';
    return g_variant_new_from_data(G_VARIANT_TYPE_BYTESTRING, text, file->size, true, g_free, text);
}

GVariant *precompiled_use(Precompiled *precompiled, const Source *source, const Step *last,
                          GString *inputs) {
    for (const Step *step = last; step; step = step->before)
        if (step->stays && !step->found && !can_overtake(precompiled, source, last, step))
            return NULL;

    g_string_append_len(inputs, precompiled->inputs->str, precompiled->inputs->len);
    GVariantBuilder texts;
    g_variant_builder_init(&texts, G_VARIANT_TYPE(SUBSTITUTES_TYPE));
    g_autoptr(GHashTable) blanked = g_hash_table_new(NULL, NULL);
    for (const Step *step = last; step; step = step->before) {
        if (step->found)
            g_string_append_len(inputs, step->found->probes, step->found->probes_size);
        if (!g_hash_table_add(blanked, (Header *)step->file))
            continue;
        inputs_add(inputs, INPUT_READ, step->file->path);
        g_variant_builder_add(&texts, "(^ay@ay)", step->file->path, blanked_text(step->file, last));
    }
    g_autofree char *path = g_strdup_printf("/proc/%d/fd/%d", getpid(), precompiled->file);
    return g_variant_new("(^ay" SUBSTITUTES_TYPE ")", path, &texts);
}

int precompiled_finish(Precompiled *precompiled) {
    int file = precompiled->file;
    g_string_free(precompiled->inputs, true);
    g_string_free(precompiled->text, true);
    g_hash_table_unref(precompiled->read);
    g_free(precompiled);
    return file;
}
