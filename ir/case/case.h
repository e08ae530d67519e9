// A case is one test program: an IR module, with comments at the top that say how to compile it.
// This is its parsed form, in an LLVM context of its own.
#pragma once

#include "ir/case/source.h"
#include "ir/libllvm/llvm.h"

#define TARGET_TRIPLE "x86_64-unknown-linux-gnu"
#define TARGET_LAYOUT                                                                              \
    "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
#define REWRITE_STATEPOINTS "rewrite-statepoints-for-gc"

typedef struct ir_case {
    LLVMContextRef context;
    LLVMModuleRef module;
    struct case_header header;
} ir_case;

// An empty x86-64 Linux module.
ir_case *case_new(void);

// Parses without verifying, fills in a missing triple and data layout, and calls case_prepare_gc.
// Errors read "NAME:LINE:COLUMN: message". LLVM's parser can kill the process on bad input: call
// this in a child (support/child.h) unless the bytes are known to parse.
ir_case *case_parse(const char *name, GBytes *source, GError **error);

// The module of case_parse alone, in an existing context, as linking needs.
LLVMModuleRef module_parse(LLVMContextRef context, const char *name, GBytes *source,
                           GError **error);

// The header's comment lines and then the module, as text that case_parse reads back.
GBytes *case_print(const ir_case *source);

void case_free(ir_case *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ir_case, case_free)

// Where the module has `gc` functions: adds -ni:1 to the data layout. There, and where it may
// deoptimize, adds uwtable to every defined function. Call it again after adding functions.
void case_prepare_gc(LLVMModuleRef module);

// The pipeline that really runs: the configured one, then rewrite-statepoints-for-gc where the
// module has `gc` functions, no explicit statepoint, and a pipeline that does not name that pass.
// Empty where no pass runs.
char *case_pipeline(LLVMModuleRef module, const struct config *config);

// On failure the error is the verifier's message.
bool module_verify(LLVMModuleRef module, GError **error);

unsigned function_instruction_count(LLVMValueRef function);
unsigned module_instruction_count(LLVMModuleRef module);
