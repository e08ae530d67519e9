// A table of inputs in a program: a global array of structs, and a loop that reads one row in each
// iteration. Drivers and generated programs use it to call a function many times.
#pragma once

#include "ir/libllvm/llvm.h"

struct row_table {
    LLVMValueRef global;
    LLVMValueRef index; // The loop's phi.
    LLVMValueRef test;  // The comparison that ends the loop.
    unsigned count;
};

// Starts the loop over the global, at the end of the builder's block. That must be the function's
// last block.
struct row_table row_table_open(LLVMBuilderRef builder, LLVMValueRef global);
LLVMValueRef row_table_load(const struct row_table *table, LLVMBuilderRef builder, unsigned column);

// Ends the loop, and leaves the builder in an empty block after it.
void row_table_close(struct row_table *table, LLVMBuilderRef builder);

// Recognizes a table that was built so. Fails if the global has lost that form, or has other uses.
bool row_table_find(LLVMValueRef global, struct row_table *table);

// The column that a value was loaded from, or -1.
int row_table_column(const struct row_table *table, LLVMValueRef value);

GPtrArray *row_table_rows(const struct row_table *table);

// Makes the loop run on these rows, at least one. A new global takes the old one's place.
void row_table_set(struct row_table *table, const GPtrArray *rows);
