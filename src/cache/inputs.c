/* Files count by content, never by date, so a fresh checkout can use a restored cache. */
#include "cache/inputs.h"

#include <errno.h>
#include <sys/stat.h>
#include <xxhash.h>

#include "base/index_map.h"
#include "base/overlay.h"
#include "base/read_files.h"

typedef struct {
    bool holds;
    CacheKey content;
} State;

struct Census {
    const char *root;
    GHashTable *overlay;
    const struct timespec *stable_since;
    IndexMap rows; /* by the hash of an input, from 1 */
    GArray *states;
};

Census *census_new(const char *root, GHashTable *overlay, const struct timespec *stable_since) {
    Census census = {root, overlay, stable_since,
                     .states = g_array_new(false, false, sizeof(State))};
    return g_memdup2(&census, sizeof census);
}

/* The parser only looks for a file whose text it is given, so there the kind tells nothing. */
static bool examine_substitute(const Census *census, const char *path, State *state) {
    if (!census->overlay)
        return false;
    g_auto(Located) located = overlay_locate(census->overlay, path);
    GBytes *text = g_hash_table_lookup(census->overlay, located.real);
    state->holds = text && !overlay_is_redirection(text);
    if (state->holds)
        state->content = cache_key_add(cache_key_add_text(state->content, "substitute"),
                                       g_bytes_get_data(text, NULL) ?: "", g_bytes_get_size(text));
    return located.is_touched || g_hash_table_contains(census->overlay, path);
}

/* A date that is still to come is from a clock that is wrong. */
static bool has_changed_since(const struct stat *status, struct timespec start) {
    struct timespec changed = status->st_ctim;
    return changed.tv_sec == start.tv_sec
               ? changed.tv_nsec >= start.tv_nsec
               : changed.tv_sec > start.tv_sec && changed.tv_sec <= time(NULL) + 60;
}

/* The path may be a symbolic link that was turned to an old file. */
static bool is_stable(const Census *census, const char *path) {
    struct stat file, link;
    return !census->stable_since ||
           (stat(path, &file) == 0 && !has_changed_since(&file, *census->stable_since) &&
            lstat(path, &link) == 0 && !has_changed_since(&link, *census->stable_since));
}

static State examine(const Census *census, InputKind kind, const char *path) {
    State state = {0};
    struct stat status;
    if (examine_substitute(census, path, &state))
        return state;
    if (kind == INPUT_READ) {
        read_files_note(path);
        state.holds = cache_key_add_file(&state.content, path) && is_stable(census, path);
    } else if (stat(path, &status) != 0) {
        state.holds = kind == INPUT_MISSING && (errno == ENOENT || errno == ENOTDIR);
    } else if (kind != INPUT_MISSING) {
        state.holds = true;
        state.content = kind == INPUT_LIBRARY ? (CacheKey){status.st_size, status.st_mtime}
                                              : (CacheKey){status.st_mode & S_IFMT, 0};
    }
    return state;
}

bool census_add(Census *census, const char *inputs, size_t size, CacheKey *key) {
    for (const char *input = inputs; input < inputs + size;) {
        size_t length = strlen(input);
        uint64_t hash = XXH3_64bits(input, length);
        uint32_t row = index_map_get(&census->rows, hash);
        if (!row) {
            State state = examine(census, input[0], input + 1);
            state.content =
                cache_key_add_path(cache_key_add(state.content, input, 1), census->root, input + 1);
            row = g_array_append_val(census->states, state)->len;
            index_map_put(&census->rows, hash, row);
        }
        const State *state = &g_array_index(census->states, State, row - 1);
        if (!state->holds)
            return false;
        /* Each term is a hash that covers its path, so their sum is as good as a hash of all. */
        key->low += state->content.low;
        key->high += state->content.high;
        input += length + 1;
    }
    return true;
}

void inputs_note_read(const char *inputs, size_t size) {
    for (size_t at = 0; at < size; at += strlen(inputs + at) + 1)
        if (inputs[at] == INPUT_READ)
            read_files_note(inputs + at + 1);
}

void census_free(Census *census) {
    index_map_clear(&census->rows);
    g_array_unref(census->states);
    g_free(census);
}
