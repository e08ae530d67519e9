// Searches for inputs that are worth running as machine code. They become the rows of a table
// (ir/row_table.h), so that one compilation runs on all of them.
#pragma once

#include "ir/row_table.h"
#include "oracles/interpreter/interpreter.h"

// Each pointer parameter gets its own buffer. It is all zeros, except for the bytes that the
// columns fill.
enum { ROW_BUFFER_SIZE = 256, ROW_BUFFER_ALIGNMENT = 64 };

struct row_budget {
    unsigned rows;
    unsigned words;  // The most words for all rows together, with the memory that they write.
    unsigned steps;  // The most steps for all rows together.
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
    GPtrArray *rows; // Constant structs. Those that take new paths through the function come first.
} telling_rows;

// Finds rows on which the function is defined and returns. They leave as little of its result
// poison or unfixed as any input does. It finds none if the function takes anything but numbers,
// vectors and plain pointers, loads a pointer from its input, or calls a function that is only
// declared.
telling_rows *telling_rows_find(LLVMValueRef function, struct row_budget budget);

void telling_rows_free(telling_rows *found);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(telling_rows, telling_rows_free)

// A row that is defined alone may be undefined after other rows have run. This runs the program,
// and drops each row from `first` on at which it fails. After `patience` such rows, it drops all
// the rest. Returns true if a new row is left, the program is defined, and the interpreter has no
// doubt about it that it did not have in the run `before`.
bool keep_defined_rows(struct row_table *table, unsigned first, unsigned patience,
                       const execution *before, struct run_limits limits);
