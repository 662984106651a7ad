/* Lists a binary's sections, its static objects and its functions' frames. */
#include "layout/memory/binary.h"

#include <string.h>

#include "base/error.h"
#include "layout/dwarf/entries.h"

enum { SCOPE_NESTING_LIMIT = 400 };

typedef struct {
    Binary binary;
    const char *pattern;
    json_t *frames, *functions;
    GHashTable *source_names; /* of static objects, by their mangled names */
    GString *scope;
} Walk;

static const char *kind_of_section(const GElf_Shdr *header, bool is_real) {
    return header->sh_flags & SHF_TLS                 ? "thread-local"
           : header->sh_flags & SHF_EXECINSTR         ? "code"
           : !(header->sh_flags & SHF_WRITE)          ? "read-only"
           : header->sh_type == SHT_NOBITS && is_real ? "zeroed"
                                                      : "data";
}

static json_t *list_sections(const Binary *binary) {
    json_t *sections = json_array();
    for (Elf_Scn *section = NULL; (section = elf_nextscn(binary->code.elf, section));) {
        GElf_Shdr header = {0};
        const char *name = image_section_name(binary->code.elf, section, &header);
        /* In a file of debug information alone, every section looks zeroed. */
        bool is_real = strstr(name, "bss") || strstr(name, "noinit");
        if ((header.sh_flags & SHF_ALLOC) && header.sh_size)
            json_array_append_new(sections,
                                  json_pack("{sssIss}", "name", catalog_text(binary->texts, name),
                                            "size", (json_int_t)header.sh_size, "kind",
                                            kind_of_section(&header, is_real)));
    }
    return sections;
}

static void list_symbols_in(const Walk *walk, Elf_Scn *table, size_t names, json_t *symbols) {
    Elf *elf = walk->binary.debug.elf;
    Elf_Data *data = elf_getdata(table, NULL);
    g_auto(Hashes) places = {0};
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
        const char *name = elf_strptr(elf, names, symbol.st_name);
        int type = GELF_ST_TYPE(symbol.st_info);
        bool is_common = symbol.st_shndx == SHN_COMMON;
        if ((type != STT_OBJECT && type != STT_TLS) || !symbol.st_size || !name ||
            !symbol.st_shndx ||
            (!is_common && hashes_seen(&places, hash_mix(symbol.st_value, symbol.st_shndx))))
            continue;
        GElf_Shdr header;
        const char *section =
            is_common ? ".bss" : image_section_name(elf, elf_getscn(elf, symbol.st_shndx), &header);
        const char *source_name = g_hash_table_lookup(walk->source_names, name);
        json_array_append_new(
            symbols, json_pack("{sssIss}", "name",
                               catalog_text(walk->binary.texts, source_name ? source_name : name),
                               "size", (json_int_t)symbol.st_size, "section",
                               catalog_text(walk->binary.texts, section)));
    }
}

static json_t *list_symbols(const Walk *walk) {
    json_t *symbols = json_array();
    for (Elf_Scn *section = NULL; (section = elf_nextscn(walk->binary.debug.elf, section));) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_SYMTAB)
            list_symbols_in(walk, section, header.sh_link, symbols);
    }
    return symbols;
}

static void visit_function(Walk *walk, Dwarf_Die *function, const char *name) {
    Dwarf_Addr base, start, end;
    /* The linker leaves the entries of functions that it drops, at address 0. */
    if (dwarf_ranges(function, 0, &base, &start, &end) <= 0 ||
        (!start && walk->binary.code.header.e_type != ET_REL))
        return;
    json_t *locals = walk->pattern && name_matches(walk->pattern, name) ? json_array() : NULL;
    Frame frame = frame_of(&walk->binary, function);
    locals_of(&walk->binary, function, &frame, locals);
    json_t *entry =
        json_pack("{sssIsIsbsb}", "name", catalog_text(walk->binary.texts, name), "size",
                  (json_int_t)frame.size, "red_zone", (json_int_t)frame.red_zone, "dynamic",
                  frame.is_dynamic, "lower_bound", frame.is_lower_bound);
    json_array_append_new(walk->frames, entry);
    if (locals) {
        entry = json_copy(entry);
        json_object_set_new(entry, "locals", locals);
        json_array_append_new(walk->functions, entry);
    }
}

/* A definition outside its class or namespace takes its name from the declaration inside. */
static const char *source_name_of(Walk *walk, Dwarf_Die *entry) {
    Dwarf_Attribute attribute;
    const char *mangled =
        dwarf_formstring(dwarf_attr_integrate(entry, DW_AT_linkage_name, &attribute));
    if (!mangled)
        return walk->scope->str;
    if (!g_hash_table_contains(walk->source_names, mangled))
        g_hash_table_insert(walk->source_names, (char *)mangled, g_strdup(walk->scope->str));
    return g_hash_table_lookup(walk->source_names, mangled);
}

static void visit_scope(Walk *walk, Dwarf_Die *scope, unsigned depth) {
    Dwarf_Die child;
    size_t outer_length = walk->scope->len;
    if (depth > SCOPE_NESTING_LIMIT || dwarf_child(scope, &child))
        return;
    do {
        int tag = dwarf_tag(&child);
        bool encloses = tag == DW_TAG_namespace || tag == DW_TAG_class_type ||
                        tag == DW_TAG_structure_type || tag == DW_TAG_subprogram;
        if (!encloses && tag != DW_TAG_variable)
            continue;
        const char *name = dwarf_diename(&child);
        g_string_append(g_string_append(walk->scope, outer_length ? "::" : ""),
                        name ? name : "(anonymous)");
        if (tag == DW_TAG_variable)
            source_name_of(walk, &child);
        else if (tag == DW_TAG_subprogram)
            visit_function(walk, &child, source_name_of(walk, &child));
        if (encloses)
            visit_scope(walk, &child, depth + 1);
        g_string_truncate(walk->scope, outer_length);
    } while (!dwarf_siblingof(&child, &child));
}

static bool visit_units(Walk *walk, Dwarf *dwarf, const char *path, GError **error) {
    Dwarf_Die root, split_root;
    uint8_t kind;
    int status;
    for (Dwarf_CU *unit = NULL;
         !(status = dwarf_get_units(dwarf, unit, &unit, NULL, &kind, &root, &split_root));) {
        if (kind == DW_UT_skeleton && !split_root.addr)
            return error_set(error,
                             "%s: --memory needs each .dwo file where it was built; restore "
                             "them, or compile without -gsplit-dwarf",
                             path);
        visit_scope(walk, kind == DW_UT_skeleton ? &split_root : &root, 0);
    }
    return status > 0 ||
           error_set(error, "%s: its debug information is damaged (%s)", path, dwarf_errmsg(-1));
}

static bool fill_report(Walk *walk, Dwarf *dwarf, const char *path, json_t *report,
                        GError **error) {
    g_autoptr(GHashTable) source_names =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GString) scope = g_string_new(NULL);
    json_auto_t *frames = json_array(), *functions = json_array();
    walk->source_names = source_names;
    walk->scope = scope;
    walk->frames = frames;
    walk->functions = functions;
    if (!visit_units(walk, dwarf, path, error))
        return false;
    json_t *sections = list_sections(&walk->binary), *symbols = list_symbols(walk);
    memory_sort(sections);
    memory_sort(symbols);
    memory_sort(frames);
    json_object_update_new(
        report, json_pack("{sososO}", "sections", sections, "symbols", symbols, "frames", frames));
    if (!walk->pattern)
        return true;
    json_object_set(report, "functions", functions);
    return json_array_size(functions) ||
           error_set(error, "%s has no function `%s`; if it was inlined, name a caller", path,
                     walk->pattern);
}

/* libdw passes over what it cannot find in silence, so the stricter reader looks first. */
static bool is_whole(const char *path, GError **error) {
    g_autoptr(Catalog) skipped = catalog_new(NULL);
    g_auto(Program) program;
    program_open(&program, path, skipped);
    return !program.error || error_set(error, "%s", program.error->message);
}

bool memory_of_binary(Catalog *texts, const char *path, const char *pattern, json_t *report,
                      GError **error) {
    Walk walk = {.binary.texts = texts, .pattern = pattern};
    Binary *binary = &walk.binary;
    g_autofree char *debug_path = NULL;
    bool succeeded = image_open(path, &binary->code, error) && is_whole(path, error) &&
                     (debug_path = image_debug_path(&binary->code, path, error)) &&
                     image_open(debug_path, &binary->debug, error);
    if (succeeded) {
        Dwfl *session = image_session(&binary->debug, debug_path, &binary->module);
        Dwarf_Addr bias;
        Dwarf *dwarf = dwfl_module_getdwarf(binary->module, &bias);
        /* An object file's .eh_frame has addresses that only the linker fills in. */
        if (binary->code.header.e_type != ET_REL)
            binary->unwinding[0] = dwarf_getcfi_elf(binary->code.elf);
        binary->unwinding[1] = dwarf_getcfi(dwarf);
        succeeded = dwarf ? fill_report(&walk, dwarf, path, report, error)
                          : error_set(error,
                                      "%s: --memory cannot read its debug sections (%s); run "
                                      "`objcopy --decompress-debug-sections` on it",
                                      debug_path, dwfl_errmsg(-1));
        dwarf_cfi_end(binary->unwinding[0]);
        dwfl_end(session);
    }
    image_clear(&binary->code);
    image_clear(&binary->debug);
    return succeeded;
}
