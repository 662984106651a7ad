/* Spells a member's type as C does: a declarator grows outwards from where the name would be. */
#include "layout/dwarf/reader.h"

enum { SPELLING_STEP_LIMIT = 32 };

static void parenthesise_pointer(GString *declarator) {
    if (declarator->str[0] == '*' || declarator->str[0] == '&')
        g_string_append_c(g_string_prepend_c(declarator, '('), ')');
}

static void append_lengths(GString *declarator, const Entry *array) {
    Entry range;
    for (bool more = entry_first_child(array, &range); more; more = entry_next_sibling(&range)) {
        uint64_t length;
        if (array_length(&range, &length))
            g_string_append_printf(declarator, "[%" G_GUINT64_FORMAT "]", length);
        else
            g_string_append(declarator, "[]");
    }
}

static const char *keyword_of(const Entry *entry, bool is_named) {
    if (!entry->tag || (is_named && entry->ref.unit->language != LANGUAGE_C))
        return "";
    return entry->tag == DW_TAG_union_type         ? "union "
           : entry->tag == DW_TAG_enumeration_type ? "enum "
           : is_record_tag(entry->tag)             ? "struct "
                                                   : "";
}

/* Returns false when the entry is the name at the heart of the type. */
static bool wrap(GString *declarator, const char **qualifier, const Entry *entry) {
    switch (entry->tag) {
    case DW_TAG_pointer_type:
    case DW_TAG_ptr_to_member_type:
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
        if (entry_has(entry, SLOT_NAME))
            return false;
        g_string_prepend(declarator, entry->tag == DW_TAG_pointer_type         ? "*"
                                     : entry->tag == DW_TAG_ptr_to_member_type ? "::*"
                                     : entry->tag == DW_TAG_reference_type     ? "&"
                                                                               : "&&");
        *qualifier = "";
        return true;
    case DW_TAG_array_type:
        parenthesise_pointer(declarator);
        append_lengths(declarator, entry);
        return true;
    case DW_TAG_subroutine_type:
        parenthesise_pointer(declarator);
        g_string_append(declarator, "()");
        return true;
    case DW_TAG_const_type:
        *qualifier = "const ";
        return true;
    case DW_TAG_volatile_type:
        *qualifier = "volatile ";
        return true;
    case DW_TAG_atomic_type:
        *qualifier = "_Atomic ";
        return true;
    default:
        return entry->tag == DW_TAG_restrict_type;
    }
}

const char *spell_type(Reader *reader, EntryRef type) {
    GString *text = g_string_truncate(reader->scratch, 0);
    const char *qualifier = "";
    Entry entry;
    for (int steps = 0; entry_read(type, &entry) && steps < SPELLING_STEP_LIMIT; steps++) {
        if (entry_has(&entry, SLOT_SIGNATURE))
            type = entry_reference(&entry, SLOT_SIGNATURE);
        else if (entry_has(&entry, SLOT_ORIGIN) && !entry_has(&entry, SLOT_NAME))
            type = entry_reference(&entry, SLOT_ORIGIN);
        else if (wrap(text, &qualifier, &entry))
            type = entry_reference(&entry, SLOT_TYPE);
        else
            break;
    }
    const char *name = entry.tag ? entry_string(&entry, SLOT_NAME) : "void";
    /* Every future and closure has the same name; its path tells whose it is. */
    if (name && *name == '{' && !text->len)
        return catalog_text(reader->catalog, qualified_name_at(reader, entry.ref));
    if (text->len && text->str[0] != '[')
        g_string_prepend_c(text, ' ');
    g_string_prepend(text, name ? name : "{...}");
    g_string_prepend(g_string_prepend(text, keyword_of(&entry, name)), qualifier);
    return catalog_text(reader->catalog, text->str);
}

static const char *kind_of_number(const Entry *entry) {
    if (entry->tag == DW_TAG_enumeration_type)
        return "enum";
    switch (entry_number(entry, SLOT_ENCODING)) {
    case DW_ATE_boolean:
        return "bool";
    case DW_ATE_signed:
    case DW_ATE_signed_char:
        return "i";
    case DW_ATE_unsigned:
    case DW_ATE_unsigned_char:
    case DW_ATE_UTF:
        return "u";
    case DW_ATE_complex_float:
        return "complex";
    default:
        return "f";
    }
}

/* `alias` is the nearest typedef, which is all the name that a struct without a tag has. */
static void append_underlying(Reader *reader, GString *text, EntryRef type, const char *alias,
                              int *steps) {
    Entry entry, child;
    if (--*steps < 0 || !entry_read(type, &entry)) {
        g_string_append(text, "void");
        return;
    }
    if (entry_has(&entry, SLOT_SIGNATURE)) {
        append_underlying(reader, text, entry_reference(&entry, SLOT_SIGNATURE), alias, steps);
        return;
    }
    if (is_record_tag(entry.tag)) {
        g_string_append(text, entry_string(&entry, SLOT_NAME) ?: alias ?: "{}");
        return;
    }
    if (entry.tag == DW_TAG_base_type || entry.tag == DW_TAG_enumeration_type) {
        g_string_append_printf(text, "%s%" G_GUINT64_FORMAT, kind_of_number(&entry),
                               measure_of(reader, type)->size * 8);
        return;
    }
    bool is_function = entry.tag == DW_TAG_subroutine_type,
         is_array = entry.tag == DW_TAG_array_type;
    bool is_pointer = entry.tag == DW_TAG_pointer_type || entry.tag == DW_TAG_reference_type ||
                      entry.tag == DW_TAG_rvalue_reference_type ||
                      entry.tag == DW_TAG_ptr_to_member_type;
    g_string_append(text, is_pointer ? "*" : is_function ? "fn(" : "");
    for (bool more = (is_function || is_array) && entry_first_child(&entry, &child); more;
         more = entry_next_sibling(&child)) {
        uint64_t length;
        if (is_array) {
            g_string_append_printf(text, "[%" G_GUINT64_FORMAT "]",
                                   array_length(&child, &length) ? length : 0);
        } else if (child.tag == DW_TAG_formal_parameter) {
            append_underlying(reader, text, entry_reference(&child, SLOT_TYPE), NULL, steps);
            g_string_append_c(text, ',');
        }
    }
    if (is_function)
        g_string_append_c(text, ')');
    if (is_pointer || is_function || is_array)
        alias = NULL;
    append_underlying(reader, text, entry_reference(&entry, SLOT_TYPE),
                      entry.tag == DW_TAG_typedef ? entry_string(&entry, SLOT_NAME) : alias, steps);
}

const char *spell_underlying(Reader *reader, EntryRef type) {
    g_autoptr(GString) text = g_string_new(NULL);
    int steps = NESTING_LIMIT;
    append_underlying(reader, text, type, NULL, &steps);
    return steps < 0 ? NULL : catalog_text(reader->catalog, text->str);
}
