/* Reads compile_commands.json one entry at a time, so that a cut-off file still gives the entries
 * before the cut. */
#include "project/entries.h"

#include <jansson.h>
#include <stdint.h>
#include <string.h>

#include "base/error.h"
#include "base/paths.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

typedef struct {
    Entries *entries;
    const char *folder;
    const char *at;      /* the start of the entry being read */
    const char *counted; /* lines are counted up to here */
    unsigned line;
} Reader;

static void complain(Reader *reader, const char *cause) {
    for (; reader->counted < reader->at; reader->counted++)
        reader->line += *reader->counted == '\n';
    Damage damage = {reader->line, g_strdup(cause)};
    g_array_append_val(reader->entries->damage, damage);
}

/* A file's name is bytes, and JSON is Unicode. While it is parsed, a byte that is not UTF-8 stands
 * as one of the last code points, which are for private use. */
enum { STAND_INS = 0x10ff00 };

/* Python writes such a byte as half a surrogate pair. */
static bool is_escaped_byte(const char *at) {
    return !g_ascii_strncasecmp(at, "\\udc", 4) && g_ascii_xdigit_value(at[4]) >= 8 &&
           g_ascii_isxdigit(at[5]);
}

static char *with_stand_ins(char *taken) {
    if (g_utf8_validate(taken, -1, NULL) && !strcasestr(taken, "\\udc"))
        return taken;
    g_autofree char *text = taken;
    GString *out = g_string_new(NULL);
    for (const char *at = text; *at;) {
        size_t length = *at == '\\' && at[1] > 0 ? 2 : g_utf8_next_char(at) - at;
        bool starts_pair = !g_ascii_strncasecmp(at, "\\ud", 3) && at[3] && strchr("89abAB", at[3]);
        if (is_escaped_byte(at)) {
            g_string_append_unichar(out, STAND_INS | g_ascii_xdigit_value(at[4]) << 4 |
                                             g_ascii_xdigit_value(at[5]));
            length = strlen("\\udc80");
        } else if ((int32_t)g_utf8_get_char_validated(at, -1) < 0) {
            g_string_append_unichar(out, STAND_INS | (guchar)*at);
            length = 1;
        } else {
            length = starts_pair ? strnlen(at, strlen("\\ud83d\\udc80")) : length;
            g_string_append_len(out, at, length);
        }
        at += length;
    }
    return g_string_free(out, false);
}

/* NULL for what is not a string. */
static char *bytes_of(const json_t *string) {
    char *text = g_strdup(json_string_value(string));
    char *out = text ? strchr(text, '\xf4') : NULL;
    if (!out)
        return text;
    for (const char *in = out; *in;) {
        bool stands_in = *in == '\xf4' && g_utf8_get_char(in) >= STAND_INS;
        *out++ = (char)(stands_in ? g_utf8_get_char(in) : (guchar)*in);
        in += stands_in ? 4 : 1;
    }
    *out = '\0';
    return text;
}

static void read_command(Entry *entry, const json_t *object) {
    const json_t *arguments = json_object_get(object, "arguments");
    g_autofree char *command = bytes_of(json_object_get(object, "command"));
    g_autoptr(GError) error = NULL;
    if (json_is_array(arguments)) {
        entry->words = g_new0(char *, json_array_size(arguments) + 1);
        for (size_t i = 0; i < json_array_size(arguments); i++)
            entry->words[i] = bytes_of(json_array_get(arguments, i)) ?: g_strdup("");
    } else if (!command) {
        entry->fault =
            g_strdup("its entry in the database has neither \"arguments\" nor \"command\"");
    } else if (*g_strstrip(command) && !g_shell_parse_argv(command, NULL, &entry->words, &error)) {
        entry->fault =
            g_strconcat("cannot read its command in the database: ", error->message, NULL);
    }
}

static void read_entry(Reader *reader, const json_t *object) {
    g_autofree char *file = bytes_of(json_object_get(object, "file"));
    if (!file) {
        complain(reader, "this entry has no \"file\"");
        return;
    }
    g_autofree char *directory = bytes_of(json_object_get(object, "directory"));
    Entry entry = {.folder = path_tidy(directory ?: ".", reader->folder)};
    entry.path = path_tidy(file, entry.folder);
    entry.resolved = path_resolve(entry.path);
    read_command(&entry, object);
    g_array_append_val(reader->entries->all, entry);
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

static void clear_entry(void *data) {
    Entry *entry = data;
    g_free(entry->path);
    g_free(entry->resolved);
    g_free(entry->folder);
    g_strfreev(entry->words);
    g_free(entry->fault);
}

static void clear_damage(void *damage) {
    g_free(((Damage *)damage)->cause);
}

bool entries_read(Entries *entries, const char *path, const char *given, GError **error) {
    entries->all = g_array_new(false, false, sizeof(Entry));
    entries->damage = g_array_new(false, false, sizeof(Damage));
    g_array_set_clear_func(entries->all, clear_entry);
    g_array_set_clear_func(entries->damage, clear_damage);
    g_autofree char *text = with_stand_ins(g_strdup(given));
    g_autofree char *folder = g_path_get_dirname(path);
    Reader reader = {entries, folder, text + strspn(text, " \t\r\n"), text, 1};
    if (*reader.at++ != '[')
        return error_set(error, "%s is not a compilation database: %s", path,
                         reader.at[-1] ? "it does not start with `[`" : "it is empty");
    g_autofree char *obstacle = read_entries(&reader);
    if (obstacle)
        complain(&reader, obstacle);
    return true;
}

void entries_clear(Entries *entries) {
    g_array_unref(entries->all);
    g_array_unref(entries->damage);
}
