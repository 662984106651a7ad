/* What functions without a body here do with the addresses that they are given.
 *
 * The table lists those that are known to be harmless, or less harmful. Any other function of the
 * system may do anything with a `void *`, and one that is not even the system's with any pointer.
 */
#include "layout/fix/graph.h"

typedef enum {
    ROLE_UNKNOWN,
    ROLE_ALLOCATES, /* its result is new, or is its first argument; or it releases that */
    ROLE_IGNORES,
    ROLE_RETURNS_FIRST,
    ROLE_PRINTS, /* it reads strings, and of other pointers only the value */
    ROLE_SCANS,
    ROLE_FILLS,
    ROLE_COPIES,
    ROLE_COMPARES,
    ROLE_READS_BYTES, /* or writes them, but follows no pointer in them */
    ROLE_SORTS,
    ROLE_SEARCHES,
    ROLE_STARTS_THREAD,
    ROLE_ENDS_THREAD,
    ROLE_MAKES_KEY,
    ROLE_KEEPS_BY_KEY,
} Role;

static const struct {
    Role role;
    const char *names;
} ROLES[] = {
    {ROLE_ALLOCATES,
     " malloc calloc realloc reallocarray aligned_alloc memalign valloc alloca free "},
    {ROLE_IGNORES, " malloc_usable_size prefetch constant_p object_size dynamic_object_size va_end "
                   "pthread_join mlock munlock "},
    {ROLE_RETURNS_FIRST, " assume_aligned "},
    {ROLE_PRINTS, " syslog vsyslog err errx warn warnx error verr verrx vwarn vwarnx "},
    {ROLE_FILLS, " memset bzero explicit_bzero memset_explicit "},
    {ROLE_COPIES, " memcpy memmove "},
    {ROLE_COMPARES, " memcmp bcmp "},
    {ROLE_READS_BYTES, " read write pread pwrite pread64 pwrite64 fread fwrite send sendto recv "
                       "recvfrom memchr memrchr memmem mempcpy bcopy munmap msync "},
    {ROLE_SORTS, " qsort qsort_r "},
    {ROLE_SEARCHES, " bsearch lfind "},
    {ROLE_STARTS_THREAD, " pthread_create thrd_create "},
    {ROLE_ENDS_THREAD, " pthread_exit "},
    {ROLE_MAKES_KEY, " pthread_key_create tss_create "},
    {ROLE_KEEPS_BY_KEY, " pthread_setspecific pthread_getspecific tss_set tss_get "},
};

/* `__builtin___memcpy_chk` is memcpy. */
static Role role_of(const char *name) {
    if (g_str_has_prefix(name, "__builtin_"))
        name += strlen("__builtin_");
    int length = (int)strlen(name);
    if (g_str_has_prefix(name, "__") && g_str_has_suffix(name, "_chk") && length > 6)
        name += 2, length -= 6;
    g_autofree char *word = g_strdup_printf(" %.*s ", length, name);
    for (size_t i = 0; i < G_N_ELEMENTS(ROLES); i++)
        if (strstr(ROLES[i].names, word))
            return ROLES[i].role;
    if (g_str_has_suffix(word, "printf "))
        return ROLE_PRINTS;
    return g_str_has_suffix(word, "scanf ") ? ROLE_SCANS : ROLE_UNKNOWN;
}

bool is_allocator(const Global *function) {
    return (function->flags & SYMBOL_EXTERNAL) &&
           (strstr(function->name, "alloc") || g_str_equal(function->name, "free")) &&
           role_of(function->name) == ROLE_ALLOCATES;
}

bool keeps_hands_off(const char *name) {
    return g_str_equal(name, "free") || role_of(name) == ROLE_IGNORES ||
           role_of(name) == ROLE_PRINTS;
}

typedef struct {
    Graph *graph;
    Call *call;
    const Global *function;
} Link;

static Actual actual_at(const Link *link, unsigned position) {
    return position <= link->call->count ? link->call->actuals[position] : (Actual){0};
}

static Carrier *carrier_at(const Link *link, unsigned position) {
    return actual_at(link, position).carrier;
}

static void use(const Link *link, unsigned position, UseKind kind, const char *words,
                Length length) {
    Actual actual = actual_at(link, position);
    if (!actual.carrier)
        return;
    bool is_missing = kind == USE_ESCAPE && !(link->function->flags & SYMBOL_SYSTEM);
    const char *reason =
        catalog_format(link->graph->catalog, "%s `%s`%s", words, link->function->name,
                       is_missing ? ", which these sources do not define" : "");
    graph_add_use(link->graph, actual.carrier,
                  (Use){kind, reason, link->call->place, length, is_passed_typed(actual)});
}

static void use_as_bytes(const Link *link, unsigned position, UseKind kind, Length length) {
    use(link, position, kind, position ? "is treated as raw bytes by" : "is laid over memory from",
        length);
}

static void flow(const Link *link, Carrier *from, Carrier *to) {
    graph_add_flow(link->graph, (Flow){from, to, FLOW_LOCAL, link->call->place, false});
}

/* `untyped` is for `void *` and for what stands in the place of `...`. */
static void link_system_function(const Link *link, UseKind untyped, bool ignores_untyped) {
    for (unsigned position = 0; position <= link->call->count; position++) {
        Actual actual = actual_at(link, position);
        if (!actual.carrier)
            continue;
        TypeClass class = actual.carrier->type->class;
        if (class == CLASS_BYTE && position)
            use_as_bytes(link, position,
                         untyped == USE_ESCAPE && actual.passing ? untyped : USE_BYTES,
                         (Length){0});
        else if (!actual.passing && class > CLASS_FUNCTION)
            use(link, position, USE_LENT, "is handed to", (Length){0});
        else if (!ignores_untyped)
            use_as_bytes(link, position, untyped, (Length){0});
    }
}

/* Copying or comparing two objects of one type is the same in any order of their fields. */
static void link_blocks(const Link *link, bool may_be_alike) {
    Carrier *first = carrier_at(link, 1), *second = carrier_at(link, 2);
    bool are_alike = may_be_alike && first && second && first->type == second->type &&
                     first->type->class > CLASS_BYTE;
    for (unsigned position = 1; position <= 2; position++) {
        if (are_alike)
            use(link, position, USE_BLOCK, "may have only its first bytes handed to",
                actual_at(link, 3).length);
        else
            use_as_bytes(link, position, USE_BYTES, actual_at(link, 3).length);
    }
}

static void call_back(const Link *link, unsigned position, Carrier *result, Carrier *first,
                      Carrier *second, Carrier *third) {
    if (!carrier_at(link, position))
        return;
    Carrier *carriers[] = {result, first, second, third};
    Call *call = graph_add_call(link->graph, carrier_at(link, position), 3, link->call->place);
    call->has_known_kind = second != NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(carriers); i++)
        call->actuals[i] = (Actual){.carrier = carriers[i], .passing = PASSED_AS_VOID};
}

static Carrier *thread_storage(Graph *graph) {
    Key key = key_of_text("thread storage");
    if (!hashes_get(&graph->carriers, key))
        hashes_put(&graph->carriers, key,
                   graph_add_carrier(graph, hashes_get(&graph->types, key_of_void()), true));
    return hashes_get(&graph->carriers, key);
}

/* Another library's allocator is known by its attribute, and its releaser by its name. */
static bool is_foreign_allocator(const Link *link) {
    unsigned pointers = 0;
    for (unsigned position = 1; position <= link->call->count; position++)
        pointers += carrier_at(link, position) != NULL;
    if (link->function->flags & SYMBOL_ALLOCATES)
        return !pointers;
    return g_str_has_suffix(link->function->name, "free") && link->call->count == 1 &&
           actual_at(link, 1).passing == PASSED_AS_VOID && !carrier_at(link, POSITION_RESULT);
}

static void link_unknown(const Link *link) {
    if (is_foreign_allocator(link))
        return;
    if (link->function->flags & SYMBOL_SYSTEM) {
        link_system_function(link, USE_ESCAPE, false);
        return;
    }
    for (unsigned position = 0; position <= link->call->count; position++)
        use(link, position, USE_ESCAPE, "is shared with", (Length){0});
}

void link_undefined(Graph *graph, Call *call, const Global *function) {
    const Link *link = &(Link){graph, call, function};
    Carrier *result = carrier_at(link, POSITION_RESULT), *first = carrier_at(link, 1),
            *second = carrier_at(link, 2);
    Carrier *joined = hashes_get(&graph->carriers, key_of_cell(key_of_void()));
    Role role = role_of(function->name);
    switch (role) {
    case ROLE_UNKNOWN:
        link_unknown(link);
        break;
    case ROLE_IGNORES:
        break;
    case ROLE_PRINTS:
    case ROLE_SCANS:
    case ROLE_READS_BYTES:
        link_system_function(link, USE_BYTES, role != ROLE_READS_BYTES);
        break;
    case ROLE_FILLS:
        use(link, 1, USE_BLOCK, "may have only its first bytes handed to",
            actual_at(link, strstr(function->name, "bzero") ? 2 : 3).length);
        flow(link, first, result);
        break;
    case ROLE_COPIES:
        link_blocks(link, true);
        flow(link, first, result);
        break;
    case ROLE_ALLOCATES:
    case ROLE_RETURNS_FIRST:
        flow(link, first, result);
        break;
    case ROLE_COMPARES:
        link_blocks(link, call->is_tested);
        break;
    case ROLE_SORTS:
        use(link, 1, USE_INDEX, "is sorted by", (Length){0});
        call_back(link, 4, NULL, first, first, carrier_at(link, 5));
        break;
    case ROLE_SEARCHES:
        use(link, 2, USE_INDEX, "is searched by", (Length){0});
        call_back(link, 5, NULL, first, second, NULL);
        flow(link, second, result);
        break;
    case ROLE_STARTS_THREAD:
        call_back(link, call->count - 1, joined, carrier_at(link, call->count), NULL, NULL);
        break;
    case ROLE_ENDS_THREAD:
        flow(link, first, joined);
        break;
    case ROLE_MAKES_KEY:
        call_back(link, 2, NULL, thread_storage(graph), NULL, NULL);
        break;
    case ROLE_KEEPS_BY_KEY:
        flow(link, second, thread_storage(graph));
        flow(link, thread_storage(graph), result);
        break;
    }
}
