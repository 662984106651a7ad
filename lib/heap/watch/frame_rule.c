#include "frame_rule.h"

#include <dwarf.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

enum { RBP = 6, RSP = 7, RETURN_ADDRESS = 16, MOST_REMEMBERED = 4 };

/* The compiler's runtime finds the description of a function, but declares that in no header. */
typedef struct {
    void *text, *data, *function;
} Bases;
const uint8_t *_Unwind_Find_FDE(void *instruction, Bases *bases);

typedef struct {
    uint64_t base_register, offset, frame_pointer_depth;
    bool outermost;
} Row;

typedef struct {
    const uint8_t *next;
    uintptr_t location, wanted;
    Row row, remembered[MOST_REMEMBERED];
    size_t remembered_count;
} Reader;

static uint64_t read_fixed(Reader *reader, size_t size) {
    uint64_t value = 0;
    memcpy(&value, reader->next, size);
    reader->next += size;
    return value;
}

static uint64_t read_leb128(Reader *reader) {
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *reader->next++;
        value |= (uint64_t)(byte & 0x7f) << shift % 64;
        if (byte < 0x80)
            return value;
    }
}

static bool note_saved(Reader *reader, uint64_t number, uint64_t depth) {
    if (number == RBP)
        reader->row.frame_pointer_depth = depth;
    return number != RETURN_ADDRESS || depth == 1;
}

/* False for an instruction whose effect a FrameRule cannot hold. */
static bool step(Reader *reader) {
    Row *row = &reader->row;
    uint8_t opcode = *reader->next++, operand = opcode & 0x3f;
    switch (opcode & 0xc0 ? opcode & 0xc0 : opcode) {
    case DW_CFA_nop:
        return true;
    case DW_CFA_advance_loc:
        reader->location += operand;
        return true;
    case DW_CFA_advance_loc1:
    case DW_CFA_advance_loc2:
    case DW_CFA_advance_loc4:
        reader->location += read_fixed(reader, 1 << (opcode - DW_CFA_advance_loc1));
        return true;
    case DW_CFA_offset:
        return note_saved(reader, operand, read_leb128(reader));
    case DW_CFA_restore:
        return note_saved(reader, operand, 0);
    case DW_CFA_undefined:
        row->outermost = read_leb128(reader) == RETURN_ADDRESS;
        return row->outermost;
    case DW_CFA_def_cfa:
        row->base_register = read_leb128(reader);
        row->offset = read_leb128(reader);
        return true;
    case DW_CFA_def_cfa_register:
        row->base_register = read_leb128(reader);
        return true;
    case DW_CFA_def_cfa_offset:
        row->offset = read_leb128(reader);
        return true;
    case DW_CFA_remember_state:
        if (reader->remembered_count == MOST_REMEMBERED)
            return false;
        reader->remembered[reader->remembered_count++] = *row;
        return true;
    case DW_CFA_restore_state:
        if (!reader->remembered_count)
            return false;
        *row = reader->remembered[--reader->remembered_count];
        return true;
    case DW_CFA_GNU_args_size:
        read_leb128(reader);
        return true;
    default:
        return false;
    }
}

/* Runs the instructions of an entry, which follow its augmentation data. */
static bool run(Reader *reader, const uint8_t *end) {
    size_t augmentation_size = read_leb128(reader);
    reader->next += augmentation_size;
    while (reader->next < end && reader->location <= reader->wanted)
        if (!step(reader))
            return false;
    return true;
}

/* Takes only the header that compilers write: code counted in bytes, data in words downward, and
 * addresses of four bytes. */
static bool run_common_entry(Reader *reader) {
    size_t length = read_fixed(reader, 4);
    const uint8_t *end = reader->next + length;
    const char *augmentation = (const char *)reader->next + 5;
    if (strcmp(augmentation, "zR") != 0 && strcmp(augmentation, "zPLR") != 0)
        return false;
    reader->next = (const uint8_t *)augmentation + strlen(augmentation) + 1;
    static const uint8_t usual[] = {1, 0x78, RETURN_ADDRESS};
    if (memcmp(reader->next, usual, sizeof usual) != 0)
        return false;
    reader->next += sizeof usual;
    uint8_t address_encoding = reader->next[*reader->next];
    return (address_encoding & 7) == DW_EH_PE_udata4 && run(reader, end);
}

FrameRule frame_rule_at(uintptr_t instruction) {
    static const FrameRule unusual = {.kind = FRAME_UNUSUAL}, outermost = {.kind = FRAME_OUTERMOST};
    Bases bases;
    const uint8_t *entry = _Unwind_Find_FDE((void *)instruction, &bases);
    if (!entry)
        return outermost;
    Reader reader = {.next = entry, .location = (uintptr_t)bases.function, .wanted = instruction};
    const uint8_t *end = entry + 4 + read_fixed(&reader, 4);
    const uint8_t *common_entry = entry + 4 - read_fixed(&reader, 4);
    reader.next = common_entry;
    if (!run_common_entry(&reader))
        return unusual;
    reader.next = entry + 16;
    if (!run(&reader, end))
        return unusual;

    Row row = reader.row;
    if (row.outermost)
        return outermost;
    FrameRule rule = {
        .kind = row.base_register == RSP ? FRAME_FROM_STACK_POINTER : FRAME_FROM_FRAME_POINTER,
        .frame_pointer_depth = row.frame_pointer_depth,
        .words = row.offset / 8,
    };
    bool fits = (row.base_register == RSP || row.base_register == RBP) &&
                (uint64_t)rule.words * 8 == row.offset &&
                rule.frame_pointer_depth == row.frame_pointer_depth;
    return fits ? rule : unusual;
}
