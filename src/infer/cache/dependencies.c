#include "infer/cache/dependencies.h"

#include <stdlib.h>

typedef struct {
    uintptr_t start, end;
    Digest digest;
} UnitStrings;

struct Dependencies {
    const Knowledge *knowledge;
    const Digests *digests;
    const Marks *marks;
    Digest common;
    Digest *of_kind[DEPENDENCY_KINDS];
    UnitStrings *units; /* by address */
    IndexMap all;
};

static Digest name_of(const Dependencies *dependencies, const Routine *routine) {
    return routine->function ? dependencies->digests->identities[routine->function->number]
                             : dependencies->digests->routines[routine->number];
}

static Digest add_callee(Digest digest, const Knowledge *knowledge, const Routine *callee) {
    return DIGEST(digest, memo_known(knowledge->summaries[callee->number][PASSES - 1])->digest,
                  knowledge->costs[callee->number]);
}

static Digest add_values(Digest digest, const ValueSet *set) {
    return set->is_open ? DIGEST(digest, 0)
                        : digest_bytes(DIGEST(digest, 1), set->at, set->count * sizeof *set->at);
}

static Digest digest_common(const Dependencies *dependencies) {
    const Knowledge *knowledge = dependencies->knowledge;
    Digest digest = knowledge->graph->is_closed;
    for (Slot slot = 0; slot < dependencies->digests->slot_count; slot++) {
        const Ownership *entry = &knowledge->table->slots[slot];
        digest = DIGEST(digest, entry->mode, entry->confidence, entry->owns_elements,
                        entry->evidence & (EVIDENCE_RELEASED | EVIDENCE_LENT));
        digest = add_values(digest, values_of_slot(knowledge->values, slot));
    }
    for (uint32_t i = 0; i < knowledge->usage->release_count; i++)
        digest = add_callee(digest, knowledge, knowledge->usage->releases[i]);
    return digest;
}

static Digest digest_body(const Dependencies *dependencies, const Routine *routine) {
    const Knowledge *knowledge = dependencies->knowledge;
    Digest digest = DIGEST(DEPENDS_ON_BODY, dependencies->digests->routines[routine->number],
                           knowledge->costs[routine->number]);
    for (uint32_t i = 0; i < routine->callee_count; i++) {
        const Routine *callee = routine->callees[i];
        digest = add_callee(digest, knowledge, callee);
        for (uint32_t j = 0; !callee->function && j < callee->callee_count; j++)
            digest = add_callee(digest, knowledge, callee->callees[j]);
    }
    return digest;
}

static Digest digest_callers(const Dependencies *dependencies, const Routine *routine) {
    const Knowledge *knowledge = dependencies->knowledge;
    Digest digest =
        DIGEST(DEPENDS_ON_CALLERS, name_of(dependencies, routine), routine->is_address_taken);
    for (uint32_t i = 0; i < routine->caller_count; i++)
        digest = DIGEST(digest, name_of(dependencies, routine->callers[i]),
                        knowledge->costs[routine->callers[i]->number]);
    Observations observations = knowledge->observations[routine->number];
    for (const Observation *at = observations.at; at < observations.at + observations.count; at++)
        digest = DIGEST(digest, at->slot, at->evidence, at->is_named);
    for (uint32_t i = 0; routine->function && i < routine->function->body->parameter_count; i++)
        digest = add_values(digest, values_of_parameter(knowledge->values, routine, i));
    return digest;
}

static Digest add_witness(Digest digest, const Dependencies *dependencies, Witness witness) {
    if (!witness.routine)
        return DIGEST(digest, 0);
    return DIGEST(digest, dependencies->digests->routines[witness.routine->number],
                  mark_of_span(dependencies->marks, witness.routine->function, witness.span));
}

static Digest digest_entry(const Dependencies *dependencies, Slot slot) {
    const Ownership *entry = &dependencies->knowledge->table->slots[slot];
    Digest digest =
        DIGEST(DEPENDS_ON_ENTRY, slot, entry->evidence, entry->uses, entry->giver_count);
    digest =
        add_witness(add_witness(digest, dependencies, entry->given), dependencies, entry->released);
    for (const Releaser *each = entry->releasers; each; each = each->next)
        digest = DIGEST(digest, name_of(dependencies, each->witness.routine));
    return digest;
}

/* Equal where they overlap. */
static int compare_strings(const void *a, const void *b) {
    const UnitStrings *left = a, *right = b;
    return (left->start >= right->end) - (left->end <= right->start);
}

static void find_units(Dependencies *dependencies) {
    const Program *program = dependencies->knowledge->program;
    dependencies->units = g_new(UnitStrings, program->module_count);
    for (uint32_t i = 0; i < program->module_count; i++) {
        const Unit *unit = program->modules[i].unit;
        uintptr_t start = (uintptr_t)unit->strings;
        dependencies->units[i] =
            (UnitStrings){start, start + unit->strings_count, dependencies->digests->units[i]};
        index_map_put(&dependencies->all, dependencies->digests->units[i], 1);
    }
    qsort(dependencies->units, program->module_count, sizeof(UnitStrings), compare_strings);
}

Dependencies *dependencies_find(const Knowledge *knowledge, const Memo *memo) {
    Dependencies *dependencies = g_new(Dependencies, 1);
    *dependencies = (Dependencies){knowledge, memo_digests(memo), .marks = memo_marks(memo)};
    dependencies->common = digest_common(dependencies);
    find_units(dependencies);
    for (DependencyKind kind = 0; kind < DEPENDENCY_KINDS; kind++) {
        const CallGraph *graph = knowledge->graph;
        uint32_t count =
            kind == DEPENDS_ON_ENTRY ? dependencies->digests->slot_count : graph->routine_count;
        Digest *digests = dependencies->of_kind[kind] = g_new(Digest, count);
        for (uint32_t i = 0; i < count; i++) {
            digests[i] = kind == DEPENDS_ON_BODY ? digest_body(dependencies, graph->routines[i])
                         : kind == DEPENDS_ON_CALLERS
                             ? digest_callers(dependencies, graph->routines[i])
                             : digest_entry(dependencies, i);
            index_map_put(&dependencies->all, digests[i], 1);
        }
    }
    return dependencies;
}

void dependencies_free(Dependencies *dependencies) {
    for (DependencyKind kind = 0; kind < DEPENDENCY_KINDS; kind++)
        g_free(dependencies->of_kind[kind]);
    g_free(dependencies->units);
    index_map_clear(&dependencies->all);
    g_free(dependencies);
}

Digest dependencies_common(const Dependencies *dependencies) {
    return dependencies->common;
}

Digest dependencies_consulted(const Dependencies *dependencies, uint64_t key) {
    DependencyKind kind = (key - 1) % DEPENDENCY_KINDS;
    uint64_t number = (key - 1) / DEPENDENCY_KINDS;
    return kind == DEPENDS_ON_ENTRY && number >= dependencies->digests->slot_count
               ? 0
               : dependencies->of_kind[kind][number];
}

Digest dependencies_unit_with(const Dependencies *dependencies, const char *string) {
    const UnitStrings *found = bsearch(
        &(UnitStrings){(uintptr_t)string, (uintptr_t)string + 1, 0}, dependencies->units,
        dependencies->knowledge->program->module_count, sizeof(UnitStrings), compare_strings);
    return found ? found->digest : 0;
}

bool dependencies_have(const Dependencies *dependencies, Digest digest) {
    return digest && index_map_get(&dependencies->all, digest);
}
