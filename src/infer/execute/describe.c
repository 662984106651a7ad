#include "infer/execute/describe.h"

#include "infer/domain/candidates.h"
#include "infer/domain/names.h"

enum { MOST_NOTES = 16, MOST_BRANCHES = 3, MOST_ALSO = 4 };

typedef struct {
    Walk *walk;
    Pool *pool;
    const Candidate *candidate;
    const char *subject; /* the object, ready to stand in a sentence */
    Finding finding;
    Note notes[MOST_NOTES];
} Story;

#define SAY(story, ...) pool_format((story)->pool, __VA_ARGS__)

static void note(Story *story, Location where, const char *message) {
    if (story->finding.note_count < MOST_NOTES && where.line)
        story->notes[story->finding.note_count++] = (Note){where, message, 0};
}

static const char *resource_noun(const Term *object) {
    static const char *const nouns[] = {"object", "memory",    "descriptor", "file",
                                        "pipe",   "directory", "handle"};
    return object->kind == TERM_FRESH && object->detail < G_N_ELEMENTS(nouns)
               ? nouns[object->detail]
               : "object";
}

static bool is_opened(const Term *object) {
    return object->kind == TERM_FRESH && object->detail >= FAMILY_DESCRIPTOR &&
           object->detail <= FAMILY_DIRECTORY;
}

static const char *subject_of(Story *story, const Term *object) {
    const Walk *walk = story->walk;
    if (object->kind == TERM_LITERAL)
        return object->name ? SAY(story, "the result of `%s`", object->name) : "a string literal";
    const char *name = term_spelling(story->pool, walk->program, object);
    if (name)
        return SAY(story, "`%s`", name);
    if (object->kind == TERM_LOCAL || object->kind == TERM_DEAD)
        return "a temporary";
    if (object->origin && object->origin->callee)
        return SAY(story, "the %s from `%s`", resource_noun(object), object->origin->callee);
    return SAY(story, "the %s", resource_noun(object));
}

/* Notes the event here, and where it really happens when that is in another function. */
static void note_event(Story *story, const Site *site, const char *event) {
    if (!site)
        return;
    note(story, site_location(site), SAY(story, "%s here%s", event, site_chain(story->pool, site)));
    if (site->inner)
        note(story, site_location(site_innermost(site)),
             SAY(story, "%s in `%s`", event, site_innermost(site)->function->name));
}

static void note_origin(Story *story) {
    const Term *object = story->candidate->object;
    if (object->kind != TERM_FRESH || !object->origin)
        return;
    bool is_counted = story->candidate->holding.flags & (HELD_REFERENCE | HELD_HANDLE);
    const char *event = is_counted          ? "a reference is taken"
                        : is_opened(object) ? "opened"
                                            : "allocated";
    note(story, site_location(object->origin),
         SAY(story, "%s here%s", event, site_chain(story->pool, object->origin)));
    /* One step down is where another file's reader would look; the allocator itself tells nothing.
     */
    const Site *inner = object->origin->inner;
    if (inner && inner->inner)
        note(story, site_location(inner), SAY(story, "%s in `%s`", event, inner->function->name));
}

static void note_branches(Story *story, uint32_t since) {
    static const char *const words[] = {"when this is false", "when this is true", "in this case",
                                        "when no case matches"};
    const Branch *turns[MOST_BRANCHES];
    int count = 0;
    for (const Branch *turn = story->candidate->trail;
         turn && turn->stamp > since && count < MOST_BRANCHES; turn = turn->earlier)
        if (!count || turn->span->line != turns[count - 1]->span->line)
            turns[count++] = turn;
    while (count--)
        note(story, span_location(story->walk->unit, *turns[count]->span),
             words[turns[count]->kind]);
}

static void note_inner_fault(Story *story, const char *event) {
    const Site *site = story->candidate->site;
    if (!site->inner)
        return;
    uint32_t before = story->finding.note_count;
    note(story, site_location(site_innermost(site)),
         SAY(story, "%s in `%s`", event, site_innermost(site)->function->name));
    story->finding.later_note_count += story->finding.note_count - before;
}

static void tell_leak(Story *story) {
    const Candidate *candidate = story->candidate;
    const Statement *statement = candidate->statement;
    const Term *object = candidate->object;
    Finding *finding = &story->finding;
    const char *subject = story->subject, *done = is_opened(object) ? "closed" : "released",
               *verb = is_opened(object) ? "close" : "release";
    note_origin(story);
    note_branches(story, candidate->holding.changed_at);
    finding->message =
        SAY(story, "%s is never %s%s", subject, done, object->was_given_up ? " on this path" : "");
    if (candidate->lost_with_holder) {
        const char *holder = subject_of(story, object->holder->root);
        finding->message = SAY(story, "%s is released while it still owns %s", holder, subject);
        finding->label = SAY(story, "the last pointer to it goes with %s", holder);
        finding->help = SAY(story, "%s %s first", verb, subject);
        finding->remedy.kind = REMEDY_RELEASE_BEFORE;
        note_inner_fault(story, "its owner is released");
    } else if (!statement || statement->kind == STATEMENT_DEAD) {
        finding->label = SAY(story, "%s goes out of scope here", subject);
        const char *when = statement ? "leaving its scope" : "returning";
        const Site *release = object->release;
        finding->remedy.kind = REMEDY_RELEASE_AT_EXIT;
        finding->help =
            release && release->callee && object->name
                ? SAY(story, "call `%s(%s)` before %s, as line %u does", release->callee,
                      object->name, when, release->span->line)
                : SAY(story, "%s %s before %s, or hand it to an owner", verb, subject, when);
    } else if (object->name || object->holder) {
        finding->remedy.kind = REMEDY_RELEASE_BEFORE;
        finding->message = SAY(story, "%s is overwritten before it is %s", subject, done);
        finding->label =
            SAY(story, "the last pointer to the old %s is lost here", resource_noun(object));
        finding->help = SAY(story, "%s the old value of %s first", verb, subject);
    } else {
        finding->label = "nothing keeps it past this point";
        finding->help = SAY(story, "keep the result in a variable, and %s it after use", verb);
    }
}

static void tell_lost_elements(Story *story) {
    note_origin(story);
    note_event(story, story->candidate->holding.change, "an element is allocated");
    note_branches(story, story->candidate->holding.changed_at);
    story->finding.message =
        SAY(story, "%s is released while its elements still own what they hold", story->subject);
    story->finding.label = "the last pointers to them go with it";
    story->finding.help = "release each element first";
}

static void tell_kept_reference(Story *story) {
    note_origin(story);
    note_event(story, story->candidate->holding.change, "its count is raised");
    note_branches(story, 0);
    story->finding.rank = MAX(story->finding.rank, RANK_LIKELY);
    story->finding.message = SAY(story, "a reference to %s is never dropped", story->subject);
    story->finding.label = "its count is now higher than the number of its holders";
    story->finding.help = "drop the reference before returning";
}

static void tell_kept_argument(Story *story) {
    note_branches(story, 0);
    story->finding.rank = MAX(story->finding.rank, RANK_LIKELY);
    story->finding.message =
        SAY(story, "%s is given up on other paths, but not on this one", story->subject);
    story->finding.label = SAY(story, "nobody releases %s after this return", story->subject);
    story->finding.help = SAY(story, "release %s before returning", story->subject);
    uint32_t before = story->finding.note_count;
    if (story->candidate->earlier)
        note(story, site_location(story->candidate->earlier), "another path gives it up here");
    story->finding.later_note_count = story->finding.note_count - before;
}

static void tell_dangling_use(Story *story) {
    const Candidate *candidate = story->candidate;
    story->finding.kind = "dangling";
    if (candidate->object->kind == TERM_DEAD)
        note(story, site_location(candidate->earlier),
             SAY(story, "it lives only until `%s` returns", candidate->earlier->function->name));
    else
        note_event(story, candidate->earlier, "it goes out of scope");
    note_branches(story, candidate->holding.changed_at);
    story->finding.message = SAY(story, "%s is used after its life has ended", story->subject);
    story->finding.label =
        SAY(story, "used through a pointer here%s", site_chain(story->pool, candidate->site));
    story->finding.help =
        "clear the pointer before the variable ends, or give the variable a longer life";
    note_inner_fault(story, "used");
}

static void tell_reuse(Story *story) {
    const Candidate *candidate = story->candidate;
    bool is_closed = candidate->holding.family >= FAMILY_DESCRIPTOR &&
                     candidate->holding.family <= FAMILY_DIRECTORY;
    bool is_moved = candidate->holding.flags & HELD_MOVED,
         is_use = candidate->kind == CANDIDATE_STALE_USE;
    const char *done =
        candidate->holding.flags & HELD_TAKEN ? "given up"
        : !(candidate->holding.flags & HELD_RELEASED) && candidate->holding.flags & HELD_AT_RISK
            ? "possibly released"
        : is_moved  ? "reallocated"
        : is_closed ? "closed"
                    : "released";
    note_origin(story);
    note_event(story, candidate->earlier, done);
    note_branches(story, candidate->holding.changed_at);
    story->finding.remedy.kind = is_use && !is_moved ? REMEDY_RELEASE_LATER : REMEDY_NONE;
    story->finding.kind = is_use ? "use-after-free" : "double-free";
    story->finding.message = is_use || is_moved
                                 ? SAY(story, "%s is %s after it was %s", story->subject,
                                       is_use ? "used" : "released", done)
                                 : SAY(story, "%s is %s twice", story->subject, done);
    story->finding.label = SAY(story, "%s here%s",
                               is_use      ? "used"
                               : is_closed ? "closed again"
                                           : "released again",
                               site_chain(story->pool, candidate->site));
    story->finding.help =
        is_moved ? "take the pointer again from its owner after the buffer has grown"
        : is_use ? "move the release below the last use"
                 : "release it in one place, or clear the pointer after the first release";
    note_inner_fault(story, is_use ? "used" : "released again");
}

static void tell_retained(Story *story) {
    const Candidate *candidate = story->candidate;
    bool is_local = candidate->object->kind == TERM_LOCAL;
    const char *keeper = site_innermost(candidate->earlier)->callee;
    note_origin(story);
    note_event(story, candidate->earlier, "its address is kept");
    story->finding.kind = is_local ? "dangling" : "use-after-free";
    story->finding.message = SAY(story, "%s %s while `%s` still uses it", story->subject,
                                 is_local ? "ends" : "is released", keeper);
    story->finding.label = is_local ? "it ends here" : "released here";
    story->finding.help = SAY(story, "give `%s` memory that lasts", keeper);
}

static void tell_invalid_release(Story *story) {
    const Candidate *candidate = story->candidate;
    const Term *object = candidate->object;
    const Models *models = story->walk->knowledge->models;
    Finding *finding = &story->finding;
    finding->kind = "invalid-free";
    note_origin(story);
    note_branches(story, candidate->holding.changed_at);
    finding->label = SAY(story, "released here%s", site_chain(story->pool, candidate->site));
    if (candidate->holding.flags & HELD_BORROWED) {
        finding->message = SAY(story, "%s is released, but it is only borrowed", story->subject);
        finding->help = "leave it to its owner, or take a copy or a reference first";
    } else if (object->kind == TERM_UNKNOWN) {
        finding->message = SAY(story, "%s is released, but it holds an error code", story->subject);
        finding->help = "release it only after the call that made it has succeeded";
    } else if (object->kind != TERM_FRESH) {
        finding->message = SAY(story, "%s is released, but it is not on the heap", story->subject);
        finding->help = "release only what an allocator returned, or make a copy on the heap";
    } else if (candidate->family && object->detail && candidate->family != object->detail) {
        finding->message = SAY(story, "%s is of kind `%s`, but is released as `%s`", story->subject,
                               models_family_name(models, object->detail),
                               models_family_name(models, candidate->family));
        finding->help = "use the function that matches the one that made it";
    } else {
        finding->message =
            SAY(story, "a pointer into the middle of %s is released", story->subject);
        finding->help = "keep the pointer that the allocator returned, and release that";
    }
    note_inner_fault(story, "released");
}

static void tell_dangling(Story *story) {
    const Term *holder = story->candidate->pointer;
    story->finding.kind = "dangling";
    note(story, site_location(story->candidate->earlier), "it lives in this function's frame");
    note_branches(story, 0);
    story->finding.message = holder->kind == TERM_LOCAL
                                 ? SAY(story, "the address of %s is returned", story->subject)
                                 : SAY(story, "the address of %s is left in %s", story->subject,
                                       subject_of(story, holder));
    story->finding.label = SAY(story, "%s ends here", story->subject);
    story->finding.help = "copy it to the heap, or into memory that the caller provides";
}

/* The first turn of a loop is exact, so its element is missed on its own as well. */
static bool is_element_of(const Candidate *element, const Candidate *array) {
    return element->lost_with_holder && array->kind == CANDIDATE_LOST_ELEMENTS &&
           array->holding.change && element->site->span == array->site->span &&
           element->object->origin->span == array->holding.change->span;
}

/* Would one change mend both? */
static bool is_same_fault(const Candidate *a, const Candidate *b) {
    if (a->kind == CANDIDATE_LEAK && b->kind == CANDIDATE_LEAK)
        return a->object->origin->span == b->object->origin->span && a->site->span == b->site->span;
    if (a->kind == CANDIDATE_KEPT_ARGUMENT || a->kind == CANDIDATE_KEPT_REFERENCE)
        return a->kind == b->kind && a->object == b->object;
    if (a->kind <= CANDIDATE_KEPT_ARGUMENT || b->kind <= CANDIDATE_KEPT_ARGUMENT)
        return a->kind == b->kind && a->site->span == b->site->span;
    return a->site->span == b->site->span ||
           (a->earlier && b->earlier && a->earlier->span == b->earlier->span);
}

static Finding tell(Walk *walk, Pool *lasting, const Candidate *candidate) {
    Story story = {walk, lasting, candidate,
                   .finding = {.kind = "leak",
                               .function = walk->function->name,
                               .where = site_location(candidate->site)}};
    story.subject = subject_of(&story, candidate->object);
    story.finding.rank = candidate->lacks_memory                      ? RANK_NEEDS_NO_MEMORY
                         : candidate->kind <= CANDIDATE_KEPT_ARGUMENT ? RANK_LEAKS
                                                                      : RANK_CORRUPTS;
    bool is_local = candidate->object->kind == TERM_LOCAL || candidate->object->kind == TERM_DEAD;
    void (*const tellers[])(Story *) = {tell_leak,
                                        tell_lost_elements,
                                        tell_kept_reference,
                                        tell_kept_argument,
                                        is_local ? tell_dangling_use : tell_reuse,
                                        tell_reuse,
                                        tell_invalid_release,
                                        tell_dangling};
    bool is_retained = candidate->holding.flags & HELD_RETAINED && candidate->earlier &&
                       !(candidate->holding.flags & HELD_RELEASED);
    (is_retained ? tell_retained : tellers[candidate->kind])(&story);
    story.finding.object = term_spelling(lasting, walk->program, candidate->object);
    if (candidate->kind > CANDIDATE_KEPT_ARGUMENT && candidate->earlier)
        story.finding.origin = site_location(candidate->earlier);
    if (candidate->kind == CANDIDATE_LEAK)
        story.finding.origin = site_location(candidate->object->origin);
    if (candidate->object->release) {
        story.finding.remedy.releaser = candidate->object->release->callee;
        story.finding.remedy.example = site_location(candidate->object->release);
    }
    if (candidate->lacks_memory && candidate->kind <= CANDIDATE_KEPT_ARGUMENT)
        story.finding.tier = TIER_MINOR;
    const Span *said[MOST_ALSO + 1] = {candidate->site->span};
    int count = 1;
    for (const Candidate *other = walk->candidates; other && count <= MOST_ALSO;
         other = other->next) {
        bool is_new =
            is_same_fault(candidate, other) && other->lacks_memory == candidate->lacks_memory;
        for (int i = 0; i < count; i++)
            is_new &= said[i]->line != other->site->span->line;
        if (!is_new || story.finding.note_count == MOST_NOTES)
            continue;
        said[count++] = other->site->span;
        note(&story, site_location(other->site), "and here too");
        story.finding.later_note_count++;
    }
    story.finding.notes = pool_copy(lasting, story.notes, story.finding.note_count * sizeof(Note));
    return story.finding;
}

/* The first of those that need no allocation to fail speaks for the rest. */
static bool speaks_for_fault(const Walk *walk, const Candidate *candidate) {
    bool is_earlier = true;
    for (const Candidate *other = walk->candidates; other; other = other->next) {
        is_earlier &= other != candidate;
        if (is_element_of(candidate, other))
            return false;
        if (other != candidate && is_same_fault(other, candidate) &&
            (other->lacks_memory == candidate->lacks_memory ? is_earlier : candidate->lacks_memory))
            return false;
    }
    return true;
}

Findings describe_candidates(Walk *walk, Pool *lasting) {
    if (!walk->candidates)
        return (Findings){0};
    g_autoptr(GArray) findings = g_array_new(false, false, sizeof(Finding));
    g_autoptr(GPtrArray) premises = g_ptr_array_new();
    for (const Candidate *candidate = walk->candidates; candidate; candidate = candidate->next) {
        if (speaks_for_fault(walk, candidate)) {
            Finding finding = tell(walk, lasting, candidate);
            g_array_append_val(findings, finding);
            const Site *premise =
                candidate->kind == CANDIDATE_LEAK ? candidate->object->origin : candidate->earlier;
            g_ptr_array_add(premises, premise && premise->inner ? (char *)premise->callee : NULL);
        }
    }
    return (Findings){pool_copy(lasting, findings->data, findings->len * sizeof(Finding)),
                      pool_copy(lasting, premises->pdata, premises->len * sizeof(char *)),
                      findings->len};
}
