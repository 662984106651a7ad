#include "infer/cache/marks.h"

#include "base/index_map.h"

#define TABLES_WITH_SPANS(X) X(symbols) X(locals) X(blocks) X(statements) X(arguments) X(cases)

typedef enum {
    NO_TABLE,
#define X(table) IN_##table,
    TABLES_WITH_SPANS(X)
#undef X
        TABLE_COUNT
} Table;

/* A function's first row in each table. */
typedef struct {
    const void *first[TABLE_COUNT];
} Anchors;

typedef struct {
    const Site *site;
    Mark mark;
} KnownSite;

struct Marks {
    const Program *program;
    const Digest *identities;
    Anchors *anchors;   /* by entity */
    IndexMap functions; /* identity -> 1 + number */
    GMutex lock;
    GArray *sites; /* KnownSite; row 0 is none */
    IndexMap by_mark, by_address;
};

static void anchor_at(Anchors *anchors, Table table, const void *row) {
    if (!anchors->first[table] || row < anchors->first[table])
        anchors->first[table] = row;
}

static void find_anchors(Anchors *anchors, const Entity *function) {
    const Unit *unit = function->module->unit;
    const Body *body = function->body;
    anchor_at(anchors, IN_locals, &unit->locals[body->locals.first]);
    anchor_at(anchors, IN_blocks, &unit->blocks[body->blocks.first]);
    for (BlockId id = {0}; id.index < body->blocks.count; id.index++) {
        const Block *block = body_block(unit, body, id);
        if (block->cases.count)
            anchor_at(anchors, IN_cases, &unit->cases[block->cases.first]);
        for (uint32_t i = 0; i < block->statements.count; i++) {
            const Statement *statement = &unit->statements[block->statements.first + i];
            anchor_at(anchors, IN_statements, statement);
            if (statement->arguments.count)
                anchor_at(anchors, IN_arguments, &unit->arguments[statement->arguments.first]);
        }
    }
}

Marks *marks_new(const CallGraph *graph, const Digest *identities) {
    const Program *program = graph->program;
    Marks *marks = g_new(Marks, 1);
    *marks = (Marks){program, identities, g_new0(Anchors, program->entity_count),
                     .sites = g_array_new(false, true, sizeof(KnownSite))};
    g_mutex_init(&marks->lock);
    g_array_set_size(marks->sites, 1);
    for (uint32_t i = 0; i < program->entity_count; i++) {
        index_map_put(&marks->functions, identities[i], i + 1);
        anchor_at(&marks->anchors[i], IN_symbols, program->entities[i]->symbol);
        if (graph->by_entity[i])
            find_anchors(&marks->anchors[i], program->entities[i]);
    }
    return marks;
}

void marks_free(Marks *marks) {
    g_free(marks->anchors);
    index_map_clear(&marks->functions);
    index_map_clear(&marks->by_mark);
    index_map_clear(&marks->by_address);
    g_array_unref(marks->sites);
    g_mutex_clear(&marks->lock);
    g_free(marks);
}

Mark mark_of_function(const Marks *marks, const Entity *function) {
    return marks->identities[function->number];
}

const Entity *marked_function(const Marks *marks, Mark mark) {
    uint32_t row = index_map_get(&marks->functions, mark);
    return row ? marks->program->entities[row - 1] : NULL;
}

Mark mark_of_span(const Marks *marks, const Entity *function, const Span *span) {
    const Unit *unit = function->module->unit;
    const void *const *first = marks->anchors[function->number].first;
    uintptr_t at = (uintptr_t)span;
#define X(table)                                                                                   \
    if (first[IN_##table] && at >= (uintptr_t)first[IN_##table] &&                                 \
        at < (uintptr_t)(unit->table + unit->table##_count))                                       \
        return (at - (uintptr_t)first[IN_##table]) * TABLE_COUNT + IN_##table;
    TABLES_WITH_SPANS(X)
#undef X
    return 0;
}

const Span *marked_span(const Marks *marks, const Entity *function, Mark mark) {
    const char *first = marks->anchors[function->number].first[mark % TABLE_COUNT];
    return (const Span *)(first + mark / TABLE_COUNT);
}

Mark mark_of_site(Marks *marks, const Site *site) {
    g_mutex_lock(&marks->lock);
    uint32_t row = index_map_get(&marks->by_address, (uintptr_t)site);
    Mark mark = g_array_index(marks->sites, KnownSite, row).mark;
    g_mutex_unlock(&marks->lock);
    return mark;
}

void marks_add_site(Marks *marks, const Site *site, Mark mark) {
    g_mutex_lock(&marks->lock);
    index_map_put(&marks->by_mark, mark, marks->sites->len);
    index_map_put(&marks->by_address, (uintptr_t)site, marks->sites->len);
    g_array_append_val(marks->sites, ((KnownSite){site, mark}));
    g_mutex_unlock(&marks->lock);
}

const Site *marked_site(Marks *marks, Mark mark) {
    g_mutex_lock(&marks->lock);
    const Site *site =
        g_array_index(marks->sites, KnownSite, index_map_get(&marks->by_mark, mark)).site;
    g_mutex_unlock(&marks->lock);
    return site;
}
