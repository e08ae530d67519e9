// Inputs that are worth running as machine code: many rows of constants for one compilation.
#pragma once

#include "ir/row_table.h"
#include "oracles/interpreter/interpreter.h"

// Each pointer parameter has a buffer to itself, zero but for the columns.
enum { ROW_BUFFER_SIZE = 256, ROW_BUFFER_ALIGNMENT = 64 };

struct row_budget {
    unsigned rows;
    unsigned words;  // Of all rows together, with the memory that they write.
    unsigned steps;  // Likewise.
    unsigned effort; // The search may take this many times the rows and the steps.
};

// A parameter, or bytes of memory.
struct row_place {
    LLVMValueRef base; // A parameter, which may point to the bytes, or a global.
    uint64_t offset, size;
};

typedef struct telling_rows {
    GArray *columns; // struct row_place: the numbers and vectors that the function takes or loads.
    GArray *written; // struct row_place, from offset 0.
    GPtrArray *rows; // Constant structs; first those that take the function along new ways.
} telling_rows;

// Rows on which the function is defined and returns, with as little of its result poison or unfixed
// as it ever has. There are none for a function that takes anything but numbers, vectors and plain
// pointers, loads a pointer from its input, or calls what is only declared.
telling_rows *telling_rows_find(LLVMValueRef function, struct row_budget budget);

void telling_rows_free(telling_rows *found);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(telling_rows, telling_rows_free)

// Rows that are defined alone may not be after one another. Drops those from `first` on at which
// the program fails, and after `patience` of them all the rest. Returns whether any is left and the
// program is defined, with no more doubt about it than in the run `before`.
bool keep_defined_rows(struct row_table *table, unsigned first, unsigned patience,
                       const execution *before, struct run_limits limits);
