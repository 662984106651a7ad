/* Reads the file names at the head of a line table.
 *
 * libdw gives them only after running the whole line program, which on a kernel costs more than
 * all the types do, and it aborts in a split unit. A name is a courtesy, so damage here only
 * loses names.
 */
#include "layout/dwarf/entries.h"

static void add_path(GPtrArray *paths, const GPtrArray *folders, uint64_t folder,
                     const char *name) {
    const char *prefix = folders && folder < folders->len ? folders->pdata[folder] : NULL;
    bool stands_alone = !prefix || !folder || g_path_is_absolute(name);
    g_ptr_array_add(paths, stands_alone ? g_strdup(name) : g_strconcat(prefix, "/", name, NULL));
}

static const char *read_string(const Unit *unit, Cursor *cursor, uint16_t form) {
    return form_string(unit, form, form_read(unit, cursor, form));
}

static void read_described_list(const Unit *unit, Cursor *cursor, const GPtrArray *folders,
                                GPtrArray *paths) {
    uint64_t contents[UINT8_MAX], forms[UINT8_MAX];
    unsigned columns = cursor_fixed(cursor, 1);
    for (unsigned i = 0; i < columns; i++) {
        contents[i] = cursor_leb(cursor, false);
        forms[i] = cursor_leb(cursor, false);
    }
    uint64_t rows = cursor_leb(cursor, false);
    for (rows = MIN(rows, (uint64_t)(cursor->end - cursor->at)); rows && !cursor->overran; rows--) {
        const char *name = "";
        uint64_t folder = 0;
        for (unsigned i = 0; i < columns; i++) {
            if (contents[i] == DW_LNCT_path)
                name = read_string(unit, cursor, forms[i]);
            else if (contents[i] == DW_LNCT_directory_index)
                folder = form_read(unit, cursor, forms[i]);
            else
                form_read(unit, cursor, forms[i]);
        }
        add_path(paths, folders, folder, name);
    }
}

/* Before DWARF 5 both lists count from one. */
static void read_plain_list(const Unit *unit, Cursor *cursor, const GPtrArray *folders,
                            GPtrArray *paths) {
    g_ptr_array_add(paths, NULL);
    for (const char *name; *(name = read_string(unit, cursor, DW_FORM_string));) {
        add_path(paths, folders, folders ? cursor_leb(cursor, false) : 0, name);
        if (folders) {
            cursor_leb(cursor, false); /* time */
            cursor_leb(cursor, false); /* size */
        }
    }
}

static GPtrArray *read_file_names(const Unit *owner) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    Unit unit = *owner;
    Span table = {unit.lines, unit.file->sections[SECTION_LINE].end};
    Cursor cursor = cursor_into(unit.file, table, 0);
    unit.offset_size = cursor_enter_contribution(&cursor);
    unsigned version = cursor_fixed(&cursor, 2);
    unsigned fixed_fields = version >= 5 ? 7 : version == 4 ? 5 : 4;
    cursor_skip(&cursor, unit.offset_size + fixed_fields);
    unsigned opcode_base = cursor_fixed(&cursor, 1);
    cursor_skip(&cursor, opcode_base - 1);
    if (cursor.overran)
        return paths;
    (version >= 5 ? read_described_list : read_plain_list)(&unit, &cursor, NULL, folders);
    (version >= 5 ? read_described_list : read_plain_list)(&unit, &cursor, folders, paths);
    return paths;
}

const char *unit_file_name(Unit *unit, uint64_t number) {
    if (!unit->file_names)
        unit->file_names = read_file_names(unit->skeleton ? unit->skeleton : unit);
    return number < unit->file_names->len ? unit->file_names->pdata[number] : NULL;
}
