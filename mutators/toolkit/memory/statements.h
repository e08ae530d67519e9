// What a scene is made of. A statement returns false where it finds no bytes to work on.
#pragma once

#include "mutators/toolkit/memory/memory_model.h"

// Builds up to `count` of them, as the scene's budget allows. The place must be before an
// instruction, since some split its block.
void build_statements(struct scene *s, unsigned count);

// accesses.c
LLVMTypeRef access_type(struct scene *s);
LLVMValueRef value_to_store(struct scene *s, LLVMTypeRef type);
LLVMValueRef load_span(struct scene *s, const struct span *span, LLVMTypeRef type);
LLVMValueRef store_span(struct scene *s, const struct span *span, LLVMValueRef value);
LLVMValueRef part_of_value(struct scene *s, LLVMValueRef value); // A lane or a field of bits.
void fill_span(struct scene *s, const struct span *span);
void copy_span(struct scene *s, const struct span *to, const struct span *from);
bool load_statement(struct scene *s);
bool store_statement(struct scene *s);
bool move_statement(struct scene *s);
bool fill_statement(struct scene *s);
bool copy_statement(struct scene *s);
bool aggregate_statement(struct scene *s);

// pieces.c
bool store_run_statement(struct scene *s);
bool load_run_statement(struct scene *s);

// updates.c
bool update_statement(struct scene *s);
bool atomic_statement(struct scene *s);

// masked.c
bool masked_statement(struct scene *s);

// odd_values.c
bool odd_value_statement(struct scene *s);

// pointers.c
LLVMValueRef compare_pointers(struct scene *s); // NULL where it finds no two.
bool choose_pointer_statement(struct scene *s);
bool reroute_pointer_statement(struct scene *s);

// flow.c
bool branch_statement(struct scene *s);
bool guard_statement(struct scene *s);
bool loop_statement(struct scene *s);

// comparisons.c
bool compare_statement(struct scene *s);

// helpers.c
void call_on(struct scene *s, const struct span *first);
bool call_statement(struct scene *s);

// objects.c
bool scope_statement(struct scene *s);
bool renew_statement(struct scene *s);
