/* The memory report as text. */
#include <stdlib.h>

#include "layout/memory/memory.h"

static const char *text_of(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static json_int_t number_of(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static bool flag_of(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

static int compare_sizes(const void *left, const void *right) {
    const json_t *a = *(json_t *const *)left, *b = *(json_t *const *)right;
    if (number_of(a, "size") != number_of(b, "size"))
        return number_of(a, "size") > number_of(b, "size") ? -1 : 1;
    return g_strcmp0(text_of(a, "name"), text_of(b, "name"));
}

void memory_sort(json_t *array) {
    size_t count = json_array_size(array);
    g_autofree json_t **items = g_new(json_t *, count + 1);
    for (size_t i = 0; i < count; i++)
        items[i] = json_incref(json_array_get(array, i));
    qsort(items, count, sizeof *items, compare_sizes);
    for (size_t i = 0; i < count; i++)
        json_array_set_new(array, i, items[i]);
}

static void print_names(const json_t *names, const char *separator, FILE *out) {
    for (size_t i = 0; i < json_array_size(names); i++)
        fprintf(out, "%s%s", i ? separator : "", json_string_value(json_array_get(names, i)));
}

static void print_remarks(const json_t *item, FILE *out) {
    if (flag_of(item, "lower_bound"))
        fputs(", at least", out);
    if (flag_of(item, "dynamic"))
        fputs(", and more at run time", out);
    if (number_of(item, "red_zone"))
        fprintf(out, ", and %lld in the red zone", number_of(item, "red_zone"));
}

static void print_list(const json_t *list, const char *title, const char *detail, size_t limit,
                       FILE *out) {
    size_t count = json_array_size(list);
    if (!count)
        return;
    fprintf(out, count > limit ? "%s (the largest %zu of %zu)\n" : "%s\n", title, limit, count);
    for (size_t i = 0; i < MIN(count, limit); i++) {
        const json_t *item = json_array_get(list, i);
        fprintf(out, "%12lld  %s", number_of(item, "size"), text_of(item, "name"));
        if (*text_of(item, detail))
            fprintf(out, " (%s)", text_of(item, detail));
        print_remarks(item, out);
        fputc('\n', out);
    }
    fputc('\n', out);
}

static void print_function(const json_t *function, FILE *out) {
    const json_t *locals = json_object_get(function, "locals");
    fprintf(out, "%s: a frame of %lld bytes", text_of(function, "name"),
            number_of(function, "size"));
    print_remarks(function, out);
    fputc('\n', out);
    for (size_t i = 0; i < json_array_size(locals); i++) {
        const json_t *local = json_array_get(locals, i),
                     *registers = json_object_get(local, "registers");
        if (json_object_get(local, "size"))
            fprintf(out, "%12lld", number_of(local, "size"));
        else
            fprintf(out, "%12s", "varies");
        fprintf(out, "  %-20s %s%s", text_of(local, "name"), text_of(local, "place"),
                json_array_size(registers) ? ": " : "");
        print_names(registers, ", ", out);
        if (json_object_get(local, "offset"))
            fprintf(out, ", at %+lld", number_of(local, "offset"));
        if (*text_of(local, "inlined_from"))
            fprintf(out, " (inlined from %s)", text_of(local, "inlined_from"));
        fputc('\n', out);
    }
    fputc('\n', out);
}

static void print_calls(const json_t *report, size_t limit, FILE *out) {
    const json_t *chain = json_object_get(report, "deepest_chain");
    const json_t *recursions = json_object_get(report, "recursions");
    if (!chain)
        return;
    g_autofree char *title =
        g_strdup_printf("Deepest call chain: %lld bytes", number_of(chain, "size"));
    print_list(json_object_get(chain, "frames"), title, "", SIZE_MAX, out);
    fprintf(out,
            json_array_size(recursions) ? "Recursions, on a stack of %lld bytes\n"
                                        : "No function recurs.\n",
            number_of(report, "stack_size"));
    for (size_t i = 0; i < MIN(json_array_size(recursions), limit); i++) {
        const json_t *recursion = json_array_get(recursions, i);
        fprintf(out,
                "%12lld  bytes a turn, overflows after %lld turns: ", number_of(recursion, "size"),
                number_of(recursion, "turns"));
        print_names(json_object_get(recursion, "cycle"), " -> ", out);
        fprintf(out, " -> %s\n", text_of(recursion, "name"));
    }
    if (json_array_size(recursions) > limit)
        fprintf(out, "%12s  and %zu more; --all shows them\n", "",
                json_array_size(recursions) - limit);
    size_t indirect = json_array_size(json_object_get(report, "indirect_callers"));
    size_t outside = json_array_size(json_object_get(report, "outside_functions"));
    if (indirect || outside)
        fprintf(out,
                "Not counted: calls through pointers (in %zu functions), and the frames of %zu "
                "functions outside these sources.\n",
                indirect, outside);
}

void memory_print(const json_t *report, size_t limit, FILE *out) {
    const json_t *functions = json_object_get(report, "functions");
    for (size_t i = 0; i < json_array_size(functions); i++)
        print_function(json_array_get(functions, i), out);
    if (functions) {
        fputs("Offsets count from the caller's stack pointer.\n", out);
        return;
    }
    print_list(json_object_get(report, "sections"), "Sections", "kind", limit, out);
    print_list(json_object_get(report, "symbols"), "Static data", "section", limit, out);
    print_list(json_object_get(report, "frames"), "Stack frames", "", limit, out);
    print_calls(report, limit, out);
}
