/* `tenure explain`: says in plain words what was inferred about a function, a field or a global, or
 * what a kind of finding means. */
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/words.h"
#include "cli/commands.h"
#include "cli/pipeline.h"
#include "cli/why.h"
#include "link/member_names.h"
#include "report/display.h"
#include "report/kinds.h"
#include "report/manual.h"

enum { MOST_NAMESAKES = 8 };

typedef struct {
    const char *name;
    const Report *report;
    GHashTable *said;      /* several programs may link the same function */
    GHashTable *namesakes; /* the fields that end in the same word */
} Question;

/* Takes `contract`, which has a clause a line. */
static void say(const Question *question, const char *verb, Location where, char *contract) {
    GString *out = g_string_new("`");
    display_append_string(out, question->name);
    g_string_append_printf(out, "`, %s at ", verb);
    display_append_string(out, sources_name(question->report->sources, where.file));
    g_string_append_printf(out, ":%u\n", where.line);
    g_auto(GStrv) clauses = g_strsplit(g_strchomp(contract), "\n", -1);
    g_free(contract);
    for (char **clause = clauses; *clause; clause++) {
        g_string_append(out, "  ");
        display_append_string(out, *clause);
        g_string_append_c(out, '\n');
    }
    char *text = g_string_free(out, FALSE);
    if (g_hash_table_add(question->said, text))
        printf("%s%s", g_hash_table_size(question->said) > 1 ? "\n" : "", text);
}

/* `name` of `pet.name`, and of `pet->name`. */
static const char *last_word(const char *text) {
    const char *word = text + strlen(text);
    while (word > text && is_word_byte(word[-1]))
        word--;
    return word;
}

static void explain_in_program(const Program *program, const Inference *inference, void *data) {
    const Question *question = data;
    FileNames names = why_file_names(question->report);
    for (uint32_t i = 0; i < program->entity_count; i++) {
        const Entity *entity = program->entities[i];
        if (g_str_equal(entity->name, question->name))
            say(question,
                entity->body || (!entity->symbol->is_function && entity->symbol->is_defined)
                    ? "defined"
                    : "declared",
                span_location(entity->module->unit, entity->symbol->span),
                entity->symbol->is_function ? infer_explain(inference, entity)
                                            : infer_explain_global(inference, entity, &names));
    }
    for (uint32_t i = 0; i < program->member_count; i++) {
        const Member *member = program->members[i];
        if (!*member->name || !g_str_equal(member->name, last_word(question->name)))
            continue;
        g_autofree char *name = member_full_name(program, member);
        if (g_str_equal(name, question->name))
            say(question, "declared", span_location(member->module->unit, member->field->span),
                infer_explain_member(inference, member, &names));
        else if (!member->record->type->is_from_system)
            g_hash_table_add(question->namesakes, g_steal_pointer(&name));
    }
}

static int fail_as_unknown(const Question *question) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(
        text,
        strchr(question->name, '.')
            ? "the project uses no field `%s`; name the record by its tag, if it has one"
            : "the project neither defines nor calls a function `%s`, and has no such global",
        question->name);
    g_autoptr(GList) names =
        g_list_sort(g_hash_table_get_keys(question->namesakes), (GCompareFunc)g_strcmp0);
    const GList *name = names;
    for (int count = 0; name && count < MOST_NAMESAKES; name = name->next, count++)
        g_string_append_printf(text, "%s`%s`",
                               count ? ", " : "\nFields of that name: ", (const char *)name->data);
    g_autoptr(GError) error = NULL;
    error_set(&error, "%s%s", text->str, name ? " and more" : "");
    return fail_with(error);
}

static int explain_function(const Inputs *inputs) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Report) report = report_new();
    g_autoptr(Pipeline) pipeline = pipeline_load(inputs, NULL, report, &error);
    if (!pipeline)
        return fail_with(error);
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) namesakes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Question question = {inputs->subject, report, said, namesakes};
    pipeline_analyse(pipeline, report, explain_in_program, &question);
    report_settle(report);
    pipeline_complain(pipeline, report, false);
    if (g_hash_table_size(said) == 0)
        return fail_as_unknown(&question);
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
            "Says what a function does to ownership, or who owns what a global or a TYPE.FIELD\n"
            "holds, as `tenure check` understands it.\n"
            "A kind of finding, given alone, shows its rule with a wrong example and a fixed one.",
    };
    g_auto(Inputs) inputs = {0};
    g_autoptr(GError) error = NULL;
    if (!inputs_parse(&inputs, &syntax, argc, argv, &error))
        return fail_with(error);
    return explain_function(&inputs);
}
