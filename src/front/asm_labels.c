/* libclang hides the labels, so they are read from the printed function, where each statement
 * starts a line:
 *
 *     asm volatile goto ("jnz %l1" :  : "r" (n) : "cc" : out, again);
 */
#include "front/asm_labels.h"

#include <string.h>

/* A statement, and its turn in a walk of the function. */
typedef struct {
    CXCursor cursor;
    guint position;
} Item;

typedef struct {
    GArray *assemblies; /* of Item */
    GHashTable *labels; /* from a name to its Items: `__label__` lets several have one */
    GArray *depths;     /* by position: the depth of the statement in the tree */
    guint depth;
} Survey;

static enum CXChildVisitResult survey_statement(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                                CXClientData data) {
    Survey *survey = data;
    Item item = {.cursor = cursor, .position = survey->depths->len};
    g_array_append_val(survey->depths, survey->depth);
    if (cursor.kind == CXCursor_GCCAsmStmt) {
        g_array_append_val(survey->assemblies, item);
    } else if (cursor.kind == CXCursor_LabelStmt) {
        CXString name = clang_getCursorSpelling(cursor);
        GArray *namesakes = g_hash_table_lookup(survey->labels, clang_getCString(name));
        if (!namesakes) {
            namesakes = g_array_new(false, false, sizeof(Item));
            g_hash_table_insert(survey->labels, g_strdup(clang_getCString(name)), namesakes);
        }
        g_array_append_val(namesakes, item);
        clang_disposeString(name);
    }
    survey->depth++;
    clang_visitChildren(cursor, survey_statement, survey);
    survey->depth--;
    return CXChildVisit_Continue;
}

/* The least depth that the walk passes between two statements: that of the children of their
 * nearest common ancestor. It stops once that is below `enough`. */
static guint depth_between(const Survey *survey, guint a, guint b, guint enough) {
    guint least = G_MAXUINT;
    for (guint at = MIN(a, b) + 1; at <= MAX(a, b) && least >= enough; at++)
        least = MIN(least, *ROW(survey->depths, guint, at));
    return least;
}

/* Of several local labels with one name, the one in the innermost block around the statement. */
static CXCursor label_meant(const Survey *survey, const GArray *namesakes, guint position) {
    const Item *best = ROW(namesakes, Item, 0);
    guint deepest = 0;
    for (guint i = 0; namesakes->len > 1 && i < namesakes->len; i++) {
        guint depth = depth_between(survey, position, ROW(namesakes, Item, i)->position, deepest);
        if (depth > deepest) {
            best = ROW(namesakes, Item, i);
            deepest = depth;
        }
    }
    return best->cursor;
}

/* What follows the last `:` between the bracket here and its partner. */
static const char *last_section(const char *at) {
    const char *section = "";
    int depth = 0;
    for (char quote = 0; *at; at++) {
        if (quote && *at == '\\' && at[1])
            at++;
        else if (quote)
            quote = *at == quote ? 0 : quote;
        else if (*at == '"' || *at == '\'')
            quote = *at;
        else if (*at == ':' && depth == 1)
            section = at + 1;
        else if (!(depth += (*at == '(') - (*at == ')')))
            break;
    }
    return section;
}

/* For each `asm` statement, where its list of labels starts. */
static GPtrArray *printed_lists(const char *printed) {
    GPtrArray *lists = g_ptr_array_new();
    for (const char *at = printed; (at = strstr(at, "asm ")); at++) {
        const char *before = at, *bracket = at + strcspn(at, "(\n");
        while (before > printed && before[-1] == ' ')
            before--;
        if (before > printed && strchr("\n]", before[-1]) && *bracket == '(' && bracket[1] == '"')
            g_ptr_array_add(lists, memmem(at, bracket - at, " goto ", strlen(" goto "))
                                       ? (char *)last_section(bracket)
                                       : "");
    }
    return lists;
}

static void add_labels(const Survey *survey, const char *list, guint position, GArray *labels) {
    while (*(list += strspn(list, ", ")) && *list != ')') {
        g_autofree char *name = g_strndup(list, strcspn(list, ",)"));
        const GArray *namesakes = g_hash_table_lookup(survey->labels, name);
        if (namesakes) {
            CXCursor label = label_meant(survey, namesakes, position);
            g_array_append_val(labels, label);
        }
        list += strlen(name);
    }
}

static void find_labels(Flow *flow) {
    g_autoptr(GArray) assemblies = g_array_new(false, false, sizeof(Item));
    g_autoptr(GArray) depths = g_array_new(false, false, sizeof(guint));
    g_autoptr(GHashTable) named =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    Survey survey = {.assemblies = assemblies, .labels = named, .depths = depths};
    clang_visitChildren(flow->function, survey_statement, &survey);
    if (!g_hash_table_size(named))
        return;
    g_autoptr(GPtrArray) lists = printed_lists(printed_function(flow));
    /* A statement within a type may be printed more or less often than it is met. Each may then
     * jump wherever any does. */
    bool are_paired = lists->len == assemblies->len;
    for (guint i = 0; i < assemblies->len; i++) {
        const Item *item = ROW(assemblies, Item, i);
        GArray *labels = g_array_new(false, false, sizeof(CXCursor));
        for (guint list = are_paired ? i : 0; list < (are_paired ? i + 1 : lists->len); list++)
            add_labels(&survey, lists->pdata[list], item->position, labels);
        g_hash_table_insert(flow->asm_labels, (void *)item->cursor.data[1], labels);
    }
}

const GArray *asm_labels(Flow *flow, CXCursor statement) {
    if (!flow->asm_labels) {
        flow->asm_labels = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
        find_labels(flow);
    }
    const GArray *labels = g_hash_table_lookup(flow->asm_labels, statement.data[1]);
    return labels && labels->len ? labels : NULL;
}
