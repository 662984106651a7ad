/* What the analyses hand to the report: findings, and functions that were not analysed in full. */
#ifndef TENURE_REPORT_FINDING_H
#define TENURE_REPORT_FINDING_H

#include <stdbool.h>
#include <stdint.h>

#include "ir/ir.h"

typedef struct {
    const char *file; /* absolute */
    uint32_t line, column;
    uint32_t length; /* 0: to the end of the line */
} Location;

static inline Location span_location(const Unit *unit, Span span) {
    return (Location){unit_string(unit, span.file), span.line, span.column, span.length};
}

typedef struct {
    Location where;
    const char *message;
    uint32_t depth; /* 0 in the finding's own function, and one more inside each call */
} Note;

/* A place that suffers from a fault which must be mended elsewhere, such as a caller. */
typedef struct {
    Location where;
    const char *function;
    const char *message; /* what happens there, with its names in backquotes; or NULL */
} Affected;

/* The findings of a tier are shown in this order. */
typedef enum {
    RANK_PROVED,          /* breaks a rule that an annotation states */
    RANK_CORRUPTS,        /* touches memory that it must not, on a path that was followed */
    RANK_LEAKS,           /* loses a resource, on a path that was followed */
    RANK_LIKELY,          /* rests on how the rest of the program treats a field or parameter */
    RANK_NEEDS_NO_MEMORY, /* happens only after an allocation has failed; the report says so */
} Rank;

typedef enum {
    TIER_DEFAULT,  /* confirmed, and worth fixing */
    TIER_MINOR,    /* a leak that needs an allocation to fail, or that the process's end follows */
    TIER_DOUBTFUL, /* neither confirmed nor refuted */
} Tier;

enum { TIER_COUNT = TIER_DOUBTFUL + 1 };

/* The change that would end a fault, as far as the analysis can tell. It is not checked. */
typedef enum {
    REMEDY_NONE,
    REMEDY_RELEASE_AT_EXIT, /* release `object` before the return, jump or `}` at `where` */
    REMEDY_RELEASE_BEFORE,  /* release it before the overwrite, or its owner's release, there */
    REMEDY_CLEAR_PLACE,     /* empty `object` after its release at `origin` */
    REMEDY_KEEP_OLD_BLOCK,  /* `where` is `object = realloc(object, ...)` */
    REMEDY_RELEASE_LATER,   /* move the release at `origin` below the last use */
} RemedyKind;

typedef struct {
    RemedyKind kind;
    const char *releaser; /* the function by which the program releases such an object; or NULL */
    Location example;     /* one such call, as the user wrote it; no file for none */
} Remedy;

/* Text in the place of the bytes from `start` up to `end` of one file. */
typedef struct {
    Location start, end;
    size_t start_offset, end_offset;
    const char *text;
} PatchPart;

/* A change that was checked to end a fault. The finding's `help` says what it does. */
typedef struct {
    const PatchPart *parts; /* in order, and apart */
    uint32_t part_count;
    const char *diff;
} CheckedPatch;

/* What has set an exit aside. */
typedef enum { ANSWER_NONE, ANSWER_COMMENT, ANSWER_OLD } Answer;

typedef struct Finding {
    const char *kind;
    const char *function;
    Location where;
    const char *message; /* the headline, which holds no line number */
    const char *label;   /* stands under the source at `where` */
    const char *help;    /* or NULL */
    const Note *notes;   /* in the order that they happen, in any file */
    uint32_t note_count;
    Rank rank;
    uint32_t later_note_count; /* how many of the last notes happen after `where` */
    Tier tier;
    /* The source text that names what is lost or misused, such as `item->name`; or NULL. */
    const char *object;
    /* Where the object was made or released; no file when that is not known. An analysis reports
     * each exit on its own: those with one kind, function, message and origin are one fault. */
    Location origin;
    /* In any order. A finding that is reported twice affects the places of both. */
    const Affected *affected;
    uint32_t affected_count;
    Remedy remedy;
    /* The `goto` that leads to `where`, since each is an exit of its own; no file for none. */
    Location jump;
    /* So many of the first notes say where a name in the headline is declared. The report drops
     * those whose name stands on a line that it shows anyway. */
    uint32_t declaration_count;

    /* An analysis leaves the rest empty: see report/listing.h. */
    Answer answer;
    const struct Finding *other_exits;
    uint32_t other_exit_count;
    uint32_t jump_count;       /* how many of the last of those stand at a jump to an earlier one */
    const CheckedPatch *patch; /* under `--fix`; or NULL */
} Finding;

typedef struct Report Report;

/* Both copy what they are given, and may be called from any thread, in any order. */
void report_finding(Report *report, const Finding *finding);
/* It fails the check, unless it is old. `is_annotated`: a proof was asked for. */
void report_skipped(Report *report, const char *file, const char *function, const char *reason,
                    bool is_annotated);

#endif
