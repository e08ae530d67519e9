// The layout of LLVM's types, in cells and in memory.
#pragma once

#include "ir/libllvm/llvm.h"
#include "oracles/interpreter/machine/cell.h"

enum { VALUE_CELL_LIMIT = 1 << 20, INTEGER_BIT_LIMIT = 1 << 16 };

enum type_kind {
    TYPE_VOID, // Also tokens, labels and metadata: they take no cells.
    TYPE_INTEGER,
    TYPE_FLOAT,
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_OTHER,
};

struct float_format {
    unsigned bits;
    unsigned precision; // With the leading one.
    unsigned exponent_bits;
    bool explicit_one; // x86_fp80 stores its leading one.
};

extern const struct float_format float_half, float_bfloat, float_single, float_double,
    float_extended, float_quad;

struct field {
    const struct type *type;
    uint64_t offset; // In bytes.
    uint64_t cell;
};

// A vector has the kind, bits and words of its lanes. A scalar has one lane.
struct type {
    enum type_kind kind;
    LLVMTypeRef llvm;
    bool is_vector;
    bool is_sized;        // It has a fixed size in memory.
    bool is_modelled;     // Values of it can be held in cells.
    bool holds_reference; // Some part is a pointer that a collector manages.
    unsigned bits, words; // Of a lane.
    unsigned lanes;
    uint64_t cells;
    uint64_t size, stride, alignment; // The bytes that a store writes, and that an element takes.
    const struct float_format *format;
    const struct type *scalar;
    uint64_t count;             // Of an aggregate's elements.
    const struct type *element; // Of an array.
    struct field *fields;       // Of a struct.
};

struct machine;

const struct type *vm_type(struct machine *vm, LLVMTypeRef llvm);
const struct type *vm_type_of(struct machine *vm, LLVMValueRef value);
const struct type *vm_integer_type(struct machine *vm, unsigned bits);
const struct type *vm_pointer_type(struct machine *vm);

// Fill a value with poison, or with cells of `taint` whose every bit is unfixed.
void vm_fill_poison(const struct type *type, cell *out, uint32_t origin);
void vm_fill_unfixed(const struct type *type, cell *out, struct taint taint);

static inline bool is_aggregate(const struct type *type) {
    return type->kind == TYPE_ARRAY || type->kind == TYPE_STRUCT;
}

static inline struct field field_of(const struct type *type, uint64_t index) {
    if (type->kind == TYPE_STRUCT)
        return type->fields[index];
    return (struct field){type->element, index * type->element->stride,
                          index * type->element->cells};
}

// How many bits of a lane lie in its `word`th cell.
static inline unsigned word_bits(const struct type *type, unsigned word) {
    return MIN(type->bits - 64 * word, 64);
}
