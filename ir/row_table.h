// A global array of structs, and the loop that takes one row of it in each round. Drivers and
// generated programs feed a function this way.
#pragma once

#include "ir/libllvm/llvm.h"

struct row_table {
    LLVMValueRef global;
    LLVMValueRef index; // The loop's phi.
    LLVMValueRef test;  // The comparison that ends the loop.
    unsigned count;
};

// Ends the builder's block, the function's last, with the start of a loop over the global.
struct row_table row_table_open(LLVMBuilderRef builder, LLVMValueRef global);
LLVMValueRef row_table_load(const struct row_table *table, LLVMBuilderRef builder, unsigned column);

// Ends the loop, and leaves the builder in an empty block after it.
void row_table_close(struct row_table *table, LLVMBuilderRef builder);

// Whether a global still has that form and no other use.
bool row_table_find(LLVMValueRef global, struct row_table *table);

// The column that a value was loaded from, or -1.
int row_table_column(const struct row_table *table, LLVMValueRef value);

GPtrArray *row_table_rows(const struct row_table *table);

// Makes the loop run on these rows, at least one. A new global takes the old one's place.
void row_table_set(struct row_table *table, const GPtrArray *rows);
