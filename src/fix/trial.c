/* Compares two reports, with the places of the later one taken back to the text before. */
#include "fix/trial.h"

static size_t offset_of(Sources *sources, Location where) {
    Text line = sources_line(sources, where.file, where.line);
    return line.start ? line.start - sources_text(sources, where.file).start + where.column - 1 : 0;
}

Location location_of_offset(Sources *sources, const char *file, size_t offset) {
    const char *at = sources_text(sources, file).start + offset;
    uint32_t low = 1, high = sources_line_count(sources, file);
    while (low < high) {
        uint32_t middle = (low + high + 1) / 2;
        if (sources_line(sources, file, middle).start <= at)
            low = middle;
        else
            high = middle - 1;
    }
    return (Location){file, low, at - sources_line(sources, file, low).start + 1, 0};
}

static Location undo(const Outcome *outcome, Location where, bool *is_added) {
    bool unused;
    is_added = is_added ?: &unused;
    *is_added = false;
    const GArray *changes = outcome && where.file && where.line
                                ? g_hash_table_lookup(outcome->changes, where.file)
                                : NULL;
    if (!changes)
        return where;
    size_t offset = changes_undo(changes, offset_of(outcome->patched->sources, where), is_added);
    return location_of_offset(outcome->sources, where.file, offset);
}

static char *exit_key(const Outcome *outcome, const Finding *finding, bool has_exit) {
    Location origin = undo(outcome, finding->origin, NULL);
    Location where = has_exit ? undo(outcome, finding->where, NULL) : (Location){0};
    return g_strdup_printf("%s %s %s %s %u %u", finding->kind, finding->where.file,
                           finding->function, finding->object ?: finding->message, origin.line,
                           where.line);
}

/* A jump takes the leaks of other objects along to another exit. */
static char *fault_key(const Outcome *outcome, const Finding *finding) {
    return exit_key(outcome, finding, !g_str_equal(finding->kind, "leak") || !finding->origin.file);
}

static char *skipped_key(const Skipped *skipped) {
    return g_strdup_printf("%s %s", skipped->file, skipped->function);
}

static char *error_key(const Outcome *outcome, const Complaint *error) {
    return g_strdup_printf("%s %u %s", error->where.file, undo(outcome, error->where, NULL).line,
                           error->message);
}

static GHashTable *set_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

Known known_of(const Report *report) {
    Known known = {set_new(), set_new(), set_new()};
    for (size_t i = 0; i < report->findings->len; i++) {
        g_hash_table_add(known.faults, fault_key(NULL, report_finding_at(report, i)));
        g_hash_table_add(known.exits, exit_key(NULL, report_finding_at(report, i), true));
    }
    for (size_t i = 0; i < report->skipped->len; i++)
        g_hash_table_add(known.gaps, skipped_key(&g_array_index(report->skipped, Skipped, i)));
    for (size_t i = 0; i < report->errors->len; i++)
        g_hash_table_add(known.gaps, error_key(NULL, &g_array_index(report->errors, Complaint, i)));
    return known;
}

void known_clear(Known *known) {
    g_hash_table_unref(known->faults);
    g_hash_table_unref(known->exits);
    g_hash_table_unref(known->gaps);
}

/* Releases the key. */
static bool has_key(GHashTable *set, char *key) {
    bool has = g_hash_table_contains(set, key);
    g_free(key);
    return has;
}

static void add_harm(const Outcome *outcome, GArray *harms, Location where) {
    where = undo(outcome, where, NULL);
    g_array_append_val(harms, where);
}

static bool is_added(const Outcome *outcome, const Unit *unit, Span span) {
    bool is_new;
    undo(outcome, span_location(unit, span), &is_new);
    return is_new;
}

static bool converts_silently(const Unit *unit, const Type *from, const Type *to) {
    if (from->kind != TYPE_POINTER || to->kind != TYPE_POINTER)
        return (from->kind == TYPE_POINTER) == (to->kind == TYPE_POINTER);
    from = unit_type(unit, from->target);
    to = unit_type(unit, to->target);
    return (to->is_const || !from->is_const) &&
           (from->kind == TYPE_VOID || to->kind == TYPE_VOID ||
            (from->kind == to->kind && from->name.index == to->name.index));
}

/* The parser is lenient: it declares what is not declared, and converts any pointer. */
static bool is_sound_call(const Outcome *outcome, const Unit *unit, const Statement *call) {
    if (call->a.kind == OPERAND_SYMBOL &&
        is_added(outcome, unit, unit_symbol(unit, call->a.symbol)->declared))
        return false;
    for (uint32_t i = 0; i < call->arguments.count; i++) {
        const Argument *argument = &unit->arguments[call->arguments.first + i];
        Text text =
            sources_excerpt(outcome->patched->sources, span_location(unit, call->span)).marked;
        bool has_cast =
            call->span.in_macro || (text.start && memmem(text.start, text.length, "*)", 2));
        if (argument->value.kind == OPERAND_PLACE && !has_cast &&
            !converts_silently(unit, unit_type(unit, unit_place(unit, argument->value.place)->type),
                               unit_type(unit, argument->value.type)))
            return false;
    }
    return true;
}

static void inspect_body(const Outcome *outcome, const Unit *unit, const Body *body,
                         GArray *harms) {
    const Symbol *symbol = unit_symbol(unit, body->symbol);
    Location name = span_location(unit, symbol->span);
    if (!g_hash_table_contains(outcome->changes, name.file))
        return;
    Rows rows = body_statements(unit, body);
    for (uint32_t i = rows.first; i < rows.first + rows.count; i++) {
        const Statement *call = &unit->statements[i];
        if (call->kind == STATEMENT_CALL && is_added(outcome, unit, call->span) &&
            !is_sound_call(outcome, unit, call))
            add_harm(outcome, harms, span_location(unit, call->span));
    }
}

Location skipped_location(const Skipped *skipped, const LoadedProject *loaded) {
    for (size_t i = 0; i < loaded->unit_count; i++) {
        const Unit *unit = loaded->units[i];
        for (uint32_t j = 0; j < unit->bodies_count; j++) {
            const Symbol *symbol = unit_symbol(unit, unit->bodies[j].symbol);
            if (g_str_equal(unit_string(unit, symbol->name), skipped->function) &&
                g_str_equal(unit_string(unit, symbol->span.file), skipped->file))
                return span_location(unit, symbol->span);
        }
    }
    return (Location){.file = skipped->file};
}

GArray *outcome_harms(const Outcome *outcome) {
    GArray *harms = g_array_new(false, false, sizeof(Location));
    const Report *patched = outcome->patched;
    for (size_t i = 0; i < patched->findings->len; i++) {
        const Finding *finding = report_finding_at(patched, i);
        if (!has_key(outcome->known->faults, fault_key(outcome, finding)))
            add_harm(outcome, harms, finding->where);
    }
    for (size_t i = 0; i < patched->errors->len; i++) {
        const Complaint *error = &g_array_index(patched->errors, Complaint, i);
        if (!has_key(outcome->known->gaps, error_key(outcome, error)))
            add_harm(outcome, harms, error->where);
    }
    for (size_t i = 0; i < patched->skipped->len; i++) {
        const Skipped *skipped = &g_array_index(patched->skipped, Skipped, i);
        if (!has_key(outcome->known->gaps, skipped_key(skipped)))
            add_harm(outcome, harms, skipped_location(skipped, outcome->loaded));
    }
    for (size_t i = 0; i < outcome->loaded->unit_count; i++) {
        const Unit *unit = outcome->loaded->units[i];
        for (uint32_t j = 0; j < unit->bodies_count; j++)
            inspect_body(outcome, unit, &unit->bodies[j], harms);
    }
    return harms;
}

bool outcome_ends(const Outcome *outcome, const Finding *finding) {
    g_autoptr(GHashTable) ours = set_new();
    for (uint32_t i = 0; i < finding_exit_count(finding); i++)
        g_hash_table_add(ours, exit_key(NULL, finding_exit_at(finding, i), true));
    g_autofree char *fault = fault_key(NULL, finding);
    for (size_t i = 0; i < outcome->patched->findings->len; i++) {
        const Finding *later = report_finding_at(outcome->patched, i);
        if (!g_str_equal(later->function, finding->function))
            continue;
        g_autofree char *exit = exit_key(outcome, later, true), *its = fault_key(outcome, later);
        if (g_hash_table_contains(ours, exit) ||
            (g_str_equal(its, fault) && !g_hash_table_contains(outcome->known->exits, exit)))
            return false;
    }
    return true;
}
