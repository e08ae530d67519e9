// What differs between the machine code of the loaded LLVM and that of a baseline. Addresses,
// padding, the order of functions and the line numbers in assertions do not count.
#pragma once

#include "harness/campaign/coverage/coverage.h"

enum change_kind {
    CHANGE_CODE,
    CHANGE_NEW,  // The baseline has no such function, so every block differs.
    CHANGE_DATA, // The code is the same. The blocks that differ refer to data that is not.
};

struct changed_function {
    enum change_kind kind;
    struct code_range range; // In the image.
    uint32_t first_block, block_count;
    GArray *differing; // Block numbers (uint32_t), in order.
};

enum change_weight {
    WEIGHT_NONE = 0,
    WEIGHT_NEIGHBOUR = 1, // In a direct caller or callee of a changed function.
    WEIGHT_FUNCTION = 2,  // In a changed function.
    WEIGHT_DIFFERS = 4,   // The least for a block that differs.
    WEIGHT_MOST = 7,      // For every block that differs, unless the change is wide.
};

typedef struct code_change {
    GArray *functions; // struct changed_function, the most changed first.
    uint8_t *weights;  // enum change_weight, for each block.

    // The names (char *) of the tables that differ. `unattributed` has those that no function is
    // known to refer to. Coverage cannot tell whether a case has used one of those.
    GPtrArray *tables, *unattributed;

    // Thousands of functions differ, as between two releases. Other targets and tools are then
    // left out, neighbours get no weight, and a block weighs more the more its function changed.
    bool wide;

    struct change_origin *origin; // Private.
} code_change;

// Compares the loaded LLVM with `baseline`, which is a value as for --llvm. The baseline's files
// are read, not loaded. If it lacks a whole object, such as a plugin, every function of that object
// is new. The threads that this starts have ended when it returns.
code_change *change_find(const coverage *probes, const char *baseline, GError **error);
void change_free(code_change *change);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(code_change, change_free)

// Neither code nor data differs.
bool change_is_empty(const code_change *change);

// Data differs and no code does. A table may be read far from the code that takes its address, so
// blocks that were never reached then prove little.
bool change_is_data_only(const code_change *change);

// "llvm::InstCombinerImpl::visitShl", or where a function has no symbol, "a static function at
// 0x5f1da00, called by llvm::InstCombinerImpl::visitShl". The caller frees it.
char *change_function_name(const code_change *change, const struct changed_function *function);

struct change_reach {
    uint32_t functions, functions_entered; // Entered: any block was reached.
    uint32_t blocks, blocks_reached;       // Of those that differ.
};

// Bit N of `reached` is block N, as in bitmap.h. For one function, and summed over all.
struct change_reach change_function_reach(const struct changed_function *function,
                                          const uint8_t *reached);
struct change_reach change_reach(const code_change *change, const uint8_t *reached);
