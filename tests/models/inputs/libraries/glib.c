/* packages: gio-2.0 */
#include <gio/gio.h>
#include <string.h>

static volatile int sink, yes = 1;

void fine_copy(void) {
    char *text = g_strchomp(g_strndup("tea ", 4));
    g_print("%s", text);
    g_free(text);
}

void fault_copy(void) {
    char *text = g_strdup_printf("%d", yes);
    sink = g_str_has_prefix(text, "1");
} //~ leak

void fault_after_free(void) {
    int *numbers = g_new0(int, 4);
    g_free(numbers);
    sink = numbers[0]; //~ use-after-free
}

void fault_free_of_automatic(void) {
    g_autofree char *text = g_strdup("tea");
    g_free(text);
} //~ double-free

static char *stolen(void) {
    g_autofree char *text = g_strdup("tea");
    return g_steal_pointer(&text);
}

void fine_stolen(void) {
    g_free(stolen());
}

void fault_static(void) {
    g_free((char *)glib_check_version(9, 0, 0)); //~ invalid-free
}

static gboolean read_file(char **text, GError **error) {
    return g_file_get_contents("/nowhere", text, NULL, error);
}

void fine_error(void) {
    g_autoptr(GError) error = NULL;
    g_autofree char *text = NULL;
    sink = read_file(&text, &error);
}

void fault_error(void) {
    GError *error = NULL;
    g_autofree char *text = NULL;
    if (!read_file(&text, &error))
        sink = error->code;
} //~ leak

static void pass_on(GError **error) {
    GError *inner = NULL;
    g_autofree char *text = NULL;
    if (!read_file(&text, &inner))
        g_propagate_prefixed_error(error, inner, "%s", "menu: ");
}

void fine_propagated(void) {
    GError *error = NULL;
    pass_on(NULL);
    pass_on(&error);
    g_clear_error(&error);
}

void fine_references(void) {
    GFile *file = g_file_new_for_path("/");
    g_object_ref(file);
    g_object_unref(file);
    sink = g_file_is_native(file);
    g_object_unref(file);
}

void fault_reference(void) {
    GFile *file = g_file_new_for_path("/");
    if (g_file_is_native(file))
        return; //~ leak
    g_object_unref(file);
}

static void let_go(GBytes *bytes) {
    g_bytes_unref(bytes);
}

void fault_part_of_released(void) {
    GBytes *bytes = g_bytes_new("tea", 4);
    const char *data = g_bytes_get_data(bytes, NULL);
    let_go(bytes);
    sink = data[0]; //~ use-after-free
}

void fine_shared(void) {
    GInputStream *inner = g_memory_input_stream_new();
    GInputStream *outer = g_buffered_input_stream_new(inner);
    g_object_unref(inner);
    sink = g_input_stream_is_closed(inner);
    g_object_unref(outer);
}

static GVariant *boxed(GVariant *value) {
    return g_variant_new("(v)", value);
}

void fine_floating(void) {
    GVariant *pair = g_variant_ref_sink(boxed(g_variant_new_string("tea")));
    GVariant *inner;
    g_variant_get(pair, "(v)", &inner);
    g_variant_unref(inner);
    g_variant_unref(pair);
}

void fault_output_of_format(void) {
    g_autoptr(GVariant) pair = g_variant_ref_sink(g_variant_new("(ss)", "tea", "milk"));
    const char *lent;
    char *copy;
    g_variant_get(pair, "(&ss)", &lent, &copy);
    sink = lent[0] + copy[0];
} //~ leak

void fine_list(void) {
    GList *list = NULL;
    for (int i = 0; i < 3; i++)
        list = g_list_prepend(list, g_strdup("tea"));
    for (GList *node = list; node; node = node->next)
        g_free(node->data);
    g_list_free(list);
}

void fault_element(void) {
    GSList *list = g_slist_append(NULL, g_strdup("tea"));
    g_slist_free(list); //~ leak
}

void fault_nodes(void) {
    GSList *list = g_slist_append(NULL, "tea");
    sink = (int)g_slist_length(list);
} //~ leak

void fine_table(void) {
    GHashTable *table = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_hash_table_insert(table, NULL, g_strdup("tea"));
    g_hash_table_unref(table);
}

void fault_table_without_destructor(void) {
    GHashTable *table = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(table, NULL, g_strdup("tea"));
    g_hash_table_unref(table); //~ leak
}

void fine_text_taken_from_its_field(void) {
    GString *string = g_string_new("tea");
    char *text = g_string_append(string, "pot")->str;
    g_string_free(string, FALSE);
    g_free(text);
    g_free(g_string_free(g_string_truncate(g_string_new("milk"), 1), FALSE));
}

void fault_text_of_string(void) {
    g_string_free(g_string_new("tea"), FALSE); //~ leak
}

void fault_vector(void) {
    char **words = g_strsplit("tea,milk", ",", 0);
    g_free(words); //~ leak
}

static GVariant *unless_container(GVariant *value) {
    return g_variant_is_container(value) ? NULL : g_variant_ref(value);
}

void fine_reference_through_a_wrapper(void) {
 g_autoptr(GVariant) all = g_variant_ref_sink(g_variant_new("(s)", "tea"));
    g_autoptr(GVariant) child = g_variant_get_child_value(all, 0);
    g_autoptr(GVariant) leaf = unless_container(child);
}

void fine_match_that_failed(void) {
 g_autoptr(GRegex) regex = g_regex_new("milk", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, "tea", 0, &match)) {
        g_match_info_unref(match);
        g_regex_match(regex, "milk", 0, &match);
    }
}

void fine_property(void) {
    g_autoptr(GSimpleAction) action = g_simple_action_new("pour", NULL);
    g_autofree char *name = NULL;
    gboolean is_enabled;
    g_object_get(action, "name", &name, "enabled", &is_enabled, NULL);
}

void fault_property(void) {
    g_autoptr(GSimpleAction) action = g_simple_action_new("pour", NULL);
    char *name;
    g_object_get(action, "name", &name, NULL);
    sink = name[0];
} //~ leak

static GVariant *if_plain(GVariant *value) {
    return g_variant_is_container(value) ? NULL : g_variant_ref(value);
}

void fine_reference_is_handed_back(void) {
    g_autoptr(GVariant) all = g_variant_ref_sink(g_variant_new("(i)", 1));
    g_autoptr(GVariant) child = g_variant_get_child_value(all, 0);
    g_autoptr(GVariant) plain = if_plain(child);
}

void fault_no_match(void) {
    g_autoptr(GRegex) pattern = g_regex_new("tea", 0, 0, NULL);
    GMatchInfo *match;
    if (g_regex_match(pattern, "milk", 0, &match))
        g_match_info_free(match);
} //~ leak

void fine_output_is_used_again(void) {
    char *text = g_strdup("tea");
    g_free(text);
    g_file_get_contents("/nowhere", &text, NULL, NULL);
    g_free(text);
}
