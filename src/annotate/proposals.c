/* Turns what inference is sure of into words at sites. */
#include <string.h>

#include "annotate/sites.h"
#include "annotate/table.h"
#include "ir/annotation.h"

char *key_of_position(const Entity *function, uint32_t position) {
    const char *file = unit_string(function->module->unit, function->symbol->span.file);
    return g_strdup_printf("%s %u %s", function->name, position, file);
}

char *key_of_member(const Member *member) {
    const char *file = unit_string(member->module->unit, member->field->span.file);
    return g_strdup_printf("%s.%s %s", member->record->name, member->name, file);
}

static void proposal_free(void *data) {
    Proposal *proposal = data;
    g_array_unref(proposal->spots);
    g_free(proposal);
}

Proposals *proposals_new(FileTest *may_edit, void *context) {
    Proposals *proposals = g_new(Proposals, 1);
    *proposals = (Proposals){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, proposal_free),
                             sources_new(), may_edit, context};
    return proposals;
}

void proposals_free(Proposals *proposals) {
    g_hash_table_unref(proposals->by_key);
    sources_free(proposals->sources);
    g_free(proposals);
}

/* Takes the key. */
static Proposal *propose(Proposals *proposals, char *key, Role role) {
    Proposal *proposal = g_hash_table_lookup(proposals->by_key, key);
    if (proposal) {
        g_free(key);
    } else {
        proposal = g_new(Proposal, 1);
        *proposal = (Proposal){.word = role_spelling(role),
                               .spots = g_array_new(false, false, sizeof(Spot))};
        g_hash_table_insert(proposals->by_key, key, proposal);
    }
    proposal->is_withdrawn |= proposal->word != role_spelling(role);
    return proposal;
}

/* Where the name stands in a file that may be edited; `at` is NULL when it is not there. */
static Spot find_name(Proposals *proposals, const Unit *unit, Span span, const char *name) {
    Spot spot = {.file = g_intern_string(unit_string(unit, span.file))};
    if (!span.line || span.in_macro || !proposals->may_edit(spot.file, proposals->context))
        return spot;
    Text line = sources_line(proposals->sources, spot.file, span.line);
    if (line.start && span.column <= line.length &&
        g_str_has_prefix(line.start + span.column - 1, name))
        spot.at = line.start + span.column - 1;
    return spot;
}

/* An annotation goes on every declaration, or on none. */
static void add_spot(Proposal *proposal, Spot spot, const char *site) {
    spot.at = site;
    proposal->is_withdrawn |= !site;
    g_array_append_val(proposal->spots, spot);
}

/* What a pointer to data points to; else NULL. */
static const Type *data_target(const Unit *unit, TypeId id) {
    const Type *type = unit_type(unit, id), *target = unit_type(unit, type->target);
    return type->kind == TYPE_POINTER && target->kind != TYPE_FUNCTION ? target : NULL;
}

static const Type *plain_target(const Unit *unit, TypeId id) {
    return unit_type(unit, id)->tags.index ? NULL : data_target(unit, id);
}

static TypeId parameter_type(const Entity *function, uint32_t which) {
    const Unit *unit = function->module->unit;
    Rows parameters = unit_type(unit, function->symbol->type)->members;
    return unit->fields[parameters.first + which].type;
}

static const Type *parameter_target(const Entity *function, uint32_t which) {
    return data_target(function->module->unit, parameter_type(function, which));
}

/* Inference cannot tell that callers never pass one object twice, unless the types rule it out. */
static bool may_be_aliased(const Entity *function, uint32_t which, uint32_t count) {
    const Type *ours = parameter_target(function, which);
    for (uint32_t i = 0; i < count; i++) {
        const Type *other = i == which ? NULL : parameter_target(function, i);
        if (other && (other->kind == TYPE_VOID || ours->kind == TYPE_VOID ||
                      (other->kind == ours->kind && other->size == ours->size &&
                       other->name.index == ours->name.index)))
            return true;
    }
    return false;
}

static Role role_of_parameter(const Inference *inference, const Entity *function, uint32_t which,
                              uint32_t count) {
    const Type *target = plain_target(function->module->unit, parameter_type(function, which));
    switch (target ? infer_parameter_role(inference, function, which) : PARAMETER_UNKNOWN) {
    case PARAMETER_RELEASED:
        return ROLE_OWN;
    case PARAMETER_READ: /* without `const`, the author may mean to write one day */
        return target->is_const ? ROLE_REF : ROLE_NONE;
    case PARAMETER_WRITTEN:
        return target->is_const || may_be_aliased(function, which, count) ? ROLE_NONE : ROLE_MUT;
    default:
        return ROLE_NONE;
    }
}

static Role role_of_result(const Inference *inference, const Entity *function, uint32_t count) {
    const Unit *unit = function->module->unit;
    const Type *target = plain_target(unit, unit_type(unit, function->symbol->type)->target);
    ResultContract contract = infer_result(inference, function);
    if (!target || contract.role == RESULT_OWNED)
        return target ? ROLE_OWN : ROLE_NONE;
    /* Only where it needs no `tn_from`. */
    uint64_t pointers = 0;
    for (uint32_t i = 0; i < MIN(count, 64); i++)
        pointers |= (uint64_t)(parameter_target(function, i) != NULL) << i;
    return target->is_const && contract.role && contract.lenders == pointers ? ROLE_REF : ROLE_NONE;
}

static void annotate_declaration(Proposals *proposals, const Inference *inference,
                                 const Entity *function, Spot name) {
    uint32_t count = unit_type(function->module->unit, function->symbol->type)->members.count;
    for (uint32_t position = 0; position <= count; position++) {
        Role role = position ? role_of_parameter(inference, function, position - 1, count)
                             : role_of_result(inference, function, count);
        if (!role)
            continue;
        const char *site = NULL;
        if (name.at)
            site = position
                       ? site_of_parameter(name.at, position - 1, count)
                       : site_of_result(sources_text(proposals->sources, name.file).start, name.at);
        add_spot(propose(proposals, key_of_position(function, position), role), name, site);
    }
}

/* Does it give a literal, a part of something, or what a field that does not own holds? */
static bool gives_a_borrow(const Module *module, const Statement *statement,
                           const Inference *inference) {
    if (statement->kind != STATEMENT_COPY)
        return statement->kind == STATEMENT_ADDRESS;
    const Member *source =
        statement->a.kind == OPERAND_PLACE ? place_member(module, statement->a.place) : NULL;
    return statement->a.kind == OPERAND_STRING || (source && !infer_member_owns(inference, source));
}

/* By member. A field that owns in some objects and borrows in others has no right mark. */
static bool *find_borrowing_members(const Program *program, const Inference *inference) {
    bool *borrows = g_new0(bool, program->member_count);
    for (uint32_t m = 0; m < program->module_count; m++) {
        const Module *module = &program->modules[m];
        for (uint32_t s = 0; s < module->unit->statements_count; s++) {
            const Statement *statement = &module->unit->statements[s];
            const Member *member =
                statement->target.index ? place_member(module, statement->target) : NULL;
            if (member && gives_a_borrow(module, statement, inference))
                borrows[member->number] = true;
        }
    }
    return borrows;
}

void proposals_gather(Proposals *proposals, const Program *program, const Inference *inference) {
    for (uint32_t m = 0; m < program->module_count; m++) {
        const Unit *unit = program->modules[m].unit;
        for (uint32_t s = 1; s < unit->symbols_count; s++) {
            const Entity *function = program->modules[m].entities[s];
            if (!function || !function->body || !function->body->blocks.count)
                continue;
            const Span spans[] = {unit->symbols[s].declared, unit->symbols[s].span};
            for (size_t i = 0; i < G_N_ELEMENTS(spans); i++)
                annotate_declaration(proposals, inference, function,
                                     find_name(proposals, unit, spans[i], function->name));
        }
    }
    g_autofree bool *borrows = find_borrowing_members(program, inference);
    for (uint32_t m = 0; m < program->member_count; m++) {
        const Member *member = program->members[m];
        const Unit *unit = member->module->unit;
        if (!plain_target(unit, member->field->type) || member->record->type->kind != TYPE_STRUCT ||
            borrows[m] || !infer_member_owns(inference, member))
            continue;
        Spot name = find_name(proposals, unit, member->field->span, member->name);
        add_spot(propose(proposals, key_of_member(member), ROLE_OWN), name,
                 name.at ? site_of_field(sources_text(proposals->sources, name.file).start, name.at)
                         : NULL);
    }
}

size_t proposals_count(const Proposals *proposals, bool withdrawn) {
    size_t count = 0;
    GHashTableIter all;
    g_hash_table_iter_init(&all, proposals->by_key);
    for (Proposal *proposal; g_hash_table_iter_next(&all, NULL, (void **)&proposal);)
        count += proposal->is_withdrawn == withdrawn;
    return count;
}

typedef struct {
    const char *file;
    Insertion insertion;
} Edit;

static int compare_edits(const void *left, const void *right) {
    const Edit *a = left, *b = right;
    return strcmp(a->file, b->file)
               ?: (a->insertion.at > b->insertion.at) - (a->insertion.at < b->insertion.at)
               ?: strcmp(a->insertion.word, b->insertion.word);
}

static void patch_clear(void *patch) {
    g_array_unref(((Patch *)patch)->insertions);
}

GArray *proposals_patches(Proposals *proposals) {
    g_autoptr(GArray) edits = g_array_new(false, false, sizeof(Edit));
    GHashTableIter all;
    g_hash_table_iter_init(&all, proposals->by_key);
    for (Proposal *proposal; g_hash_table_iter_next(&all, NULL, (void **)&proposal);) {
        proposal->was_tried = !proposal->is_withdrawn;
        for (guint i = 0; i < proposal->spots->len && proposal->was_tried; i++) {
            Spot spot = g_array_index(proposal->spots, Spot, i);
            Edit edit = {spot.file, {spot.at, proposal->word}};
            g_array_append_val(edits, edit);
        }
    }
    g_array_sort(edits, compare_edits);
    GArray *patches = g_array_new(false, false, sizeof(Patch));
    g_array_set_clear_func(patches, patch_clear);
    for (guint i = 0; i < edits->len; i++) {
        const Edit *edit = &g_array_index(edits, Edit, i);
        if (!i || edit[-1].file != edit->file) {
            Text text = sources_text(proposals->sources, edit->file);
            Patch patch = {edit->file, text.start, text.length,
                           g_array_new(false, false, sizeof(Insertion))};
            g_array_append_val(patches, patch);
        }
        if (!i || edit[-1].insertion.at != edit->insertion.at)
            g_array_append_val(g_array_index(patches, Patch, patches->len - 1).insertions,
                               edit->insertion);
    }
    return patches;
}
