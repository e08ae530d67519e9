// One build's shared objects, as functions and pieces of data that refer to each other. The objects
// lie one after another in one space of addresses.
#pragma once

#include "harness/code/x86.h"
#include "harness/patch/change/linkage.h"

#define NO_NODE UINT32_MAX

enum node_kind { NODE_FUNCTION, NODE_DATA, NODE_VARIABLE }; // A variable starts as zeros.

// A piece of data ends with its symbol, or else at the next address that anything refers to.
struct node {
    enum node_kind kind;
    uint32_t address, size;
    uint32_t room; // The bytes from its address to the end of its section.
    bool is_weak;  // Inline functions are weak, and belong to no single source file.
    const uint8_t *bytes;
    const char *name; // Mangled, or NULL.
    uint64_t shape;   // A hash of a function's code without its targets and line numbers.
    uint32_t first_reference, reference_count;
};

struct named_node {
    const char *name;
    uint32_t node;
};

typedef struct program {
    GArray *files; // struct placed_file
    GArray *nodes; // struct node: the functions in order, then the data in order.
    uint32_t function_count;
    GArray *references; // struct reference
    GArray *names;      // struct named_node. A node can have several.
    struct program_tables *tables;
} program;

// Finds the functions of `files` (elf_file), which must outlive the result. program_read_all may be
// called only if `with_data` is true.
program *program_new(const GPtrArray *files, bool with_data);
void program_free(program *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(program, program_free)

// Finds the shape and the references of one function, once.
void program_read_function(program *build, uint32_t function);

// The same for every function that may call or jump to one of `callees` (uint32_t).
void program_read_callers(program *build, const GArray *callees);

// The same for every function. It also divides the data into nodes, by the symbols of `symbol_type`
// (SHT_SYMTAB or SHT_DYNSYM). Use the same type for both builds, or their nodes will not match.
void program_read_all(program *build, unsigned symbol_type);

uint32_t program_function_at(const program *build, uint32_t address);
uint32_t program_node_at(const program *build, uint32_t address);
bool program_is_between_functions(const program *build, uint32_t address);
const struct placed_file *program_file_at(const program *build, uint32_t address);

static inline struct node *node_of(const program *build, uint32_t index) {
    return &g_array_index(build->nodes, struct node, index);
}

static inline const struct reference *references_of(const program *build, const struct node *node) {
    return &g_array_index(build->references, struct reference, node->first_reference);
}

struct step {
    struct x86_instruction x86;
    uint32_t target; // Outside the function, or 0.
    // The bytes that may differ without a real change: that target's address, or the line number of
    // an assertion.
    unsigned incidental_at, incidental_size;
};

// Decodes the instruction at an offset in a function.
bool program_step(const program *build, const struct node *function, uint32_t at,
                  struct step *step);
