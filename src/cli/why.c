#include "cli/why.h"

#include <stdio.h>

#include "base/error.h"
#include "base/paths.h"
#include "report/display.h"

typedef struct {
    const char *text;
    char *file; /* NULL when `text` names a function */
    guint64 line;
    bool has_code, has_answer;
} Question;

typedef struct {
    GArray *questions;
    FileNames names;
    GHashTable *said; /* several programs may link the same function */
} Inquiry;

static const char *shorten(const void *sources, const char *file) {
    return sources_name(sources, file);
}

FileNames why_file_names(const Report *report) {
    return (FileNames){shorten, report->sources};
}

static bool is_about(const Question *question, const Entity *function) {
    if (!question->file)
        return g_str_equal(question->text, function->name);
    const Unit *unit = function->module->unit;
    uint32_t last = 0;
    for (BlockId id = {0}; id.index < function->body->blocks.count; id.index++)
        last = MAX(last, body_block(unit, function->body, id)->span.line);
    if (question->line < function->symbol->span.line || question->line > last)
        return false;
    g_autofree char *file = path_resolve(unit_string(unit, function->symbol->span.file));
    return g_str_equal(file, question->file);
}

static void answer_in_program(const Program *program, const Inference *inference, void *data) {
    const Inquiry *inquiry = data;
    for (guint i = 0; i < inquiry->questions->len; i++) {
        Question *question = &g_array_index(inquiry->questions, Question, i);
        for (uint32_t j = 0; j < program->entity_count; j++) {
            const Entity *function = program->entities[j];
            if (!function->body || function->body->flaw.index || !is_about(question, function))
                continue;
            char *answer =
                infer_why(inference, function, (uint32_t)question->line, &inquiry->names);
            question->has_code = true;
            question->has_answer |= *answer != '\0';
            g_auto(GStrv) lines = g_strsplit(answer, "\n", -1);
            bool is_new = g_hash_table_add(inquiry->said, answer);
            for (char **line = lines; is_new && line[0] && line[1]; line++) {
                g_autofree char *shown = display_string(*line);
                puts(shown);
            }
        }
    }
}

static void clear_question(void *question) {
    g_free(((Question *)question)->file);
}

static bool read_question(const char *text, Question *question, GError **error) {
    const char *colon = strrchr(text, ':');
    *question = (Question){.text = text};
    if (!colon)
        return true;
    g_autofree char *file = g_strndup(text, colon - text);
    const char *line = colon + 1;
    /* A place that is copied from a report has a column too. */
    if (g_regex_match_simple(":[0-9]+:[0-9]+$", text, G_REGEX_RAW, 0) &&
        !g_file_test(file, G_FILE_TEST_EXISTS)) {
        line = strrchr(file, ':') + 1;
        *strrchr(file, ':') = '\0';
    }
    if (!g_ascii_string_to_unsigned(line, 10, 1, G_MAXUINT32, &question->line, NULL))
        return error_set(error, "--why %s: expected FILE:LINE, with a line from 1 up", text);
    if (!g_file_test(file, G_FILE_TEST_IS_REGULAR))
        return error_set(error, "--why %s: there is no such file", text);
    question->file = path_resolve(file);
    return true;
}

bool why_print(const Pipeline *pipeline, Report *report, char *const *places, GError **error) {
    g_autoptr(GArray) questions = g_array_new(false, false, sizeof(Question));
    g_array_set_clear_func(questions, clear_question);
    for (Question question; *places; places++) {
        if (!read_question(*places, &question, error))
            return false;
        g_array_append_val(questions, question);
    }
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    pipeline_analyse(pipeline, report, answer_in_program,
                     &(Inquiry){questions, why_file_names(report), said});
    for (guint i = 0; i < questions->len; i++) {
        const Question *question = &g_array_index(questions, Question, i);
        g_autofree char *shown = display_string(question->text);
        if (!question->has_code)
            return error_set(error, "--why %s: no function that was analysed is there",
                             question->text);
        if (!question->has_answer)
            printf("%s: no object is made or released there\n", shown);
    }
    return true;
}
