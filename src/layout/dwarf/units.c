/* Lists the units of a program: those in its own sections, in its dwz supplement, and in the .dwo
 * files or the .dwp package that its skeleton units name.
 */
#include "base/error.h"
#include "layout/dwarf/entries.h"

/* Where a unit's share of each section starts. Only in a package is that not at 0. */
typedef struct {
    uint64_t abbreviations, string_offsets, lines;
} Shares;

static Language language_of(uint64_t code) {
    enum { LANG_CPP_17 = 0x2a, LANG_CPP_20 = 0x2b };
    switch (code) {
    case DW_LANG_Rust:
        return LANGUAGE_RUST;
    case DW_LANG_C_plus_plus:
    case DW_LANG_C_plus_plus_03:
    case DW_LANG_C_plus_plus_11:
    case DW_LANG_C_plus_plus_14:
    case LANG_CPP_17:
    case LANG_CPP_20:
        return LANGUAGE_CPP;
    default:
        return LANGUAGE_C;
    }
}

static const uint8_t *section_at(const Unit *unit, SectionKind kind, uint64_t offset) {
    Cursor cursor = cursor_into(unit->file, unit->file->sections[kind], offset);
    return cursor.overran || cursor.at == cursor.end ? NULL : cursor.at;
}

static void read_root(Unit *unit, Shares shares) {
    Entry root;
    entry_read((EntryRef){unit, unit->first_entry}, &root);
    uint64_t strings = entry_number(&root, SLOT_STRING_OFFSETS);
    if (unit->file->is_split)
        strings = shares.string_offsets + (unit->version >= 5 ? 2 * unit->offset_size : 0);
    unit->string_offsets = section_at(unit, SECTION_STR_OFFSETS, strings);
    if (entry_has(&root, SLOT_LINES) || unit->file->is_split)
        unit->lines =
            section_at(unit, SECTION_LINE, shares.lines + entry_number(&root, SLOT_LINES));
    if (entry_has(&root, SLOT_SPLIT_ID))
        unit->id = entry_number(&root, SLOT_SPLIT_ID);
    const char *producer = entry_string(&root, SLOT_PRODUCER);
    unit->is_by_clang = producer && strstr(producer, "clang");
    unit->folder = entry_string(&root, SLOT_FOLDER);
    unit->language = language_of(entry_number(&root, SLOT_LANGUAGE));
    unit->is_partial = root.tag == DW_TAG_partial_unit;
}

/* Returns where the next unit starts. */
static const uint8_t *add_unit(Program *program, const DebugFile *file, UnitSection section,
                               Shares shares) {
    Unit *unit = g_new0(Unit, 1);
    Cursor cursor = cursor_into(file, section.bytes, 0);
    *unit = (Unit){.program = program, .file = file, .start = cursor.at};
    g_ptr_array_add(program->units, unit);
    unit->offset_size = cursor_enter_contribution(&cursor);
    unsigned version = unit->version = cursor_fixed(&cursor, 2);
    unsigned kind = section.kind == SECTION_TYPES ? DW_UT_type : DW_UT_compile;
    if (version >= 5) {
        kind = cursor_fixed(&cursor, 1);
        unit->address_size = cursor_fixed(&cursor, 1);
    }
    shares.abbreviations += cursor_fixed(&cursor, unit->offset_size);
    unit->abbreviation_bytes = section_at(unit, SECTION_ABBREV, shares.abbreviations);
    if (version < 5)
        unit->address_size = cursor_fixed(&cursor, 1);
    if (kind == DW_UT_skeleton || kind == DW_UT_split_compile)
        unit->id = cursor_fixed(&cursor, 8);
    if (kind == DW_UT_type || kind == DW_UT_split_type) {
        hashes_put(&program->type_units, cursor_fixed(&cursor, 8), unit);
        uint64_t offset = cursor_fixed(&cursor, unit->offset_size);
        unit->type_entry =
            offset < (uint64_t)(cursor.end - unit->start) ? unit->start + offset : NULL;
    }
    unit->first_entry = cursor.at;
    unit->end = cursor.end;
    if (!cursor.overran && (version < 2 || version > 5))
        error_set(&program->error, "%s: DWARF version %u is not supported; compile with -gdwarf-5",
                  file->path, version);
    else if (cursor.overran || !unit->abbreviation_bytes || unit->address_size > 8 ||
             !is_power_of_two(unit->address_size))
        unit_is_damaged(unit, "a unit's header cannot be read");
    else
        read_root(unit, shares);
    return unit->end;
}

/* A package's index has a row for each unit, and a column for each section. */
static void add_packaged_units(Program *program, const DebugFile *file, SectionKind index) {
    enum { COLUMN_INFO = 1, COLUMN_TYPES, COLUMN_ABBREV, COLUMN_LINE, COLUMN_STR_OFFSETS = 6 };
    enum { COLUMN_KINDS = 9, BYTES_PER_BUCKET = 12 };
    Cursor table = cursor_into(file, file->sections[index], 4);
    uint64_t columns = cursor_fixed(&table, 4), rows = cursor_fixed(&table, 4);
    cursor_skip(&table, cursor_fixed(&table, 4) * BYTES_PER_BUCKET);
    Cursor heads = table;
    cursor_skip(&table, columns * 4);
    for (uint64_t row = 0; row < rows && !program->error; row++) {
        uint64_t offsets[COLUMN_KINDS] = {0};
        SectionKind kind = SECTION_INFO;
        Cursor head = heads;
        for (uint64_t column = 0; column < columns && !table.overran; column++) {
            uint64_t id = cursor_fixed(&head, 4);
            offsets[id < COLUMN_KINDS ? id : 0] = cursor_fixed(&table, 4);
            if (id == COLUMN_TYPES && index == SECTION_TU_INDEX)
                kind = SECTION_TYPES;
        }
        if (table.overran || !columns) {
            error_set(&program->error, "%s: its index is damaged; run dwp again", file->path);
            return;
        }
        Cursor unit = cursor_into(file, file->sections[kind],
                                  offsets[kind == SECTION_TYPES ? COLUMN_TYPES : COLUMN_INFO]);
        add_unit(
            program, file, (UnitSection){{unit.at, unit.end}, kind},
            (Shares){offsets[COLUMN_ABBREV], offsets[COLUMN_STR_OFFSETS], offsets[COLUMN_LINE]});
    }
}

static void add_units(Program *program, const DebugFile *file) {
    guint first = program->units->len;
    if (file->sections[SECTION_CU_INDEX].start) {
        add_packaged_units(program, file, SECTION_CU_INDEX);
        add_packaged_units(program, file, SECTION_TU_INDEX);
    } else {
        for (guint i = 0; i < file->unit_sections->len; i++) {
            UnitSection rest = g_array_index(file->unit_sections, UnitSection, i);
            while (rest.bytes.start < rest.bytes.end && !program->error)
                rest.bytes.start = add_unit(program, file, rest, (Shares){0});
        }
    }
    /* A type unit does not name its compiler. */
    bool any_by_clang = false;
    for (guint i = first; i < program->units->len; i++)
        any_by_clang |= ((Unit *)program->units->pdata[i])->is_by_clang;
    for (guint i = first; i < program->units->len; i++) {
        Unit *unit = program->units->pdata[i];
        unit->is_by_clang |= unit->type_entry && any_by_clang;
    }
    if (file->supplement)
        add_units(program, file->supplement);
}

static void open_file(Program *program, const char *path, Hashes *split_units) {
    guint first_file = program->files->len, first_unit = program->units->len;
    if (!debug_files_open(path, program->files, program->catalog, &program->error))
        return;
    for (guint i = first_file; i < program->files->len; i++)
        add_units(program, program->files->pdata[i]);
    for (guint i = first_unit; i < program->units->len; i++) {
        Unit *unit = program->units->pdata[i];
        if (unit->file->is_split)
            hashes_put(split_units, unit->id, unit);
    }
}

static void join_split_unit(Unit *skeleton, const char *input, Hashes *split_units) {
    Program *program = skeleton->program;
    Entry root;
    entry_read((EntryRef){skeleton, skeleton->first_entry}, &root);
    const char *name = entry_string(&root, SLOT_SPLIT_NAME);
    if (!name || skeleton->file->is_split)
        return;
    g_autofree char *beside = g_path_get_dirname(input);
    g_autofree char *base_name = g_path_get_basename(name);
    g_autofree char *folder =
        g_canonicalize_filename(skeleton->folder ? skeleton->folder : ".", NULL);
    g_auto(GStrv) candidates = g_new0(char *, 5);
    candidates[0] = g_strconcat(input, ".dwp", NULL);
    candidates[1] = g_canonicalize_filename(name, folder);
    candidates[2] = g_build_filename(beside, name, NULL);
    candidates[3] = g_build_filename(beside, base_name, NULL);
    for (char **path = candidates; *path && !hashes_get(split_units, skeleton->id); path++) {
        if (!g_file_test(*path, G_FILE_TEST_IS_REGULAR))
            continue;
        open_file(program, *path, split_units);
        if (!hashes_get(split_units, skeleton->id)) {
            error_set(&program->error, "%s is from another build than %s; build both again", *path,
                      input);
            return;
        }
    }
    Unit *split = hashes_get(split_units, skeleton->id);
    if (split)
        split->skeleton = skeleton;
    else
        error_set(&program->error,
                  "%s keeps its types in %s, which is missing; restore it, or compile without "
                  "-gsplit-dwarf",
                  input, candidates[1]);
}

static void free_unit(gpointer pointer) {
    Unit *unit = pointer;
    g_clear_pointer(&unit->file_names, g_ptr_array_unref);
    g_free(unit->outline);
    g_free(unit);
}

static int compare_addresses(gconstpointer left, gconstpointer right) {
    uintptr_t a = (uintptr_t)(*(Unit *const *)left)->start;
    uintptr_t b = (uintptr_t)(*(Unit *const *)right)->start;
    return (a > b) - (a < b);
}

void program_open(Program *program, const char *path, Catalog *catalog) {
    *program = (Program){
        .catalog = catalog,
        .files = g_ptr_array_new_with_free_func(debug_file_free),
        .units = g_ptr_array_new_with_free_func(free_unit),
        .by_address = g_ptr_array_new(),
        .blocks = g_ptr_array_new_with_free_func(g_free),
    };
    g_auto(Hashes) split_units = {0};
    open_file(program, path, &split_units);
    for (guint i = 0; i < program->units->len && !program->error; i++)
        join_split_unit(program->units->pdata[i], path, &split_units);
    g_ptr_array_extend(program->by_address, program->units, NULL, NULL);
    g_ptr_array_sort(program->by_address, compare_addresses);
}

void program_clear(Program *program) {
    g_ptr_array_unref(program->by_address);
    g_ptr_array_unref(program->units);
    g_ptr_array_unref(program->files);
    g_ptr_array_unref(program->blocks);
    hashes_clear(&program->type_units);
    hashes_clear(&program->abbreviation_tables);
    g_clear_error(&program->error);
}
