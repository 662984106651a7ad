#include "infer/story/describe.h"

#include "infer/domain/detach.h"
#include "infer/domain/names.h"
#include "infer/story/story.h"

/* Is the site that of `p = realloc(p, n)`, on a path on which memory has run out? */
static bool is_failed_resize(const Story *story, const Site *site) {
    site = site_innermost(site);
    const Text *text = knowledge_text(story->walk->knowledge, site->function);
    for (const Statement *store = text->first; story->candidate->lacks_memory && store < text->end;
         store++)
        if (&store->span == site->span)
            return text_replaces_argument(text, store);
    return false;
}

static void tell_failed_resize(Story *story) {
    story->loses_on_resize = true;
    story->finding.remedy.kind = REMEDY_KEEP_OLD_BLOCK;
    story->finding.help = "keep the result in another variable until it is known not to be NULL";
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
        finding->remedy.kind = REMEDY_RELEASE_AT_EXIT;
        finding->help = SAY(story, "%s %s before %s, or hand it to an owner", verb, subject,
                            statement ? "leaving its scope" : "returning");
    } else if (object->name || object->holder) {
        finding->remedy.kind = REMEDY_RELEASE_BEFORE;
        finding->message = SAY(story, "%s is overwritten before it is %s", subject, done);
        finding->label =
            SAY(story, "the last pointer to the old %s is lost here", resource_noun(object));
        finding->help = SAY(story, "%s the old value of %s first", verb, subject);
        note_inner_fault(story, "overwritten");
        if (is_failed_resize(story, candidate->site))
            tell_failed_resize(story);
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
    if (story->candidate->holding.change) {
        story->finding.origin = site_location(story->candidate->holding.change);
        story->finding.remedy.kind = REMEDY_RELEASE_AT_EXIT;
    }
}

static void tell_kept_argument(Story *story) {
    note_branches(story, 0);
    story->finding.rank = MAX(story->finding.rank, RANK_LIKELY);
    story->finding.message =
        SAY(story, "%s is given up on other paths, but not on this one", story->subject);
    story->finding.label = SAY(story, "nobody releases %s after this return", story->subject);
    story->finding.help = SAY(story, "release %s before returning", story->subject);
    story->finding.remedy.kind = REMEDY_RELEASE_AT_EXIT;
    if (story->candidate->earlier)
        note_later(story, site_location(story->candidate->earlier),
                   "another path gives it up here");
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
    note_release(story, done);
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
    } else if (object->kind != TERM_FRESH && object->kind != TERM_PARAMETER &&
               object->kind != TERM_LOAD) {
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

static void tell_detached(Story *story) {
    const Candidate *candidate = story->candidate;
    const Term *object = candidate->object;
    const Site *filled = story->judged->other_half;
    Finding *finding = &story->finding;
    const char *done = object->is_pointer ? "released" : "closed";
    finding->where = site_location(candidate->holding.change);
    if (filled)
        note(story, site_location(filled),
             SAY(story, "`%s` puts a new object there", filled->function->name));
    if (is_next_node(story->walk, object->replacement, object)) {
        finding->message =
            SAY(story, "%s is taken out of its list, and never released", story->subject);
        finding->label = "nothing holds it from here on";
        finding->help = SAY(story, "release %s, or hand it to an owner", story->subject);
    } else {
        finding->message = SAY(story, "%s is overwritten before it is %s", story->subject, done);
        finding->label = "the last pointer to the old object is lost here";
        finding->help = SAY(story, "release the old value of %s first", story->subject);
        finding->remedy.kind = REMEDY_RELEASE_BEFORE;
    }
    finding->rank =
        MAX(finding->rank, candidate->holding.flags & HELD_EXISTS ? RANK_LEAKS : RANK_LIKELY);
    if (is_failed_resize(story, candidate->holding.change))
        tell_failed_resize(story);
    Witness released = knowledge_entry(story->walk->knowledge, object->slot)->released;
    if (released.routine)
        note_later(story, witness_location(released),
                   SAY(story, "`%s` releases only what is there by then",
                       released.routine->function->name));
}

static void tell_stale_place(Story *story) {
    const Candidate *candidate = story->candidate;
    const Term *object = candidate->object;
    const Walk *walk = story->walk;
    const Site *again = story->judged->other_half;
    Finding *finding = &story->finding;
    const char *place =
        object->place.index
            ? place_spelling(story->pool,
                             &walk->knowledge->effect_table->texts[walk->routine->number],
                             object->place)
            : NULL;
    if (!place || object->slot != candidate->place.slot)
        place = address_spelling(speller_of(story), candidate->place);
    const char *done = object->is_pointer ? "released" : "closed";
    note_release(story, done);
    note_branches(story, candidate->holding.changed_at);
    finding->kind = story->judged->releases_again ? "double-free" : "use-after-free";
    finding->object = place;
    finding->message = SAY(story, "`%s` still holds what was %s", place ? place : "a field", done);
    finding->label = "it is left that way here";
    finding->help = "clear it after the release, or take the object out first";
    finding->remedy.kind = REMEDY_CLEAR_PLACE;
    if (again)
        note_later(story, site_location(again),
                   story->judged->releases_again
                       ? SAY(story, "a later call of `%s` releases it again", again->function->name)
                       : SAY(story, "a later call of `%s` uses it", again->function->name));
}

static void tell_still_held(Story *story) {
    Slot slot = story->candidate->holding.kept_in;
    const Member *member = slot_member(story->walk->program, slot);
    const char *array = member ? member->name : slot_global(story->walk->program, slot)->name;
    Witness released = knowledge_entry(story->walk->knowledge, slot)->released;
    note_origin(story);
    story->finding.kind = "double-free";
    story->finding.message =
        SAY(story, "%s is released, though `%s` has taken it over", story->subject, array);
    story->finding.label = "released here, and still in the array";
    story->finding.help = "leave it to the array, or store a copy";
    if (released.routine)
        note_later(story, witness_location(released),
                   SAY(story, "`%s` releases the elements", released.routine->function->name));
}

static void tell_stale_result(Story *story) {
    note_origin(story);
    note_event(story, story->candidate->earlier, "released");
    note_branches(story, story->candidate->holding.changed_at);
    story->finding.kind = "use-after-free";
    const Term *output = story->candidate->pointer;
    story->finding.message =
        output ? SAY(story, "%s is left in `*%s` after it was released", story->subject,
                     output->name ?: "output")
               : SAY(story, "%s is returned after it was released", story->subject);
    story->finding.label = "the caller gets a pointer to released memory";
    story->finding.help = "return NULL, or do not release it";
}

static void tell_two_owners(Story *story) {
    const Candidate *candidate = story->candidate;
    const char *copy = address_spelling(speller_of(story), candidate->place);
    const char *original = address_spelling(speller_of(story), candidate->other_place);
    const Site *again = story->judged->other_half;
    note_origin(story);
    note_branches(story, 0);
    story->finding.kind = "double-free";
    story->finding.object = copy;
    story->finding.message =
        SAY(story, "`%s` and `%s` both own one object", copy ?: "a field", original ?: "another");
    story->finding.label = "it is left in both here";
    story->finding.help = "store a copy or a new reference, or clear the place that it came from";
    if (again)
        note_later(story, site_location(again),
                   SAY(story, "`%s` releases it a second time", again->function->name));
}

static const Site *keep_site(Pool *lasting, const Site *site) {
    if (!site)
        return NULL;
    Site copy = {site->function, site->span, site->callee, keep_site(lasting, site->inner)};
    return pool_copy(lasting, &copy, sizeof copy);
}

/* A release in the same function is the best example; else the table's, for what a place held. */
static void suggest_releaser(Story *story) {
    const Term *object = story->candidate->object;
    Remedy *remedy = &story->finding.remedy;
    Witness released = knowledge_entry(story->walk->knowledge, object->slot)->released;
    if (object->release) {
        remedy->releaser = object->release->callee;
        remedy->example = site_location(object->release);
    } else if (object->slot && released.routine) {
        const Text *text = &story->walk->knowledge->effect_table->texts[released.routine->number];
        for (const Statement *call = text->first; call < text->end; call++)
            if (&call->span == released.span && called_entity(text->module, call))
                *remedy = (Remedy){remedy->kind, called_entity(text->module, call)->name,
                                   span_location(text->unit, call->span)};
    }
}

Fault describe(const Walk *walk, const Judged *judged, Pool *lasting) {
    const Candidate *candidate = judged->candidate;
    const Site *cause = candidate_cause(candidate);
    Story story = {
        walk, lasting, judged, candidate,
        .finding = {.kind = "leak",
                    .function = walk->function->name,
                    .where = site_location(candidate->site),
                    .tier = judged->tier,
                    .origin = cause ? site_location(cause)
                                    : span_location(walk->unit, walk->function->symbol->span)}};
    if (candidate->jump)
        story.finding.jump = span_location(walk->unit, *candidate->jump->span);
    story.subject = subject_of(&story, candidate->object);
    story.finding.object = spelling_of(&story, candidate->object);
    story.finding.rank = candidate->lacks_memory        ? RANK_NEEDS_NO_MEMORY
                         : candidate_is_leak(candidate) ? RANK_LEAKS
                                                        : RANK_CORRUPTS;
    bool is_local = candidate->object->kind == TERM_LOCAL || candidate->object->kind == TERM_DEAD;
    void (*const tellers[])(Story *) = {[CANDIDATE_LEAK] = tell_leak,
                                        [CANDIDATE_LOST_ELEMENTS] = tell_lost_elements,
                                        [CANDIDATE_DETACHED] = tell_detached,
                                        [CANDIDATE_KEPT_REFERENCE] = tell_kept_reference,
                                        [CANDIDATE_KEPT_ARGUMENT] = tell_kept_argument,
                                        [CANDIDATE_STALE_USE] =
                                            is_local ? tell_dangling_use : tell_reuse,
                                        [CANDIDATE_SECOND_RELEASE] = tell_reuse,
                                        [CANDIDATE_INVALID_RELEASE] = tell_invalid_release,
                                        [CANDIDATE_DANGLING] = tell_dangling,
                                        [CANDIDATE_STILL_HELD] = tell_still_held,
                                        [CANDIDATE_STALE_PLACE] = tell_stale_place,
                                        [CANDIDATE_STALE_RESULT] = tell_stale_result,
                                        [CANDIDATE_TWO_OWNERS] = tell_two_owners};
    bool is_retained = candidate->holding.flags & HELD_RETAINED && candidate->earlier &&
                       !(candidate->holding.flags & HELD_RELEASED);
    (is_retained ? tell_retained : tellers[candidate->kind])(&story);
    suggest_releaser(&story);
    if (judged->doubt)
        story.finding.label = SAY(&story, "%s; but %s", story.finding.label, judged->doubt);
    story.finding.notes = pool_copy(lasting, story.notes, story.finding.note_count * sizeof(Note));
    return (Fault){
        story.finding,
        keep_site(lasting, candidate->kind == CANDIDATE_DETACHED ? cause : candidate->site),
        keep_site(lasting, cause), candidate->kind >= CANDIDATE_STALE_PLACE, story.loses_on_resize};
}
