/* Abbreviations, forms, and the references between entries. */
#include "layout/dwarf/entries.h"

#include "base/error.h"

enum { SIZE_VARIES = 0xff, ABBREVIATION_CODE_LIMIT = 1 << 20 };

typedef struct {
    uint8_t slot, size;
    uint16_t form;
    uint32_t constant_at; /* for DW_FORM_implicit_const: where in the table its value is */
} Attribute;

typedef struct {
    uint32_t first_attribute, present;
    uint16_t attribute_count, tag;
    uint16_t fixed_size; /* of the attributes before `first_varying` */
    uint8_t first_varying;
    bool has_children : 1, ends_with_sibling : 1;
} Abbreviation;

struct Abbreviations {
    const Abbreviation *by_code;
    const Attribute *attributes;
    uint32_t count;
};

void unit_is_damaged(const Unit *unit, const char *what) {
    error_set(&unit->program->error, "%s: its debug information is damaged (%s); build it again",
              unit->file->path, what);
}

Cursor cursor_into(const DebugFile *file, Span span, uint64_t offset) {
    static const uint8_t nothing[1];
    Cursor cursor = {span.start, span.end, file->is_big_endian, false};
    if (!span.start)
        cursor.at = cursor.end = nothing;
    cursor_skip(&cursor, offset);
    return cursor;
}

uint8_t cursor_enter_contribution(Cursor *cursor) {
    uint64_t length = cursor_fixed(cursor, 4);
    uint8_t offset_size = length == UINT32_MAX ? 8 : 4;
    if (offset_size == 8)
        length = cursor_fixed(cursor, 8);
    if (length > (uint64_t)(cursor->end - cursor->at))
        cursor->overran = true;
    else
        cursor->end = cursor->at + length;
    return offset_size;
}

static Slot slot_of(uint64_t attribute) {
    static const uint8_t standard[] = {
        [DW_AT_name] = SLOT_NAME,
        [DW_AT_type] = SLOT_TYPE,
        [DW_AT_byte_size] = SLOT_BYTE_SIZE,
        [DW_AT_bit_size] = SLOT_BIT_SIZE,
        [DW_AT_bit_offset] = SLOT_BIT_OFFSET,
        [DW_AT_data_bit_offset] = SLOT_DATA_BIT_OFFSET,
        [DW_AT_data_member_location] = SLOT_MEMBER_LOCATION,
        [DW_AT_alignment] = SLOT_ALIGNMENT,
        [DW_AT_declaration] = SLOT_DECLARATION,
        [DW_AT_sibling] = SLOT_SIBLING,
        [DW_AT_specification] = SLOT_ORIGIN,
        [DW_AT_abstract_origin] = SLOT_ORIGIN,
        [DW_AT_import] = SLOT_ORIGIN,
        [DW_AT_signature] = SLOT_SIGNATURE,
        [DW_AT_decl_file] = SLOT_FILE,
        [DW_AT_decl_line] = SLOT_LINE,
        [DW_AT_count] = SLOT_COUNT,
        [DW_AT_upper_bound] = SLOT_UPPER_BOUND,
        [DW_AT_encoding] = SLOT_ENCODING,
        [DW_AT_artificial] = SLOT_ARTIFICIAL,
        [DW_AT_virtuality] = SLOT_VIRTUALITY,
        [DW_AT_discr] = SLOT_DISCRIMINANT,
        [DW_AT_discr_value] = SLOT_VALUE,
        [DW_AT_const_value] = SLOT_VALUE,
        [DW_AT_language] = SLOT_LANGUAGE,
        [DW_AT_producer] = SLOT_PRODUCER,
        [DW_AT_stmt_list] = SLOT_LINES,
        [DW_AT_str_offsets_base] = SLOT_STRING_OFFSETS,
        [DW_AT_comp_dir] = SLOT_FOLDER,
        [DW_AT_dwo_name] = SLOT_SPLIT_NAME,
    };
    if (attribute < sizeof standard)
        return standard[attribute];
    return attribute == DW_AT_GNU_vector     ? SLOT_VECTOR
           : attribute == DW_AT_GNU_dwo_name ? SLOT_SPLIT_NAME
           : attribute == DW_AT_GNU_dwo_id   ? SLOT_SPLIT_ID
                                             : SLOT_IGNORED;
}

static uint8_t size_of_form(const Unit *unit, uint64_t form) {
    switch (form) {
    case DW_FORM_flag_present:
    case DW_FORM_implicit_const:
        return 0;
    case DW_FORM_data1:
    case DW_FORM_ref1:
    case DW_FORM_flag:
    case DW_FORM_strx1:
    case DW_FORM_addrx1:
        return 1;
    case DW_FORM_data2:
    case DW_FORM_ref2:
    case DW_FORM_strx2:
    case DW_FORM_addrx2:
        return 2;
    case DW_FORM_strx3:
    case DW_FORM_addrx3:
        return 3;
    case DW_FORM_data4:
    case DW_FORM_ref4:
    case DW_FORM_ref_sup4:
    case DW_FORM_strx4:
    case DW_FORM_addrx4:
        return 4;
    case DW_FORM_data8:
    case DW_FORM_ref8:
    case DW_FORM_ref_sig8:
    case DW_FORM_ref_sup8:
        return 8;
    case DW_FORM_addr:
        return unit->address_size;
    case DW_FORM_ref_addr:
        return unit->version == 2 ? unit->address_size : unit->offset_size;
    case DW_FORM_strp:
    case DW_FORM_line_strp:
    case DW_FORM_strp_sup:
    case DW_FORM_sec_offset:
    case DW_FORM_GNU_ref_alt:
    case DW_FORM_GNU_strp_alt:
        return unit->offset_size;
    default:
        return SIZE_VARIES;
    }
}

/* Returns false if the form is not a block. */
static bool read_block_length(Cursor *cursor, uint16_t form, uint64_t *length) {
    switch (form) {
    case DW_FORM_block1:
    case DW_FORM_block2:
    case DW_FORM_block4:
        *length = cursor_fixed(cursor, form == DW_FORM_block1 ? 1 : form == DW_FORM_block2 ? 2 : 4);
        return true;
    case DW_FORM_block:
    case DW_FORM_exprloc:
        *length = cursor_leb(cursor, false);
        return true;
    case DW_FORM_data16:
        *length = 16;
        return true;
    default:
        return false;
    }
}

/* Only the shortest strings are kept in line, so a loop beats a call. */
static inline uint64_t read_string(Cursor *cursor) {
    const uint8_t *start = cursor->at;
    while (cursor->at < cursor->end)
        if (!*cursor->at++)
            return (uintptr_t)start;
    cursor->overran = true;
    return (uintptr_t)"";
}

uint64_t form_read(const Unit *unit, Cursor *cursor, uint16_t form) {
    const uint8_t *start = cursor->at;
    uint64_t length;
    switch (form) {
    case DW_FORM_string:
        return read_string(cursor);
    case DW_FORM_sdata:
        return cursor_leb(cursor, true);
    case DW_FORM_udata:
    case DW_FORM_ref_udata:
    case DW_FORM_strx:
    case DW_FORM_addrx:
    case DW_FORM_loclistx:
    case DW_FORM_rnglistx:
    case DW_FORM_GNU_str_index:
    case DW_FORM_GNU_addr_index:
        return cursor_leb(cursor, false);
    }
    if (read_block_length(cursor, form, &length)) {
        cursor_skip(cursor, length);
        return (uintptr_t)start;
    }
    if (size_of_form(unit, form) != SIZE_VARIES)
        return cursor_fixed(cursor, size_of_form(unit, form));
    error_set(&unit->program->error,
              "%s: its debug information is damaged or uses the unknown form 0x%x; build it "
              "again with -gdwarf-5 or -gdwarf-4",
              unit->file->path, form);
    cursor_skip(cursor, UINT64_MAX);
    return 0;
}

static Abbreviation read_abbreviation(const Unit *unit, Cursor *cursor, GArray *attributes) {
    enum { ATTRIBUTE_LIMIT = 255 };
    Abbreviation abbreviation = {.first_attribute = attributes->len};
    Attribute list[ATTRIBUTE_LIMIT];
    abbreviation.tag = cursor_leb(cursor, false);
    abbreviation.has_children = cursor_fixed(cursor, 1);
    for (;;) {
        uint64_t name = cursor_leb(cursor, false), form = cursor_leb(cursor, false);
        cursor->overran |= abbreviation.attribute_count == ATTRIBUTE_LIMIT;
        if (!name || cursor->overran)
            break;
        Attribute attribute = {slot_of(name), size_of_form(unit, form), form,
                               cursor->at - unit->abbreviation_bytes};
        if (form == DW_FORM_implicit_const)
            cursor_leb(cursor, true);
        if (attribute.size != SIZE_VARIES &&
            abbreviation.first_varying == abbreviation.attribute_count) {
            abbreviation.first_varying++;
            abbreviation.fixed_size += attribute.size;
        }
        abbreviation.present |= UINT32_C(1) << attribute.slot;
        abbreviation.ends_with_sibling = name == DW_AT_sibling && form == DW_FORM_ref4;
        list[abbreviation.attribute_count++] = attribute;
    }
    g_array_append_vals(attributes, list, abbreviation.attribute_count);
    return abbreviation;
}

static void *keep(Program *program, GArray *array) {
    size_t size = (size_t)array->len * g_array_get_element_size(array);
    void *block = g_realloc(g_array_free(array, false), MAX(size, 1));
    g_ptr_array_add(program->blocks, block);
    return block;
}

static G_GNUC_NO_INLINE const Abbreviations *load_abbreviations(Unit *unit) {
    Program *program = unit->program;
    uint64_t key = hash_mix((uintptr_t)unit->abbreviation_bytes,
                            unit->version << 16 | unit->address_size << 8 | unit->offset_size);
    Abbreviations *table = hashes_get(&program->abbreviation_tables, key);
    if (table)
        return unit->abbreviations = table;

    GArray *by_code = g_array_sized_new(false, true, sizeof(Abbreviation), 256);
    GArray *attributes = g_array_sized_new(false, false, sizeof(Attribute), 1024);
    Cursor cursor = {unit->abbreviation_bytes, unit->file->sections[SECTION_ABBREV].end, 0, 0};
    for (uint64_t code; cursor.at < cursor.end && (code = cursor_leb(&cursor, false));) {
        Abbreviation abbreviation = read_abbreviation(unit, &cursor, attributes);
        if (cursor.overran || code >= ABBREVIATION_CODE_LIMIT)
            break;
        if (code >= by_code->len)
            g_array_set_size(by_code, round_up(code + 1, 32));
        g_array_index(by_code, Abbreviation, code) = abbreviation;
    }
    table = g_new(Abbreviations, 1);
    table->count = by_code->len;
    table->by_code = keep(program, by_code);
    table->attributes = keep(program, attributes);
    g_ptr_array_add(program->blocks, table);
    hashes_put(&program->abbreviation_tables, key, table);
    return unit->abbreviations = table;
}

static inline const Abbreviation *begin_entry(EntryRef ref, Cursor *cursor, Entry *entry) {
    static const Abbreviation none;
    Unit *unit = ref.unit;
    const Abbreviations *table = unit->abbreviations;
    if (G_UNLIKELY(!table))
        table = load_abbreviations(unit);
    *cursor = (Cursor){ref.at, unit->end, unit->file->is_big_endian, false};
    uint64_t code = ref.at < unit->end ? cursor_leb(cursor, false) : 0;
    const Abbreviation *abbreviation = code < table->count ? &table->by_code[code] : &none;
    cursor->overran |= code && !abbreviation->tag;
    entry->ref = ref;
    entry->tag = abbreviation->tag;
    entry->has_children = abbreviation->has_children;
    entry->present = abbreviation->present;
    return abbreviation;
}

static inline bool end_entry(Cursor cursor, Entry *entry) {
    entry->next = cursor.at;
    if (G_UNLIKELY(cursor.overran)) {
        unit_is_damaged(entry->ref.unit, "an entry cannot be decoded");
        entry->next = cursor.end;
        entry->tag = entry->present = entry->has_children = 0;
    }
    return entry->tag;
}

/* Works on a copy, so that the caller's cursor can stay in registers. */
static inline uint64_t read_varying(const Unit *unit, Cursor *cursor, uint16_t *form) {
    if (*form == DW_FORM_string)
        return read_string(cursor);
    Cursor copy = *cursor;
    if (*form == DW_FORM_indirect)
        *form = cursor_leb(&copy, false);
    uint64_t value = form_read(unit, &copy, *form);
    *cursor = copy;
    return value;
}

bool entry_read(EntryRef ref, Entry *entry) {
    if (!ref.at) {
        entry->ref = ref;
        entry->tag = entry->present = entry->has_children = 0;
        return false;
    }
    Cursor cursor;
    const Abbreviation *abbreviation = begin_entry(ref, &cursor, entry);
    const Unit *unit = ref.unit;
    const Attribute *attribute = unit->abbreviations->attributes + abbreviation->first_attribute;
    for (unsigned left = abbreviation->attribute_count; left; left--, attribute++) {
        uint16_t form = attribute->form;
        uint64_t value = 1;
        if (attribute->size == SIZE_VARIES) {
            value = read_varying(unit, &cursor, &form);
        } else if (attribute->size) {
            value = cursor_fixed(&cursor, attribute->size);
        } else if (form == DW_FORM_implicit_const && attribute->slot) {
            Cursor constant = {unit->abbreviation_bytes + attribute->constant_at,
                               unit->file->sections[SECTION_ABBREV].end, false, false};
            value = cursor_leb(&constant, true);
        }
        entry->forms[attribute->slot] = form;
        entry->values[attribute->slot] = value;
    }
    return end_entry(cursor, entry);
}

void entry_skim(EntryRef ref, Entry *entry) {
    Cursor cursor;
    const Abbreviation *abbreviation = begin_entry(ref, &cursor, entry);
    cursor_skip(&cursor, abbreviation->fixed_size);
    for (unsigned i = abbreviation->first_varying; i < abbreviation->attribute_count; i++) {
        Attribute attribute =
            ref.unit->abbreviations->attributes[abbreviation->first_attribute + i];
        if (attribute.size == SIZE_VARIES)
            read_varying(ref.unit, &cursor, &attribute.form);
        else
            cursor_skip(&cursor, attribute.size);
    }
    entry->sibling = NULL;
    if (!end_entry(cursor, entry) || !abbreviation->ends_with_sibling)
        return;
    cursor.at -= 4;
    uint64_t offset = cursor_fixed(&cursor, 4);
    if (offset >= (uint64_t)(cursor.at - ref.unit->start) &&
        offset <= (uint64_t)(cursor.end - ref.unit->start))
        entry->sibling = ref.unit->start + offset;
}

bool entry_first_child(const Entry *parent, Entry *child) {
    return entry_read((EntryRef){parent->ref.unit, parent->has_children ? parent->next : NULL},
                      child);
}

bool entry_next_sibling(Entry *entry) {
    EntryRef ref = {entry->ref.unit, entry->next};
    if (entry->has_children) {
        EntryRef sibling = entry_reference(entry, SLOT_SIBLING);
        if (sibling.unit == ref.unit && sibling.at > ref.at)
            return entry_read(sibling, entry);
        for (int depth = 1; depth && ref.at < ref.unit->end; ref.at = entry->next) {
            entry_skim(ref, entry);
            depth += entry->tag ? entry->has_children : -1;
        }
    }
    return entry_read(ref, entry);
}

bool entry_is_number(const Entry *entry, Slot slot) {
    switch (entry_has(entry, slot) ? entry->forms[slot] : 0) {
    case DW_FORM_data1:
    case DW_FORM_data2:
    case DW_FORM_data4:
    case DW_FORM_data8:
    case DW_FORM_udata:
    case DW_FORM_sdata:
    case DW_FORM_implicit_const:
        return true;
    default:
        return false;
    }
}

Cursor entry_block(const Entry *entry, Slot slot) {
    const Unit *unit = entry->ref.unit;
    Cursor cursor = {unit->end, unit->end, unit->file->is_big_endian, false};
    uint64_t length;
    if (!entry_has(entry, slot) || !read_block_length(&cursor, entry->forms[slot], &length))
        return cursor;
    cursor.at = (const uint8_t *)(uintptr_t)entry->values[slot];
    cursor.overran = false;
    read_block_length(&cursor, entry->forms[slot], &length);
    cursor.end = cursor.at + length;
    return cursor;
}

const char *form_string(const Unit *unit, uint16_t form, uint64_t value) {
    const DebugFile *file = unit->file;
    Span strings = file->sections[SECTION_STR];
    switch (form) {
    case DW_FORM_string:
        return (const char *)(uintptr_t)value;
    case DW_FORM_strp:
        break;
    case DW_FORM_line_strp:
        strings = file->sections[SECTION_LINE_STR];
        break;
    case DW_FORM_strp_sup:
    case DW_FORM_GNU_strp_alt:
        strings = file->supplement ? file->supplement->sections[SECTION_STR] : (Span){0};
        break;
    default: {
        Span offsets = {unit->string_offsets, file->sections[SECTION_STR_OFFSETS].end};
        Cursor cursor = cursor_into(file, offsets, value * unit->offset_size);
        value = cursor_fixed(&cursor, unit->offset_size);
        if (cursor.overran)
            value = UINT64_MAX;
    }
    }
    if (value < (uint64_t)(strings.end - strings.start))
        return (const char *)strings.start + value;
    unit_is_damaged(unit, "a name lies outside its section");
    return "";
}

static EntryRef entry_in_file(const Unit *from, const DebugFile *file, uint64_t offset) {
    Cursor cursor =
        cursor_into(from->file, file ? file->sections[SECTION_INFO] : (Span){0}, offset);
    GPtrArray *units = from->program->by_address;
    guint low = 0, high = units->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        Unit *unit = units->pdata[middle];
        if ((uintptr_t)cursor.at < (uintptr_t)unit->first_entry)
            high = middle;
        else if ((uintptr_t)cursor.at >= (uintptr_t)unit->end)
            low = middle + 1;
        else
            return (EntryRef){unit, cursor.at};
    }
    return (EntryRef){0};
}

EntryRef entry_reference(const Entry *entry, Slot slot) {
    EntryRef target = {0};
    if (!entry_has(entry, slot))
        return target;
    Unit *unit = entry->ref.unit;
    uint64_t value = entry->values[slot];
    switch (entry->forms[slot]) {
    case DW_FORM_ref_addr:
        target = entry_in_file(unit, unit->file, value);
        break;
    case DW_FORM_ref_sup4:
    case DW_FORM_ref_sup8:
    case DW_FORM_GNU_ref_alt:
        target = entry_in_file(unit, unit->file->supplement, value);
        break;
    case DW_FORM_ref_sig8:
        if ((target.unit = hashes_get(&unit->program->type_units, value)))
            target.at = target.unit->type_entry;
        break;
    default:
        if (value < (uint64_t)(unit->end - unit->start))
            target = (EntryRef){unit, unit->start + value};
    }
    if (!target.at)
        unit_is_damaged(unit, "a reference leads nowhere");
    return target;
}
