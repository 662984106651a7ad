#include "link/program.h"

#include <glib.h>
#include <string.h>

#include "base/pool.h"
#include "link/numbering.h"
#include "link/records.h"

/* Everything in the program that goes by one external name. */
typedef struct {
    GPtrArray *definitions;
    Entity *undefined; /* stands for the name where no definition can be chosen */
} Name;

typedef struct {
    Pool *pool;
    GPtrArray *entities;
    GHashTable *names;         /* text -> Name */
    GHashTable *shared_bodies; /* fingerprint -> Entity */
} Linker;

static void name_free(void *data) {
    Name *name = data;
    g_ptr_array_unref(name->definitions);
    g_free(name);
}

static Name *find_name(Linker *linker, const char *text) {
    Name *name = g_hash_table_lookup(linker->names, text);
    if (!name) {
        name = g_new0(Name, 1);
        name->definitions = g_ptr_array_new();
        g_hash_table_insert(linker->names, (char *)text, name);
    }
    return name;
}

static Entity *new_entity(Linker *linker, const Module *module, const Symbol *symbol,
                          const Body *body) {
    Entity *entity = POOL_NEW(linker->pool, Entity, 1);
    *entity = (Entity){.number = linker->entities->len,
                       .name = unit_string(module->unit, symbol->name),
                       .module = module,
                       .symbol = symbol,
                       .body = body};
    g_ptr_array_add(linker->entities, entity);
    return entity;
}

static bool is_private_to_unit(const Unit *unit, SymbolId id) {
    const Symbol *symbol = unit_symbol(unit, id);
    return symbol->is_internal && symbol->span.file.index == unit->file.index;
}

/* A header's function is the same in every unit unless it leans on the unit's own statics. */
static bool means_the_same_everywhere(const Unit *unit, const Body *body) {
    for (uint32_t i = 0; i < body->places.count; i++) {
        const Place *place = &unit->places[body->places.first + i];
        if (place->kind == PLACE_GLOBAL && is_private_to_unit(unit, place->symbol))
            return false;
    }
    Rows rows = body_statements(unit, body);
    for (uint32_t i = 0; i < rows.count; i++) {
        const Operand *first = &unit->statements[rows.first + i].a;
        if (first->kind == OPERAND_SYMBOL && is_private_to_unit(unit, first->symbol))
            return false;
    }
    return true;
}

static Entity *define(Linker *linker, const Module *module, const Symbol *symbol,
                      const Body *body) {
    const Unit *unit = module->unit;
    bool can_share = body && symbol->span.file.index != unit->file.index &&
                     means_the_same_everywhere(unit, body);
    Entity *entity =
        can_share ? g_hash_table_lookup(linker->shared_bodies, &body->fingerprint) : NULL;
    if (entity)
        return entity;
    if (symbol->is_internal) {
        entity = new_entity(linker, module, symbol, body);
    } else {
        GPtrArray *definitions = find_name(linker, unit_string(unit, symbol->name))->definitions;
        /* A variable that a header defines is one common symbol, however often it is included. */
        for (guint i = 0; !symbol->is_function && i < definitions->len; i++) {
            Entity *other = definitions->pdata[i];
            if (!strcmp(unit_string(other->module->unit, other->symbol->span.file),
                        unit_string(unit, symbol->span.file)))
                return other;
        }
        entity = new_entity(linker, module, symbol, body);
        g_ptr_array_add(definitions, entity);
    }
    if (can_share)
        g_hash_table_insert(linker->shared_bodies, (void *)&body->fingerprint, entity);
    return entity;
}

static void define_symbols(Linker *linker, Module *module) {
    const Unit *unit = module->unit;
    module->entities = POOL_NEW(linker->pool, const Entity *, unit->symbols_count);
    for (uint32_t i = 0; i < unit->bodies_count; i++) {
        const Body *body = &unit->bodies[i];
        module->entities[body->symbol.index] =
            define(linker, module, unit_symbol(unit, body->symbol), body);
    }
    for (uint32_t i = 1; i < unit->symbols_count; i++) {
        const Symbol *symbol = &unit->symbols[i];
        bool defines_variable = symbol->is_defined && !symbol->is_function;
        if (!module->entities[i] && (defines_variable || symbol->is_internal))
            module->entities[i] = define(linker, module, symbol, NULL);
    }
}

static int common_folders(const char *a, const char *b) {
    int count = 0;
    for (; *a && *a == *b; a++, b++)
        count += *a == '/';
    return count;
}

static bool share_a_file(const Entity *a, const Entity *b) {
    const Unit *first = a->module->unit, *second = b->module->unit;
    return first != second &&
           !strcmp(unit_string(first, first->file), unit_string(second, second->file));
}

/* A strong definition beats a weak one, and then a nearer folder beats a farther one. Of a file
 * that is built in several ways, that with the user's flags counts, else the first. */
static Entity *choose_definition(const Name *name, const Unit *user) {
    enum { STRONG = 1 << 16 };
    Entity *best = NULL;
    int best_score = -1;
    for (guint i = 0; i < name->definitions->len; i++) {
        Entity *entity = name->definitions->pdata[i];
        const Unit *unit = entity->module->unit;
        int score = common_folders(unit_string(unit, unit->file), unit_string(user, user->file)) +
                    (entity->symbol->is_weak ? 0 : STRONG);
        if (best && score == best_score && share_a_file(best, entity))
            best = unit->configuration == user->configuration ? entity : best;
        else if (score >= best_score)
            best = score > best_score ? entity : NULL;
        best_score = MAX(score, best_score);
    }
    return best;
}

static void resolve_symbols(Linker *linker, Module *module) {
    const Unit *unit = module->unit;
    for (uint32_t i = 1; i < unit->symbols_count; i++) {
        const Symbol *symbol = &unit->symbols[i];
        Entity *entity = (Entity *)module->entities[i];
        if (!entity || (symbol->is_weak && !symbol->is_internal)) {
            Name *name = find_name(linker, unit_string(unit, symbol->name));
            Entity *chosen = choose_definition(name, unit);
            if (!chosen && !entity && !name->undefined)
                name->undefined = new_entity(linker, module, symbol, NULL);
            entity = chosen ? chosen : entity ? entity : name->undefined;
            module->entities[i] = entity;
        }
        entity->is_noreturn |= symbol->is_noreturn;
    }
}

static bool is_guess(Linker *linker, const Module *module, uint32_t symbol) {
    const Entity *entity = module->entities[symbol];
    return entity->module != module && entity->body && !entity->symbol->is_internal &&
           !entity->symbol->is_inline && find_name(linker, entity->name)->definitions->len > 1;
}

/* A file that several programs share is near one definition by chance. That shows when one of its
 * users means another by the same name. */
static void withdraw_guesses(Linker *linker, Program *program) {
    g_autoptr(GPtrArray) guesses = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (const Module *module = program->modules; module < program->modules + program->module_count;
         module++) {
        GArray *symbols = g_array_new(false, false, sizeof(uint32_t));
        for (uint32_t i = 1; i < module->unit->symbols_count; i++)
            if (is_guess(linker, module, i))
                g_array_append_val(symbols, i);
        g_ptr_array_add(guesses, symbols);
    }
    for (const Module *user = program->modules; user < program->modules + program->module_count;
         user++) {
        const GArray *ours = guesses->pdata[user - program->modules];
        for (uint32_t i = 1; ours->len && i < user->unit->symbols_count; i++) {
            const Module *used = user->entities[i]->module;
            const GArray *theirs = guesses->pdata[used - program->modules];
            for (guint j = 0; user->entities[i]->body && j < theirs->len * ours->len; j++) {
                uint32_t symbol = g_array_index(theirs, uint32_t, j / ours->len);
                const Entity *mine = user->entities[g_array_index(ours, uint32_t, j % ours->len)],
                             *other = used->entities[symbol];
                if (mine == other || !mine->body || !other->body ||
                    strcmp(mine->name, other->name) != 0 || share_a_file(mine, other))
                    continue;
                Name *name = find_name(linker, other->name);
                name->undefined =
                    name->undefined ? name->undefined
                                    : new_entity(linker, used, &used->unit->symbols[symbol], NULL);
                used->entities[symbol] = name->undefined;
            }
        }
    }
}

Program *program_link(const Unit *const *units, uint32_t count) {
    Pool *pool = pool_new();
    Program *program = POOL_NEW(pool, Program, 1);
    program->pool = pool;
    program->modules = POOL_NEW(pool, Module, count);
    program->module_count = count;
    Linker linker = {pool, g_ptr_array_new(),
                     g_hash_table_new_full(g_str_hash, g_str_equal, NULL, name_free),
                     g_hash_table_new(g_int64_hash, g_int64_equal)};
    for (uint32_t i = 0; i < count; i++) {
        program->modules[i].unit = units[i];
        define_symbols(&linker, &program->modules[i]);
    }
    for (uint32_t i = 0; i < count; i++)
        resolve_symbols(&linker, &program->modules[i]);
    withdraw_guesses(&linker, program);
    program->entity_count = linker.entities->len;
    program->entities =
        pool_copy(pool, linker.entities->pdata, linker.entities->len * sizeof(void *));
    records_link(program);
    numbering_settle(program);
    g_ptr_array_unref(linker.entities);
    g_hash_table_unref(linker.names);
    g_hash_table_unref(linker.shared_bodies);
    return program;
}

void program_free(Program *program) {
    pool_free(program->pool);
}

const Member *place_member(const Module *module, PlaceId id) {
    const Place *place = unit_place(module->unit, id);
    while (place->kind == PLACE_INDEX)
        place = unit_place(module->unit, place->base);
    return place->kind == PLACE_FIELD ? module->members[place->field.index] : NULL;
}

const Record *pointee_record(const Module *module, TypeId id) {
    const Type *type = unit_type(module->unit, id);
    return type->kind == TYPE_POINTER ? module->records[type->target.index] : NULL;
}
