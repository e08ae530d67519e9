// LLVM set up as opt and llc would be for one configuration. LLVM's options cannot be unset and a
// target machine keeps state, so a process makes one compiler for one case.
#pragma once

#include "ir/case/config.h"
#include "ir/libllvm/llvm.h"

// The options of opt and llc that become settings of the target machine or function attributes.
#define OPTIONS_OF_OPT "aa-pipeline disable-builtin strip-debug"
#define MAPPED_OPTIONS                                                                             \
    "mcpu mattr O0 O1 O2 O3 code-model relocation-model frame-pointer stackrealign "               \
    "disable-tail-calls disable-simplify-libcalls " OPTIONS_OF_OPT

struct compiler {
    LLVMTargetMachineRef machine;
    char *cpu;
    GString *features;
    unsigned level;
    LLVMCodeModel code_model;
    LLVMRelocMode relocation_model;
    const char *frame_pointer; // NULL where no option sets it.
    char *alias_analyses;      // Likewise.
    GPtrArray *attributes;     // The names of those without a value that each function gets.
    bool disables_tail_calls, strips_debug_info;
    bool logs_passes;
    char *refusal; // Why no case can be judged under this configuration.
};

// `extra_options` are diverge's own. Fails on a mistake in the configuration. Standard error must
// be a file, as LLVM reports some mistakes only there.
bool compiler_start(struct compiler *compiler, const struct config *config,
                    const char *extra_options, GError **error);

// Gives the module's functions the attributes that the options stand for.
void compiler_adopt(const struct compiler *compiler, LLVMModuleRef module);

// Fails only on a pipeline that does not parse. With `required`, bisection skips none of it.
bool compiler_run_passes(const struct compiler *compiler, LLVMModuleRef module, const char *passes,
                         bool required, GError **error);

LLVMMemoryBufferRef compiler_emit(const struct compiler *compiler, LLVMModuleRef module,
                                  LLVMCodeGenFileType type, GError **error);

// As missing_host_feature, over the configuration and every function's own choice.
char *compiler_missing_feature(const struct compiler *compiler, LLVMModuleRef module);
