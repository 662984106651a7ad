/* Turns the entry of a struct, class, union or Rust enum into a Record, once for each layout. */
#include <xxhash.h>

#include "layout/dwarf/reader.h"
#include "layout/engine/c_rules.h"
#include "layout/engine/repr.h"

/* A name in the string section is known by its address, which spares reading it. */
static uint64_t name_hash(const Entry *entry, const char *name) {
    if (name && entry->forms[SLOT_NAME] == DW_FORM_string)
        return XXH3_64bits(name, strlen(name));
    return (uintptr_t)name;
}

static uint64_t member_bit_offset(const Entry *entry, const Measure *measure) {
    if (entry_has(entry, SLOT_DATA_BIT_OFFSET))
        return entry_number(entry, SLOT_DATA_BIT_OFFSET);
    uint64_t bits = entry_number(entry, SLOT_MEMBER_LOCATION) * 8;
    if (bits && !entry_is_number(entry, SLOT_MEMBER_LOCATION)) {
        Cursor expression = entry_block(entry, SLOT_MEMBER_LOCATION);
        bool is_constant = cursor_fixed(&expression, 1) == DW_OP_plus_uconst;
        bits = is_constant ? cursor_leb(&expression, false) * 8 : 0;
    }
    if (!entry_has(entry, SLOT_BIT_OFFSET))
        return bits;
    /* The older form counts from the most significant bit of a storage unit. */
    uint64_t from_top = entry_number(entry, SLOT_BIT_OFFSET);
    if (entry->ref.unit->file->is_big_endian)
        return bits + from_top;
    uint64_t unit_size =
        entry_has(entry, SLOT_BYTE_SIZE) ? entry_number(entry, SLOT_BYTE_SIZE) : measure->size;
    return bits + unit_size * 8 - from_top - entry_number(entry, SLOT_BIT_SIZE);
}

static Member member_of(Reader *reader, const Entry *entry) {
    Member member = {
        .type = entry_reference(entry, SLOT_TYPE),
        .name = entry_string(entry, SLOT_NAME),
        .stated_align = entry_has(entry, SLOT_ALIGNMENT) ? stated_alignment(entry) : 0,
        .bit_width = entry_number(entry, SLOT_BIT_SIZE),
        .is_base = entry->tag == DW_TAG_inheritance,
        .is_virtual = entry_number(entry, SLOT_VIRTUALITY),
        .is_artificial = entry_has(entry, SLOT_ARTIFICIAL),
    };
    member.measure = measure_of(reader, member.type);
    member.bit_offset = member_bit_offset(entry, member.measure);
    if (member.bit_offset / 8 >= LAYOUT_SIZE_LIMIT) {
        unit_is_damaged(entry->ref.unit, "a member lies far outside its type");
        member.bit_offset = 0;
    }
    return member;
}

static void push_member(Reader *reader, Member member) {
    if (reader->member_count == reader->member_capacity) {
        reader->member_capacity = MAX(256, reader->member_capacity * 2);
        reader->members = g_renew(Member, reader->members, reader->member_capacity);
    }
    reader->members[reader->member_count++] = member;
}

/* Pushes the members of an entry, and returns their fingerprint. That of a Rust enum goes down
 * through its variant part. */
static uint64_t read_members(Reader *reader, const Entry *parent, EntryRef *variant_part) {
    uint64_t hash = 0;
    Entry child;
    for (bool more = entry_first_child(parent, &child); more; more = entry_next_sibling(&child)) {
        if (child.tag == DW_TAG_member || child.tag == DW_TAG_inheritance) {
            if (entry_has(&child, SLOT_DECLARATION))
                continue;
            Member member = member_of(reader, &child);
            hash = hash_mix(hash, name_hash(&child, member.name) + member.measure->hash);
            hash = hash_mix(hash, member.bit_offset + ((uint64_t)member.bit_width << 48) +
                                      (member.stated_align << 32) + member.is_virtual);
            push_member(reader, member);
        } else if (child.tag == DW_TAG_enumerator) {
            hash = hash_mix(hash, name_hash(&child, entry_string(&child, SLOT_NAME)));
            hash = hash_mix(hash, entry_number(&child, SLOT_VALUE));
        } else if (child.tag == DW_TAG_variant_part || child.tag == DW_TAG_variant) {
            if (child.tag == DW_TAG_variant_part)
                *variant_part = child.ref;
            size_t count = reader->member_count;
            if (reader->depth++ < NESTING_LIMIT)
                hash = hash_mix(hash, read_members(reader, &child, variant_part));
            reader->depth--;
            hash = hash_mix(hash, entry_number(&child, SLOT_VALUE));
            reader->member_count = count;
        }
    }
    return hash;
}

LayoutField field_of(Reader *reader, const Member *member) {
    const Measure *measure = member->measure;
    const char *name = member->name ? member->name : "";
    bool is_rust = member->type.unit && member->type.unit->language == LANGUAGE_RUST;
    if (is_rust && g_str_has_prefix(name, "__") && g_ascii_isdigit(name[2]))
        name += 2;
    bool is_vtable = member->is_artificial && g_str_has_prefix(name, "_vptr");
    LayoutField field = {
        .name = is_vtable ? "(vtable pointer)" : catalog_text(reader->catalog, name),
        .type_name = is_vtable ? "void **" : spell_type(reader, member->type),
        .underlying = reader->catalog->wants_underlying && !is_vtable
                          ? spell_underlying(reader, member->type)
                          : NULL,
        .shape = {.size = measure->size, .align = measure->align},
        .align = member->stated_align,
        .bit_offset = member->bit_offset,
        .bit_width = member->bit_width,
        .is_bit_field = member->bit_width,
        .is_tail = measure->is_flexible,
        .is_contended = measure->is_contended,
    };
    /* rustc states the alignment of the field's type, even in a packed struct. It describes an
     * over-aligned enum with no fields as just its tag, but a size is a multiple of that. */
    if (is_rust) {
        field.shape.align = MAX(1, member->stated_align);
        field.shape.size = round_up(field.shape.size, field.shape.align);
        field.align = 0;
    }
    if (measure->is_unnamed && measure->record) {
        field.inner = &measure->record->type;
        measure->record->is_claimed = true;
    }
    return field;
}

static Integer128 tag_value(const Entry *entry, uint64_t size, bool is_signed) {
    Bits128 value = entry_number(entry, SLOT_VALUE);
    if (!entry_is_number(entry, SLOT_VALUE)) {
        Cursor block = entry_block(entry, SLOT_VALUE);
        Bits128 first = cursor_fixed(&block, 8), second = cursor_fixed(&block, 8);
        value = block.is_big_endian ? first << 64 | second : second << 64 | first;
    } else if (is_signed) {
        uint16_t form = entry->forms[SLOT_VALUE];
        value = sign_extend(value, form == DW_FORM_data1   ? 1
                                   : form == DW_FORM_data2 ? 2
                                   : form == DW_FORM_data4 ? 4
                                                           : 8);
    }
    size = CLAMP(size, 1, 16);
    return is_signed ? sign_extend(value, size) : (Integer128)(value & all_ones(size));
}

/* A variant's fields are those of the struct that is its one member. A future numbers the members
 * and names the structs. */
static void read_payload(Reader *reader, const Entry *entry, Variant *variant) {
    Entry member, payload;
    entry_first_child(entry, &member);
    EntryRef type = entry_reference(&member, SLOT_TYPE);
    const Record *record = measure_of(reader, type)->record;
    entry_read(type, &payload);
    const char *name = entry_string(&payload, SLOT_NAME);
    variant->name = catalog_text(reader->catalog, name ? name : "");
    if (record)
        variant->fields =
            catalog_fields(reader->catalog, record->type.fields.items, record->type.fields.count);
}

static void read_variants(Reader *reader, Layout *type, const Entry *parent, bool is_signed) {
    g_autoptr(GArray) variants = g_array_new(false, false, sizeof(Variant));
    Entry child;
    for (bool more = entry_first_child(parent, &child); more; more = entry_next_sibling(&child)) {
        if (child.tag != DW_TAG_variant && child.tag != DW_TAG_enumerator)
            continue;
        Variant variant = {.has_tag_value = type->tag.size && entry_has(&child, SLOT_VALUE)};
        if (variant.has_tag_value)
            variant.tag_value = tag_value(&child, type->tag.size, is_signed);
        else
            type->tag.is_niche = type->tag.size;
        if (child.tag == DW_TAG_variant)
            read_payload(reader, &child, &variant);
        else
            variant.name = catalog_text(reader->catalog, entry_string(&child, SLOT_NAME) ?: "");
        g_array_append_val(variants, variant);
    }
    type->kind = LAYOUT_ENUM;
    type->variant_count = variants->len;
    type->variants = catalog_allocate(reader->catalog, variants->len, sizeof(Variant));
    for (guint i = 0; i < variants->len; i++) {
        Variant *variant = &type->variants[i];
        *variant = g_array_index(variants, Variant, i);
        variant->discriminant =
            variant->has_tag_value && !type->tag.is_niche ? variant->tag_value : i;
    }
}

static void build_rust_enum(Reader *reader, Layout *type, const Entry *entry,
                            EntryRef variant_part) {
    Entry part, tag;
    type->shape.align = MAX(1, stated_alignment(entry));
    if (!entry_read(variant_part, &part)) {
        const Measure *integer = measure_of(reader, entry_reference(entry, SLOT_TYPE));
        type->tag.size = MIN(MIN(type->shape.size, integer->size), 16);
        read_variants(reader, type, entry, integer->is_signed);
        return;
    }
    bool is_signed = false;
    if (entry_read(entry_reference(&part, SLOT_DISCRIMINANT), &tag)) {
        Member member = member_of(reader, &tag);
        type->tag = (Tag){member.bit_offset / 8, MIN(member.measure->size, 16), false};
        is_signed = member.measure->is_signed;
    }
    read_variants(reader, type, &part, is_signed);
}

static void build_struct(Reader *reader, Record *record, const Member *members, size_t count,
                         uint64_t stated_align) {
    Layout *type = &record->type;
    if (type->language == LANGUAGE_CPP) {
        class_build(reader, record, members, count, stated_align);
        return;
    }
    type->fields = (Fields){catalog_allocate(reader->catalog, count, sizeof(LayoutField)), count};
    for (size_t i = 0; i < count; i++)
        type->fields.items[i] = field_of(reader, &members[i]);
    if (type->language == LANGUAGE_C) {
        c_infer_packing(type, stated_align);
        return;
    }
    type->shape.align = MAX(1, stated_align);
    for (LayoutField *field = type->fields.items; field < type->fields.items + count; field++) {
        field->align = MIN(field->shape.align, type->shape.align);
        type->is_packed |= field->align < field->shape.align;
        /* An unsized tail is described as one element, which lies past the end. */
        field->is_tail = field_end(field) > type->shape.size;
        if (field->is_tail)
            field->shape.size = 0;
    }
}

static Record *build_record(Reader *reader, const Entry *entry, size_t first_member,
                            EntryRef variant_part) {
    Record *record = catalog_allocate(reader->catalog, 1, sizeof *record);
    Layout *type = &record->type;
    const char *name = entry_string(entry, SLOT_NAME);
    record->first_seen = entry->ref;
    *type = (Layout){
        .name = catalog_text(reader->catalog, name ? name : ""),
        .line = entry_number(entry, SLOT_LINE),
        .kind = entry->tag == DW_TAG_union_type ? LAYOUT_UNION : LAYOUT_STRUCT,
        .language = entry->ref.unit->language,
        .shape.size =
            entry_is_number(entry, SLOT_BYTE_SIZE) ? entry_number(entry, SLOT_BYTE_SIZE) : 0,
    };
    if (type->shape.size >= LAYOUT_SIZE_LIMIT) {
        unit_is_damaged(entry->ref.unit, "a type is larger than 2^56 bytes");
        type->shape.size = 0;
    }
    size_t count = reader->member_count - first_member;
    if (variant_part.at || entry->tag == DW_TAG_enumeration_type)
        build_rust_enum(reader, type, entry, variant_part);
    else
        build_struct(reader, record, count ? &reader->members[first_member] : NULL, count,
                     stated_alignment(entry));
    if (!entry_is_number(entry, SLOT_BYTE_SIZE))
        type->caveat = "its size is known only at run time";
    record->measure = (Measure){
        .size = type->shape.size,
        .align = type->shape.align,
        .record = record,
        .hash = hash_mix(0, (uintptr_t)record),
        .is_unnamed = !name && !entry_has(entry, SLOT_ORIGIN),
        .is_flexible = type->kind == LAYOUT_STRUCT && type->fields.count &&
                       type->fields.items[type->fields.count - 1].is_tail,
        .is_contended = is_contended_name(reader, entry),
    };
    return record;
}

Record *record_of(Reader *reader, const Entry *entry) {
    size_t first_member = reader->member_count;
    EntryRef variant_part = {0};
    const char *name = entry_string(entry, SLOT_NAME);
    uint64_t hash = read_members(reader, entry, &variant_part);
    hash = hash_mix(hash, name_hash(entry, name));
    hash =
        hash_mix(hash, entry_is_number(entry, SLOT_BYTE_SIZE) ? entry->values[SLOT_BYTE_SIZE] : 0);
    hash = hash_mix(hash, entry_number(entry, SLOT_LINE) << 32 | entry->tag << 8 |
                              entry->ref.unit->language);
    hash = hash_mix(hash, entry_number(entry, SLOT_ALIGNMENT));
    Record *record = hashes_get(&reader->records, hash);
    if (!record) {
        record = build_record(reader, entry, first_member, variant_part);
        hashes_put(&reader->records, hash, record);
    }
    reader->member_count = first_member;
    return record;
}
