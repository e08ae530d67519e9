// Compares two sets of shared objects, none of which need be loaded.
#pragma once

#include "harness/patch/change/change.h"
#include "harness/patch/change/program.h"

struct difference {
    enum change_kind kind;
    uint32_t function;
    uint32_t earlier; // The baseline's function, or NO_NODE.
    GArray *offsets;  // uint32_t: one within each block that differs, unless the function is new.
};

typedef struct comparison {
    GPtrArray *files; // The new build's files, except those that the baseline has too.
    // The contents of those files. Every function that differs, or calls one that does, has been
    // read.
    program *build;
    GArray *differences;           // struct difference, in the order of the functions.
    GArray *tables, *unattributed; // Nodes (uint32_t) of data that differs, as in code_change.
    bool other_data_differs;       // This is checked only if nothing else differs.
    bool wide;
} comparison;

// Says whether a function is of interest. It is asked only if the change is wide. The address is
// the one in the file.
typedef bool function_filter(const elf_file *file, uint32_t address, void *context);

// Takes over both lists of elf_file.
comparison *compare_files(GPtrArray *new_files, GPtrArray *old_files, function_filter *is_wanted,
                          void *context);
void comparison_free(comparison *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(comparison, comparison_free)
