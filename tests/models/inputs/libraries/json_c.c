/* packages: json-c */
#include <json.h>

static volatile int sink;

void fine_added(void) {
    json_object *list = json_object_new_array();
    if (list)
        json_object_array_add(list, json_object_new_string("tea"));
    json_object_put(list);
}

void fault_parsed(void) {
    json_object *list = json_tokener_parse("[1]");
    sink = list && json_object_array_length(list);
} //~ leak

void fault_text_of_released(void) {
    json_object *name = json_object_new_string("tea");
    const char *text = json_object_get_string(name);
    json_object_put(name);
    sink = text && text[0]; //~ use-after-free
}
