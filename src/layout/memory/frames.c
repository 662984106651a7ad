/* The size of a stack frame, from the tables that unwind it.
 *
 * They give the distance from the stack pointer to the caller's frame at every instruction, unless
 * the function keeps a frame pointer. Then they fall silent, and on x86-64 the prologue is read.
 */
#include <stdlib.h>
#include <string.h>

#include "layout/memory/binary.h"

/* %r11 stands in for the stack pointer while a loop touches each page of a large frame. */
enum { X86_PROBE_REGISTER = 11 };

int stack_register(const Binary *binary) {
    switch (binary->code.header.e_machine) {
    case EM_X86_64:
        return 7;
    case EM_386:
        return 4;
    case EM_AARCH64:
        return 31;
    case EM_ARM:
        return 13;
    case EM_RISCV:
        return 2;
    case EM_PPC:
    case EM_PPC64:
        return 1;
    default:
        return -1;
    }
}

static const uint8_t *code_at(const Binary *binary, Dwarf_Addr start, Dwarf_Addr end) {
    for (Elf_Scn *section = NULL; (section = elf_nextscn(binary->code.elf, section));) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_PROGBITS &&
            (header.sh_flags & SHF_EXECINSTR) && start >= header.sh_addr &&
            end - header.sh_addr <= header.sh_size)
            return (const uint8_t *)g_bytes_get_data(binary->code.bytes, NULL) + header.sh_offset +
                   (start - header.sh_addr);
    }
    return NULL;
}

/* The operand of the first `sub $N, %rsp`, or of `add $-128, %rsp`, which is shorter. */
static uint64_t x86_reservation(const uint8_t *code, size_t size) {
    enum { PROLOGUE_LIMIT = 64 };
    for (size_t at = 0; at < PROLOGUE_LIMIT && at + 4 <= size; at++) {
        uint32_t wide;
        if (!memcmp(code + at, "\x48\x83\xec", 3) || !memcmp(code + at, "\x48\x83\xc4\x80", 4))
            return code[at + 3];
        if (at + 7 <= size && !memcmp(code + at, "\x48\x81\xec", 3))
            return GUINT32_FROM_LE(*(uint32_t *)memcpy(&wide, code + at + 3, sizeof wide));
    }
    return 0;
}

/* Looks for `sub %reg, %rsp`, or a move to %rsp from anything but the frame pointer. */
static bool x86_moves_stack_freely(const uint8_t *code, size_t size) {
    for (const uint8_t *at = code; at + 3 <= code + size; at++)
        if ((at[0] == 0x48 || at[0] == 0x4c) && (at[1] == 0x29 || at[1] == 0x89) &&
            (at[2] & 0xc7) == 0xc4 && memcmp(at, "\x48\x89\xec", 3) != 0)
            return true;
    return false;
}

static uint64_t deepest_saved_register(Dwarf_Frame *row) {
    enum { REGISTERS_TRIED = 32 };
    uint64_t deepest = 0;
    for (int number = 0; number < REGISTERS_TRIED; number++) {
        Dwarf_Op room[3], *ops;
        size_t count;
        if (!dwarf_frame_register(row, number, room, &ops, &count) && count == 2 &&
            ops[0].atom == DW_OP_call_frame_cfa && ops[1].atom == DW_OP_plus_uconst &&
            (int64_t)ops[1].number < 0)
            deepest = MAX(deepest, -ops[1].number);
    }
    return deepest;
}

/* Returns where the row ends, or 0 if no table covers the address. */
static Dwarf_Addr read_row(const Binary *binary, Dwarf_Addr address, Frame *frame) {
    Dwarf_Frame *row = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(binary->unwinding) && !row; i++)
        if (binary->unwinding[i] && dwarf_cfi_addrframe(binary->unwinding[i], address, &row))
            row = NULL;
    if (!row)
        return 0;
    Dwarf_Addr end = 0;
    Dwarf_Op *ops;
    size_t count;
    dwarf_frame_info(row, NULL, &end, NULL);
    if (dwarf_frame_cfa(row, &ops, &count) || count != 1 || ops->atom != DW_OP_bregx) {
        frame->is_lower_bound = true;
    } else if ((int)ops->number == stack_register(binary)) {
        frame->size = MAX(frame->size, ops->number2);
    } else if (binary->code.header.e_machine != EM_X86_64 || ops->number != X86_PROBE_REGISTER) {
        frame->frame_register = (int)ops->number;
        frame->frame_pointer = -(int64_t)ops->number2;
        frame->size = MAX(frame->size, MAX(ops->number2, deepest_saved_register(row)));
    }
    free(row);
    return end;
}

Frame frame_of(const Binary *binary, Dwarf_Die *function) {
    Frame frame = {.frame_register = -1};
    Dwarf_Addr base, start, end, entry = 0, entry_end = 0;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(function, next, &base, &start, &end)) > 0;) {
        if (!entry_end)
            entry = start, entry_end = end;
        for (Dwarf_Addr at = start, after; at < end; at = after) {
            if ((after = read_row(binary, at, &frame)) <= at) {
                frame.is_lower_bound = true;
                break;
            }
        }
    }
    if (frame.frame_pointer) {
        bool is_x86 = binary->code.header.e_machine == EM_X86_64 && entry < entry_end;
        const uint8_t *code = is_x86 ? code_at(binary, entry, entry_end) : NULL;
        frame.size += code ? x86_reservation(code, entry_end - entry) : 0;
        frame.is_dynamic = code && x86_moves_stack_freely(code, entry_end - entry);
        frame.is_lower_bound |= !code;
    }
    frame.stack_pointer = -(int64_t)frame.size;
    return frame;
}
