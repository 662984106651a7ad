/* Follows an object back to its allocator, and knows the commonest libraries by name. */
#include "fix/makers.h"

PlaceId made_place(const Function *function, const Item *item, int output) {
    const Statement *call = item->statement, *next = item[1].statement;
    if (output >= 0)
        return (uint32_t)output < call->arguments.count ? argument_place(function, call, output)
                                                        : (PlaceId){0};
    bool is_copied = next && next->kind == STATEMENT_COPY && next->a.kind == OPERAND_PLACE &&
                     next->a.place.index == call->target.index &&
                     !function_spelling(function, call->target);
    return is_copied ? next->target : call->target;
}

Maker maker_of(const Subject *subject) {
    const Function *function = subject->function;
    EACH_ITEM(item, function) {
        if (!item_is_call(item) || item->at != subject->origin)
            continue;
        const Statement *call = item->statement;
        Maker maker = call_maker(function, call);
        for (uint32_t i = 0; i < call->arguments.count; i++)
            if (subject_tie(subject,
                            function_address(function, call_argument(function->unit, call, i))))
                maker.output = (int)i;
        /* What sets a field of the subject's owner says nothing of how that field is released. */
        if (subject_tie(subject, made_place(function, item, maker.output)) != TIE_OWNER ||
            !subject->is_indirect)
            return maker;
    }
    return subject->usual_maker;
}

static bool makes_part(const Function *function) {
    EACH_ITEM(item, function) {
        const Statement *store = item->statement;
        const Statement *source =
            store && store->target.index && place_member(function->entity->module, store->target)
                ? function_source(function, item)
                : NULL;
        if (source && source->kind == STATEMENT_CALL &&
            call_result_type(function, source)->kind == TYPE_POINTER)
            return true;
    }
    return false;
}

Maker wrapped_maker(Workshop *workshop, Maker wrapper) {
    const Function *function = function_of(workshop, wrapper.entity);
    for (uint32_t i = 0; function && i < function->item_count; i++) {
        const Item *item = &function->items[i];
        const Statement *call = function_hands_over(function, item->statement, wrapper.output)
                                    ? function_source(function, item)
                                    : NULL;
        if (call && call->kind == STATEMENT_CALL &&
            (call_result(function, call).role == RESULT_OWNED || call_is_untyped(function, call)))
            return call_is_untyped(function, call) && makes_part(function)
                       ? (Maker){0}
                       : call_maker(function, call);
    }
    return (Maker){0};
}

const char *library_releaser(const char *record) {
    static const char *const rows[][2] = {
        {"_IO_FILE", "fclose"},           {"__dirstream", "closedir"},
        {"addrinfo", "freeaddrinfo"},     {"ifaddrs", "freeifaddrs"},
        {"glob_t", "globfree"},           {"_GError", "g_error_free"},
        {"re_pattern_buffer", "regfree"}, {"_object", "Py_DECREF"},
        {"_GVariant", "g_variant_unref"}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        if (g_str_equal(record, rows[i][0]))
            return rows[i][1];
    return NULL;
}

/* For a descriptor, or a block that is no record. `made` is what it points to. */
static const char *plain_releaser(const Subject *subject, const Entity *maker, const Type *made) {
    if (made && g_str_has_prefix(maker->name, "g_strsplit"))
        return "g_strfreev";
    if (made && g_str_has_prefix(maker->name, "g_"))
        return made->kind == TYPE_INTEGER ? "g_free" : NULL;
    if (!maker->symbol->is_from_system)
        return NULL;
    /* A library with a folder of its own tends to have an allocator of its own. */
    const char *header = unit_string(maker->module->unit, maker->symbol->declared.file);
    return subject_is_descriptor(subject) ? "close"
           : g_regex_match_simple("/include/(?!bits/)[^/]+/[^/]+$", header, G_REGEX_RAW, 0)
               ? NULL
               : "free";
}

const char *standard_releaser(const Subject *subject, const Entity *maker, const Type *made) {
    const Unit *unit = maker->module->unit;
    if (g_str_equal(maker->name, "popen"))
        return "pclose";
    if (!made || !type_is_record(made))
        return plain_releaser(subject, maker, made);
    return library_releaser(unit_string(unit, made->name));
}
