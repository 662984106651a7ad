/* `tenure explain`: says in plain words what was inferred about a function, or what a kind of
 * finding means. */
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "cli/commands.h"
#include "cli/pipeline.h"
#include "report/display.h"
#include "report/kinds.h"
#include "report/manual.h"

typedef struct {
    const char *name;
    const Report *report;
    GHashTable *said; /* several programs may link the same function */
} Question;

static char *describe(const Question *question, const Inference *inference, const Entity *entity) {
    Location where = span_location(entity->module->unit, entity->symbol->span);
    GString *out = g_string_new("`");
    display_append_string(out, entity->name);
    g_string_append_printf(out, "`, %s at ", entity->body ? "defined" : "declared");
    display_append_string(out, sources_name(question->report->sources, where.file));
    g_string_append_printf(out, ":%u\n", where.line);
    g_autofree char *contract = infer_explain(inference, entity);
    g_auto(GStrv) clauses = g_strsplit(g_strchomp(contract), "\n", -1);
    for (char **clause = clauses; *clause; clause++) {
        g_string_append(out, "  ");
        display_append_string(out, *clause);
        g_string_append_c(out, '\n');
    }
    return g_string_free(out, FALSE);
}

static void explain_in_program(const Program *program, const Inference *inference, void *data) {
    const Question *question = data;
    for (uint32_t i = 0; i < program->entity_count; i++) {
        const Entity *entity = program->entities[i];
        if (!entity->symbol->is_function || strcmp(entity->name, question->name) != 0)
            continue;
        char *text = describe(question, inference, entity);
        if (g_hash_table_add(question->said, text))
            printf("%s%s", g_hash_table_size(question->said) > 1 ? "\n" : "", text);
    }
}

static int explain_function(const Inputs *inputs) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Report) report = report_new();
    g_autoptr(Pipeline) pipeline = pipeline_load(inputs, NULL, report, &error);
    if (!pipeline)
        return fail_with(error);
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    pipeline_analyse(pipeline, report, explain_in_program,
                     &(Question){inputs->subject, report, said});
    report_settle(report);
    pipeline_complain(pipeline, report, false);
    if (g_hash_table_size(said) == 0) {
        error_set(&error, "the project neither defines nor calls a function `%s`", inputs->subject);
        return fail_with(error);
    }
    return report->errors->len ? EXIT_TROUBLE : EXIT_CLEAN;
}

static int explain_kind(const char *kind) {
    g_autofree char *text = manual_text(kind);
    printf("%s\n\n%s", kind, text);
    return EXIT_CLEAN;
}

int command_explain(int argc, char **argv) {
    if (argc == 2 && kind_exists(argv[1]))
        return explain_kind(argv[1]);
    const CommandSyntax syntax = {
        .subject = "NAME",
        .summary =
            "Says what a function does to ownership, as `tenure check` understands it.\n"
            "A kind of finding, given alone, shows its rule with a wrong example and a fixed one.",
    };
    g_auto(Inputs) inputs = {0};
    g_autoptr(GError) error = NULL;
    if (!inputs_parse(&inputs, &syntax, argc, argv, &error))
        return fail_with(error);
    return explain_function(&inputs);
}
