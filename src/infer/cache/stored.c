/* A structure is written with a number in the place of each pointer. What the pointers lead to
 * follows it, in the order of its links. */
#include "infer/cache/stored.h"

typedef enum {
    LINK_END,
    LINK_ONE,  /* to a structure, or NULL */
    LINK_LIST, /* to as many as another field says */
    LINK_TERM, /* into the terms of the summary */
    LINK_TEXT,
    LINK_FILE, /* the text of a location */
    LINK_SITE,
    LINK_CHAIN, /* a site whose inner ones are in no summary */
    LINK_SLOTS,
    LINK_SPAN, /* in the stream's function */
    LINK_RECORD,
} LinkKind;

typedef struct {
    LinkKind kind;
    size_t offset;
    const struct Shape *target;
    size_t count_offset;
} Link;

enum { MOST_LINKS = 14 };

typedef struct Shape {
    size_t size;
    Link links[MOST_LINKS];
} Shape;

static bool has_link(const Shape *shape, const Link *link) {
    return link < shape->links + MOST_LINKS && link->kind;
}

// clang-format off
#define TO(kind, Type, field) {LINK_##kind, offsetof(Type, field), NULL, 0}
#define ONE(Type, field, shape) {LINK_ONE, offsetof(Type, field), &(shape), 0}
#define LIST(Type, field, count, shape) {LINK_LIST, offsetof(Type, field), &(shape), offsetof(Type, count)}

static const Shape term_shape = {sizeof(Term), {
    TO(TERM, Term, a), TO(TERM, Term, b), TO(TERM, Term, root),
    TO(SITE, Term, origin), TO(TEXT, Term, name)}};
static const Shape cells_shape = {sizeof(Cell), {TO(TERM, Cell, base), TO(TERM, Cell, value)}};
static const Shape fills_shape = {sizeof(Fill), {TO(TERM, Fill, base), TO(TERM, Fill, content)}};
static const Shape facts_shape = {sizeof(Fact), {TO(TERM, Fact, term)}};
static const Shape holdings_shape = {sizeof(Holding), {
    TO(TERM, Holding, object), TO(TERM, Holding, parent),
    TO(SITE, Holding, change), TO(SITE, Holding, use), TO(SITE, Holding, loss)}};

#define X(Item, list) LIST(Outcome, state.list.at, state.list.count, list##_shape),
static const Shape outcome_shape = {sizeof(Outcome), {STATE_LISTS(X) TO(TERM, Outcome, result)}};
#undef X

/* The terms come before what points into them, and another summary's last. */
static const Shape summary_shape = {sizeof(Summary), {
    LIST(Summary, terms, term_count, term_shape),
    LIST(Summary, outcomes, outcome_count, outcome_shape),
    TO(SLOTS, Summary, disturbs), TO(SLOTS, Summary, takes),
    ONE(Summary, by_pointer, summary_shape)}};

static const Shape disposal_shape = {sizeof(Disposal), {
    TO(RECORD, Disposal, record), TO(SPAN, Disposal, span), TO(TEXT, Disposal, name),
    ONE(Disposal, next, disposal_shape)}};
static const Shape observation_shape = {sizeof(Observation), {
    TO(SPAN, Observation, given), TO(SPAN, Observation, released)}};
static const Shape ending_shape = {sizeof(Ending), {
    TO(TEXT, Ending, name), TO(SITE, Ending, origin), TO(SITE, Ending, site),
    ONE(Ending, next, ending_shape)}};
static const Shape analysis_shape = {sizeof(Analysis), {
    LIST(Analysis, observations.at, observations.count, observation_shape),
    ONE(Analysis, endings, ending_shape), ONE(Analysis, disposals, disposal_shape)}};

static const Shape note_shape = {sizeof(Note), {TO(FILE, Note, where.file), TO(TEXT, Note, message)}};
static const Shape fault_shape = {sizeof(Fault), {
    TO(TEXT, Fault, finding.kind), TO(TEXT, Fault, finding.function),
    TO(TEXT, Fault, finding.message), TO(TEXT, Fault, finding.label), TO(TEXT, Fault, finding.help),
    TO(TEXT, Fault, finding.object), TO(TEXT, Fault, finding.remedy.releaser),
    TO(FILE, Fault, finding.where.file), TO(FILE, Fault, finding.origin.file),
    TO(FILE, Fault, finding.remedy.example.file), TO(FILE, Fault, finding.jump.file),
    LIST(Fault, finding.notes, finding.note_count, note_shape),
    TO(CHAIN, Fault, site), TO(CHAIN, Fault, cause)}};
static const Shape faults_shape = {sizeof(Faults), {LIST(Faults, at, count, fault_shape)}};
// clang-format on

typedef struct {
    Stream *stream;
    const Term *terms; /* of the summary at hand */
} Coder;

static uint32_t target_count(const Link *link, const char *item) {
    return link->kind == LINK_LIST ? G_STRUCT_MEMBER(uint32_t, item, link->count_offset) : 1;
}

void stream_write(Stream *stream, const void *bytes, size_t size) {
    if (size)
        g_byte_array_append(stream->out, bytes, size);
}

void stream_read(Stream *stream, void *bytes, size_t size) {
    memcpy(bytes, stream->in, size);
    stream->in += size;
}

static void *read_copy(Stream *stream, size_t size) {
    void *copy = pool_take(stream->pool, size);
    stream_read(stream, copy, size);
    return copy;
}

/* A site within a callee is known by the time that a caller is read: the callee's summary has it.
 */
typedef struct {
    Mark function, span, inner;
    uint64_t callee_size;
} StoredSite;

static void make_known(Stream *stream, const Site *site, const StoredSite *stored) {
    marks_add_site(stream->marks, site,
                   digest_text(digest_bytes(0, stored, sizeof *stored), site->callee ?: ""));
}

static void write_site(Stream *stream, const Site *site) {
    StoredSite stored = {mark_of_function(stream->marks, site->function),
                         mark_of_span(stream->marks, site->function, site->span),
                         site->inner ? mark_of_site(stream->marks, site->inner) : 0,
                         site->callee ? strlen(site->callee) + 1 : 0};
    stream_write(stream, &stored, sizeof stored);
    stream_write(stream, site->callee, stored.callee_size);
    if (!stored.span || (site->inner && !stored.inner))
        stream->has_failed = true;
    else
        make_known(stream, site, &stored);
}

static const Site *read_site(Stream *stream) {
    StoredSite stored;
    stream_read(stream, &stored, sizeof stored);
    Site *site = POOL_NEW(stream->pool, Site, 1);
    site->callee = stored.callee_size ? read_copy(stream, stored.callee_size) : NULL;
    site->function = marked_function(stream->marks, stored.function);
    site->inner = stored.inner ? marked_site(stream->marks, stored.inner) : NULL;
    stream->has_failed |= !site->function || (stored.inner && !site->inner);
    if (stream->has_failed)
        return NULL;
    site->span = marked_span(stream->marks, site->function, stored.span);
    make_known(stream, site, &stored);
    return site;
}

/* Innermost first, so that each is known when the next needs it. Returns how many there are. */
static uintptr_t write_chain(Stream *stream, const Site *site) {
    uintptr_t inner = site->inner ? write_chain(stream, site->inner) : 0;
    write_site(stream, site);
    return inner + 1;
}

static const Site *read_chain(Stream *stream, uintptr_t length) {
    const Site *site = NULL;
    while (length--)
        site = read_site(stream);
    return site;
}

static void write_items(Coder *coder, const Shape *shape, const char *items, uint32_t count);
static void *read_items(Coder *coder, const Shape *shape, uint32_t count);

static uintptr_t write_target(Coder *coder, const Link *link, const char *item, void *target) {
    Stream *stream = coder->stream;
    switch (link->kind) {
    case LINK_TERM:
        return (const Term *)target - coder->terms + 1;
    case LINK_FILE:
        g_ptr_array_add(stream->files, target);
        G_GNUC_FALLTHROUGH;
    case LINK_TEXT:
        stream_write(stream, target, strlen(target) + 1);
        return strlen(target) + 1;
    case LINK_SITE:
        write_site(stream, target);
        return 1;
    case LINK_CHAIN:
        return write_chain(stream, target);
    case LINK_SLOTS: {
        size_t size = slots_folded(target) ? sizeof(SlotSet) : 0;
        stream_write(stream, target, size);
        return size + 1;
    }
    case LINK_SPAN: {
        Mark mark = mark_of_span(stream->marks, stream->function, target);
        stream->has_failed |= !mark;
        return mark;
    }
    case LINK_RECORD: {
        const Record *record = target;
        stream->has_failed |= !record->member_count;
        return record->member_count ? member_slot(record->members) : 0;
    }
    default:
        write_items(coder, link->target, target, target_count(link, item));
        return target_count(link, item);
    }
}

static const void *read_target(Coder *coder, const Link *link, uintptr_t number) {
    static const SlotSet none;
    Stream *stream = coder->stream;
    switch (link->kind) {
    case LINK_TERM:
        return &coder->terms[number - 1];
    case LINK_FILE:
    case LINK_TEXT:
        return read_copy(stream, number);
    case LINK_SITE:
        return read_site(stream);
    case LINK_CHAIN:
        return read_chain(stream, number);
    case LINK_SLOTS:
        return number > 1 ? read_copy(stream, sizeof none) : &none;
    case LINK_SPAN:
        return marked_span(stream->marks, stream->function, number);
    case LINK_RECORD:
        return slot_member(stream->program, number)->record;
    default:
        return read_items(coder, link->target, number);
    }
}

/* Functions, unlike slots, get other numbers from edit to edit. */
static void write_function_numbers(Coder *coder, size_t start, uint32_t count) {
    Stream *stream = coder->stream;
    for (uint32_t i = 0; i < count; i++) {
        if (coder->terms[i].kind != TERM_FUNCTION)
            continue;
        Mark mark =
            mark_of_function(stream->marks, stream->program->entities[coder->terms[i].number]);
        memcpy(stream->out->data + start + i * sizeof(Term) + offsetof(Term, number), &mark,
               sizeof mark);
    }
}

static void read_function_numbers(Stream *stream, Term *terms, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (terms[i].kind != TERM_FUNCTION)
            continue;
        const Entity *function = marked_function(stream->marks, terms[i].number);
        stream->has_failed |= !function;
        terms[i].number = function ? function->number : 0;
    }
}

static void write_items(Coder *coder, const Shape *shape, const char *items, uint32_t count) {
    size_t start = coder->stream->out->len;
    stream_write(coder->stream, items, count * shape->size);
    if (shape == &term_shape) {
        coder->terms = (const Term *)items;
        write_function_numbers(coder, start, count);
    }
    for (size_t at = 0; at < count * shape->size; at += shape->size) {
        for (const Link *link = shape->links; has_link(shape, link); link++) {
            void *target = G_STRUCT_MEMBER(void *, items + at, link->offset);
            uintptr_t number = target ? write_target(coder, link, items + at, target) : 0;
            memcpy(coder->stream->out->data + start + at + link->offset, &number, sizeof number);
        }
    }
}

static void *read_items(Coder *coder, const Shape *shape, uint32_t count) {
    char *items = read_copy(coder->stream, count * shape->size);
    if (shape == &term_shape) {
        coder->terms = (const Term *)items;
        read_function_numbers(coder->stream, (Term *)items, count);
    }
    for (char *item = items; item < items + count * shape->size; item += shape->size) {
        for (const Link *link = shape->links; has_link(shape, link); link++) {
            uintptr_t number;
            memcpy(&number, item + link->offset, sizeof number);
            const void *target = number ? read_target(coder, link, number) : NULL;
            memcpy(item + link->offset, &target, sizeof target);
        }
    }
    return items;
}

void stream_write_summary(Stream *stream, const Summary *summary) {
    write_items(&(Coder){stream, NULL}, &summary_shape, (const char *)summary, 1);
}

const Summary *stream_read_summary(Stream *stream) {
    return read_items(&(Coder){stream, NULL}, &summary_shape, 1);
}

void stream_write_analysis(Stream *stream, const Analysis *analysis) {
    Analysis rest = *analysis;
    rest.summary = NULL;
    write_items(&(Coder){stream, NULL}, &analysis_shape, (const char *)&rest, 1);
}

Analysis stream_read_analysis(Stream *stream) {
    return *(const Analysis *)read_items(&(Coder){stream, NULL}, &analysis_shape, 1);
}

void stream_write_faults(Stream *stream, Faults faults) {
    write_items(&(Coder){stream, NULL}, &faults_shape, (const char *)&faults, 1);
}

Faults stream_read_faults(Stream *stream) {
    return *(const Faults *)read_items(&(Coder){stream, NULL}, &faults_shape, 1);
}
