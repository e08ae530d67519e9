// A statement is one memory operation, or a few, on the objects of a memory model. Each builder
// returns false where it finds no bytes to work on.
#pragma once

#include "mutators/toolkit/memory/memory_model.h"

// Builds up to `count` of them, as the memory model's budget allows. The place must be before an
// instruction, since some split its block.
void build_statements(struct memory_model *s, unsigned count);

// accesses.c
LLVMTypeRef access_type(struct memory_model *s);
LLVMValueRef value_to_store(struct memory_model *s, LLVMTypeRef type);
LLVMValueRef load_span(struct memory_model *s, const struct span *span, LLVMTypeRef type);
LLVMValueRef store_span(struct memory_model *s, const struct span *span, LLVMValueRef value);
LLVMValueRef part_of_value(struct memory_model *s,
                           LLVMValueRef value); // A lane or a field of bits.
void fill_span(struct memory_model *s, const struct span *span);
void copy_span(struct memory_model *s, const struct span *to, const struct span *from);
bool load_statement(struct memory_model *s);
bool store_statement(struct memory_model *s);
bool move_statement(struct memory_model *s);
bool fill_statement(struct memory_model *s);
bool copy_statement(struct memory_model *s);
bool aggregate_statement(struct memory_model *s);

// pieces.c
bool store_run_statement(struct memory_model *s);
bool load_run_statement(struct memory_model *s);

// updates.c
bool update_statement(struct memory_model *s);
bool atomic_statement(struct memory_model *s);

// masked.c
bool masked_statement(struct memory_model *s);

// odd_values.c
bool odd_value_statement(struct memory_model *s);

// pointers.c
LLVMValueRef compare_pointers(struct memory_model *s); // NULL where it finds no two.
bool choose_pointer_statement(struct memory_model *s);
bool reroute_pointer_statement(struct memory_model *s);

// flow.c
bool branch_statement(struct memory_model *s);
bool guard_statement(struct memory_model *s);
bool loop_statement(struct memory_model *s);

// comparisons.c
bool compare_statement(struct memory_model *s);

// helpers.c
void call_on(struct memory_model *s, const struct span *first);
bool call_statement(struct memory_model *s);

// objects.c
bool scope_statement(struct memory_model *s);
bool renew_statement(struct memory_model *s);
