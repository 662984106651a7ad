/* Follows clang's search through the includer's folder, -iquote and -I. Each answer is kept. */
#include "project/includes/headers.h"

#include "base/paths.h"
#include "cache/inputs.h"

typedef struct {
    char *text;
    size_t size;
    GArray *leading, *named;
} Text;

struct HeaderTexts {
    GHashTable *by_path; /* of Text */
    GStringChunk *strings;
};

struct Headers {
    HeaderTexts *texts;
    GPtrArray *folders; /* those of -iquote, then those of -I */
    guint quote_count;
    GHashTable *files;    /* by path, or by name outside the project */
    GHashTable *searches; /* of Found, by folder and name */
    GStringChunk *strings;
};

static const char STANDARD_HEADERS[] =
    " aio.h arpa/inet.h assert.h ctype.h dirent.h dlfcn.h errno.h fcntl.h fenv.h float.h fnmatch.h"
    " glob.h grp.h iconv.h inttypes.h langinfo.h limits.h locale.h math.h net/if.h netdb.h"
    " netinet/in.h netinet/tcp.h poll.h pthread.h pwd.h regex.h sched.h semaphore.h setjmp.h"
    " signal.h spawn.h stdarg.h stdatomic.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h"
    " strings.h sys/ioctl.h sys/mman.h sys/resource.h sys/select.h sys/socket.h sys/stat.h"
    " sys/statvfs.h sys/time.h sys/times.h sys/types.h sys/uio.h sys/un.h sys/utsname.h sys/wait.h"
    " syslog.h termios.h time.h unistd.h utime.h wchar.h wctype.h ";

static void free_text(void *data) {
    Text *text = data;
    g_free(text->text);
    g_array_unref(text->leading);
    g_array_unref(text->named);
    g_free(text);
}

HeaderTexts *header_texts_new(void) {
    HeaderTexts texts = {g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_text),
                         g_string_chunk_new(4096)};
    return g_memdup2(&texts, sizeof texts);
}

void header_texts_free(HeaderTexts *texts) {
    g_hash_table_unref(texts->by_path);
    g_string_chunk_free(texts->strings);
    g_free(texts);
}

static const Text *read_text(HeaderTexts *texts, const char *path) {
    Text *text = g_hash_table_lookup(texts->by_path, path);
    if (text)
        return text;
    text = g_new0(Text, 1);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, &text->text, &text->size, NULL))
        text->text = g_strdup("");
    text->leading = directives_leading(text->text, texts->strings);
    text->named = directives_all_includes(text->text, texts->strings);
    g_hash_table_insert(texts->by_path, g_strdup(path), text);
    return text;
}

static void free_header(void *data) {
    Header *header = data;
    g_clear_pointer(&header->includes, g_array_unref);
    g_free(header);
}

/* clang ignores an -I that names one of the system's folders. */
static bool is_system_folder(char **flags, const char *folder) {
    g_autofree char *resolved = path_resolve(folder);
    for (; *flags; flags++) {
        const char *const names[] = {"-isystem", "-idirafter"};
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
            g_autofree char *other =
                g_str_has_prefix(*flags, names[i]) ? path_resolve(*flags + strlen(names[i])) : NULL;
            if (g_strcmp0(other, resolved) == 0)
                return true;
        }
    }
    return g_str_has_prefix(resolved, "/usr/include") ||
           g_str_equal(resolved, "/usr/local/include");
}

Headers *headers_new(HeaderTexts *texts, char **flags) {
    Headers *headers = g_new0(Headers, 1);
    headers->texts = texts;
    headers->folders = g_ptr_array_new_with_free_func(g_free);
    headers->files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_header);
    headers->searches = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    headers->strings = g_string_chunk_new(4096);
    for (char **flag = flags; *flag; flag++) {
        if (g_str_has_prefix(*flag, "-iquote"))
            g_ptr_array_insert(headers->folders, headers->quote_count++,
                               g_strdup(*flag + strlen("-iquote")));
        else if (g_str_has_prefix(*flag, "-I")) /* the search ends at a NULL */
            g_ptr_array_add(headers->folders,
                            is_system_folder(flags, *flag + 2) ? NULL : g_strdup(*flag + 2));
    }
    return headers;
}

Header *headers_read(Headers *headers, const char *path) {
    Header *header = g_hash_table_lookup(headers->files, path);
    if (header)
        return header;
    header = g_new0(Header, 1);
    header->path = g_string_chunk_insert(headers->strings, path);
    header->folder = g_string_chunk_insert_len(headers->strings, path, strrchr(path, '/') - path);
    const Text *text = read_text(headers->texts, path);
    header->text = text->text;
    header->size = text->size;
    header->leading = text->leading;
    header->named = text->named;
    g_hash_table_insert(headers->files, (char *)header->path, header);
    return header;
}

static Header *outside(Headers *headers, const char *name) {
    Header *header = g_hash_table_lookup(headers->files, name);
    if (!header) {
        g_autofree char *listed = g_strconcat(" ", name + 1, " ", NULL);
        header = g_new0(Header, 1);
        header->is_standard = *name == '<' && strstr(STANDARD_HEADERS, listed);
        g_hash_table_insert(headers->files, g_string_chunk_insert(headers->strings, name), header);
    }
    return header;
}

static Header *try_folder(Headers *headers, const char *folder, const char *name, GString *probes) {
    g_autofree char *path = *name == '/' ? g_strdup(name) : g_strconcat(folder, "/", name, NULL);
    bool is_file = g_file_test(path, G_FILE_TEST_IS_REGULAR);
    inputs_add(probes,
               is_file || g_file_test(path, G_FILE_TEST_EXISTS) ? INPUT_PRESENT : INPUT_MISSING,
               path);
    return is_file ? headers_read(headers, path) : NULL;
}

const Found *headers_find(Headers *headers, const Header *includer, const char *name) {
    bool is_quoted = *name == '"';
    g_autofree char *key = g_strconcat(is_quoted ? includer->folder : "", name, NULL);
    Found *found = g_hash_table_lookup(headers->searches, key);
    if (found)
        return found;
    found = g_new0(Found, 1);
    g_autoptr(GString) probes = g_string_new(NULL);
    if (is_quoted)
        found->header = try_folder(headers, includer->folder, name + 1, probes);
    found->is_beside = found->header;
    const GPtrArray *folders = headers->folders;
    for (guint i = is_quoted ? 0 : headers->quote_count;
         !found->header && i < folders->len && folders->pdata[i]; i++)
        found->header = try_folder(headers, folders->pdata[i], name + 1, probes);
    if (!found->header)
        found->header = outside(headers, name);
    found->probes = g_string_chunk_insert_len(headers->strings, probes->str, probes->len);
    found->probes_size = probes->len;
    g_hash_table_insert(headers->searches, g_steal_pointer(&key), found);
    return found;
}

const GArray *headers_included(Headers *headers, Header *includer) {
    if (!includer->includes) {
        includer->includes = g_array_new(false, false, sizeof(Included));
        for (guint i = 0; includer->named && i < includer->named->len; i++) {
            const Include *name = &g_array_index(includer->named, Include, i);
            Included row = {headers_find(headers, includer, name->name)->header,
                            name->is_conditional};
            g_array_append_val(includer->includes, row);
        }
    }
    return includer->includes;
}

void headers_free(Headers *headers) {
    g_ptr_array_unref(headers->folders);
    g_hash_table_unref(headers->files);
    g_hash_table_unref(headers->searches);
    g_string_chunk_free(headers->strings);
    g_free(headers);
}
