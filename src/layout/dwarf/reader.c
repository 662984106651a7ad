/* Walks the units of a binary and lists the types that they define. */
#include "layout/dwarf/reader.h"

#include "layout/readers/readers.h"

/* Measures seldom outlive their unit, and a small table stays in the cache. */
enum { MEASURED_ENTRIES_KEPT = 4096 };

typedef struct {
    Reader reader;
    Hashes listed; /* pairs of a record and the address of a name */
    GPtrArray *unnamed;
    bool saw_type;
} Walk;

static void list_record(Walk *walk, const Record *record, const char *name) {
    Catalog *catalog = walk->reader.catalog;
    Layout type = record->type;
    Entry entry;
    entry_read(record->first_seen, &entry);
    if (entry_has(&entry, SLOT_FILE)) {
        const char *file = unit_file_name(entry.ref.unit, entry_number(&entry, SLOT_FILE));
        type.file = file ? catalog_text(catalog, file) : NULL;
    }
    type.name = name ? catalog_text(catalog, name) : catalog_anonymous_name(catalog, &type);
    catalog_add(catalog, &type);
}

static void list_once(Walk *walk, Record *record, const char *name) {
    if (!record)
        return;
    uint64_t key = hash_mix((uintptr_t)record, g_str_hash(name));
    if (hashes_seen(&walk->listed, hash_mix(key, strlen(name))))
        return;
    if (*name)
        list_record(walk, record, name);
    else
        g_ptr_array_add(walk->unnamed, record);
}

static void note_typedef(Walk *walk, Unit *unit, Landmark *landmark) {
    Reader *reader = &walk->reader;
    Entry entry, alias;
    entry_read((EntryRef){unit, landmark->at}, &entry);
    alias = entry;
    for (int steps = 0; steps < NESTING_LIMIT &&
                        (entry.tag == DW_TAG_typedef || entry.tag == DW_TAG_const_type ||
                         entry.tag == DW_TAG_volatile_type || entry_has(&entry, SLOT_SIGNATURE));
         steps++) {
        alias = entry.tag == DW_TAG_typedef ? entry : alias;
        entry_read(
            entry_reference(&entry, entry_has(&entry, SLOT_SIGNATURE) ? SLOT_SIGNATURE : SLOT_TYPE),
            &entry);
    }
    if (is_record_tag(entry.tag))
        catalog_add_typedef(
            reader->catalog,
            qualified_name_at(reader, entry_has(&entry, SLOT_NAME) ? entry.ref : alias.ref),
            qualified_name(reader, unit, landmark));
}

/* In `typedef struct { ... } name`, the typedef is all the name that the struct has. */
static void visit_typedef(Walk *walk, Unit *unit, Landmark *landmark) {
    enum { QUALIFIER_LIMIT = 8 };
    Reader *reader = &walk->reader;
    if (reader->catalog->typedefs)
        note_typedef(walk, unit, landmark);
    Entry entry;
    entry_read((EntryRef){unit, landmark->at}, &entry);
    for (int steps = 0; steps < QUALIFIER_LIMIT; steps++) {
        Slot link = entry_has(&entry, SLOT_SIGNATURE) ? SLOT_SIGNATURE : SLOT_TYPE;
        entry_read(entry_reference(&entry, link), &entry);
        if (entry.tag != DW_TAG_const_type && entry.tag != DW_TAG_volatile_type &&
            entry.tag != DW_TAG_atomic_type && !entry_has(&entry, SLOT_SIGNATURE))
            break;
    }
    if (!is_record_tag(entry.tag) || entry_has(&entry, SLOT_DECLARATION))
        return;
    /* A struct is also found under a typedef's name, when that is asked for. */
    bool is_unnamed = !entry_has(&entry, SLOT_NAME) && !entry_has(&entry, SLOT_ORIGIN);
    if (!is_unnamed && !reader->catalog->patterns)
        return;
    const char *name = qualified_name(reader, unit, landmark);
    if (!catalog_wants(reader->catalog, name) ||
        (!is_unnamed && catalog_wants(reader->catalog, qualified_name_at(reader, entry.ref))))
        return;
    Record *record = measure_of(reader, entry.ref)->record;
    if (record)
        record->is_claimed = true;
    list_once(walk, record, name);
}

static void visit_definition(Walk *walk, Unit *unit, Landmark *landmark) {
    Reader *reader = &walk->reader;
    bool is_variant = unit->language == LANGUAGE_RUST && landmark->parent != NO_PARENT &&
                      unit->outline->landmarks[landmark->parent].tag == DW_TAG_structure_type;
    if (is_variant || landmark->is_declaration)
        return;
    walk->saw_type = true;
    EntryRef ref = {unit, landmark->at};
    const char *name = qualified_name(reader, unit, landmark);
    if (!catalog_wants(reader->catalog, name))
        return;
    Entry entry;
    if (is_record_tag(landmark->tag))
        list_once(walk, measure_of(reader, ref)->record, name);
    else if (entry_read(ref, &entry))
        list_once(walk, record_of(reader, &entry), name);
}

/* dwz moves shared entries to partial units, which take the language of the unit that imports
 * them. A supplement also holds partial units of other binaries, which nothing here imports. */
static void visit_unit(Walk *walk, Unit *unit, unsigned depth);

static void visit_import(Walk *walk, Unit *unit, const Landmark *landmark, unsigned depth) {
    Entry entry;
    entry_read((EntryRef){unit, landmark->at}, &entry);
    Unit *imported = entry_reference(&entry, SLOT_ORIGIN).unit;
    if (!imported || !imported->is_partial || imported->is_listed || depth >= NESTING_LIMIT)
        return;
    if (imported->language != unit->language)
        g_clear_pointer(&imported->outline, g_free);
    imported->language = unit->language;
    imported->is_by_clang = unit->is_by_clang;
    visit_unit(walk, imported, depth + 1);
}

static void visit_unit(Walk *walk, Unit *unit, unsigned depth) {
    unit->is_listed = true;
    Outline *outline = outline_of(unit);
    for (Landmark *mark = outline->landmarks; mark < outline->landmarks + outline->count; mark++) {
        if (mark->tag == DW_TAG_imported_unit)
            visit_import(walk, unit, mark, depth);
        else if (mark->tag == DW_TAG_typedef)
            visit_typedef(walk, unit, mark);
        else if (is_record_tag(mark->tag) ||
                 (mark->tag == DW_TAG_enumeration_type && unit->language == LANGUAGE_RUST))
            visit_definition(walk, unit, mark);
    }
    if (unit->language == LANGUAGE_C && !unit->is_partial)
        g_clear_pointer(&unit->outline, g_free);
    g_clear_pointer(&unit->file_names, g_ptr_array_unref);
}

static void visit_program(Walk *walk) {
    Reader *reader = &walk->reader;
    for (guint i = 0; i < reader->program.units->len && !reader->program.error; i++) {
        Unit *unit = reader->program.units->pdata[i];
        if (reader->measured.count > MEASURED_ENTRIES_KEPT)
            hashes_empty(&reader->measured);
        if (!unit->is_partial)
            visit_unit(walk, unit, 0);
    }
    for (guint i = 0; i < walk->unnamed->len; i++) {
        const Record *record = walk->unnamed->pdata[i];
        if (!record->is_claimed)
            list_record(walk, record, NULL);
    }
}

static void note_machine(Reader *reader, const char *path) {
    for (guint i = 0; i < reader->program.units->len; i++) {
        uint16_t machine = ((const Unit *)reader->program.units->pdata[i])->file->machine;
        if (knows_alignments_of(machine))
            continue;
        catalog_skip_input(
            reader->catalog, catalog_format(reader->catalog, "the ABI of %s", path),
            catalog_format(reader->catalog,
                           "tenure does not know ELF machine %u; sizes and offsets are exact, but "
                           "alignments, and so the advice, are guessed from them",
                           machine),
            false);
        return;
    }
}

bool read_binary(Catalog *catalog, const char *path, GError **error) {
    Walk walk = {.unnamed = g_ptr_array_new()};
    Reader *reader = &walk.reader;
    reader->catalog = catalog;
    reader->names = g_string_chunk_new(1 << 16);
    reader->scratch = g_string_new(NULL);
    program_open(&reader->program, path, catalog);
    note_machine(reader, path);
    visit_program(&walk);
    if (!walk.saw_type)
        catalog_skip(catalog, path,
                     "its debug information describes no struct, union or class; compile with -g "
                     "rather than -g1, and with -fno-eliminate-unused-debug-types for unused ones",
                     false);
    bool succeeded = !reader->program.error;
    if (!succeeded)
        g_propagate_error(error, g_steal_pointer(&reader->program.error));

    g_ptr_array_unref(walk.unnamed);
    hashes_clear(&walk.listed);
    hashes_clear(&reader->measured);
    hashes_clear(&reader->measures);
    hashes_clear(&reader->records);
    hashes_clear(&reader->contended_names);
    g_clear_pointer(&reader->definitions, g_hash_table_unref);
    g_string_chunk_free(reader->names);
    g_string_free(reader->scratch, true);
    g_free(reader->members);
    program_clear(&reader->program);
    return succeeded;
}
