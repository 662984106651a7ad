/* Runs the IR of one file, so that tests can compare it with what a compiler makes of the same
 * file.
 *
 * The program starts at `run` and shows its work by calling `trace(long)`. A variable is scribbled
 * on when it comes to life and when it dies, so a misplaced LIVE or DEAD changes the trace.
 */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "project/project.h"

typedef struct {
    const Unit *unit;
    char **globals;      /* by symbol; a function's entry is its Body, if it has one */
    GStringChunk *bytes; /* of variables, which are never given back */
} Machine;

typedef struct {
    Machine *machine;
    char **locals;
    int64_t *unnamed_arguments;
} Frame;

static const Type *type_of(const Frame *frame, TypeId id) {
    return unit_type(frame->machine->unit, id);
}

/* A value of such a type is the address of its bytes. */
static bool is_aggregate(const Type *type) {
    return type_is_record(type) || type->kind == TYPE_ARRAY;
}

static int64_t wrap(int64_t value, unsigned bits, bool is_signed) {
    unsigned spare = bits && bits < 64 ? 64 - bits : 0;
    uint64_t high = (uint64_t)value << spare;
    return is_signed ? (int64_t)high >> spare : (int64_t)(high >> spare);
}

static char *new_object(Machine *machine, size_t size) {
    g_autofree char *zeros = g_malloc0(size + 32);
    char *start = g_string_chunk_insert_len(machine->bytes, zeros, size + 32);
    return start + (-(uintptr_t)start & 15);
}

static int64_t value_of(Frame *frame, Operand operand);

static char *address_of(Frame *frame, PlaceId id) {
    const Unit *unit = frame->machine->unit;
    const Place *place = unit_place(unit, id);
    switch (place->kind) {
    case PLACE_LOCAL:
        return frame->locals[place->local.index];
    case PLACE_GLOBAL:
        return frame->machine->globals[place->symbol.index];
    case PLACE_DEREF:
        return (char *)value_of(frame, (Operand){.kind = OPERAND_PLACE, .place = place->base});
    case PLACE_FIELD:
        return address_of(frame, place->base) + unit_field(unit, place->field)->bit_offset / 8;
    default:
        return address_of(frame, place->base) +
               value_of(frame, place->subscript) * (int64_t)type_of(frame, place->type)->size;
    }
}

typedef struct {
    unsigned first, count;
} Bits;

static Bits bits_of(Frame *frame, const Place *place) {
    const Field *field =
        place->kind == PLACE_FIELD ? unit_field(frame->machine->unit, place->field) : NULL;
    if (field && field->bit_width)
        return (Bits){field->bit_offset % 8, field->bit_width};
    return (Bits){0, 8 * MIN(type_of(frame, place->type)->size, 8)};
}

static int64_t load(Frame *frame, PlaceId id) {
    const Place *place = unit_place(frame->machine->unit, id);
    const Type *type = type_of(frame, place->type);
    if (is_aggregate(type))
        return (int64_t)address_of(frame, id);
    Bits bits = bits_of(frame, place);
    unsigned __int128 word = 0;
    memcpy(&word, address_of(frame, id), (bits.first + bits.count + 7) / 8);
    return wrap((int64_t)(word >> bits.first), bits.count, type->is_signed);
}

static void store(Frame *frame, PlaceId id, int64_t value) {
    const Place *place = unit_place(frame->machine->unit, id);
    const Type *type = type_of(frame, place->type);
    char *address = address_of(frame, id);
    if (is_aggregate(type)) {
        if (value)
            memmove(address, (char *)value, type->size);
        return;
    }
    Bits bits = bits_of(frame, place);
    size_t size = (bits.first + bits.count + 7) / 8;
    unsigned __int128 word = 0, mask = (((unsigned __int128)1 << bits.count) - 1) << bits.first;
    memcpy(&word, address, size);
    word = (word & ~mask) | ((unsigned __int128)value << bits.first & mask);
    memcpy(address, &word, size);
}

static int64_t value_of(Frame *frame, Operand operand) {
    switch (operand.kind) {
    case OPERAND_INTEGER:
        return operand.integer;
    case OPERAND_PLACE:
        return load(frame, operand.place);
    case OPERAND_STRING:
        return (int64_t)unit_string(frame->machine->unit, operand.string);
    case OPERAND_SYMBOL:
        return (int64_t)frame->machine->globals[operand.symbol.index];
    default:
        return 0;
    }
}

static int64_t compute(Frame *frame, Operand left, Operator operation, Operand right) {
    const Type *type = type_of(frame, left.type);
    int64_t a = value_of(frame, left), b = value_of(frame, right);
    __int128 x = type->is_signed ? (__int128)a : (uint64_t)a;
    __int128 y = type_of(frame, right.type)->is_signed ? (__int128)b : (uint64_t)b;
    switch (operation) {
    case OPERATOR_ADD:
        return (int64_t)(x + y);
    case OPERATOR_SUBTRACT:
        return (int64_t)(x - y) / (type->kind == TYPE_POINTER
                                       ? MAX((int64_t)type_of(frame, type->target)->size, 1)
                                       : 1);
    case OPERATOR_MULTIPLY:
        return (int64_t)((uint64_t)a * b);
    case OPERATOR_DIVIDE:
        return (int64_t)(x / y);
    case OPERATOR_REMAINDER:
        return (int64_t)(x % y);
    case OPERATOR_AND:
        return a & b;
    case OPERATOR_OR:
        return a | b;
    case OPERATOR_XOR:
        return a ^ b;
    case OPERATOR_SHIFT_LEFT:
        return (int64_t)((uint64_t)a << b);
    case OPERATOR_SHIFT_RIGHT:
        return (int64_t)(x >> b);
    default:
        return (bool[]){x == y, x != y, x<y, x <= y, x> y, x >= y}[operation - OPERATOR_EQUAL];
    }
}

static int64_t run_body(Machine *machine, const Body *body, int64_t *arguments);

static int64_t call(Frame *frame, const Statement *statement) {
    const Unit *unit = frame->machine->unit;
    g_autofree int64_t *values = g_new0(int64_t, statement->arguments.count + 1);
    for (uint32_t i = 0; i < statement->arguments.count; i++)
        values[i] = value_of(frame, unit->arguments[statement->arguments.first + i].value);
    const Body *body = (const Body *)value_of(frame, statement->a);
    if (body)
        return run_body(frame->machine, body, values);
    const char *name = unit_string(unit, unit_symbol(unit, statement->a.symbol)->name);
    if (!g_str_equal(name, "trace"))
        g_error("%s has no body", name);
    return printf("%" PRId64 "\n", values[0]);
}

static void execute(Frame *frame, const Statement *statement) {
    PlaceId target = statement->target;
    int64_t value = 0, **list = NULL;
    if (statement->kind >= STATEMENT_VA_START && statement->kind <= STATEMENT_VA_ARG)
        list = (int64_t **)value_of(frame, statement->a);
    switch (statement->kind) {
    case STATEMENT_COPY:
    case STATEMENT_CONVERT:
        value = value_of(frame, statement->a);
        break;
    case STATEMENT_ADDRESS:
        value = (int64_t)address_of(frame, statement->a.place);
        break;
    case STATEMENT_BINARY:
        value = compute(frame, statement->a, statement->operation, statement->b);
        break;
    case STATEMENT_OFFSET:
        value = value_of(frame, statement->b) *
                MAX((int64_t)type_of(frame, type_of(frame, statement->a.type)->target)->size, 1);
        value =
            value_of(frame, statement->a) + (statement->operation == OPERATOR_ADD ? value : -value);
        break;
    case STATEMENT_CALL:
        value = call(frame, statement);
        break;
    case STATEMENT_VA_START:
        *list = frame->unnamed_arguments;
        break;
    case STATEMENT_VA_COPY:
        *list = *(int64_t **)value_of(frame, statement->b);
        break;
    case STATEMENT_VA_ARG:
        value = *(*list)++;
        break;
    case STATEMENT_OPAQUE:
        g_error("line %u is opaque", statement->span.line);
    default:
        memset(address_of(frame, target), statement->kind == STATEMENT_ZERO ? 0 : 0x5a,
               type_of(frame, unit_place(frame->machine->unit, target)->type)->size);
        return;
    }
    if (target.index)
        store(frame, target, value);
}

static BlockId next_block(Frame *frame, const Block *block) {
    if (block->exit == EXIT_NEVER)
        g_error("line %u is reached", block->span.line);
    if (block->exit == EXIT_SWITCH) {
        uint64_t value = value_of(frame, block->a);
        const Case *cases = frame->machine->unit->cases + block->cases.first;
        for (const Case *row = cases; row < cases + block->cases.count; row++)
            if (value - row->low <= (uint64_t)row->high - row->low)
                return row->block;
        return block->otherwise;
    }
    bool holds = block->exit == EXIT_JUMP || compute(frame, block->a, block->operation, block->b);
    return holds ? block->next : block->otherwise;
}

static int64_t run_body(Machine *machine, const Body *body, int64_t *arguments) {
    const Unit *unit = machine->unit;
    if (body->flaw.index)
        g_error("%s", unit_string(unit, body->flaw));
    g_autofree char **locals = g_new(char *, body->locals.count);
    Frame frame = {machine, locals, arguments + body->parameter_count};
    for (LocalId id = {0}; id.index < body->locals.count; id.index++)
        locals[id.index] =
            new_object(machine, type_of(&frame, body_local(unit, body, id)->type)->size);
    PlaceId result = {0};
    for (PlaceId id = {body->places.first}; id.index < body->places.first + body->places.count;
         id.index++) {
        const Place *place = unit_place(unit, id);
        if (place->kind == PLACE_LOCAL && place->local.index == RESULT_LOCAL)
            result = id;
        else if (place->kind == PLACE_LOCAL && place->local.index <= body->parameter_count)
            store(&frame, id, arguments[place->local.index - FIRST_PARAMETER]);
    }
    for (BlockId at = {0};;) {
        const Block *block = body_block(unit, body, at);
        for (uint32_t i = 0; i < block->statements.count; i++)
            execute(&frame, &unit->statements[block->statements.first + i]);
        if (block->exit == EXIT_RETURN)
            return result.index ? load(&frame, result) : 0;
        at = next_block(&frame, block);
    }
}

static void run_unit(const Unit *unit) {
    g_autofree char **globals = g_new0(char *, unit->symbols_count);
    g_autoptr(GStringChunk) bytes = g_string_chunk_new(1 << 16);
    Machine machine = {unit, globals, bytes};
    for (uint32_t i = 1; i < unit->symbols_count; i++)
        if (!unit->symbols[i].is_function)
            globals[i] = new_object(&machine, unit_type(unit, unit->symbols[i].type)->size);
    for (uint32_t i = 0; i < unit->bodies_count; i++)
        globals[unit->bodies[i].symbol.index] = (char *)&unit->bodies[i];
    for (const Initial *row = unit->initials; row < unit->initials + unit->initials_count; row++) {
        int64_t value = value_of(&(Frame){.machine = &machine}, row->value);
        memcpy(globals[row->symbol.index] + row->offset, &value, sizeof value);
    }
    for (const Body *body = unit->bodies; body < unit->bodies + unit->bodies_count; body++)
        if (g_str_equal(unit_string(unit, unit_symbol(unit, body->symbol)->name), "run"))
            run_body(&machine, body, (int64_t[]){0});
}

int main(G_GNUC_UNUSED int count, char **words) {
    ProjectInputs inputs = {.paths = (const char *[]){words[1], NULL},
                            .flags = (const char *const *)words + 2};
    g_autoptr(Project) project = project_open(&inputs, NULL);
    const LoadedProject *loaded = project_load(project, &(LoadOptions){.jobs = 1});
    if (loaded->problem_count)
        g_error("%u: %s", loaded->problems->line, loaded->problems->cause);
    setvbuf(stdout, NULL, _IOLBF, 0); /* a failure leaves the trace up to it */
    run_unit(loaded->units[0]);
    return 0;
}
