#include "run/symbols.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Dwfl *session;
    Dwfl_Module *module; /* NULL if the file cannot be read */
    GHashTable *frames;  /* by address: stacks share most of their frames */
    GHashTable *names;   /* by address, likewise */
} Binary;

struct Symbols {
    GHashTable *binaries; /* by path */
};

static void release_json(void *json) {
    json_decref(json);
}

static void free_binary(void *data) {
    Binary *binary = data;
    dwfl_end(binary->session);
    g_hash_table_unref(binary->frames);
    g_hash_table_unref(binary->names);
    g_free(binary);
}

Symbols *symbols_new(void) {
    Symbols *symbols = g_new(Symbols, 1);
    symbols->binaries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_binary);
    return symbols;
}

void symbols_free(Symbols *symbols) {
    g_hash_table_unref(symbols->binaries);
    g_free(symbols);
}

json_t *symbols_json_text(const char *bytes) {
    if (!bytes)
        return NULL;
    g_autofree char *text = g_utf8_make_valid(bytes, -1);
    return json_string(text);
}

static Binary *binary_at(Symbols *symbols, const char *path) {
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo};
    Binary *binary = g_hash_table_lookup(symbols->binaries, path);
    if (binary)
        return binary;
    binary = g_new0(Binary, 1);
    binary->frames = g_hash_table_new_full(NULL, NULL, NULL, release_json);
    binary->names = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_strfreev);
    binary->session = dwfl_begin(&callbacks);
    binary->module = dwfl_report_elf(binary->session, path, path, -1, 0, true);
    dwfl_report_end(binary->session, NULL, NULL);
    g_hash_table_insert(symbols->binaries, g_strdup(path), binary);
    return binary;
}

/* clang writes no index of addresses, and libdw finds nothing, or the wrong unit, without one. */
static Dwarf_Die *unit_around(Dwfl_Module *module, Dwarf_Addr address, Dwarf_Addr *bias) {
    Dwarf_Die *unit = dwfl_module_addrdie(module, address, bias);
    if (unit && dwarf_haspc(unit, address - *bias) > 0)
        return unit;
    for (unit = NULL; (unit = dwfl_module_nextcu(module, unit, bias));)
        if (dwarf_haspc(unit, address - *bias) > 0)
            return unit;
    return NULL;
}

typedef struct {
    const char *module;
    uint64_t address;
    const char *folder; /* where the compiler ran */
    const char *function, *file;
    int line;
} Place;

static void append_frame(json_t *frames, const Place *place, const char *function) {
    g_autofree char *file = NULL;
    if (place->file)
        file = place->folder && g_path_is_absolute(place->folder)
                   ? g_canonicalize_filename(place->file, place->folder)
                   : g_strdup(place->file);
    json_array_append_new(
        frames, json_pack("{s:o, s:I, s:o*, s:o*, s:o*}", "module",
                          symbols_json_text(place->module), "address", (json_int_t)place->address,
                          "function", symbols_json_text(function), "file", symbols_json_text(file),
                          "line", file ? json_integer(place->line) : NULL));
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(die, name, &attribute), &number);
    return number;
}

/* Appends the calls inlined within `scope` at the address, moving `place` out to their call site.
 */
static bool append_inlined(json_t *frames, Place *place, Dwarf_Die *scope, Dwarf_Addr address,
                           Dwarf_Files *files) {
    Dwarf_Die child;
    for (int end = dwarf_child(scope, &child); !end; end = dwarf_siblingof(&child, &child)) {
        bool holds = dwarf_haspc(&child, address) > 0;
        if (!holds && dwarf_tag(&child) != DW_TAG_namespace)
            continue;
        if (!append_inlined(frames, place, &child, address, files) && !holds)
            continue;
        if (dwarf_tag(&child) == DW_TAG_inlined_subroutine) {
            append_frame(frames, place, dwarf_diename(&child));
            place->file = dwarf_filesrc(files, number_of(&child, DW_AT_call_file), NULL, NULL);
            place->line = number_of(&child, DW_AT_call_line);
        } else if (dwarf_tag(&child) == DW_TAG_subprogram && dwarf_diename(&child)) {
            place->function = dwarf_diename(&child);
        }
        return true;
    }
    return false;
}

static json_t *frames_at(const Binary *binary, const char *path, uint64_t address) {
    json_t *frames = json_array();
    Place place = {.module = path, .address = address};
    Dwarf_Addr call = address - 1, bias;
    Dwarf_Die *unit = binary->module ? unit_around(binary->module, call, &bias) : NULL;
    Dwarf_Files *files;
    if (unit && dwarf_getsrcfiles(unit, &files, NULL) == 0) {
        Dwarf_Attribute attribute;
        Dwarf_Line *line = dwarf_getsrc_die(unit, call - bias);
        place.folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
        place.file = dwarf_linesrc(line, NULL, NULL);
        dwarf_lineno(line, &place.line);
        append_inlined(frames, &place, unit, call - bias, files);
    }
    if (!place.function && binary->module)
        place.function = dwfl_module_addrname(binary->module, call);
    append_frame(frames, &place, place.function);
    return frames;
}

void symbols_append_frames(Symbols *symbols, const char *module, uint64_t address, json_t *frames) {
    Binary *binary = binary_at(symbols, module);
    json_t *known = g_hash_table_lookup(binary->frames, GSIZE_TO_POINTER(address));
    if (!known) {
        known = frames_at(binary, module, address);
        g_hash_table_insert(binary->frames, GSIZE_TO_POINTER(address), known);
    }
    json_array_extend(frames, known);
}

const char *const *symbols_names_at(Symbols *symbols, const char *module, uint64_t address) {
    Binary *binary = binary_at(symbols, module);
    void *known = g_hash_table_lookup(binary->names, GSIZE_TO_POINTER(address));
    if (known || !binary->module)
        return known;
    GPtrArray *names = g_ptr_array_new();
    for (int index = 0, count = dwfl_module_getsymtab(binary->module); index < count; index++) {
        GElf_Sym symbol;
        GElf_Addr start;
        const char *name =
            dwfl_module_getsym_info(binary->module, index, &symbol, &start, NULL, NULL, NULL);
        if (name && GELF_ST_TYPE(symbol.st_info) == STT_FUNC &&
            address - 1 - start < symbol.st_size)
            g_ptr_array_add(names, g_strndup(name, strcspn(name, "@")));
    }
    g_ptr_array_add(names, NULL);
    known = g_ptr_array_free(names, FALSE);
    g_hash_table_insert(binary->names, GSIZE_TO_POINTER(address), known);
    return known;
}
