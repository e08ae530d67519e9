// What the parts of the C writer share. Every text that they return lives as long as the writer.
#pragma once

#include "ir/c_source/c_source.h"

typedef struct c_writer {
    struct c_style style;
    LLVMTargetDataRef layout;
    GStringChunk *texts;
    GString *typedefs;
    GHashTable *defined; // The names in `typedefs`.
    GHashTable *names;   // By value or by aggregate type.
    GPtrArray *headers;
    GPtrArray *globals; // The variables that have been mentioned.
    GString *body;      // Of the function that is being written.
    LLVMValueRef function;
    unsigned serial;
    const char *refusal;
    bool needs_c23;
} c_writer;

// writer.c

const char *c_text(c_writer *writer, const char *format, ...) G_GNUC_PRINTF(2, 3);
void c_statement(c_writer *writer, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Gives up. It returns a placeholder, so that callers need not stop.
const char *c_refuse(c_writer *writer, const char *what);

// Of a function, variable, argument, instruction or block.
const char *c_name(c_writer *writer, LLVMValueRef value);

// `list` with ", " and `item` after it, or `item` alone.
const char *c_listed(c_writer *writer, const char *list, const char *item);

// types.c: integers are unsigned, a pointer is a char *, and a vector of i1 has bytes of 0 or 1.

const char *c_type(c_writer *writer, LLVMTypeRef type);

// The signed integers with the lanes and the lane width of `type`.
const char *c_signed_type(c_writer *writer, LLVMTypeRef type);

// A scalar integer type.
const char *c_integer_type(c_writer *writer, unsigned bits, bool is_signed);

// The type through which any memory with that alignment may be read as `type`.
const char *c_access_type(c_writer *writer, LLVMTypeRef type, unsigned alignment);

// A struct of the size of `type` that the psABI passes and returns in memory.
const char *c_memory_struct(c_writer *writer, LLVMTypeRef type, unsigned alignment);

// Declares an object: "u32 g1[4]".
const char *c_object(c_writer *writer, LLVMTypeRef type, const char *name, unsigned alignment);

// Whether the C type has no bytes besides those that IR loads and stores.
bool c_has_same_size(LLVMTypeRef type);

// Of the type's literals and of its functions in libm, or NULL where it has none.
const char *c_literal_suffix(LLVMTypeRef type);
const char *c_libm_suffix(LLVMTypeRef type);

// values.c

// An expression that can follow a cast or stand beside a binary operator.
const char *c_value(c_writer *writer, LLVMValueRef value);

// The same for an operand of an operation, hidden as the style says.
const char *c_operand(c_writer *writer, LLVMValueRef operation, unsigned index);

const char *c_object_initializer(c_writer *writer, LLVMValueRef constant);
const char *c_string_literal(c_writer *writer, const char *bytes, size_t size);

// The address that a getelementptr, which may be a constant, computes.
const char *c_address(c_writer *writer, LLVMValueRef gep);

// Whether it is an alloca that becomes a local variable.
bool is_local_object(LLVMValueRef value);

// A value of the integer `type`, read as signed.
const char *c_as_signed(c_writer *writer, LLVMTypeRef type, const char *value);

// Converts numbers, lane by lane. For i1 it takes the lowest bit.
const char *c_converted(c_writer *writer, LLVMTypeRef to, const char *expression);

// operations.c

// Any instruction but a phi or a terminator.
void c_write_instruction(c_writer *writer, LLVMValueRef instruction);

// calls.c

// `holder` is a function or a call. With `names_parameters` it is a definition.
const char *c_prototype(c_writer *writer, LLVMValueRef holder, const char *name,
                        bool names_parameters);

// Declares a local for each parameter that C passes in another type.
void c_write_parameters(c_writer *writer);
void c_write_return(c_writer *writer, LLVMValueRef instruction);
void c_write_call(c_writer *writer, LLVMValueRef call);

// The header that declares a function of the C library, or NULL.
const char *c_header_of(LLVMValueRef function);

// intrinsics.c

void c_write_intrinsic(c_writer *writer, LLVMValueRef call);
