/* Decodes the entries of .debug_info that describe types.
 *
 * A kernel has 20 million entries, nearly all repeats. libdw searches an entry's attributes anew
 * for each one asked for; this decoder reads an entry in one pass, and steps over most with one
 * addition. Every read is checked against the end of its unit: damage sets the program's error,
 * and what is returned from then on is harmless.
 */
#ifndef TENURE_LAYOUT_DWARF_ENTRIES_H
#define TENURE_LAYOUT_DWARF_ENTRIES_H

#include <dwarf.h>
#include <string.h>

#include "layout/dwarf/files.h"
#include "layout/hashes.h"

/* All the debug information of one input. */
typedef struct {
    GPtrArray *files;
    GPtrArray *units;      /* in the order found */
    GPtrArray *by_address; /* the same, sorted */
    Hashes type_units;     /* by signature */
    Hashes abbreviation_tables;
    GPtrArray *blocks;
    Catalog *catalog; /* is told of the members of an archive that are left out */
    GError *error;
} Program;

typedef struct Abbreviations Abbreviations;
typedef struct Outline Outline;

typedef struct Unit Unit;
struct Unit {
    Program *program;
    const DebugFile *file;
    const uint8_t *start, *first_entry, *end;
    const uint8_t *type_entry; /* in a type unit */
    const uint8_t *abbreviation_bytes, *string_offsets, *lines;
    const Abbreviations *abbreviations; /* read on first use */
    const Unit *skeleton;
    const char *folder; /* where it was compiled */
    uint64_t id;        /* pairs a skeleton with its split unit */
    uint8_t version, address_size, offset_size;
    Language language;
    bool is_by_clang, is_partial, is_listed;
    Outline *outline;
    GPtrArray *file_names; /* read on first use */
};

typedef struct {
    Unit *unit;
    const uint8_t *at; /* NULL for no entry */
} EntryRef;

/* The attributes that are kept. */
typedef enum {
    SLOT_IGNORED,
    SLOT_NAME,
    SLOT_TYPE,
    SLOT_BYTE_SIZE,
    SLOT_BIT_SIZE,
    SLOT_BIT_OFFSET,
    SLOT_DATA_BIT_OFFSET,
    SLOT_MEMBER_LOCATION,
    SLOT_ALIGNMENT,
    SLOT_DECLARATION,
    SLOT_SIBLING,
    SLOT_ORIGIN, /* the entry that this one completes or imports */
    SLOT_SIGNATURE,
    SLOT_FILE,
    SLOT_LINE,
    SLOT_COUNT,
    SLOT_UPPER_BOUND,
    SLOT_ENCODING,
    SLOT_VECTOR,
    SLOT_ARTIFICIAL,
    SLOT_VIRTUALITY,
    SLOT_DISCRIMINANT,
    SLOT_VALUE,
    SLOT_LANGUAGE,
    SLOT_PRODUCER,
    SLOT_LINES,
    SLOT_STRING_OFFSETS,
    SLOT_FOLDER,
    SLOT_SPLIT_NAME,
    SLOT_SPLIT_ID,
    SLOT_KINDS,
} Slot;

typedef struct {
    EntryRef ref;
    const uint8_t *next;    /* its first child, or else its sibling */
    const uint8_t *sibling; /* set only by entry_skim, where it comes for free */
    uint32_t present;       /* a bit for each slot */
    uint16_t tag;           /* 0 ends a list of children */
    bool has_children;
    uint16_t forms[SLOT_KINDS];
    uint64_t values[SLOT_KINDS];
} Entry;

typedef struct {
    const uint8_t *at, *end;
    bool is_big_endian, overran;
} Cursor;

static inline bool cursor_skip(Cursor *cursor, uint64_t size) {
    bool fits = size <= (uint64_t)(cursor->end - cursor->at);
    cursor->at = fits ? cursor->at + size : cursor->end;
    cursor->overran |= !fits;
    return fits;
}

/* Reads an integer of up to 8 bytes. */
static inline uint64_t cursor_fixed(Cursor *cursor, unsigned size) {
    const uint8_t *bytes = cursor->at;
    uint64_t value = 0;
    if (G_LIKELY(!cursor->is_big_endian && cursor->end - bytes >= 8)) {
        memcpy(&value, bytes, 8);
        cursor->at += size;
        return GUINT64_FROM_LE(value) & (size < 8 ? (UINT64_C(1) << size * 8) - 1 : UINT64_MAX);
    }
    if (cursor_skip(cursor, size))
        for (unsigned i = 0; i < size; i++)
            value = value << 8 | bytes[cursor->is_big_endian ? i : size - 1 - i];
    return value;
}

static inline uint64_t cursor_leb(Cursor *cursor, bool is_signed) {
    if (G_LIKELY(cursor->at < cursor->end && *cursor->at < (is_signed ? 0x40 : 0x80)))
        return *cursor->at++;
    uint64_t value = 0;
    for (unsigned shift = 0; cursor->at < cursor->end;) {
        uint8_t byte = *cursor->at++;
        if (shift < 64)
            value |= (uint64_t)(byte & 0x7f) << shift;
        shift += 7;
        if (byte < 0x80)
            return is_signed && shift < 64 && (byte & 0x40) ? value | UINT64_MAX << shift : value;
    }
    cursor->overran = true;
    return 0;
}

/* A cursor at an offset into a span; one that has overrun if the offset is outside. */
Cursor cursor_into(const DebugFile *file, Span span, uint64_t offset);

/* Reads the length that starts a unit or a line table, and ends the cursor there. */
uint8_t cursor_enter_contribution(Cursor *cursor);

/* Records that the unit's file is damaged. */
void unit_is_damaged(const Unit *unit, const char *what);

/* The raw value of an attribute: a number, an offset, or the address of a block or string. */
uint64_t form_read(const Unit *unit, Cursor *cursor, uint16_t form);
const char *form_string(const Unit *unit, uint16_t form, uint64_t value);

/* Returns false, with a tag of 0, at the end of a list of children. */
bool entry_read(EntryRef ref, Entry *entry);

/* Learns only the entry's tag, `has_children`, `present`, `next` and `sibling`. */
void entry_skim(EntryRef ref, Entry *entry);

bool entry_first_child(const Entry *parent, Entry *child);
bool entry_next_sibling(Entry *entry);

static inline bool entry_has(const Entry *entry, Slot slot) {
    return entry->present >> slot & 1;
}

/* Whether the attribute is there and is a plain number. */
bool entry_is_number(const Entry *entry, Slot slot);

static inline uint64_t entry_number(const Entry *entry, Slot slot) {
    return entry_has(entry, slot) ? entry->values[slot] : 0;
}

static inline const char *entry_string(const Entry *entry, Slot slot) {
    return entry_has(entry, slot)
               ? form_string(entry->ref.unit, entry->forms[slot], entry->values[slot])
               : NULL;
}

EntryRef entry_reference(const Entry *entry, Slot slot);

/* The bytes of an attribute that is a block or an expression. */
Cursor entry_block(const Entry *entry, Slot slot);

/* The path that the unit's line table gives for a file number, or NULL. */
const char *unit_file_name(Unit *unit, uint64_t number);

/* Opens the input and the split units that it names. Check `error` afterwards. */
void program_open(Program *program, const char *path, Catalog *catalog);
void program_clear(Program *program);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Program, program_clear)

#endif
