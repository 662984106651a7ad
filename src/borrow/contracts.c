/* What strict code may assume of the C library beyond its models: the marks that some prototypes
 * would have, and the functions that no marks can describe. */
#include <string.h>

#include "borrow/callees.h"

enum { MAX_MARKED = 4, FIRST = 1 << 0, THIRD = 1 << 2 };

typedef struct {
    const char *names;
    bool only_without_first; /* the first argument is NULL */
    Marks slots[MAX_MARKED]; /* the result, then the parameters */
} Contract;

static const Contract CONTRACTS[] = {
    /* <tenure/heap.h> stands alone, and a later declaration cannot mark a result. */
    {" tn_alloc tn_try_alloc tn_alloc_zeroed tn_try_alloc_zeroed tn_realloc tn_try_realloc ",
     false,
     {{.role = ROLE_OWN}}},
    {" getline getdelim ", false, {{0}, {.role = ROLE_MUT, .inner_role = ROLE_OWN}}},
    {" strtol strtoll strtoul strtoull strtod strtof strtold strtoimax strtoumax ",
     false,
     {{0}, {.role = ROLE_REF}, {ROLE_OUT, ROLE_REF, {.direct = FIRST}}}},
    /* A token and the rest of the string do not overlap. */
    {" strtok_r ",
     true,
     {{.role = ROLE_MUT, .lenders = {.inner = THIRD}},
      {0},
      {0},
      {.role = ROLE_MUT, .inner_role = ROLE_MUT}}},
    {" strtok_r ",
     false,
     {{.role = ROLE_MUT, .lenders = {.direct = FIRST}},
      {.role = ROLE_MUT},
      {0},
      {ROLE_OUT, ROLE_MUT, {.direct = FIRST}}}},
};

static const struct {
    const char *names, *help;
} REFUSED[] = {
    {" strtok ", "use `strtok_r` or `tn_str_split`"},
    {" openlog hsearch tsearch ", "it keeps a pointer: use `tn_map` for a table, or static text"},
    {" regcomp glob wordexp ", "keep what it fills in a described type, whose drop releases that"},
    {" tn_type_drop ", "use `tn_drop`"},
    {" pthread_cancel ", "it skips the drops: end the thread through a channel or an atomic flag"},
    {" swapcontext setcontext ", "use a thread"},
};

const Signature *library_contract(Callees *callees, const Module *module, const Statement *call) {
    const Entity *callee = called_entity(module, call);
    if (!callee || !call->arguments.count ||
        (!name_is_reserved(callee->name) &&
         (!callee->symbol->is_from_system || callees->prototypes[callee->number])))
        return NULL;
    bool lacks_first = module->unit->arguments[call->arguments.first].value.kind == OPERAND_INTEGER;
    for (const Contract *each = CONTRACTS; each < CONTRACTS + G_N_ELEMENTS(CONTRACTS); each++)
        if (entity_is_among(callee, each->names) && (lacks_first || !each->only_without_first))
            return signature_marked(
                callees->pool, callees->shapes,
                shape_of(callees->shapes, module, unit_symbol(module->unit, call->a.symbol)->type),
                each->slots, MAX_MARKED);
    return NULL;
}

const char *replacement_for(const Entity *function) {
    for (size_t i = 0; i < G_N_ELEMENTS(REFUSED) && !is_users_function(function); i++)
        if (entity_is_among(function, REFUSED[i].names))
            return REFUSED[i].help;
    return NULL;
}

static bool is_list(const Unit *unit, TypeId id) {
    const Type *type = unit_type(unit, id);
    while (type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY)
        type = unit_type(unit, type->target);
    return strstr(unit_string(unit, type->name), "__va_list");
}

bool only_formats(const Entity *function) {
    if (!function || !is_users_function(function))
        return false;
    const Unit *unit = function->module->unit;
    const Place *places = &unit->places[function->body->places.first];
    for (const Place *place = places; place < places + function->body->places.count; place++)
        if (is_list(unit, place->type) &&
            (place->kind != PLACE_LOCAL || place->local.index <= function->body->parameter_count))
            return false; /* the list may be kept there */
    FOR_EACH_STATEMENT(statement, unit, function->body) {
        if (statement->kind == STATEMENT_VA_ARG)
            return false;
        bool formats =
            entity_is_among(called_entity(function->module, statement),
                            " vprintf vfprintf vdprintf vsprintf vsnprintf vasprintf vsyslog "
                            "vwarn vwarnx verr verrx tn_string_append_list ");
        for (uint32_t i = 0; i < statement->arguments.count && !formats; i++)
            if (is_list(unit, unit->arguments[statement->arguments.first + i].value.type))
                return false;
    }
    return true;
}
