/* C++ classes. The fields of bases are flattened into the class, which shows reused tail padding
 * and empty bases for what they are.
 *
 * DWARF gives a virtual base's place only as code that reads the vtable, so it is worked out by
 * the Itanium ABI's rules, and then checked against the class's size.
 */
#include "layout/dwarf/reader.h"
#include "layout/engine/c_rules.h"

/* Repeated bases can double the fields at each level of inheritance. */
enum { FLATTENED_FIELD_LIMIT = 1 << 16 };

#define UNDEFINED_MEMBER                                                                           \
    "a member's or base's type is only declared, so its size is taken from the gap it leaves; "    \
    "compile with -fstandalone-debug (clang) or -femit-class-debug-always (gcc)"

typedef struct {
    Reader *reader;
    Record *record;
    GArray *fields;
    GPtrArray *virtual_bases;
    GPtrArray *shared;   /* virtual bases that sit at the start of some other base */
    GArray *unmeasured;  /* indices of fields whose size is not known */
    uint64_t full_end;   /* of the bases, with their tail padding */
    uint64_t base_align; /* counts empty bases too, which leave no field */
} Builder;

static uint64_t data_end(const GArray *fields) {
    uint64_t end = 0;
    for (guint i = 0; i < fields->len; i++)
        end = MAX(end, field_end(&g_array_index(fields, LayoutField, i)));
    return end;
}

static void inherit_fields(Builder *builder, const Record *base, uint64_t bit_offset) {
    if (base->type.caveat && !base->virtual_bases[0])
        builder->record->type.caveat = base->type.caveat;
    for (uint32_t i = 0; i < base->nonvirtual_count; i++) {
        LayoutField field = base->type.fields.items[i];
        field.bit_offset += bit_offset;
        field.base = field.base ? field.base : base->type.name;
        field.is_tail = false;
        if (builder->fields->len < FLATTENED_FIELD_LIMIT)
            g_array_append_val(builder->fields, field);
    }
}

static void add_once(GPtrArray *set, Record *record) {
    if (record && !g_ptr_array_find(set, record, NULL))
        g_ptr_array_add(set, record);
}

static void add_field(Builder *builder, const Member *member) {
    LayoutField field = field_of(builder->reader, member);
    if (member->is_base) {
        field.name = "(base)";
        field.base = field.type_name;
    }
    if (member->measure->is_undefined || member->is_base) {
        builder->record->type.caveat = UNDEFINED_MEMBER;
        if (member->is_virtual)
            return;
        g_array_append_val(builder->unmeasured, builder->fields->len);
    }
    g_array_append_val(builder->fields, field);
}

static void add_base(Builder *builder, const Member *member) {
    Record *base = member->measure->record;
    if (!base || !base->virtual_bases) {
        add_field(builder, member);
        return;
    }
    if (member->is_virtual) {
        add_once(builder->virtual_bases, base);
    } else {
        uint64_t size = base->virtual_bases[0] || base->is_dynamic || !base->nonvirtual_count
                            ? base->nonvirtual_size
                            : base->type.shape.size;
        inherit_fields(builder, base, member->bit_offset);
        builder->full_end = MAX(builder->full_end, member->bit_offset / 8 + size);
        builder->base_align = MAX(builder->base_align, base->nonvirtual_align);
        builder->record->is_dynamic |= base->is_dynamic;
    }
    for (size_t i = 0; base->virtual_bases[i]; i++) {
        add_once(builder->virtual_bases, base->virtual_bases[i]);
        if (base->is_shared[i])
            add_once(builder->shared, base->virtual_bases[i]);
    }
}

/* With no other dynamic base, a class shares the vtable pointer of a virtual base that has nothing
 * else, if possible one that no other base has taken. */
static void adopt_primary_base(Builder *builder, uint64_t pointer_size) {
    Record *primary = NULL;
    for (guint i = builder->virtual_bases->len; i--;) {
        Record *base = builder->virtual_bases->pdata[i];
        bool is_taken = g_ptr_array_find(builder->shared, base, NULL);
        if (base->is_dynamic && base->nonvirtual_size == pointer_size &&
            (!primary || !is_taken || g_ptr_array_find(builder->shared, primary, NULL)))
            primary = base;
    }
    add_once(builder->shared, primary);
}

static void add_vtable_pointer(Builder *builder, uint64_t pointer_size) {
    LayoutField pointer = {.name = "(vtable pointer)", .type_name = "void **"};
    pointer.shape = (Shape){.size = pointer_size, .align = pointer_size};
    g_array_append_val(builder->fields, pointer);
    builder->record->is_dynamic = true;
}

/* A field of unknown size is taken to reach to whatever comes next. */
static void stretch_unmeasured(Builder *builder) {
    LayoutField *fields = (LayoutField *)builder->fields->data;
    for (guint i = 0; i < builder->unmeasured->len; i++) {
        LayoutField *field = &fields[g_array_index(builder->unmeasured, guint, i)];
        uint64_t offset = field_offset(field), end = MAX(offset, builder->record->type.shape.size);
        for (LayoutField *other = fields; other < fields + builder->fields->len; other++)
            if (other->bit_offset > field->bit_offset ||
                (other->bit_offset == field->bit_offset && other > field))
                end = MIN(end, field_offset(other));
        uint64_t bound = offset | end | builder->record->first_seen.unit->address_size;
        field->shape = (Shape){.size = end - offset, .align = bound & -bound};
    }
}

static void place_virtual_bases(Builder *builder, uint64_t stated_align) {
    Record *record = builder->record;
    Layout *type = &record->type;
    uint64_t end = record->nonvirtual_size, align = MAX(stated_align, record->nonvirtual_align);
    for (guint i = 0; i < builder->virtual_bases->len; i++) {
        Record *base = record->virtual_bases[i] = builder->virtual_bases->pdata[i];
        record->is_shared[i] = g_ptr_array_find(builder->shared, base, NULL);
        align = MAX(align, base->nonvirtual_align);
        if (record->is_shared[i] || !base->nonvirtual_count)
            continue;
        end = round_up(end, base->nonvirtual_align);
        inherit_fields(builder, base, end * 8);
        /* A plain struct keeps its tail padding to itself. */
        bool is_plain = !base->is_dynamic && !base->type.inherited_count && base->has_no_methods;
        end += is_plain ? base->type.shape.size : base->nonvirtual_size;
    }
    type->shape.align = align;
    if (!type->caveat)
        type->caveat =
            round_up(end, align) == type->shape.size
                ? "it has virtual bases, which are shown where a complete object has them"
                : "it has virtual bases, whose offsets could not be confirmed";
}

/* The tail padding of a base is free unless the base is a POD, which DWARF does not say. It is
 * taken to be free only where a field is seen to use it. */
static void infer_alignment(Builder *builder, uint64_t inherited_end, uint64_t stated_align) {
    Layout *type = &builder->record->type;
    type->fields = (Fields){(LayoutField *)builder->fields->data, builder->fields->len};
    type->inherited_size = MAX(inherited_end, builder->full_end);
    if (type->inherited_count < type->fields.count &&
        field_offset(&type->fields.items[type->inherited_count]) < type->inherited_size)
        type->inherited_size = inherited_end;
    c_infer_packing(type, stated_align);
    if (type->shape.size % builder->base_align == 0 && !type->is_packed)
        type->shape.align = MAX(type->shape.align, builder->base_align);
}

static bool has_no_methods(EntryRef ref) {
    Entry entry, child;
    entry_read(ref, &entry);
    for (bool more = entry_first_child(&entry, &child); more; more = entry_next_sibling(&child))
        if (child.tag == DW_TAG_subprogram && !entry_has(&child, SLOT_ARTIFICIAL) &&
            !entry_has(&child, SLOT_TYPE))
            return false;
    return entry.tag != DW_TAG_class_type;
}

void class_build(Reader *reader, Record *record, const Member *members, size_t count,
                 uint64_t stated_align) {
    g_autoptr(GArray) fields = g_array_new(false, false, sizeof(LayoutField));
    g_autoptr(GArray) unmeasured = g_array_new(false, false, sizeof(guint));
    g_autoptr(GPtrArray) virtual_bases = g_ptr_array_new();
    g_autoptr(GPtrArray) shared = g_ptr_array_new();
    Builder builder = {reader, record, fields, virtual_bases, shared, unmeasured, 0, 1};
    Layout *type = &record->type;
    uint64_t pointer_size = record->first_seen.unit->address_size;

    bool states_pointer = false;
    for (size_t i = 0; i < count; i++) {
        if (members[i].is_base)
            add_base(&builder, &members[i]);
        states_pointer |= members[i].is_artificial && !members[i].is_base && members[i].name &&
                          g_str_has_prefix(members[i].name, "_vptr");
    }
    if (!record->is_dynamic && !unmeasured->len && virtual_bases->len)
        adopt_primary_base(&builder, pointer_size);
    if (states_pointer || (!record->is_dynamic && !unmeasured->len && virtual_bases->len))
        add_vtable_pointer(&builder, pointer_size);
    type->inherited_count = fields->len;
    uint64_t inherited_end = data_end(fields);
    for (size_t i = 0; i < count; i++)
        if (!members[i].is_base && !(states_pointer && members[i].is_artificial))
            add_field(&builder, &members[i]);
    stretch_unmeasured(&builder);

    record->has_no_methods = has_no_methods(record->first_seen);
    record->nonvirtual_count = fields->len;
    record->nonvirtual_size = data_end(fields);
    record->virtual_bases =
        catalog_allocate(reader->catalog, virtual_bases->len + 1, sizeof record);
    record->is_shared = catalog_allocate(reader->catalog, virtual_bases->len, sizeof(bool));
    if (virtual_bases->len) {
        record->nonvirtual_align = builder.base_align;
        for (LayoutField *field = (LayoutField *)fields->data;
             field < (LayoutField *)fields->data + fields->len; field++) {
            field->align = MAX(field->align, field->shape.align);
            record->nonvirtual_align = MAX(record->nonvirtual_align, field->align);
        }
        place_virtual_bases(&builder, stated_align);
    } else {
        infer_alignment(&builder, inherited_end, stated_align);
        record->nonvirtual_align = type->shape.align;
    }
    type->fields = catalog_fields(reader->catalog, (LayoutField *)fields->data, fields->len);
}
