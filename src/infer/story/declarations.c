#include "infer/story/declarations.h"

#include "base/words.h"
#include "infer/domain/names.h"

typedef struct {
    const Module *module; /* NULL when the name was not found */
    Span span;
    TypeId type;
} Declaration;

static Declaration find_variable(const Entity *function, const char *name, uint32_t line) {
    const Module *module = function->module;
    const Local *local = local_named(function, name, line);
    if (local)
        return (Declaration){module, local->span, local->type};
    for (uint32_t i = 1; i < module->unit->symbols_count; i++) {
        const Entity *global = module->entities[i];
        if (global && g_str_equal(global->name, name))
            return (Declaration){global->module, global->symbol->span, global->symbol->type};
    }
    return (Declaration){0};
}

static Declaration find_field(const Record *record, const char *name) {
    for (uint32_t i = 0; record && i < record->member_count; i++) {
        const Member *member = &record->members[i];
        if (g_str_equal(member->name, name))
            return (Declaration){member->module, member->field->span, member->field->type};
        Declaration inner = find_field(*member->name ? NULL : member_record(member), name);
        if (inner.module)
            return inner;
    }
    return (Declaration){0};
}

static void declare_names(const Entity *function, uint32_t line, const char *expression, Pool *pool,
                          GArray *notes) {
    const Record *record = NULL;
    for (const char *at = expression; *at; at += MAX(word_length(at), 1)) {
        if (!word_length(at))
            continue;
        g_autofree char *name = g_strndup(at, word_length(at));
        bool is_field = at > expression && strchr(".>", at[-1]);
        Declaration found =
            is_field ? find_field(record, name) : find_variable(function, name, line);
        if (at == expression || at[-1] != '[')
            record = found.module ? record_under(found.module, found.type) : NULL;
        if (!found.module || !found.span.line)
            continue;
        Note note = {span_location(found.module->unit, found.span),
                     pool_format(pool, "`%s` is declared here", name), 0};
        g_array_append_val(notes, note);
    }
}

void report_with_declarations(Report *report, const Entity *function, Finding finding) {
    Pool *pool = pool_new();
    g_autoptr(GArray) notes = g_array_new(false, false, sizeof(Note));
    g_auto(GStrv) names = quoted_names(finding.message);
    for (char **name = names; *name; name++)
        declare_names(function, finding.where.line, *name, pool, notes);
    finding.declaration_count = notes->len;
    g_array_append_vals(notes, finding.notes, finding.note_count);
    finding.notes = (const Note *)notes->data;
    finding.note_count = notes->len;
    report_finding(report, &finding);
    pool_free(pool);
}
