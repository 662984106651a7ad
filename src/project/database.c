/* Reads compile_commands.json one entry at a time, so that a cut-off file still gives the entries
 * before the cut. */
#include <jansson.h>
#include <string.h>

#include "base/error.h"
#include "base/paths.h"
#include "base/text_file.h"
#include "project/listing.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

typedef struct {
    Listing *listing;
    const char *path, *folder;
    const char *at;      /* the start of the entry being read */
    const char *counted; /* lines are counted up to here */
    unsigned line;
} Reader;

static void complain(Reader *reader, const char *cause) {
    for (; reader->counted < reader->at; reader->counted++)
        reader->line += *reader->counted == '\n';
    listing_complain(reader->listing, (Problem){.source = reader->path,
                                                .line = reader->line,
                                                .column = 1,
                                                .cause = cause,
                                                .is_lost = true});
}

static char **command_words(const json_t *entry, GError **error) {
    const json_t *arguments = json_object_get(entry, "arguments");
    const char *command = json_string_value(json_object_get(entry, "command"));
    char **words = NULL;
    if (json_is_array(arguments)) {
        words = g_new0(char *, json_array_size(arguments) + 1);
        for (size_t i = 0; i < json_array_size(arguments); i++)
            words[i] = g_strdup(json_string_value(json_array_get(arguments, i)) ?: "");
    } else if (!command) {
        error_set(error, "its entry in the database has neither \"arguments\" nor \"command\"");
    } else if (!g_shell_parse_argv(command, NULL, &words, error)) {
        g_prefix_error(error, "cannot read its command in the database: ");
    }
    return words;
}

static void read_entry(Reader *reader, const json_t *entry) {
    const char *file = json_string_value(json_object_get(entry, "file"));
    if (!file) {
        complain(reader, "this entry has no \"file\"");
        return;
    }
    const char *directory = json_string_value(json_object_get(entry, "directory"));
    g_autofree char *folder = path_tidy(directory ?: ".", reader->folder);
    g_autofree char *path = path_tidy(file, folder);
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) words = command_words(entry, &error);
    g_auto(Flags) flags = {.kept = g_ptr_array_new_with_free_func(g_free),
                           .folder = folder,
                           .keeps_code_flags = reader->listing->inputs->keeps_code_flags};
    bool is_read = words && flags_add_command(&flags, (const char *const *)words, &error);
    if (flags.language ? !g_str_equal(flags.language, "c") : !g_str_has_suffix(path, ".c"))
        return;
    if (is_read)
        listing_add(reader->listing, path, folder, flags.kept, reader->listing->user_flags);
    else
        listing_complain(reader->listing,
                         (Problem){.source = path, .cause = error->message, .is_lost = true});
}

/* Returns what stopped it before the closing bracket, or NULL. */
static char *read_entries(Reader *reader) {
    const char *end = reader->at + strlen(reader->at);
    for (;;) {
        reader->at += strspn(reader->at, ", \t\r\n");
        if (*reader->at == ']')
            break;
        json_error_t error;
        g_autoptr(json_t) entry =
            json_loadb(reader->at, end - reader->at, JSON_DISABLE_EOF_CHECK, &error);
        if (!entry && error.position >= end - reader->at)
            return g_strdup("the compilation database is cut off");
        if (!entry) {
            reader->at += error.position;
            return g_strdup_printf("the compilation database is not valid JSON: %s", error.text);
        }
        read_entry(reader, entry);
        reader->at += error.position;
    }
    reader->at += 1 + strspn(reader->at + 1, " \t\r\n");
    return *reader->at ? g_strdup("the compilation database goes on after its last `]`") : NULL;
}

bool list_database(Listing *listing, const char *path, GError **error) {
    g_autofree char *text = text_file_read(path, error);
    if (!text)
        return false;
    g_autofree char *folder = g_path_get_dirname(path);
    Reader reader = {listing, path, folder, text + strspn(text, " \t\r\n"), text, 1};
    if (*reader.at++ != '[')
        return error_set(error, "%s is not a compilation database: %s", path,
                         reader.at[-1] ? "it does not start with `[`" : "it is empty");
    g_autofree char *obstacle = read_entries(&reader);
    if (obstacle)
        complain(&reader, obstacle);
    return true;
}
