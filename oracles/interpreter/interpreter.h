// The reference semantics: runs a verified module without LLVM's help.
#pragma once

#include "ir/libllvm/llvm.h"
#include "oracles/result/behaviour.h"
#include "oracles/result/family.h"
#include "oracles/result/verdict.h"

struct run_limits {
    uint64_t steps;
    uint64_t memory; // Bytes that the program may hold at once.
};

#define GENEROUS_LIMITS ((struct run_limits){.steps = 200000000, .memory = 256 << 20})
#define CAMPAIGN_LIMITS ((struct run_limits){.steps = 200000, .memory = 4 << 20})

// Where LLVM knowingly departs from LangRef. Passes may add poison or undefined behaviour to a run
// that met one of these, and that is no finding.
enum deviation {
    // It takes undef and unwritten memory for poison.
    DEVIATION_UNDEF = 1 << 0,
    // It swaps pointers that compare equal, whatever their provenance.
    DEVIATION_EQUAL_POINTERS = 1 << 1,
    // Reassociation can overflow where the original did not.
    DEVIATION_LOOSE_FLOATS = 1 << 2,
    // It speculates loads against a promise not to read.
    DEVIATION_UNREAD_MEMORY = 1 << 3,
    // To take an address that `captures` hides may be undefined.
    DEVIATION_HIDDEN_ADDRESS = 1 << 4,
    // It joins values that are stored side by side into one integer, so that poison spreads.
    DEVIATION_STORED_POISON = 1 << 5,
    // It takes for undefined something that LangRef does not settle.
    DEVIATION_UNCLEAR = 1 << 6,
};

enum { MOST_GUARD_FAILURES = 6 };

// A widenable point is a widenable condition, or a guard whose condition holds. These, counted from
// 0 in the order in which they run, fail all the same.
struct guard_failures {
    unsigned count;
    uint64_t at[MOST_GUARD_FAILURES];
};

struct run_options {
    struct run_limits limits;
    LLVMValueRef entry; // Like main, or a function that returns void. NULL means main.
    bool trace;         // Record values for oracles/interpreter/trace.h.
    // Gives `choice` for bits to undef, unwritten memory and frozen poison. The run is then one of
    // those that the program may have, and need not be the only one.
    bool chooses;
    uint64_t choice;
    struct guard_failures failures;
};

typedef struct execution {
    // VERDICT_AGREE for a defined result, else one of the four inconclusive verdicts.
    enum verdict verdict;
    char *reason;               // Why there is no defined result, else NULL.
    LLVMValueRef culprit;       // The instruction at which that became clear, if any.
    LLVMValueRef origin;        // The instruction that made the poison or unfixed value, if known.
    struct behaviour behaviour; // Up to the culprit where there is one.
    uint64_t steps;
    uint64_t stack_bytes; // A generous bound on the native stack that this run needs.
    unsigned collections;
    unsigned records; // How often it reached a stack map or a patch point.
    uint64_t widenable_points;
    unsigned families;   // The families whose construct ran.
    const char *doubt;   // Why LLVM may give another result than this defined one, else NULL.
    unsigned deviations; // enum deviation
    bool has_chosen;     // The choice mattered.
    // It took for poison or undefined behaviour what only may be so. That is safe for a reference,
    // but proves nothing against what passes made.
    bool has_guessed;
    bool has_read_unread; // It read what a call promised not to: see DEVIATION_UNREAD_MEMORY.
    struct trace *trace;  // If asked for; also when the result is not defined.
} execution;

// Leaves the module unchanged and keeps no state between calls.
execution *interpret(LLVMModuleRef module, const struct run_options *options);

void execution_free(execution *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(execution, execution_free)

// Drops the promises that the interpreter does not check: metadata such as !tbaa, and the
// available_externally bodies of library functions. interpret() gives the result of the stripped
// module, so call this before compiling one.
void strip_unmodelled_metadata(LLVMModuleRef module);

// Whether the interpreter gives meaning to the external function or variable of this name.
bool interpreter_models(const char *name);

// Whether it models this function, and the declaration has the library's type and convention.
bool is_library_declaration(LLVMValueRef function);
