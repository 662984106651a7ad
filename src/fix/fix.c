/* Drafts patches, and chooses which to try in each check.
 *
 * Harm within a patched function is blamed on its patch. Harm elsewhere is blamed on a patch whose
 * function it calls; without one, the trial is made again in halves.
 */
#include "fix/fix.h"

#include "base/error.h"
#include "base/paths.h"
#include "fix/drafts.h"
#include "fix/trial.h"
#include "report/listing.h"

typedef enum { STAGE_WAITING, STAGE_TRIED, STAGE_PASSED, STAGE_FAILED } Stage;

typedef struct {
    Finding *finding;
    GPtrArray *drafts; /* those that have not failed; the first is the one in hand */
    Stage stage;
    bool is_ended; /* by the patches that go together, though it may have none */
    guint batch;   /* only fixes of one batch are tried together */
} Fix;

struct Fixer {
    Report *report;
    Known known;
    GArray *fixes;
    GHashTable *minor_exits; /* the key of a leak -> GArray of Location */
    GHashTable *changes;     /* of the trial in hand: path -> sorted GArray of Change */
    Pool *pool;
    guint batch_count, trial_count;
    bool is_combining, has_rejected;
};

#define EACH_FIX(fix, fixer)                                                                       \
    for (Fix *fix = (Fix *)(fixer)->fixes->data;                                                   \
         fix && fix < (Fix *)(fixer)->fixes->data + (fixer)->fixes->len; fix++)

static void clear_fix(void *fix) {
    g_ptr_array_unref(((Fix *)fix)->drafts);
}

static GHashTable *find_minor_exits(const Report *report) {
    GHashTable *faults =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    for (size_t i = 0; i < report->findings->len; i++) {
        const Finding *exit = report_finding_at(report, i);
        if (exit->tier != TIER_MINOR || exit->remedy.kind != REMEDY_RELEASE_AT_EXIT)
            continue;
        g_autofree char *key = listing_fault_key(exit);
        GArray *exits = g_hash_table_lookup(faults, key);
        if (!exits)
            g_hash_table_insert(faults, g_steal_pointer(&key),
                                exits = g_array_new(false, false, sizeof(Location)));
        g_array_append_val(exits, exit->where);
    }
    return faults;
}

Fixer *fixer_new(Report *report) {
    Fixer *fixer = g_new(Fixer, 1);
    *fixer = (Fixer){
        report,
        known_of(report),
        g_array_new(false, false, sizeof(Fix)),
        find_minor_exits(report),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref),
        .pool = pool_new()};
    g_array_set_clear_func(fixer->fixes, clear_fix);
    return fixer;
}

void fixer_free(Fixer *fixer) {
    known_clear(&fixer->known);
    g_array_unref(fixer->fixes);
    g_hash_table_unref(fixer->minor_exits);
    g_hash_table_unref(fixer->changes);
    pool_free(fixer->pool);
    g_free(fixer);
}

bool fixer_has_findings(const Fixer *fixer) {
    return fixer->report->findings->len;
}

static void draft_all(const Function *function, const Finding *finding, GPtrArray *drafts) {
    switch (finding->remedy.kind) {
    case REMEDY_RELEASE_AT_EXIT:
        draft_releases(function, finding, drafts);
        break;
    case REMEDY_RELEASE_BEFORE:
    case REMEDY_KEEP_OLD_BLOCK:
        draft_kept_block(function, finding, drafts);
        if (drafts->len)
            break;
        draft_releases(function, finding, drafts);
        draft_renewal(function, finding, drafts);
        break;
    case REMEDY_RELEASE_LATER:
        draft_later_release(function, finding, drafts);
        if (!drafts->len)
            draft_clearing(function, finding, drafts);
        break;
    case REMEDY_CLEAR_PLACE:
    case REMEDY_NONE:
        if (g_str_equal(finding->kind, "leak") && !finding->object)
            draft_unnamed(function, finding, drafts);
        if (g_str_equal(finding->kind, "double-free"))
            draft_removal(function, finding, drafts);
        if (finding->remedy.kind || g_str_equal(finding->kind, "double-free"))
            draft_clearing(function, finding, drafts);
    }
}

/* Whoever mends a leak wants its minor exits mended too, unless a comment may have answered one. */
static void draft_with_minor_exits(const Fixer *fixer, const Function *function, Fix *fix) {
    Finding whole = *fix->finding;
    g_autofree char *key = listing_fault_key(&whole);
    const GArray *minor = g_hash_table_lookup(fixer->minor_exits, key);
    if (!minor || whole.remedy.kind != REMEDY_RELEASE_AT_EXIT || has_answered_exit(function))
        return;
    g_autofree Finding *others = g_new0(Finding, whole.other_exit_count + minor->len);
    for (uint32_t i = 0; i < finding_exit_count(&whole); i++) {
        if (finding_exit_at(&whole, i)->tier == TIER_MINOR)
            return;
        if (i)
            others[i - 1] = *finding_exit_at(&whole, i);
    }
    whole.other_exit_count = finding_exit_count(&whole) - 1;
    whole.jump_count = 0;
    whole.other_exits = others;
    for (guint i = 0; i < minor->len; i++) {
        Location where = g_array_index(minor, Location, i);
        if (!lists_exit(function, &whole, position_in(function, where)))
            others[whole.other_exit_count++].where = where;
    }
    g_autoptr(GPtrArray) drafts = g_ptr_array_new_with_free_func((GDestroyNotify)draft_free);
    draft_releases(function, &whole, drafts);
    if (drafts->len)
        g_ptr_array_insert(fix->drafts, 0, g_ptr_array_steal_index(drafts, 0));
}

/* What a generator such as Bison has written is lost when it runs again. */
static bool is_generated(const Function *function) {
    return strstr(function->syntax.text.start, "\n#line ");
}

void fixer_draft(Fixer *fixer, const Program *program, const Inference *inference) {
    Report *report = fixer->report;
    for (size_t i = fixer->fixes->len; i < report->findings->len; i++) {
        Fix fix = {report_row(report, i),
                   g_ptr_array_new_with_free_func((GDestroyNotify)draft_free),
                   .stage = STAGE_FAILED};
        g_array_append_val(fixer->fixes, fix);
    }
    g_auto(Workshop) workshop = workshop_open(program, inference, report->sources);
    EACH_FIX(fix, fixer) {
        const Finding *finding = fix->finding;
        const Function *function =
            fix->drafts->len ? NULL : function_at(&workshop, finding->where, finding->function);
        if (function && !is_generated(function)) {
            draft_all(function, finding, fix->drafts);
            draft_with_minor_exits(fixer, function, fix);
        }
        fix->stage = fix->drafts->len ? STAGE_WAITING : STAGE_FAILED;
    }
}

static Draft *draft_of(const Fix *fix) {
    return fix->drafts->pdata[0];
}

static bool draft_holds(const Draft *draft, Location where) {
    return g_str_equal(draft->file, where.file) && draft->first_line <= where.line &&
           where.line <= draft->last_line;
}

static bool is_applied(const Fixer *fixer, const Fix *fix) {
    return fix->stage == STAGE_TRIED || (fix->stage == STAGE_PASSED && fixer->is_combining);
}

static bool have_same_changes(const Draft *a, const Draft *b) {
    g_autoptr(GArray) both = g_array_new(false, false, sizeof(Change));
    changes_merge(both, a->changes);
    guint count = both->len;
    return changes_merge(both, b->changes) && both->len == count;
}

/* Each patch was traced alone, so two releases of one object could lie on one path. */
static bool goes_with(const Fix *fix, const Fix *other) {
    const Draft *a = draft_of(fix), *b = draft_of(other);
    return (!a->is_early && !b->is_early) ||
           g_strcmp0(fix->finding->object, other->finding->object) || have_same_changes(a, b);
}

static bool add_changes(Fixer *fixer, const Draft *draft) {
    GArray *changes = g_hash_table_lookup(fixer->changes, draft->file);
    if (!changes)
        g_hash_table_insert(fixer->changes, g_strdup(draft->file),
                            changes = g_array_new(false, false, sizeof(Change)));
    return changes_merge(changes, draft->changes);
}

static void enter_trial(Fixer *fixer, Fix *fix) {
    EACH_FIX(other, fixer) {
        if (!is_applied(fixer, other) || !draft_holds(draft_of(other), fix->finding->where))
            continue;
        if (!fixer->is_combining)
            return;
        if (!goes_with(fix, other)) {
            fix->stage = STAGE_FAILED;
            return;
        }
    }
    fix->stage = add_changes(fixer, draft_of(fix)) ? STAGE_TRIED : STAGE_FAILED;
}

static void gather_applied(Fixer *fixer) {
    g_hash_table_remove_all(fixer->changes);
    EACH_FIX(fix, fixer)
        if (is_applied(fixer, fix))
            add_changes(fixer, draft_of(fix));
}

bool fixer_next_trial(Fixer *fixer, GHashTable *overlay) {
    gather_applied(fixer);
    const Fix *first = NULL;
    EACH_FIX(fix, fixer) {
        if (fix->stage == STAGE_WAITING && (!first || fix->batch == first->batch))
            enter_trial(fixer, fix);
        if (!first && fix->stage == STAGE_TRIED)
            first = fix;
    }
    GHashTableIter files;
    g_hash_table_iter_init(&files, fixer->changes);
    for (void *file, *changes; first && g_hash_table_iter_next(&files, &file, &changes);)
        g_hash_table_insert(overlay, path_resolve(file),
                            changes_apply(changes, sources_text(fixer->report->sources, file)));
    fixer->trial_count += first != NULL;
    return first;
}

static void reject(Fixer *fixer, Fix *fix) {
    fix->stage = STAGE_FAILED;
    if (fixer->is_combining)
        return;
    g_ptr_array_remove_index(fix->drafts, 0);
    if (fix->drafts->len)
        fix->stage = STAGE_WAITING;
}

/* One change for each run of changes that touch, so that their order needs no telling. */
static CheckedPatch *patch_of(Fixer *fixer, const char *file, const GArray *changes) {
    Sources *sources = fixer->report->sources;
    PatchPart *parts = POOL_NEW(fixer->pool, PatchPart, changes->len);
    uint32_t count = 0;
    for (guint i = 0; i < changes->len; i++) {
        const Change *made = &g_array_index(changes, Change, i);
        if (!count || parts[count - 1].end_offset != made->start)
            parts[count++] = (PatchPart){location_of_offset(sources, file, made->start),
                                         .start_offset = made->start, .text = ""};
        PatchPart *part = &parts[count - 1];
        part->end = location_of_offset(sources, file, part->end_offset = made->end);
        part->text = pool_format(fixer->pool, "%s%s", part->text, made->text);
    }
    return pool_copy(fixer->pool, &(CheckedPatch){parts, count, NULL}, sizeof(CheckedPatch));
}

static void accept(Fixer *fixer, Fix *fix) {
    fix->stage = STAGE_PASSED;
    if (fixer->is_combining)
        return;
    g_autoptr(GArray) changes = g_array_new(false, false, sizeof(Change));
    changes_merge(changes, draft_of(fix)->changes);
    fix->finding->patch = patch_of(fixer, fix->finding->where.file, changes);
    fix->finding->help = draft_of(fix)->title;
}

static bool line_calls(Sources *sources, Location where, const char *function) {
    Text line = sources_line(sources, where.file, where.line);
    return line.start && memmem(line.start, line.length, function, strlen(function));
}

/* The last fix of the trial that can be blamed, or NULL. */
static Fix *suspect_for(Fixer *fixer, Location harm, bool *is_within) {
    Fix *within = NULL, *called = NULL;
    EACH_FIX(fix, fixer) {
        if (fix->stage != STAGE_TRIED)
            continue;
        within = draft_holds(draft_of(fix), harm) ? fix : within;
        called = line_calls(fixer->report->sources, harm, fix->finding->function) ? fix : called;
    }
    *is_within = within;
    return within ?: called;
}

static void halve(Fixer *fixer) {
    guint count = 0, seen = 0;
    EACH_FIX(fix, fixer)
        count += fix->stage == STAGE_TRIED;
    EACH_FIX(fix, fixer) {
        if (fix->stage == STAGE_TRIED && count == 1)
            reject(fixer, fix);
        else if (fix->stage == STAGE_TRIED)
            fix->batch = fixer->batch_count + 1 + (seen++ >= count / 2);
    }
    fixer->batch_count += 2;
}

void fixer_judge(Fixer *fixer, const Report *patched, const LoadedProject *loaded) {
    Outcome outcome = {&fixer->known, fixer->report->sources, fixer->changes, patched, loaded};
    g_autoptr(GArray) harms = patched ? outcome_harms(&outcome) : NULL;
    g_autoptr(GHashTable) blamed = g_hash_table_new(NULL, NULL);
    bool is_clear = harms; /* what is not blamed has done no harm */
    for (guint i = 0; harms && i < harms->len; i++) {
        bool is_within;
        Fix *suspect = suspect_for(fixer, g_array_index(harms, Location, i), &is_within);
        if (suspect)
            g_hash_table_add(blamed, suspect);
        is_clear &= is_within;
    }
    EACH_FIX(fix, fixer)
        if (fix->stage == STAGE_TRIED && patched && !outcome_ends(&outcome, fix->finding))
            g_hash_table_add(blamed, fix);
    bool has_blamed = g_hash_table_size(blamed);
    if (!is_clear && !has_blamed)
        halve(fixer);
    EACH_FIX(fix, fixer) {
        if (is_clear && !has_blamed)
            fix->is_ended = outcome_ends(&outcome, fix->finding);
        if (g_hash_table_contains(blamed, fix))
            reject(fixer, fix);
        else if (fix->stage == STAGE_TRIED && is_clear && !(has_blamed && fixer->is_combining))
            accept(fixer, fix);
        else if (fix->stage == STAGE_TRIED)
            fix->stage = STAGE_WAITING;
    }
    fixer->has_rejected |= has_blamed || !is_clear;
}

void fixer_combine(Fixer *fixer) {
    fixer->is_combining = true;
    if (fixer->trial_count == 1 && !fixer->has_rejected)
        return;
    EACH_FIX(fix, fixer) {
        fix->stage = fix->stage == STAGE_PASSED ? STAGE_WAITING : STAGE_FAILED;
        fix->batch = 0;
        fix->is_ended = false;
    }
}

static void add_patch(Edits *edits, const CheckedPatch *patch) {
    for (const PatchPart *part = patch->parts; part < patch->parts + patch->part_count; part++)
        edits_replace(edits, part->start.file, part->start_offset, part->end_offset, part->text);
}

Edits *fixer_edits(Fixer *fixer, Tally *tally, GError **error) {
    *tally = (Tally){0};
    EACH_FIX(fix, fixer) {
        tally->mended += fix->is_ended;
        if (!fix->finding->patch)
            continue;
        tally->put_off += !fix->is_ended;
        g_autoptr(Edits) own = edits_new();
        g_autoptr(GString) diff = g_string_new(NULL);
        add_patch(own, fix->finding->patch);
        edits_diff(own, diff);
        ((CheckedPatch *)fix->finding->patch)->diff =
            pool_copy(fixer->pool, diff->str, diff->len + 1);
    }
    gather_applied(fixer);
    g_autoptr(Edits) edits = edits_new();
    GHashTableIter files;
    g_hash_table_iter_init(&files, fixer->changes);
    for (void *file, *changes; g_hash_table_iter_next(&files, &file, &changes);)
        add_patch(edits, patch_of(fixer, file, changes));
    g_autoptr(GHashTable) texts = edits_texts(edits);
    g_hash_table_iter_init(&files, fixer->changes);
    for (void *file, *changes; g_hash_table_iter_next(&files, &file, &changes);) {
        g_autoptr(GBytes) tried =
            changes_apply(changes, sources_text(fixer->report->sources, file));
        GBytes *text = g_hash_table_lookup(texts, file);
        if (!text || !g_bytes_equal(text, tried)) {
            error_set(error, "%s has changed while it was checked", (char *)file);
            return NULL;
        }
    }
    return g_steal_pointer(&edits);
}
