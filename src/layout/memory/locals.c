/* Where each parameter and local of a function lives. An optimised one may be in several places in
 * turn, or in pieces; all its places are listed.
 */
#include <string.h>

#include "layout/memory/binary.h"

enum { SCOPE_NESTING_LIMIT = 400, RED_ZONE = 128 };

typedef struct {
    const Binary *binary;
    Frame *frame;
    json_t *locals;
    bool knows_base;
    int64_t base; /* of DW_OP_fbreg, from the caller's stack pointer */
    uint64_t deepest;
} Survey;

typedef struct {
    uint64_t registers[2];
    int64_t offset;
    bool is_on_stack, has_offset, is_static, is_computed;
} Places;

/* Where a register points while the body runs, if it is the stack or the frame pointer. */
static bool register_base(const Survey *survey, int number, int64_t *base) {
    const Frame *frame = survey->frame;
    bool is_frame = frame->frame_pointer && number == frame->frame_register;
    *base = is_frame ? frame->frame_pointer : frame->stack_pointer;
    return is_frame || (number == stack_register(survey->binary) && !frame->is_lower_bound);
}

static void note_piece(Survey *survey, const Dwarf_Op *ops, size_t count, Places *places) {
    uint8_t first = ops->atom, last = ops[count - 1].atom;
    int64_t base = survey->base;
    if (last == DW_OP_stack_value || first == DW_OP_implicit_value ||
        first == DW_OP_implicit_pointer || first == DW_OP_GNU_implicit_pointer) {
        places->is_computed = true;
    } else if (first == DW_OP_regx || (first >= DW_OP_reg0 && first <= DW_OP_reg31)) {
        uint64_t number = first == DW_OP_regx ? ops->number : (uint64_t)first - DW_OP_reg0;
        places->registers[number / 64 % 2] |= UINT64_C(1) << number % 64;
    } else if (first == DW_OP_fbreg || (first >= DW_OP_breg0 && first <= DW_OP_breg31)) {
        bool is_known = first == DW_OP_fbreg ? survey->knows_base
                                             : register_base(survey, first - DW_OP_breg0, &base);
        places->is_on_stack = true;
        if (!is_known || count > 1)
            return;
        int64_t offset = (int64_t)((uint64_t)base + ops->number);
        places->offset = places->has_offset ? MIN(places->offset, offset) : offset;
        places->has_offset = true;
    } else {
        places->is_static = true;
    }
}

static Places places_of(Survey *survey, Dwarf_Die *local) {
    Places places = {.is_computed = dwarf_hasattr_integrate(local, DW_AT_const_value)};
    Dwarf_Attribute location;
    if (!dwarf_attr_integrate(local, DW_AT_location, &location))
        return places;
    Dwarf_Addr base, start, end;
    Dwarf_Op *ops;
    size_t count;
    for (ptrdiff_t next = 0;
         (next = dwarf_getlocations(&location, next, &base, &start, &end, &ops, &count)) > 0;) {
        for (size_t first = 0, i = 0; i <= count; i++) {
            if (i < count && ops[i].atom != DW_OP_piece && ops[i].atom != DW_OP_bit_piece)
                continue;
            if (i > first)
                note_piece(survey, ops + first, i - first, &places);
            first = i + 1;
        }
    }
    return places;
}

typedef struct {
    const Places *places;
    json_t *names;
} RegisterNaming;

static int name_register(void *data, int number, const char *set G_GNUC_UNUSED,
                         const char *prefix G_GNUC_UNUSED, const char *name, int bits G_GNUC_UNUSED,
                         int type G_GNUC_UNUSED) {
    RegisterNaming *naming = data;
    if (number < 128 && (naming->places->registers[number / 64] >> number % 64 & 1))
        json_array_append_new(naming->names, json_string(name));
    return DWARF_CB_OK;
}

static const char *where(const Places *places) {
    bool is_in_register = places->registers[0] || places->registers[1];
    if (places->is_on_stack)
        return is_in_register ? "register and stack" : "stack";
    return is_in_register        ? "register"
           : places->is_static   ? "static"
           : places->is_computed ? "computed"
                                 : "optimised out";
}

static json_t *text_or_null(const Survey *survey, const char *text) {
    return text ? json_string(catalog_text(survey->binary->texts, text)) : NULL;
}

static void list_local(Survey *survey, Dwarf_Die *local, const Places *places,
                       const char *inlined) {
    RegisterNaming naming = {places, json_array()};
    dwfl_module_register_names(survey->binary->module, name_register, &naming);
    Dwarf_Attribute attribute;
    Dwarf_Die type;
    Dwarf_Word size;
    bool has_size = dwarf_formref_die(dwarf_attr_integrate(local, DW_AT_type, &attribute), &type) &&
                    !dwarf_aggregate_size(&type, &size);
    json_array_append_new(survey->locals,
                          json_pack("{so ss so so* so* sb so*}", "name",
                                    text_or_null(survey, dwarf_diename(local)), "place",
                                    where(places), "registers", naming.names, "offset",
                                    places->has_offset ? json_integer(places->offset) : NULL,
                                    "size", has_size ? json_integer((json_int_t)size) : NULL,
                                    "parameter", dwarf_tag(local) == DW_TAG_formal_parameter,
                                    "inlined_from", text_or_null(survey, inlined)));
}

static bool has_variable_length(Dwarf_Die *local) {
    Dwarf_Attribute attribute;
    Dwarf_Die type, range;
    Dwarf_Word length;
    return dwarf_formref_die(dwarf_attr(local, DW_AT_type, &attribute), &type) &&
           dwarf_tag(&type) == DW_TAG_array_type && !dwarf_child(&type, &range) &&
           (dwarf_attr(&range, DW_AT_upper_bound, &attribute) ||
            dwarf_attr(&range, DW_AT_count, &attribute)) &&
           dwarf_formudata(&attribute, &length);
}

static void survey_scope(Survey *survey, Dwarf_Die *scope, const char *inlined, unsigned depth) {
    Dwarf_Die child;
    if (depth > SCOPE_NESTING_LIMIT || dwarf_child(scope, &child))
        return;
    do {
        int tag = dwarf_tag(&child);
        if (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine)
            survey_scope(survey, &child,
                         tag == DW_TAG_lexical_block ? inlined : dwarf_diename(&child), depth + 1);
        if ((tag != DW_TAG_variable && tag != DW_TAG_formal_parameter) ||
            dwarf_hasattr(&child, DW_AT_declaration))
            continue;
        Places places = places_of(survey, &child);
        if (places.has_offset && places.offset < 0)
            survey->deepest = MAX(survey->deepest, -(uint64_t)places.offset);
        survey->frame->is_dynamic |= has_variable_length(&child);
        if (survey->locals && dwarf_diename(&child) && !dwarf_hasattr(&child, DW_AT_artificial))
            list_local(survey, &child, &places, inlined);
    } while (!dwarf_siblingof(&child, &child));
}

void locals_of(const Binary *binary, Dwarf_Die *function, Frame *frame, json_t *locals) {
    Survey survey = {.binary = binary, .frame = frame, .locals = locals};
    Dwarf_Attribute attribute;
    Dwarf_Op *ops;
    size_t count;
    if (dwarf_attr(function, DW_AT_frame_base, &attribute) &&
        !dwarf_getlocation(&attribute, &ops, &count) && count == 1)
        survey.knows_base = ops->atom == DW_OP_call_frame_cfa ||
                            register_base(&survey, ops->atom - DW_OP_reg0, &survey.base);
    survey_scope(&survey, function, NULL, 0);
    if (survey.deepest <= frame->size)
        return;
    frame->is_lower_bound |= survey.deepest - frame->size > RED_ZONE;
    if (frame->is_lower_bound)
        frame->size = survey.deepest;
    else
        frame->red_zone = survey.deepest - frame->size;
}
