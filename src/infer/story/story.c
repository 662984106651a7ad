#include "infer/story/story.h"

#include "infer/domain/names.h"

enum { MOST_BRANCHES = 3, MOST_OUTCOMES_TOLD = 2, MOST_INNER_BRANCHES = 2 };

static void note_at_depth(Story *story, Location where, const char *message, uint32_t depth) {
    if (story->finding.note_count < MOST_NOTES && where.line)
        story->notes[story->finding.note_count++] = (Note){where, message, depth};
}

void note(Story *story, Location where, const char *message) {
    note_at_depth(story, where, message, 0);
}

void note_later(Story *story, Location where, const char *message) {
    uint32_t before = story->finding.note_count;
    note(story, where, message);
    story->finding.later_note_count += story->finding.note_count - before;
}

const char *resource_noun(const Term *object) {
    static const char *const nouns[] = {"object", "memory",    "descriptor", "file",
                                        "pipe",   "directory", "handle"};
    return object->kind == TERM_FRESH && object->detail < G_N_ELEMENTS(nouns)
               ? nouns[object->detail]
               : "object";
}

bool is_opened(const Term *object) {
    return object->kind == TERM_FRESH && object->detail >= FAMILY_DESCRIPTOR &&
           object->detail <= FAMILY_DIRECTORY;
}

const char *spelling_of(const Story *story, const Term *object) {
    const Walk *walk = story->walk;
    const Text *text = &walk->knowledge->effect_table->texts[walk->routine->number];
    const char *written = !object->name && object->place.index
                              ? place_spelling(story->pool, text, object->place)
                              : NULL;
    return written ? written : term_spelling(speller_of(story), object);
}

const char *subject_of(const Story *story, const Term *object) {
    if (object->kind == TERM_LITERAL)
        return object->name ? SAY(story, "the result of `%s`", object->name) : "a string literal";
    const char *name = spelling_of(story, object);
    if (name)
        return SAY(story, "`%s`", name);
    if (object->kind == TERM_LOCAL || object->kind == TERM_DEAD)
        return "a temporary";
    if (object->origin && object->origin->callee)
        return SAY(story, "the %s from `%s`", resource_noun(object), object->origin->callee);
    return SAY(story, "the %s", resource_noun(object));
}

static void note_within(Story *story, const Site *inner, const char *event) {
    note_at_depth(story, site_location(inner),
                  SAY(story, "%s in `%s`", event, inner->function->name), 1);
}

void note_event(Story *story, const Site *site, const char *event) {
    if (!site)
        return;
    note(story, site_location(site), SAY(story, "%s here%s", event, site_chain(story->pool, site)));
    if (site->inner)
        note_within(story, site_innermost(site), event);
}

void note_origin(Story *story) {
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
        note_within(story, inner, event);
}

static void note_branch(Story *story, const Branch *branch) {
    static const char *const words[] = {"when this is false", "when this is true", "in this case",
                                        "when no case matches"};
    note_at_depth(story, span_location(branch->function->module->unit, *branch->span),
                  words[branch->kind], branch->depth);
}

static const char *result_words(const Story *story, const Branch *outcome) {
    Range range = outcome->result;
    if (outcome->tests_pointer)
        return range_is(range, 0)    ? "returns NULL"
               : range_has(range, 0) ? "returns"
                                     : "returns a pointer";
    if (range_is_single(range))
        return SAY(story, "returns %" G_GINT64_FORMAT, range.low);
    return range.high < 0        ? "returns less than 0"
           : range_has(range, 0) ? "returns"
                                 : "returns other than 0";
}

/* The branches within an inlined call come just before its outcome on the trail. */
static void note_outcome(Story *story, const Branch *outcome) {
    const Branch *inner[MOST_INNER_BRANCHES];
    int count = 0;
    for (const Branch *at = outcome->earlier; at && at->depth && count < MOST_INNER_BRANCHES;
         at = at->earlier)
        if (at->depth == 1 && !strcmp(at->function->name, outcome->callee))
            inner[count++] = at;
    if (!count && range_is_any(outcome->result))
        return;
    note(story, span_location(outcome->function->module->unit, *outcome->span),
         SAY(story, "when `%s` %s", outcome->callee, result_words(story, outcome)));
    while (count--)
        note_branch(story, inner[count]);
}

void note_release(Story *story, const char *event) {
    const Site *release = story->candidate->earlier;
    const Branch *at = release && release->inner ? story->candidate->trail : NULL;
    while (at && !(at->kind == BRANCH_OUTCOME && at->span == release->span))
        at = at->earlier;
    if (at && !range_is_any(at->result))
        note_outcome(story, at);
    note_event(story, release, event);
}

/* Was the object given to a call that could have taken it, and did not? */
static bool decides(const Candidate *candidate, const Branch *outcome) {
    return candidate_is_leak(candidate) && outcome->tested == candidate->object &&
           outcome->may_take;
}

/* The last few, from `latest` back to `end`. */
static void note_trail(Story *story, const Branch *latest, const Branch *end, uint32_t since,
                       int most) {
    const Branch *shown[MOST_BRANCHES + MOST_OUTCOMES_TOLD], *last = NULL;
    int branches = 0, outcomes = 0;
    for (const Branch *at = latest; at != end && at->stamp >= since && branches < most;
         at = at->earlier) {
        if (at->kind == BRANCH_OUTCOME) {
            if (outcomes < MOST_OUTCOMES_TOLD && decides(story->candidate, at))
                shown[branches + outcomes++] = at;
        } else if (!at->depth && at->stamp > since &&
                   (!last || at->span->line != last->span->line)) {
            last = shown[branches++ + outcomes] = at;
        }
    }
    for (int i = branches + outcomes; i--;)
        (shown[i]->kind == BRANCH_OUTCOME ? note_outcome : note_branch)(story, shown[i]);
}

void note_branches(Story *story, uint32_t since) {
    const Jump *jump = story->candidate->jump;
    if (jump) {
        note_trail(story, jump->trail, NULL, since, MOST_BRANCHES);
        note(story, span_location(story->walk->unit, *jump->span), "it jumps from here");
    }
    note_trail(story, story->candidate->trail, jump ? jump->trail : NULL, since,
               jump ? MOST_BRANCHES - 1 : MOST_BRANCHES);
}

void note_inner_fault(Story *story, const char *event) {
    const Site *site = story->candidate->site;
    uint32_t before = story->finding.note_count;
    if (site->inner)
        note_within(story, site_innermost(site), event);
    story->finding.later_note_count += story->finding.note_count - before;
}
