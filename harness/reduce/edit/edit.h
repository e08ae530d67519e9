// A copy of the smallest failing case so far, and the helpers that reduction steps edit it with. An
// edit need not be valid or keep the program's meaning: it is verified, interpreted and checked
// afterwards.
#pragma once

#include "ir/case/case.h"
#include "oracles/interpreter/interpreter.h"
#include "oracles/interpreter/trace.h"

// One place where a step applies. Each step says what the fields mean to it.
struct site {
    LLVMValueRef value;
    LLVMValueRef with;
    unsigned index, length;
    void *detail;
};

typedef struct edit {
    ir_case *source;
    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    GString *text;  // What was parsed.
    execution *run; // NULL unless the program has a defined result and the step asked for it.
    bool must_run;  // The failure shows only when the program runs.
    // The failure is one of refinement. Unless `must_run`, it shows on searched inputs.
    bool is_violation;
    bool abandoned; // The step found that it cannot be applied after all.

    GArray *sites;
    GPtrArray *removed;          // Instructions that go once every site has been applied.
    GPtrArray *memory;           // Arrays that sites point into; freed with the edit.
    GHashTable *kept;            // Names of the symbols that were already unused; see cleanup.h.
    GHashTable *had_dead_blocks; // Names of functions, likewise.
} edit;

// NULL if the text does not parse.
edit *edit_open(GBytes *text);
void edit_free(edit *work);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(edit, edit_free)

// Parses `work->text`, and replaces the module with it. Every value of the old module becomes
// invalid.
void edit_parse_text(edit *work);

// Prints the module into `work->text`.
void edit_print_text(edit *work);

#define ADD_SITE(work, ...) g_array_append_vals((work)->sites, &(struct site){__VA_ARGS__}, 1)

// Every instruction, main's first and each function's from last to first. Removing what comes early
// in this order tends to take what comes later with it.
GPtrArray *edit_instructions(const edit *work);

// These read the trace, so ask them while collecting sites, or before changing anything.
bool edit_ran(const edit *work, LLVMValueRef instruction);    // False without a trace.
LLVMValueRef edit_seen(const edit *work, LLVMValueRef value); // Its first value, or NULL.
LLVMValueRef edit_seen_or_zero(const edit *work, LLVMValueRef value);

// Replaces the uses of `instruction` with `with`, or with zero if that is NULL. The instruction is
// erased later, since other sites may still refer to it.
void edit_remove(edit *work, LLVMValueRef instruction, LLVMValueRef with);
void edit_erase_removed(edit *work);

// Places the builder where the value of an argument or instruction can first be used. False where
// there is no such place.
bool edit_build_after(edit *work, LLVMValueRef value);

// Ends a block that lacks a terminator with a return of zero.
void edit_build_return(edit *work, LLVMBasicBlockRef block);

// Runs one of LLVM's pipelines. The pass may be the faulty one: the result is only a candidate.
void edit_run_passes(edit *work, const char *pipeline);

// Whether the failure shows on searched inputs. If so, the simplest way to hide a value from the
// optimizer is a parameter.
static inline bool edit_is_searched(const edit *work) {
    return work->is_violation && !work->must_run;
}

bool has_uses(LLVMValueRef value);
bool has_zero(LLVMTypeRef type); // Whether it is a type of plain data.
bool has_kind(LLVMValueRef value, LLVMTypeKind kind);
bool is_main(LLVMValueRef function);
bool is_intrinsic(LLVMValueRef function);
bool is_string(LLVMValueRef global);        // A constant one, such as a format.
LLVMValueRef main_of(LLVMModuleRef module); // Its definition, or NULL.

// Whether an instruction computes with constants alone, branches on one, or indexes from null.
// Nobody would write that where a parameter does as well.
bool is_foldable(LLVMValueRef instruction);
