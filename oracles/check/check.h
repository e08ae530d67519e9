// Gives a case its verdict. All work on the case happens in a forked child, so nothing that the
// case or LLVM does can harm the caller.
#pragma once

#include "ir/case/source.h"
#include "oracles/interpreter/interpreter.h"
#include "oracles/result/counterexample.h"

enum stage { STAGE_PARSE, STAGE_VERIFY, STAGE_INTERPRET, STAGE_OPTIMIZE, STAGE_CODEGEN, STAGE_RUN };

// A check with this many inputs repeats any violation that a campaign has found.
enum { SUSPECT_INPUTS = 2000 };

// Every limit on time is CPU time. Start from check_defaults().
struct check_options {
    const struct config *config; // NULL takes the case's own, or config_default().
    struct run_limits limits;
    unsigned compile_ms;
    unsigned run_ms; // What compiled code gets on top of a multiple of the interpreter's time.
    // Whether what the passes made must refine what they were given, whatever its machine code
    // does. That is judged on the run of main, and on `inputs` calls of the functions that they
    // changed.
    bool refines;
    unsigned inputs;
    const char *function; // Call only this one; NULL for all.

    // With either of these nothing is compiled. The case's functions must refine their namesakes in
    // `before`, which is known to verify; or its @tgt must refine its @src.
    GBytes *before;
    bool compares_src_with_tgt;

    bool verify_machine_code;
    bool only_if_defined;     // Do not compile a case that has no defined result.
    bool interpret_optimized; // Also interpret what the passes made: fills `optimized_verdict`.
    bool notes_changes;       // Fills `is_unchanged`.
    bool keep_optimized;      // Fills `optimized`.
    bool keep_object;         // Fills `object`.
    enum stage last_stage;    // STAGE_OPTIMIZE judges by interpreting the optimized module.
    int bisect_limit;         // For -opt-bisect-limit, whose log lands in `diagnostics`; -1 is off.
    bool logs_passes;         // In the diagnostics, as -debug-pass-manager does.
    bool is_tentative; // No finding is reported on this check alone, so it need not be repeated.
    uint8_t garbage;   // Fills the registers, stack and heap that the program starts with.

    // Called in the child as each stage starts, with the module as it then is (NULL before
    // parsing). Coverage uses it to tell stages apart, and tests to plant faults.
    void (*on_stage)(enum stage stage, LLVMModuleRef module, void *context);
    // Called in the child with what the passes made, which it may edit, before that is judged.
    void (*on_optimized)(LLVMModuleRef module, void *context);
    // Called in the child with the ELF object, which it may edit in place, before that is loaded.
    void (*on_object)(uint8_t *bytes, size_t size, void *context);
    void *context;
    size_t context_size; // If it holds no pointers, so that a kept child can be given a copy.
};

typedef struct check_result {
    enum verdict verdict;
    enum stage stage; // Where the verdict was reached.
    struct config config;
    char *reason;  // One line for people; NULL for `agree`.
    bool compared; // It ran on both sides.
    struct behaviour expected, actual;

    // For wrong code that the interpreter has shown, where the machine code need not.
    counterexample *example;
    struct refinement_counts refinement;
    GStrv left_out; // "@NAME: why" for more functions that were not compared; NULL for none.

    // For a crash, a hang or invalid output.
    char *message;     // LLVM's message with names, numbers and addresses taken out; else NULL.
    char *pass;        // The pass that was running, if known.
    GPtrArray *stack;  // Function names in libLLVM, innermost first; never NULL.
    void *frames[8];   // The innermost addresses in libLLVM, which a child shares; or NULL.
    char *diagnostics; // What LLVM printed.

    // `agree` if the optimized module behaves as expected; `wrong-code` if it has another defined
    // result; else what the interpreter said of it.
    enum verdict optimized_verdict;
    bool is_unchanged; // The passes ran, and left the module as it was.
    GBytes *optimized; // The module that entered the code generator, as text.
    GBytes *object;
    GBytes *hook_report; // What a hook last put in FIELD_HOOK; NULL for nothing.
    char *patch_sites;   // What the runtime was told, for dv_set_traps; NULL for none.

    unsigned families; // Whose constructs ran.
    unsigned instructions;
    uint64_t steps;
    uint64_t stage_microseconds[STAGE_RUN + 1]; // Judging the passes counts as interpreting.
} check_result;

struct check_options check_defaults(void);

static inline bool check_has_hooks(const struct check_options *options) {
    return options->on_stage || options->on_optimized || options->on_object;
}

// Call before many checks: it takes a moment and some memory, and each child then starts fast.
void check_warm_up(void);

// For a process that makes a dozen checks or more: one child serves them in turn, with the same
// verdicts, and those of its forks too. It sees this process as it is now, and is the faster the
// less that holds. Release it before exiting, or its CPU time is lost to whoever times this
// process.
void check_keep_child(void);
void check_release_child(void);

check_result *check_source(const char *name, GBytes *source, const struct check_options *options);

// A result that holds nothing else, for a case that was never checked.
check_result *check_result_new(enum verdict verdict, const char *reason);

void check_result_free(check_result *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(check_result, check_result_free)

// Refuses a pass, CPU, feature or option that the loaded LLVM does not know. check_source gives
// `invalid-input` for those too, but only if the case gets as far as needing them.
bool check_config(const struct config *config, GError **error);
