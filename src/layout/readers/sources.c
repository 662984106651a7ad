/* Has workers survey each source, and joins their answers in the order of the sources. */
#include "layout/readers/sources.h"

#include "base/error.h"
#include "layout/readers/readers.h"
#include "layout/traces.h"
#include "project/workers.h"

typedef struct {
    const Source *source;
    json_t *answer;
    GVariant *traces;
    char *problem;
} Slot;

bool is_c_input(const char *path) {
    return g_str_has_suffix(path, ".c") || g_str_has_suffix(path, ".h") ||
           g_str_has_suffix(path, ".i") || g_file_test(path, G_FILE_TEST_IS_DIR);
}

static char *describe(const char *file, unsigned line, const char *cause) {
    return line ? g_strdup_printf("%s:%u: %s", file, line, cause)
                : g_strdup_printf("%s: %s", file, cause);
}

static void take_answer(GVariant *answer, const char *failure, void *data) {
    Slot *slot = data;
    if (!answer) {
        slot->problem = describe(slot->source->path, 0, failure);
        return;
    }
    const char *text, *file, *cause;
    unsigned line;
    g_autoptr(GVariantIter) errors = NULL;
    g_variant_get(answer, "(^&ay@" TRACES_TYPE ERRORS_TYPE ")", &text, &slot->traces, &errors);
    if (g_variant_iter_next(errors, "(^&ayuu^&ay)", &file, &line, NULL, &cause))
        slot->problem = describe(file, line, cause);
    else if (!(slot->answer = json_loads(text, 0, NULL)))
        slot->problem = describe(slot->source->path, 0, "its types nest too deeply");
}

static void add_problem(json_t *survey, const char *source, const char *problem) {
    json_object_set_new_nocheck(json_object_get(survey, "problems"), source,
                                json_string_nocheck(problem));
}

json_t *survey_project(const Project *project, const SurveyRequest *request) {
    static const char *const lists[] = {"types", "definitions", "facts", "typedefs"};
    const GPtrArray *sources = project_sources(project);
    g_autofree Slot *slots = g_new0(Slot, sources->len);
    Workers *workers = workers_new(0, request->substitutes);
    for (guint i = 0; i < sources->len; i++) {
        slots[i].source = sources->pdata[i];
        if (request->only && !g_str_equal(request->only, slots[i].source->path))
            continue;
        workers_add(workers,
                    (Job){
                        .name = "survey",
                        .source = slots[i].source,
                        .details = g_variant_new("(^aayb)", request->patterns ?: (char *[]){NULL},
                                                 request->traces != NULL),
                        .answer_type = "(ay" TRACES_TYPE ERRORS_TYPE ")",
                        .handle = take_answer,
                        .data = &slots[i],
                    });
    }
    workers_finish(workers);

    json_t *survey =
        json_pack("{s[]s[]s[]s[]s{}}", lists[0], lists[1], lists[2], lists[3], "problems");
    const GArray *problems = project_problems(project);
    for (guint i = 0; i < problems->len; i++) {
        const Problem *problem = &g_array_index(problems, Problem, i);
        g_autofree char *text =
            describe(problem->file ?: problem->source, problem->line, problem->cause);
        add_problem(survey, problem->source, text);
    }
    for (guint i = 0; i < sources->len; i++) {
        json_auto_t *answer = slots[i].answer;
        g_autofree char *problem = slots[i].problem;
        g_autoptr(GVariant) traces = slots[i].traces;
        if (traces && request->traces)
            g_ptr_array_add(request->traces, g_steal_pointer(&traces));
        if (problem)
            add_problem(survey, slots[i].source->path, problem);
        for (size_t list = 0; answer && list < G_N_ELEMENTS(lists); list++)
            json_array_extend(json_object_get(survey, lists[list]),
                              json_object_get(answer, lists[list]));
    }
    return survey;
}

bool read_c_sources(Catalog *catalog, const Project *project, GError **error) {
    json_auto_t *survey = survey_project(project, &(SurveyRequest){.patterns = catalog->patterns});
    const json_t *types = json_object_get(survey, "types");
    for (size_t i = 0; i < json_array_size(types); i++) {
        const Layout *type = read_json_type(catalog, json_array_get(types, i));
        if (!type)
            return error_set(error, "tenure-front is of another version than tenure");
        if (project_reports_on(project, type->file ?: ""))
            catalog_add(catalog, type);
    }
    const json_t *typedefs = json_object_get(survey, "typedefs");
    for (size_t i = 0; i < json_array_size(typedefs); i++) {
        const char *type, *name;
        if (json_unpack(json_array_get(typedefs, i), "[ss]", &type, &name) == 0)
            catalog_add_typedef(catalog, type, name);
    }
    const char *source;
    json_t *problem;
    json_object_foreach(json_object_get(survey, "problems"), source, problem) {
        const char *cause = json_string_value(problem);
        const char *advice =
            g_str_has_suffix(cause, "file not found")
                ? "; give -I, --sysroot or -ffreestanding after `--`, or a database with -p"
                : "";
        catalog_skip_input(catalog, source, catalog_format(catalog, "%s%s", cause, advice), true);
    }
    return true;
}
