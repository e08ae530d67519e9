#include "harness/import/retarget.h"

#include <string.h>

#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/case/case.h"
#include "ir/instructions.h"
#include "oracles/assembly/statement.h"
#include "oracles/limitations/limitations.h"
#include "support/words.h"

bool is_native_triple(const char *triple) {
    return g_str_has_prefix(triple, "x86_64") && strstr(triple, "-linux") &&
           !strstr(triple, "x32") && !strstr(triple, "android");
}

bool is_x86_target(const char *target) {
    return word_is_among(target, "x86* i386* i486* i586* i686* i786* amd64*");
}

// That of x86-64, in which the module's non-integral address spaces stay so.
static char *layout_for(LLVMModuleRef module) {
    GString *layout = g_string_new(TARGET_LAYOUT);
    g_auto(GStrv) parts = g_strsplit(LLVMGetDataLayoutStr(module), "-", -1);
    for (char **part = parts; *part; part++) {
        if (g_str_has_prefix(*part, "ni:"))
            g_string_append_printf(layout, "-%s", *part);
    }
    return g_string_free(layout, false);
}

bool needs_retargeting(LLVMModuleRef module) {
    g_autofree char *layout = layout_for(module);
    return !is_native_triple(LLVMGetTarget(module)) ||
           strcmp(LLVMGetDataLayoutStr(module), layout) != 0;
}

// Numbers from 64 on belong to single targets.
static unsigned portable_convention(unsigned convention) {
    bool is_x86_64 = convention == LLVMX8664SysVCallConv || convention == LLVMWin64CallConv ||
                     convention == LLVMX86VectorCallCallConv ||
                     convention == LLVMX86RegCallCallConv || convention == LLVMIntelOCLBICallConv ||
                     convention == CONVENTION_GRAAL;
    return convention < LLVMX86StdcallCallConv || is_x86_64 ? convention : LLVMCCallConv;
}

static void forget_processor(LLVMValueRef holder) {
    ir_remove_attribute(holder, FUNCTION_INDEX, "target-cpu");
    ir_remove_attribute(holder, FUNCTION_INDEX, "tune-cpu");
    ir_remove_attribute(holder, FUNCTION_INDEX, "target-features");
}

static void retarget_function(LLVMValueRef function, bool is_x86_64) {
    if (!is_x86_64)
        forget_processor(function);
    LLVMSetSection(function, "");
    LLVMSetDLLStorageClass(function, LLVMDefaultStorageClass);
    LLVMSetFunctionCallConv(function, portable_convention(LLVMGetFunctionCallConv(function)));
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            if (ir_is_call(instruction))
                LLVMSetInstructionCallConv(
                    instruction, portable_convention(LLVMGetInstructionCallConv(instruction)));
        }
    }
}

void retarget(LLVMModuleRef module, bool foreign) {
    if (foreign) {
        bool is_x86_64 = g_str_has_prefix(LLVMGetTarget(module), "x86_64") &&
                         !is_native_triple(LLVMGetTarget(module));
        LLVMSetModuleInlineAsm2(module, "", 0);
        FOR_EACH_FUNCTION(function, module) {
            retarget_function(function, is_x86_64);
        }
        FOR_EACH_GLOBAL(global, module) {
            if (!g_str_has_prefix(ir_name(global), "llvm."))
                LLVMSetSection(global, "");
            LLVMSetDLLStorageClass(global, LLVMDefaultStorageClass);
        }
    }
    LLVMSetTarget(module, TARGET_TRIPLE);
    g_autofree char *layout = layout_for(module);
    LLVMSetDataLayout(module, layout);
    case_prepare_gc(module);
}

const char *portability_obstacle(LLVMModuleRef module, bool foreign) {
    g_autoptr(GPtrArray) instructions = ir_all_instructions(module);
    for (unsigned i = 0; foreign && i < instructions->len; i++) {
        LLVMValueRef instruction = instructions->pdata[i];
        if (LLVMIsAFuncletPadInst(instruction))
            return "Windows exception handling";
        g_autoptr(asm_statement) statement =
            calls_inline_asm(instruction) ? asm_read(instruction) : NULL;
        if (statement && statement->unsupported)
            return "inline assembly for another target";
    }
    return codegen_limitation(module);
}
