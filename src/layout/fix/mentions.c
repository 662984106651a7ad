/* Judges the words of text that was not parsed.
 *
 * A word counts for each declaration that it could mean. It is a use that may depend on order,
 * unless it stands in one of a few forms that cannot: a field that is read or written by name, a
 * pointer that is declared, tested, copied to its like, or handed to a function that is known.
 */
#include "layout/fix/mentions.h"

enum { DEEPEST_MACRO = 6 };

/* What a phrase stands for. */
typedef struct {
    Carrier *carrier;
    CToken word;
    const Name *field; /* for a field that is not yet known to have its address taken */
    int depth;         /* of the macros that it has been handed to */
} Value;

typedef struct {
    Key parameter;
    Carrier *carrier;
    Use use;
} Handover;

static Use use_of(Reader *reader, CToken word) {
    Catalog *catalog = reader->plan->catalog;
    return (Use){USE_MENTION,
                 catalog_format(catalog, "may be used, through `%.*s`, in %s", (int)word.length,
                                word.start,
                                reader->is_parsed ? "text that was not parsed"
                                                  : "a file that is not among the inputs"),
                 .place = {catalog_text(catalog, reader->file->path), reader->line}};
}

static void mark(Reader *reader, Carrier *carrier, CToken word) {
    if (!carrier->uses || ((Use *)carrier->uses->item)->kind != USE_MENTION)
        graph_add_use(reader->plan->graph, carrier, use_of(reader, word));
}

static void mark_type(Reader *reader, Pointee *type, CToken word) {
    if (!type->mention)
        type->mention = graph_add_use(reader->plan->graph, NULL, use_of(reader, word));
}

static bool names_allocator(CToken word) {
    return g_strstr_len(word.start, word.length, "malloc") ||
           g_strstr_len(word.start, word.length, "Malloc") ||
           g_strstr_len(word.start, word.length, "calloc") ||
           g_strstr_len(word.start, word.length, "realloc");
}

/* Whether what starts at `first` is nothing, new memory, or has the record's type already. */
static bool is_safe_source(Reader *reader, const Passage *passage, int first,
                           const Pointee *record) {
    if (passage_has(passage, first, "{"))
        return passage_has(passage, first + 1 + passage_has(passage, first + 1, "0 NULL"), "}");
    if (passage_has(passage, first, "0 NULL"))
        return passage_has(passage, first + 1, ") , ;");
    if (passage_has(passage, first, "("))
        return names_allocator(passage_at(passage, passage_at(passage, first).partner + 1).token);
    int name = passage_last_name(passage, first);
    if (name < 0 || names_allocator(passage_at(passage, name).token))
        return name >= 0;
    g_autoptr(GPtrArray) meanings = meanings_of(reader, passage, name);
    return may_lead_to(meanings, record);
}

static Key key_of_parameter(CToken function, int position, const Pointee *record) {
    return hash_mix(hash_mix(key_of_token(function), position), key_of_text(record->name));
}

static void judge(Reader *reader, const Passage *passage, Phrase phrase, Value value);

/* False when no macro has that name. */
static bool hand_to_macros(Reader *reader, CToken name, int position, Value value) {
    bool is_macro = false;
    const Macro *outer = reader->macro;
    FOR_EACH(Macro, macro, hashes_get(&reader->macros, key_of_token(name))) {
        if (macro == outer || name.length != macro->name.length ||
            macro->name.start[name.length] != '(' || !sees_file(reader, macro->file->path))
            continue;
        is_macro = true;
        macro_read(macro);
        reader->macro = macro;
        int variadic = parameter_position(macro, (CToken){C_WORD, ".", 1, 0, false});
        for (int i = 0; (guint)i < macro->body->len; i++)
            if (passage_at(macro->body, i).token.kind == C_WORD &&
                !passage_has(macro->body, i - 1, "# . ->") &&
                parameter_position(macro, passage_at(macro->body, i).token) ==
                    (variadic ? MIN(position, variadic) : position))
                judge(reader, macro->body, passage_chain(macro->body, i),
                      (Value){value.carrier, value.word, value.field, value.depth + 1});
        reader->macro = outer;
    }
    return is_macro;
}

static bool is_whole_fill(const Passage *passage, int callee) {
    int length = passage_argument(passage, callee + 1, 3);
    if (!passage_has(passage, callee, "memset") || !passage_has(passage, length, "sizeof"))
        return false;
    for (int at = length; at < passage_at(passage, callee + 1).partner; at++)
        if (passage_has(passage, at, "- / . ->"))
            return false;
    return true;
}

static void hand_to_function(Reader *reader, const Passage *passage, int callee, int position,
                             Value value) {
    Graph *graph = reader->plan->graph;
    CToken name = passage_at(passage, callee).token;
    g_autofree char *spelling = g_strndup(name.start, name.length);
    bool is_atomic =
        position == 1 && (strstr(spelling, "atomic_") || g_str_has_prefix(spelling, "__sync_"));
    if (is_atomic || keeps_hands_off(spelling) || is_whole_fill(passage, callee))
        return;
    g_autoptr(GPtrArray) meanings = meanings_of(reader, passage, callee);
    Use use = use_of(reader, value.word);
    const Pointee *record = record_behind(value.carrier);
    bool is_known = false;
    for (guint i = 0; i < meanings->len; i++) {
        Carrier *function = ((Name *)meanings->pdata[i])->carrier;
        if (function->type->class != CLASS_FUNCTION ||
            (is_function(function) && !(function->symbol->flags & SYMBOL_DEFINED)))
            continue;
        is_known = true;
        const Carrier *formal = is_function(function) ? formal_of(function, position) : NULL;
        if (record && formal && record_behind(formal)) /* read_call compares them */
            continue;
        Call *call =
            graph_add_call(graph, function, MIN(position, POSITION_VARIADIC - 1), use.place);
        call->actuals[call->count] = (Actual){.carrier = value.carrier, .passing = PASSED_VARIADIC};
    }
    Handover handover = {record ? key_of_parameter(name, position, record) : 0, value.carrier, use};
    if (!is_known)
        g_array_append_val(reader->handovers, handover);
}

void settle_handovers(Reader *reader) {
    for (guint i = 0; reader->handovers && i < reader->handovers->len; i++) {
        Handover handover = g_array_index(reader->handovers, Handover, i);
        if (!handover.parameter || !hashes_get(&reader->parameters, handover.parameter))
            graph_add_use(reader->plan->graph, handover.carrier, handover.use);
    }
    g_clear_pointer(&reader->handovers, g_array_unref);
}

static bool is_operand_end(const Passage *passage, int index) {
    return passage_has_name(passage, index) || passage_has(passage, index, "]") ||
           passage_at(passage, index).token.kind == C_LITERAL;
}

static bool has_length_above(const Passage *passage, int callee, int after, uint64_t room) {
    for (int at = after + 1; at < passage_at(passage, callee + 1).partner; at++) {
        CToken token = passage_at(passage, at).token;
        if ((token.kind == C_LITERAL && g_ascii_strtoull(token.start, NULL, 0) > room) ||
            (c_token_is(token, "sizeof") && (passage_has(passage, at + 1, "* struct") ||
                                             passage_has(passage, at + 2, "* struct"))))
            return true;
    }
    return false;
}

/* A field matters once its address is taken, or its array is handed on with a greater length. */
static void judge_field(Reader *reader, const Passage *passage, Phrase phrase, Value value) {
    const Name *field = value.field;
    while (passage_has(passage, phrase.last + 1, "."))
        phrase = passage_grouped(passage, (Phrase){phrase.first, phrase.last + 2});
    bool is_element =
        passage_has(passage, phrase.last, "]") || passage_has(passage, phrase.last + 1, "-> [");
    bool has_address =
        passage_has(passage, phrase.first - 1, "&") && !is_operand_end(passage, phrase.first - 2);
    int callee = passage_callee(passage, phrase);
    if (is_element ||
        (callee >= 0 && hand_to_macros(reader, passage_at(passage, callee).token,
                                       passage_at(passage, phrase.first).position, value)))
        return;
    if (!has_address && (field->scope != SCOPE_ARRAY || callee < 0 ||
                         !has_length_above(passage, callee, phrase.last, field->size)))
        return;
    Graph *graph = reader->plan->graph;
    Member *member = catalog_allocate(graph->catalog, 1, sizeof *member);
    *member =
        (Member){graph_add_carrier(graph, hashes_get(&graph->types, key_of_void()), false),
                 catalog_format(graph->catalog, "%.*s", (int)value.word.length, value.word.start),
                 field->size, .place = use_of(reader, value.word).place};
    list_prepend(graph, &field->owner->members, member);
    judge(reader, passage, (Phrase){phrase.first - has_address, phrase.last},
          (Value){member->carrier, value.word, NULL, value.depth});
}

static bool is_only_tested(const Passage *passage, Phrase phrase) {
    int before = phrase.first - 1, after = phrase.last + 1;
    bool starts =
        passage_has(passage, before, "( && || ! == != < > <= >= ; , = return") || before < 0;
    bool ends = passage_has(passage, after, ") && || == != ? ; ,") || (guint)after == passage->len;
    return passage_has(passage, before, "sizeof") ||
           (passage_has(passage, before, ")") && passage_has(passage, before - 1, "void")) ||
           (passage_has(passage, before, "! == != && ||") && ends) ||
           (passage_has(passage, after, "== != && || ?") && starts) ||
           (passage_has(passage, after, ";") &&
            (passage_has(passage, before, "; { } else") || before < 0 ||
             (passage_has(passage, before, ")") &&
              passage_has(passage, passage_at(passage, before).partner - 1, "if for while"))));
}

static bool is_copied_to_its_like(Reader *reader, const Passage *passage, Phrase phrase,
                                  const Pointee *record) {
    if (!passage_has(passage, phrase.first - 1, "= return") ||
        !passage_has(passage, phrase.last + 1, ") , ; }"))
        return false;
    g_autoptr(GPtrArray) targets =
        meanings_of(reader, passage,
                    passage_has(passage, phrase.first - 1, "return")
                        ? phrase.first - 1
                        : passage_before_subscripts(passage, phrase.first - 2));
    return may_lead_to(targets, record);
}

static void read_meaning(Reader *reader, const Passage *passage, int index, const Name *name);

/* In a macro's body, only the argument tells whose field it is. */
static void read_field_of(Reader *reader, const Passage *passage, int index,
                          const Pointee *record) {
    Key word = key_of_token(passage_at(passage, index).token);
    if (hashes_seen(&reader->expanded,
                    hash_mix(hash_mix((uintptr_t)passage, index), (uintptr_t)record)))
        return;
    FOR_EACH(Name, name, hashes_get(&reader->plan->graph->names, word))
        if (name->owner && g_str_equal(name->owner->name, record->name))
            read_meaning(reader, passage, index, name);
}

static void judge(Reader *reader, const Passage *passage, Phrase phrase, Value value) {
    phrase = passage_grouped(passage, phrase);
    if (value.depth > DEEPEST_MACRO) {
        mark(reader, value.carrier, value.word);
        return;
    }
    if (value.field) {
        judge_field(reader, passage, phrase, value);
        return;
    }
    const Pointee *record = record_behind(value.carrier);
    bool is_element = passage_has(passage, phrase.last, "]");
    while (record && passage_has(passage, phrase.first - 1, "* &") &&
           !passage_has(passage, phrase.last + 1, ". ->"))
        phrase = passage_grouped(passage, (Phrase){phrase.first - 1, phrase.last});
    int callee = passage_callee(passage, phrase),
        position = passage_at(passage, phrase.first).position;
    if (record && reader->macro && passage_has(passage, phrase.last + 1, ". ->"))
        read_field_of(reader, passage, phrase.last + 2, record);
    if (record ? passage_has(passage, phrase.last + 1, ". ->")
               : !is_element && passage_has(passage, phrase.first - 1, "*") &&
                     passage_has(passage, phrase.first - 2, "; { } = ( ! ) ,") &&
                     !passage_has(passage, phrase.last + 1, "++ --"))
        return;
    if (!record && is_element) {
        mark(reader, value.carrier, value.word);
    } else if (callee >= 0) {
        if (!passage_has(passage, callee, "if while assert") &&
            !hand_to_macros(reader, passage_at(passage, callee).token, position, value))
            hand_to_function(reader, passage, callee, position, value);
    } else if (passage_has(passage, phrase.last + 1, "=")) {
        if (record ? !is_safe_source(reader, passage, phrase.last + 2, record)
                   : is_untyped(value.carrier) && !passage_has(passage, phrase.last + 2, "0 NULL"))
            mark(reader, value.carrier, value.word);
    } else if (!is_only_tested(passage, phrase) &&
               !(record && is_copied_to_its_like(reader, passage, phrase, record))) {
        mark(reader, value.carrier, value.word);
    }
}

static void declare(Reader *reader, CToken token, bool is_global, Carrier *carrier, Scope kind) {
    Name *name = catalog_allocate(reader->plan->catalog, 1, sizeof *name);
    *name = (Name){.carrier = carrier, .scope = kind};
    Hashes *scope = &reader->declared[is_global];
    Key word = key_of_token(token);
    List *names = hashes_get(scope, word);
    FOR_EACH(Name, other, names)
        if (other->carrier == name->carrier)
            return;
    list_prepend(reader->plan->graph, &names, name);
    hashes_put(scope, word, names);
}

static bool is_in_record(const Passage *passage, int open) {
    return passage_has(passage, open, "{") && (passage_has(passage, open - 1, "struct union") ||
                                               passage_has(passage, open - 2, "struct union"));
}

/* Declares the variables or the parameter that the type's name starts. False for any other form. */
static bool read_declaration(Reader *reader, const Passage *passage, int index, const Name *type) {
    const Pointee *record = record_behind(type->carrier);
    int first = index - passage_has(passage, index - 1, "struct union"), at = index + 1;
    int open = passage_at(passage, index).enclosing;
    while (passage_has(passage, first - 1, "const static register"))
        first--;
    bool is_parameter = passage_has(passage, open, "(") && passage_has_name(passage, open - 1) &&
                        passage_at(passage, open).enclosing < 0 && !reader->macro;
    if (is_in_record(passage, open) || passage_has(passage, first - 1, "typedef volatile extern"))
        return false;
    if (is_parameter)
        hashes_seen(&reader->parameters,
                    key_of_parameter(passage_at(passage, open - 1).token,
                                     passage_at(passage, index).position, record));
    for (;; at++) {
        while (passage_has(passage, at, "* const restrict"))
            at++;
        if (!passage_has_name(passage, at))
            break;
        declare(reader, passage_at(passage, at).token, open < 0, type->carrier, SCOPE_LOCAL);
        at = passage_chain(passage, at).last + 1;
        if (is_parameter)
            return !passage_has(passage, at, "(");
        if (passage_has(passage, at, "=") && !is_safe_source(reader, passage, at + 1, record))
            return false;
        if (!passage_has(passage, at, "= , ;"))
            return false;
        while ((guint)at < passage->len && !passage_has(passage, at, ", ;"))
            at = MAX(at, passage_at(passage, at).partner) + 1;
        if (!passage_has(passage, at, ","))
            return true;
    }
    if (passage_has(passage, open - 1, "sizeof"))
        return passage_at(passage, open).enclosing >= 0 &&
               !passage_has(passage, passage_at(passage, open).enclosing - 1,
                            "assert static_assert _Static_assert") &&
               !passage_has(passage, at + 1, "- == != < > <= >=");
    return passage_has(passage, at, ";") || (is_parameter && passage_has(passage, at - 1, "*")) ||
           (open == first - 1 && is_safe_source(reader, passage, open, record));
}

static void mark_signature(Reader *reader, const Carrier *function, CToken word) {
    FOR_EACH(Formal, formal, function->symbol->formals)
        if (formal->carrier->type->class >= CLASS_POINTER)
            mark_type(reader, formal->carrier->type, word);
}

/* The mark on the function itself lets any bytes in and out where it has a `void *`. */
static void read_call(Reader *reader, const Passage *passage, int index, Carrier *function) {
    CToken word = passage_at(passage, index).token;
    mark(reader, function, word);
    if (!passage_has(passage, index + 1, "(")) {
        if (passage_has(passage, index - 1, ")") &&
            !passage_has_name(passage, passage_at(passage, index - 1).partner - 1))
            mark_signature(reader, function, word);
        return;
    }
    FOR_EACH(Formal, formal, function->symbol->formals) {
        const Pointee *record = record_behind(formal->carrier);
        if (!record || !sees_definition(reader, record))
            continue;
        if (formal->position == POSITION_RESULT)
            judge(reader, passage, (Phrase){index, passage_at(passage, index + 1).partner},
                  (Value){.carrier = formal->carrier, .word = word});
        else if (!is_safe_source(reader, passage,
                                 passage_argument(passage, index + 1, (int)formal->position),
                                 record))
            mark_type(reader, formal->carrier->type, word);
    }
}

/* Another definition of a function that was parsed gets the same arguments. */
static void read_other_definition(Reader *reader, const Passage *passage, int index,
                                  const Carrier *function) {
    int close = passage_at(passage, index + 1).partner;
    if (!passage_has(passage, close + 1, "{"))
        return;
    const char *name = function->symbol->name;
    reader->is_allocator_code = strstr(name, "alloc") || strstr(name, "free");
    FOR_EACH(Formal, formal, function->symbol->formals) {
        int next = passage_argument(passage, index + 1, (int)formal->position + 1);
        CToken word = formal->position == POSITION_RESULT
                          ? c_token_first("return")
                          : passage_at(passage, next < 0 ? close - 1 : next - 2).token;
        declare(reader, word, false, formal->carrier, SCOPE_ALLOCATOR);
    }
}

static void read_return(Reader *reader, const Passage *passage, int index, const Name *result) {
    const Pointee *record = record_behind(result->carrier);
    bool is_safe =
        record
            ? !sees_definition(reader, record) || is_safe_source(reader, passage, index + 1, record)
            : !is_untyped(result->carrier) || passage_has(passage, index + 1, "0 NULL") ||
                  names_allocator(passage_at(passage, index + 1).token) ||
                  (result->scope == SCOPE_ALLOCATOR && reader->is_allocator_code);
    if (!is_safe)
        mark(reader, result->carrier, passage_at(passage, index).token);
}

static bool is_declarator(const Passage *passage, int index) {
    while (passage_has(passage, index - 1, "*"))
        index--;
    return passage_has_name(passage, index - 1);
}

static void read_meaning(Reader *reader, const Passage *passage, int index, const Name *name) {
    CToken word = passage_at(passage, index).token;
    const Pointee *record = record_behind(name->carrier);
    if (name->scope == SCOPE_TAG || name->scope == SCOPE_TYPEDEF) {
        if (sees_definition(reader, record) &&
            (!reader->file->is_plain_c || !read_declaration(reader, passage, index, name)))
            mark(reader, name->carrier, word);
    } else if (name->scope == SCOPE_FIELD || name->scope == SCOPE_ARRAY) {
        judge(reader, passage, passage_chain(passage, index),
              (Value){name->carrier, word, name, 0});
    } else if (is_function(name->carrier)) {
        if (!reader->file->is_plain_c)
            mark_signature(reader, name->carrier, word);
        if (!is_declarator(passage, index))
            read_call(reader, passage, index, name->carrier);
        else
            read_other_definition(reader, passage, index, name->carrier);
    } else if (c_token_is(word, "return")) {
        read_return(reader, passage, index, name);
    } else if (is_declarator(passage, index) || (record && !sees_definition(reader, record)) ||
               (name->carrier->type->class == CLASS_FUNCTION &&
                passage_has(passage, index + 1, "(")) ||
               (name->scope == SCOPE_ALLOCATOR && is_untyped(name->carrier) &&
                reader->is_allocator_code)) {
        return;
    } else if (reader->file->is_plain_c) {
        judge(reader, passage, passage_chain(passage, index),
              (Value){.carrier = name->carrier, .word = word});
    } else {
        mark(reader, name->carrier, word);
    }
}

void read_word(Reader *reader, const Passage *passage, int index) {
    if (!reader->handovers)
        reader->handovers = g_array_new(false, false, sizeof(Handover));
    g_autoptr(GPtrArray) meanings = meanings_of(reader, passage, index);
    for (guint i = 0; i < meanings->len; i++)
        read_meaning(reader, passage, index, meanings->pdata[i]);
    Key word = key_of_token(passage_at(passage, index).token);
    const List *macros = hashes_get(&reader->macros, word);
    if (!macros || hashes_seen(&reader->expanded, word))
        return;
    const Macro *outer = reader->macro;
    FOR_EACH(Macro, macro, macros) {
        if (!sees_file(reader, macro->file->path))
            continue;
        macro_read(macro);
        reader->macro = macro;
        for (guint i = 0; i < macro->body->len; i++)
            if (passage_at(macro->body, (int)i).token.kind == C_WORD)
                read_word(reader, macro->body, (int)i);
    }
    reader->macro = outer;
}

void read_foreign_word(Reader *reader, CToken word) {
    FOR_EACH(Name, name, hashes_get(&reader->plan->graph->names, key_of_token(word))) {
        if (name->scope != SCOPE_EXTERNAL && !(name->scope == SCOPE_FILE && reader->is_parsed &&
                                               sees_file(reader, name->place.file)))
            continue;
        mark(reader, name->carrier, word);
        if (is_function(name->carrier))
            mark_signature(reader, name->carrier, word);
    }
}
