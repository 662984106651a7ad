/* Where a unit's types are, and what they are called. DWARF has no link from child to parent, so
 * one quick pass over the unit notes the types and the scopes around them.
 */
#include <stdlib.h>

#include "layout/dwarf/reader.h"

static bool is_landmark(const Unit *unit, uint16_t tag) {
    if (is_record_tag(tag) || tag == DW_TAG_typedef || tag == DW_TAG_imported_unit)
        return true;
    return unit->language != LANGUAGE_C &&
           (tag == DW_TAG_namespace || tag == DW_TAG_enumeration_type || tag == DW_TAG_subprogram);
}

/* Members, enumerators and parameters are most of a unit, and gcc says where they end. */
static bool can_skip_children(const Entry *entry) {
    return entry->tag == DW_TAG_enumeration_type || entry->tag == DW_TAG_subroutine_type ||
           entry->tag == DW_TAG_inlined_subroutine ||
           (is_record_tag(entry->tag) && entry->ref.unit->language == LANGUAGE_C);
}

Outline *outline_of(Unit *unit) {
    if (unit->outline)
        return unit->outline;
    uint32_t capacity = 64, count = 0, depth = 0, scopes[NESTING_LIMIT] = {NO_PARENT};
    Outline *outline = g_malloc(sizeof *outline + capacity * sizeof(Landmark));
    Entry entry;
    for (EntryRef ref = {unit, unit->first_entry}; ref.at < unit->end; ref.at = entry.next) {
        entry_skim(ref, &entry);
        if (!entry.tag) {
            depth -= depth > 0;
            continue;
        }
        uint32_t scope = scopes[MIN(depth, NESTING_LIMIT - 1)];
        if (is_landmark(unit, entry.tag)) {
            if (count == capacity)
                outline = g_realloc(outline, sizeof *outline + (capacity *= 2) * sizeof(Landmark));
            bool is_stub = entry_has(&entry, SLOT_DECLARATION) || entry_has(&entry, SLOT_SIGNATURE);
            outline->landmarks[count] = (Landmark){ref.at, NULL, scope, entry.tag, is_stub};
            scope = count++;
        }
        if (entry.sibling && can_skip_children(&entry))
            entry.next = entry.sibling;
        else if (entry.has_children && ++depth < NESTING_LIMIT)
            scopes[depth] = scope;
    }
    outline->count = count;
    return unit->outline = outline;
}

static int compare_landmarks(const void *key, const void *landmark) {
    const uint8_t *a = key, *b = ((const Landmark *)landmark)->at;
    return (a > b) - (a < b);
}

const char *qualified_name_at(Reader *reader, EntryRef ref) {
    if (!ref.at)
        return "";
    Outline *outline = outline_of(ref.unit);
    Landmark *landmark =
        bsearch(ref.at, outline->landmarks, outline->count, sizeof *landmark, compare_landmarks);
    return landmark ? qualified_name(reader, ref.unit, landmark) : "";
}

static const char *work_out_name(Reader *reader, Unit *unit, const Landmark *landmark) {
    Entry entry;
    entry_read((EntryRef){unit, landmark->at}, &entry);
    if (entry_has(&entry, SLOT_ORIGIN))
        return qualified_name_at(reader, entry_reference(&entry, SLOT_ORIGIN));
    if (entry_has(&entry, SLOT_SIGNATURE))
        return qualified_name_at(reader, entry_reference(&entry, SLOT_SIGNATURE));
    const char *name = entry_string(&entry, SLOT_NAME);
    if (!name)
        name = entry.tag == DW_TAG_namespace ? "(anonymous namespace)" : "";
    if (!*name || unit->language == LANGUAGE_C)
        return name;
    const char *scope = "";
    for (uint32_t up = landmark->parent; up != NO_PARENT && !*scope;) {
        Landmark *parent = &unit->outline->landmarks[up];
        scope = qualified_name(reader, unit, parent);
        up = parent->parent;
    }
    if (!*scope)
        return name;
    g_string_assign(reader->scratch, scope);
    g_string_append(g_string_append(reader->scratch, "::"), name);
    return g_string_chunk_insert_const(reader->names, reader->scratch->str);
}

/* Empty for a type with no name. */
const char *qualified_name(Reader *reader, Unit *unit, Landmark *landmark) {
    if (!landmark->name) {
        landmark->name = "";
        if (reader->depth++ < NESTING_LIMIT)
            landmark->name = work_out_name(reader, unit, landmark);
        reader->depth--;
    }
    return landmark->name;
}

static void index_definitions(Reader *reader) {
    reader->definitions = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (guint i = 0; i < reader->program.units->len; i++) {
        Unit *unit = reader->program.units->pdata[i];
        if (unit->language != LANGUAGE_CPP)
            continue;
        Outline *outline = outline_of(unit);
        for (Landmark *mark = outline->landmarks; mark < outline->landmarks + outline->count;
             mark++) {
            if (!is_record_tag(mark->tag) || mark->is_declaration)
                continue;
            const char *name = qualified_name(reader, unit, mark);
            EntryRef ref = {unit, mark->at};
            if (*name && !g_hash_table_contains(reader->definitions, name))
                g_hash_table_insert(reader->definitions, (char *)name, g_memdup2(&ref, sizeof ref));
        }
    }
}

/* C++ compilers describe a class only in the unit that holds its vtable or its constructor. */
EntryRef definition_of(Reader *reader, EntryRef declaration) {
    if (!reader->definitions)
        index_definitions(reader);
    const EntryRef *found =
        g_hash_table_lookup(reader->definitions, qualified_name_at(reader, declaration));
    return found ? *found : (EntryRef){0};
}
