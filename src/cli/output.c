/* Writes the report of a check where the user wants it. */
#include "cli/output.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/read_files.h"
#include "report/formats.h"
#include "report/progress.h"

static const char *const format_names[] = {"text", "line", "json", "sarif", "html", NULL};
static const char *const colour_names[] = {"auto", "always", "never", NULL};

/* The first name is the default. */
static int choose(const char *option, const char *const *names, const char *given, GError **error) {
    for (int i = 0; names[i]; i++)
        if (!given || g_ascii_strcasecmp(names[i], given) == 0)
            return i;
    g_autofree char *choices = g_strjoinv(", ", (char **)names);
    error_set(error, "%s takes one of %s, not `%s`", option, choices, given);
    return -1;
}

bool output_choose(Output *output, const char *format, const char *colour, const char *path,
                   GError **error) {
    int form = choose("--format", format_names, format, error);
    int choice = form < 0 ? -1 : choose("--color", colour_names, colour, error);
    if (choice < 0 || (path && !read_files_spare("--output", path, error)))
        return false;
    *output = (Output){form, choice, g_strcmp0(path, "-") == 0 ? NULL : path};
    return true;
}

bool output_has_colour(const Output *output, int descriptor) {
    const char *refusal = g_getenv("NO_COLOR");
    if (output->colour != COLOUR_AUTO)
        return output->colour == COLOUR_ALWAYS;
    return !(refusal && *refusal) && is_capable_terminal(descriptor);
}

static void render(const Output *output, const Report *report, GString *out) {
    switch (output->format) {
    case FORMAT_TEXT:
        format_text(report, output_has_colour(output, output->path ? -1 : STDOUT_FILENO), out);
        format_skipped(report, out);
        coverage_list_gaps(&report->coverage, out);
        format_summary(report, out);
        g_string_append_c(out, '\n');
        break;
    case FORMAT_LINE:
        format_lines(report, out);
        break;
    case FORMAT_JSON:
        format_json(report, out);
        break;
    case FORMAT_SARIF:
        format_sarif(report, out);
        break;
    case FORMAT_HTML:
        format_html(report, out);
        break;
    }
}

bool output_write(const Output *output, const Report *report, GError **error) {
    if (output->path && !read_files_spare("--output", output->path, error))
        return false;
    g_autoptr(GString) out = g_string_new(NULL);
    render(output, report, out);
    FILE *file = output->path ? fopen(output->path, "w") : stdout;
    bool is_written = file && fwrite(out->str, 1, out->len, file) == out->len;
    if (file && (output->path ? fclose(file) : fflush(file)) != 0)
        is_written = false;
    if (!is_written)
        return error_set(error, "cannot write %s: %s", output->path ?: "the report",
                         g_strerror(errno));
    g_autofree char *excess = output->format == FORMAT_SARIF ? format_sarif_excess(report) : NULL;
    if (excess)
        fprintf(stderr, "tenure: warning: %s\n", excess);
    if (output->format != FORMAT_TEXT || output->path) {
        g_string_truncate(out, 0);
        format_skipped(report, out);
        if (output->format != FORMAT_JSON)
            coverage_list_gaps(&report->coverage, out);
        format_summary(report, out);
        fprintf(stderr, "%s\n", out->str);
    }
    return true;
}
