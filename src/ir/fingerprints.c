/* A record counts by its name alone, as other units may see it as incomplete; the fields that a
 * body uses count with their offsets and types. */
#include "ir/fingerprints.h"

#include <glib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct {
    Unit unit;
    uint64_t *types, *places; /* hashes by row; a type's is 0 until it is needed */
    StringId file;            /* of the last span, which nearly always is that of the next */
    uint64_t file_hash;
} Hasher;

#define MIX(...) XXH3_64bits((const uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}))

static uint64_t hash_string(const Hasher *hasher, StringId id) {
    const char *text = unit_string(&hasher->unit, id);
    return id.index ? XXH3_64bits(text, strlen(text)) : 0;
}

static uint64_t hash_span(Hasher *hasher, Span span) {
    if (span.file.index != hasher->file.index) {
        hasher->file = span.file;
        hasher->file_hash = hash_string(hasher, span.file);
    }
    return hasher->file_hash ^
           ((uint64_t)span.line << 32 | (uint64_t)span.column << 16 | span.length);
}

static uint64_t hash_type(Hasher *hasher, TypeId id) {
    if (!id.index || hasher->types[id.index])
        return hasher->types[id.index];
    const Type *type = unit_type(&hasher->unit, id);
    uint64_t hash = MIX(type->kind, type->is_const, type->is_signed, type->is_variadic,
                        type_is_record(type) ? 0 : type->size, hash_string(hasher, type->name),
                        hash_string(hasher, type->tags), hash_type(hasher, type->target));
    for (uint32_t i = 0; type->kind == TYPE_FUNCTION && i < type->members.count; i++)
        hash = MIX(hash, hash_type(hasher, hasher->unit.fields[type->members.first + i].type));
    return hasher->types[id.index] = hash;
}

static uint64_t hash_symbol(Hasher *hasher, SymbolId id) {
    const Symbol *symbol = unit_symbol(&hasher->unit, id);
    return MIX(hash_string(hasher, symbol->name), symbol->is_internal);
}

static uint64_t hash_operand(Hasher *hasher, Operand operand) {
    uint64_t value = 0;
    switch (operand.kind) {
    case OPERAND_NONE:
        return 0;
    case OPERAND_SYMBOL:
        return hash_symbol(hasher, operand.symbol);
    case OPERAND_INTEGER:
        value = operand.integer;
        break;
    case OPERAND_PLACE:
        value = hasher->places[operand.place.index];
        break;
    case OPERAND_STRING:
        value = hash_string(hasher, operand.string);
        break;
    }
    return MIX(value, hash_type(hasher, operand.type) + operand.kind);
}

/* Its base and its subscript are earlier rows. */
static uint64_t hash_place(Hasher *hasher, const Place *place) {
    uint64_t own = place->local.index;
    if (place->kind == PLACE_GLOBAL) {
        own = hash_symbol(hasher, place->symbol);
    } else if (place->kind == PLACE_FIELD) {
        const Field *field = unit_field(&hasher->unit, place->field);
        own = MIX(hash_string(hasher, field->name), hash_string(hasher, field->attributes),
                  field->bit_offset, field->bit_width);
    }
    return MIX(place->kind, own, hash_type(hasher, place->type), hasher->places[place->base.index],
               hash_operand(hasher, place->subscript));
}

static uint64_t hash_statement(Hasher *hasher, const Statement *statement) {
    uint64_t hash = MIX(statement->kind, statement->is_unsafe, statement->operation,
                        hasher->places[statement->target.index], hash_operand(hasher, statement->a),
                        hash_operand(hasher, statement->b), hash_span(hasher, statement->span));
    for (uint32_t i = 0; i < statement->arguments.count; i++) {
        const Argument *argument = &hasher->unit.arguments[statement->arguments.first + i];
        hash = MIX(hash, hash_operand(hasher, argument->value), hash_span(hasher, argument->span));
    }
    return hash;
}

static uint64_t hash_block(Hasher *hasher, const Block *block) {
    uint64_t hash = MIX(block->exit, block->operation, block->is_negated, block->is_unsafe,
                        block->next.index, block->otherwise.index, hash_operand(hasher, block->a),
                        hash_operand(hasher, block->b), hash_span(hasher, block->span));
    for (uint32_t i = 0; i < block->statements.count; i++)
        hash = MIX(hash,
                   hash_statement(hasher, &hasher->unit.statements[block->statements.first + i]));
    for (uint32_t i = 0; i < block->cases.count; i++) {
        const Case *row = &hasher->unit.cases[block->cases.first + i];
        hash = MIX(hash, row->low, row->high, row->block.index, hash_span(hasher, row->span));
    }
    return hash;
}

static uint64_t hash_body(Hasher *hasher, const Body *body) {
    uint64_t hash = MIX(hash_symbol(hasher, body->symbol), body->parameter_count,
                        hash_string(hasher, body->flaw));
    for (LocalId id = {0}; id.index < body->locals.count; id.index++) {
        const Local *local = body_local(&hasher->unit, body, id);
        hash = MIX(hash, hash_string(hasher, local->name), hash_string(hasher, local->attributes),
                   hash_type(hasher, local->type), unit_type(&hasher->unit, local->type)->size,
                   local->is_volatile, hash_span(hasher, local->span));
    }
    for (BlockId id = {0}; id.index < body->blocks.count; id.index++)
        hash = MIX(hash, hash_block(hasher, body_block(&hasher->unit, body, id)));
    return hash;
}

void set_fingerprints(const Unit *unit, Body *bodies) {
    g_autofree uint64_t *types = g_new0(uint64_t, unit->types_count);
    g_autofree uint64_t *places = g_new0(uint64_t, unit->places_count);
    Hasher hasher = {.unit = *unit, .types = types, .places = places};
    for (uint32_t i = 1; i < unit->places_count; i++)
        places[i] = hash_place(&hasher, &unit->places[i]);
    for (uint32_t i = 0; i < unit->bodies_count; i++)
        bodies[i].fingerprint = hash_body(&hasher, &bodies[i]);
}
