/* packages: zlib libcurl sqlite3 libxml-2.0 dbus-1 libevent_core jansson krb5 */
#include <curl/curl.h>
#include <dbus/dbus.h>
#include <event2/buffer.h>
#include <jansson.h>
#include <krb5.h>
#include <libxml/parser.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <zlib.h>

static volatile int sink;

void fine_zlib(void) {
    z_stream stream = {0};
    if (inflateInit(&stream) == Z_OK)
        inflateEnd(&stream);
}

void fault_zlib(void) {
    z_stream stream = {0};
    sink = deflateInit(&stream, 1) == Z_OK && deflateReset(&stream);
} //~ leak

void fine_curl(void) {
    struct curl_slist *headers = curl_slist_append(NULL, "A: b");
    if (headers)
        curl_slist_append(headers, "C: d");
    curl_slist_free_all(headers);
}

void fault_curl(void) {
    CURLU *address = curl_url();
    char *path;
    sink = address && !curl_url_get(address, CURLUPART_PATH, &path, 0) && path[0];
    curl_url_cleanup(address);
} //~ leak

void fine_sqlite(void) {
    sqlite3 *database;
    sqlite3_stmt *query;
    if (!sqlite3_open(":memory:", &database) &&
        !sqlite3_prepare_v2(database, "select ?", -1, &query, NULL)) {
        sqlite3_bind_text(query, 1, sqlite3_mprintf("%d", 1), -1, sqlite3_free);
        sqlite3_finalize(query);
    }
    sqlite3_close(database);
}

void fault_sqlite(void) {
    sqlite3 *database;
    char *message;
    if (!sqlite3_open(":memory:", &database))
        sink = sqlite3_exec(database, "tea", NULL, NULL, &message) && message[0];
    sqlite3_close(database);
} //~ leak

struct page {
    xmlChar *title;
};

static void page_free(struct page *page) {
    xmlFree(page->title);
    free(page);
}

void fine_libxml2(void) {
    xmlDoc *document = xmlReadMemory("<a b='c'/>", 10, NULL, NULL, 0);
    struct page *page = document ? calloc(1, sizeof *page) : NULL;
    if (page) {
        xmlNode *root = xmlDocGetRootElement(document);
        xmlAddChild(root, xmlNewText(BAD_CAST "tea"));
        page->title = xmlGetProp(root, BAD_CAST "b");
        page_free(page);
    }
    xmlFreeDoc(document);
}

void fault_libxml2(void) {
    xmlChar *text = xmlStrdup(BAD_CAST "tea");
    xmlFree(text);
    sink = text && text[0]; //~ use-after-free
}

void fine_dbus(void) {
    DBusMessage *message = dbus_message_new_signal("/a", "a.b", "c");
    if (!message)
        return;
    dbus_message_unref(dbus_message_ref(message));
    dbus_message_unref(message);
}

void fault_dbus(void) {
    DBusMessage *message = dbus_message_new_signal("/a", "a.b", "c");
    sink = message && dbus_message_get_type(message);
} //~ leak

void fault_libevent(void) {
    struct evbuffer *buffer = evbuffer_new();
    if (!buffer)
        return;
    evbuffer_add(buffer, "tea\n", 4);
    sink = evbuffer_readln(buffer, NULL, EVBUFFER_EOL_LF) != NULL; //~ leak
    evbuffer_free(buffer);
}

void fine_jansson(void) {
    json_t *list = json_pack("[o]", json_string("tea"));
    json_array_append_new(list, json_integer(2));
    json_decref(list);
}

void fault_jansson(void) {
    json_t *list = json_array();
    json_array_append(list, json_string("tea")); //~ leak
    json_decref(list);
}

void fault_krb5(void) {
    krb5_context context;
    krb5_principal principal;
    if (krb5_init_context(&context))
        return;
    sink = !krb5_parse_name(context, "tea@POT", &principal) && principal->length;
    krb5_free_context(context);
} //~ leak
