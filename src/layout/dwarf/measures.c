/* The size and alignment of any type. DWARF states an alignment only where the source did, so the
 * rest follows from the machine's ABI.
 */
#include "layout/dwarf/reader.h"

enum { ALIGN_LIMIT = 1 << 30 };

static const Measure undefined = {.align = 1, .hash = 1, .is_undefined = true};

static uint64_t scalar_align(const Unit *unit, uint64_t size) {
    uint64_t natural = size ? size & -size : 1;
    switch (unit->file->machine) {
    case EM_386:
        return natural == 8 ? 4 : natural;
    case EM_ARM:
    case EM_S390:
        return MIN(natural, 8);
    case EM_68K:
    case EM_MSP430:
        return MIN(natural, 2);
    case EM_AVR:
        return 1;
    default:
        return MIN(natural, 16);
    }
}

bool knows_alignments_of(uint16_t machine) {
    static const uint16_t known[] = {EM_386,         EM_68K,       EM_AARCH64, EM_ARM,    EM_AVR,
                                     EM_BPF,         EM_LOONGARCH, EM_MIPS,    EM_MSP430, EM_PPC,
                                     EM_PPC64,       EM_QDSP6,     EM_RISCV,   EM_S390,   EM_SPARC,
                                     EM_SPARC32PLUS, EM_SPARCV9,   EM_X86_64};
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        if (known[i] == machine)
            return true;
    return false;
}

static uint64_t vector_align(const Unit *unit, uint64_t size) {
    bool is_x86 = unit->file->machine == EM_X86_64 || unit->file->machine == EM_386;
    return is_x86 && is_power_of_two(size) ? MIN(size, ALIGN_LIMIT) : scalar_align(unit, size);
}

uint64_t stated_alignment(const Entry *entry) {
    uint64_t align = entry_number(entry, SLOT_ALIGNMENT);
    return is_power_of_two(align) && align <= ALIGN_LIMIT ? align : 0;
}

bool is_contended_name(Reader *reader, const Entry *entry) {
    static char yes, no;
    const char *name = entry_string(entry, SLOT_NAME);
    if (!name || entry->forms[SLOT_NAME] == DW_FORM_string)
        return name && names_contended_type(name);
    char *answer = hashes_get(&reader->contended_names, (uintptr_t)name);
    if (!answer) {
        answer = names_contended_type(name) ? &yes : &no;
        hashes_put(&reader->contended_names, (uintptr_t)name, answer);
    }
    return answer == &yes;
}

bool array_length(const Entry *subrange, uint64_t *length) {
    if (entry_is_number(subrange, SLOT_COUNT))
        *length = entry_number(subrange, SLOT_COUNT);
    else if (entry_is_number(subrange, SLOT_UPPER_BOUND))
        *length = entry_number(subrange, SLOT_UPPER_BOUND) + 1;
    else
        return false;
    /* Compilers write a bound of -1 as wide as an address. */
    if (subrange->ref.unit->address_size == 4)
        *length &= UINT32_MAX;
    return *length != UINT64_MAX;
}

static Measure measure_array(Reader *reader, const Entry *array) {
    const Measure *element = measure_of(reader, entry_reference(array, SLOT_TYPE));
    Measure measure = {.size = element->size, .align = element->align};
    measure.is_undefined = element->is_undefined;
    measure.is_contended = element->is_contended;
    Entry range;
    for (bool more = entry_first_child(array, &range); more; more = entry_next_sibling(&range)) {
        uint64_t length;
        if (!array_length(&range, &length))
            length = 0;
        measure.is_flexible |= length == 0;
        if (__builtin_mul_overflow(measure.size, length, &measure.size))
            measure.size = UINT64_MAX;
    }
    if (entry_has(array, SLOT_VECTOR)) {
        measure.size = MAX(measure.size, entry_number(array, SLOT_BYTE_SIZE));
        measure.align = vector_align(array->ref.unit, measure.size);
    }
    return measure;
}

/* Both compilers align a small atomic to its size; clang first rounds that up to a power of two. */
static Measure make_atomic(Measure measure, const Unit *unit) {
    uint64_t widest = unit->is_by_clang ? MAX(8, 2 * unit->address_size) : 16;
    if (measure.size && measure.size <= widest) {
        while (unit->is_by_clang && !is_power_of_two(measure.size))
            measure.size++;
        if (is_power_of_two(measure.size))
            measure.align = MAX(measure.align, measure.size);
    }
    measure.is_contended = true;
    return measure;
}

static Measure measure_scalar(const Entry *entry, uint64_t default_size) {
    enum { ATE_GNU_COMPLEX_INTEGER = 0x80 };
    uint64_t encoding = entry_number(entry, SLOT_ENCODING);
    uint64_t size =
        entry_has(entry, SLOT_BYTE_SIZE) ? entry_number(entry, SLOT_BYTE_SIZE) : default_size;
    bool is_pair = encoding == DW_ATE_complex_float || encoding == ATE_GNU_COMPLEX_INTEGER;
    return (Measure){
        .size = size,
        .align = scalar_align(entry->ref.unit, is_pair ? size / 2 : size),
        .is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char,
    };
}

static Measure measure_entry(Reader *reader, const Entry *entry) {
    const Unit *unit = entry->ref.unit;
    EntryRef target = entry_reference(entry, SLOT_TYPE);
    Measure measure;
    switch (entry->tag) {
    case DW_TAG_base_type:
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
    case DW_TAG_unspecified_type:
        return measure_scalar(entry, unit->address_size);
    case DW_TAG_ptr_to_member_type: {
        Entry pointee;
        entry_read(target, &pointee);
        measure = measure_scalar(entry, unit->address_size);
        measure.size = unit->address_size * (pointee.tag == DW_TAG_subroutine_type ? 2 : 1);
        return measure;
    }
    case DW_TAG_enumeration_type:
        return entry_has(entry, SLOT_BYTE_SIZE) ? measure_scalar(entry, 0)
                                                : *measure_of(reader, target);
    case DW_TAG_array_type:
        return measure_array(reader, entry);
    case DW_TAG_atomic_type:
        return make_atomic(*measure_of(reader, target), unit);
    case DW_TAG_typedef:
        measure = *measure_of(reader, target);
        measure.is_unnamed = false;
        measure.is_contended |= is_contended_name(reader, entry);
        return measure;
    default:
        return *measure_of(reader, target);
    }
}

static const Measure *intern(Reader *reader, Measure measure) {
    uint64_t flags = measure.is_unnamed | measure.is_flexible << 1 | measure.is_contended << 2 |
                     measure.is_signed << 3 | measure.is_undefined << 4;
    measure.hash =
        hash_mix(hash_mix(measure.size, measure.align << 8 | flags), (uintptr_t)measure.record);
    Measure *known = hashes_get(&reader->measures, measure.hash);
    if (!known) {
        known = catalog_allocate(reader->catalog, 1, sizeof *known);
        *known = measure;
        hashes_put(&reader->measures, measure.hash, known);
    }
    return known;
}

static const Measure *measure_anew(Reader *reader, EntryRef type) {
    Entry entry;
    if (!entry_read(type, &entry))
        return &undefined;
    if (entry_has(&entry, SLOT_SIGNATURE))
        return measure_of(reader, entry_reference(&entry, SLOT_SIGNATURE));
    if (is_record_tag(entry.tag))
        return entry_has(&entry, SLOT_DECLARATION) ? measure_of(reader, definition_of(reader, type))
                                                   : &record_of(reader, &entry)->measure;
    Measure measure = measure_entry(reader, &entry);
    if (stated_alignment(&entry))
        measure.align = stated_alignment(&entry);
    if (measure.size < LAYOUT_SIZE_LIMIT)
        return intern(reader, measure);
    unit_is_damaged(type.unit, "a type is larger than 2^56 bytes");
    return &undefined;
}

const Measure *measure_of(Reader *reader, EntryRef type) {
    const Measure *measure =
        type.at ? hashes_get(&reader->measured, (uintptr_t)type.at) : &undefined;
    if (measure)
        return measure;
    if (reader->depth >= NESTING_LIMIT)
        unit_is_damaged(type.unit, "a type contains itself, or types nest over 400 deep");
    if (reader->program.error)
        return &undefined;
    reader->depth++;
    measure = measure_anew(reader, type);
    reader->depth--;
    hashes_put(&reader->measured, (uintptr_t)type.at, (Measure *)measure);
    return measure;
}
