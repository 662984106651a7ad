/* The steps of a finding, in the order that they happen, and the words for its objects. */
#ifndef TENURE_INFER_STORY_STORY_H
#define TENURE_INFER_STORY_STORY_H

#include "infer/domain/names.h"
#include "infer/story/describe.h"

enum { MOST_NOTES = 24 };

typedef struct {
    const Walk *walk;
    Pool *pool;
    const Judged *judged;
    const Candidate *candidate;
    const char *subject; /* the object, ready to stand in a sentence */
    Finding finding;
    bool loses_on_resize;
    Note notes[MOST_NOTES];
} Story;

#define SAY(story, ...) pool_format((story)->pool, __VA_ARGS__)

/* An expression of the function under analysis; NULL when it has none for the object. */
const char *spelling_of(const Story *story, const Term *object);
/* The same in backquotes, or else a description. */
const char *subject_of(const Story *story, const Term *object);
const char *resource_noun(const Term *object);
/* Is it closed rather than released? */
bool is_opened(const Term *object);

static inline Speller speller_of(const Story *story) {
    return (Speller){story->pool, story->walk->program, story->walk->function};
}

void note(Story *story, Location where, const char *message);
/* A step that comes after the fault itself. */
void note_later(Story *story, Location where, const char *message);
/* Notes the event here, and where it really happens when that is in another function. */
void note_event(Story *story, const Site *site, const char *event);
/* The same for the earlier release, after the outcome of the call that makes it. */
void note_release(Story *story, const char *event);
void note_origin(Story *story);
/* The last branches since a stamp, and the outcomes of the calls that decide. */
void note_branches(Story *story, uint32_t since);
/* Where the fault happens, when that is within a call. */
void note_inner_fault(Story *story, const char *event);

#endif
