/* Prints the IR in a notation close to C. A name stands for one local of its body. */
#include "ir/print.h"

#include <glib.h>
#include <inttypes.h>

typedef struct {
    const Unit *unit;
    const Body *body;
    GHashTable *first_locals; /* by name: later ones of that name get their number too */
    FILE *out;
} Printer;

static const char *const OPERATORS[] = {"+",  "-",  "*",  "/",  "%", "&",  "|", "^",
                                        "<<", ">>", "==", "!=", "<", "<=", ">", ">="};

static void put(const Printer *printer, const char *text) {
    fputs(text, printer->out);
}

/* The user's text may hold control characters. */
static void put_string(const Printer *printer, StringId id) {
    g_autofree char *escaped = g_strescape(unit_string(printer->unit, id), NULL);
    put(printer, escaped);
}

static void put_tags(const Printer *printer, StringId tags) {
    if (!tags.index)
        return;
    put(printer, "<");
    put_string(printer, tags);
    put(printer, ">");
}

static void put_type(const Printer *printer, TypeId id) {
    const Type *type = unit_type(printer->unit, id);
    if (type->is_const && type->kind != TYPE_ARRAY)
        put(printer, "const ");
    switch ((TypeKind)type->kind) {
    case TYPE_VOID:
    case TYPE_BOOL:
        put(printer, type->kind == TYPE_VOID ? "void" : "bool");
        return;
    case TYPE_INTEGER:
    case TYPE_FLOAT:
        put(printer, type->kind == TYPE_FLOAT ? "f" : type->is_signed ? "i" : "u");
        fprintf(printer->out, "%" PRIu64, type->size * 8);
        return;
    case TYPE_STRUCT:
    case TYPE_UNION:
        put(printer, type->kind == TYPE_STRUCT ? "struct " : "union ");
        put_string(printer, type->name);
        return;
    case TYPE_POINTER:
        put(printer, "*");
        put_tags(printer, type->tags);
        break;
    case TYPE_ARRAY: {
        uint64_t element = unit_type(printer->unit, type->target)->size;
        fprintf(printer->out, "[%.0" PRIu64 "]", element ? type->size / element : 0);
        break;
    }
    case TYPE_FUNCTION:
        put(printer, "fn(");
        for (uint32_t i = 0; i < type->members.count; i++) {
            put(printer, i ? ", " : "");
            put_type(printer, printer->unit->fields[type->members.first + i].type);
        }
        put(printer, !type->is_variadic ? ") " : type->members.count ? ", ...) " : "...) ");
        break;
    }
    put_type(printer, type->target);
}

static void put_local(const Printer *printer, LocalId id) {
    StringId name = body_local(printer->unit, printer->body, id)->name;
    if (id.index == RESULT_LOCAL) {
        put(printer, "result");
        return;
    }
    put_string(printer, name);
    gpointer first = g_hash_table_lookup(printer->first_locals, GUINT_TO_POINTER(name.index));
    if (!name.index || GPOINTER_TO_UINT(first) != id.index)
        fprintf(printer->out, "%%%u", id.index);
}

static void put_symbol(const Printer *printer, SymbolId id) {
    const Symbol *symbol = unit_symbol(printer->unit, id);
    put(printer, symbol->is_function ? "" : "@");
    put_string(printer, symbol->name);
    if (!symbol->name.index)
        fprintf(printer->out, "%u:%u", symbol->span.line, symbol->span.column);
}

static void put_operand(const Printer *printer, Operand operand);

static void put_place(const Printer *printer, PlaceId id, bool has_suffix) {
    const Place *place = unit_place(printer->unit, id);
    switch ((PlaceKind)place->kind) {
    case PLACE_LOCAL:
        put_local(printer, place->local);
        break;
    case PLACE_GLOBAL:
        put_symbol(printer, place->symbol);
        break;
    case PLACE_DEREF:
        put(printer, has_suffix ? "(*" : "*");
        put_place(printer, place->base, false);
        put(printer, has_suffix ? ")" : "");
        break;
    case PLACE_FIELD: {
        StringId name = unit_field(printer->unit, place->field)->name;
        put_place(printer, place->base, true);
        put(printer, name.index ? "." : "._");
        put_string(printer, name);
        break;
    }
    case PLACE_INDEX:
        put_place(printer, place->base, true);
        put(printer, "[");
        put_operand(printer, place->subscript);
        put(printer, "]");
        break;
    }
}

static void put_operand(const Printer *printer, Operand operand) {
    switch ((OperandKind)operand.kind) {
    case OPERAND_INTEGER:
        fprintf(printer->out, "%" PRId64, operand.integer);
        break;
    case OPERAND_PLACE:
        put_place(printer, operand.place, false);
        break;
    case OPERAND_STRING:
        put(printer, "\"");
        put_string(printer, operand.string);
        put(printer, "\"");
        break;
    case OPERAND_SYMBOL:
        put(printer, unit_symbol(printer->unit, operand.symbol)->is_function ? "" : "&");
        put_symbol(printer, operand.symbol);
        break;
    case OPERAND_UNKNOWN:
        put(printer, "?");
        break;
    case OPERAND_NONE:
        break;
    }
}

static void put_operation(const Printer *printer, Operand a, Operator operation, Operand b) {
    put_operand(printer, a);
    fprintf(printer->out, " %s ", OPERATORS[operation]);
    put_operand(printer, b);
}

static void put_statement(const Printer *printer, const Statement *statement) {
    static const char *const WORDS[] = {
        [STATEMENT_COPY] = "",
        [STATEMENT_CONVERT] = "convert ",
        [STATEMENT_ADDRESS] = "&",
        [STATEMENT_BINARY] = "",
        [STATEMENT_OFFSET] = "offset ",
        [STATEMENT_ZERO] = "zero",
        [STATEMENT_CALL] = "call ",
        [STATEMENT_VA_START] = "va_start ",
        [STATEMENT_VA_COPY] = "va_copy ",
        [STATEMENT_VA_ARG] = "va_arg ",
        [STATEMENT_OPAQUE] = "opaque",
        [STATEMENT_LIVE] = "live ",
        [STATEMENT_DEAD] = "dead ",
    };
    StatementKind kind = statement->kind;
    if (kind == STATEMENT_LIVE || kind == STATEMENT_DEAD) {
        put(printer, WORDS[kind]);
        put_place(printer, statement->target, false);
        return;
    }
    if (statement->target.index) {
        put_place(printer, statement->target, false);
        put(printer, " = ");
    }
    put(printer, statement->is_cleanup ? "cleanup " : WORDS[kind]);
    if (kind == STATEMENT_BINARY || kind == STATEMENT_OFFSET) {
        put_operation(printer, statement->a, statement->operation, statement->b);
        return;
    }
    put_operand(printer, statement->a);
    put(printer, statement->b.kind ? ", " : "");
    put_operand(printer, statement->b);
    if (kind != STATEMENT_CALL && kind != STATEMENT_OPAQUE)
        return;
    put(printer, "(");
    for (uint32_t i = 0; i < statement->arguments.count; i++) {
        put(printer, i ? ", " : "");
        put_operand(printer, printer->unit->arguments[statement->arguments.first + i].value);
    }
    put(printer, ")");
}

static void put_exit(const Printer *printer, const Block *block) {
    switch ((ExitKind)block->exit) {
    case EXIT_JUMP:
        fprintf(printer->out, "jump b%u", block->next.index);
        break;
    case EXIT_BRANCH:
        put(printer, "branch ");
        put_operation(printer, block->a, block->operation, block->b);
        fprintf(printer->out, " ? b%u : b%u", block->next.index, block->otherwise.index);
        break;
    case EXIT_SWITCH:
        put(printer, "switch ");
        put_operand(printer, block->a);
        for (uint32_t i = 0; i < block->cases.count; i++) {
            const Case *row = &printer->unit->cases[block->cases.first + i];
            fprintf(printer->out, ", %" PRId64, row->low);
            if (row->high != row->low)
                fprintf(printer->out, " ... %" PRId64, row->high);
            fprintf(printer->out, ": b%u", row->block.index);
        }
        fprintf(printer->out, ", else b%u", block->otherwise.index);
        break;
    case EXIT_RETURN:
    case EXIT_NEVER:
        put(printer, block->exit == EXIT_RETURN ? "return" : "never");
        break;
    }
}

static void end_line(const Printer *printer, Span span) {
    if (span.line)
        fprintf(printer->out, "  // %u:%u+%u%s", span.line, span.column, span.length,
                span.in_macro ? " macro" : "");
    put(printer, "\n");
}

static void put_locals(const Printer *printer) {
    for (LocalId id = {0}; id.index < printer->body->locals.count; id.index++) {
        const Local *local = body_local(printer->unit, printer->body, id);
        gpointer name = GUINT_TO_POINTER(local->name.index);
        if (!g_hash_table_contains(printer->first_locals, name))
            g_hash_table_insert(printer->first_locals, name, GUINT_TO_POINTER(id.index));
        bool is_parameter = id.index && id.index <= printer->body->parameter_count;
        put(printer, is_parameter ? "    parameter " : "    local ");
        put_local(printer, id);
        put_tags(printer, local->attributes);
        put(printer, ": ");
        put_type(printer, local->type);
        put(printer, "\n");
    }
}

static void body_print(const Unit *unit, const Body *body, FILE *out) {
    g_autoptr(GHashTable) first_locals = g_hash_table_new(NULL, NULL);
    Printer printer = {unit, body, first_locals, out};
    put(&printer, "\nfunction ");
    put_symbol(&printer, body->symbol);
    end_line(&printer, unit_symbol(unit, body->symbol)->span);
    put_locals(&printer);
    if (body->flaw.index) {
        put(&printer, "    flaw: ");
        put_string(&printer, body->flaw);
        put(&printer, "\n");
    }
    for (BlockId id = {0}; id.index < body->blocks.count; id.index++) {
        const Block *block = body_block(unit, body, id);
        fprintf(out, "b%u:\n", id.index);
        for (uint32_t i = 0; i < block->statements.count; i++) {
            const Statement *statement = &unit->statements[block->statements.first + i];
            put(&printer, "    ");
            put_statement(&printer, statement);
            end_line(&printer, statement->span);
        }
        put(&printer, "    ");
        put_exit(&printer, block);
        end_line(&printer, block->span);
    }
}

static void put_parameters(const Printer *printer, const char *verb, uint32_t parameters) {
    for (unsigned position = 1; parameters; position++, parameters >>= 1)
        if (parameters & 1)
            fprintf(printer->out, ", %s %u", verb, position);
}

static void put_allocation(const Printer *printer, const Allocation *allocation) {
    put_parameters(printer, "takes", allocation->takes);
    put_parameters(printer, "holds", allocation->holds);
    put(printer, allocation->family.index ? ", family " : "");
    put_string(printer, allocation->family);
    put(printer, allocation->releaser.index ? ", released by " : "");
    put_string(printer, allocation->releaser);
    if (allocation->released_argument > 1)
        fprintf(printer->out, " as argument %u", allocation->released_argument);
    put(printer, allocation->has_more_releasers ? " and others" : "");
}

static void put_declaration(const Printer *printer, SymbolId id) {
    const Symbol *symbol = unit_symbol(printer->unit, id);
    put(printer, "symbol ");
    put_symbol(printer, id);
    put_tags(printer, symbol->attributes);
    put(printer, ": ");
    put_type(printer, symbol->type);
#define FLAG(member, word) put(printer, symbol->member ? ", " word : "")
    FLAG(is_internal, "internal");
    FLAG(is_defined, "defined");
    FLAG(is_weak, "weak");
    FLAG(is_inline, "inline");
    FLAG(is_from_system, "system");
    FLAG(is_noreturn, "noreturn");
    FLAG(returns_twice, "returns twice");
    FLAG(is_pure, "pure");
    FLAG(takes_format, "format");
    FLAG(allocation.is_malloc, "malloc");
    FLAG(allocation.has_alloc_size, "alloc size");
    FLAG(allocation.returns_nonnull, "returns nonnull");
    FLAG(allocation.returns_owned, "returns owned");
#undef FLAG
    put_allocation(printer, &symbol->allocation);
    put(printer, "\n");
}

void unit_print(const Unit *unit, FILE *out) {
    Printer printer = {.unit = unit, .out = out};
    put(&printer, "unit ");
    put_string(&printer, unit->file);
    put(&printer, "\n");
    for (SymbolId id = {1}; id.index < unit->symbols_count; id.index++)
        put_declaration(&printer, id);
    for (const Initial *row = unit->initials; row < unit->initials + unit->initials_count; row++) {
        put(&printer, "initial ");
        put_symbol(&printer, row->symbol);
        fprintf(out, "+%" PRIu64 "%s", row->offset, row->field.index ? " ." : "");
        put_string(&printer, unit_field(unit, row->field)->name);
        put(&printer, " = ");
        put_operand(&printer, row->value);
        put(&printer, "\n");
    }
    for (uint32_t i = 0; i < unit->bodies_count; i++)
        body_print(unit, &unit->bodies[i], out);
    put(&printer, "\n");
}
