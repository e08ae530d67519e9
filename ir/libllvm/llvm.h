// LLVM's C API. Call it as usual once llvm_load (ir/probe.h) has succeeded. Where versions
// differ, use the ir/ function instead: see ir/instructions.h and ir/constants.h.
#pragma once

#include <glib.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Comdat.h>
#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Disassembler.h>
#include <llvm-c/Error.h>
#include <llvm-c/ErrorHandling.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdbool.h>
#include <stdint.h>

// Newer than the oldest headers that diverge builds with.
LLVMBool LLVMGetICmpSameSign(LLVMValueRef);
void LLVMSetICmpSameSign(LLVMValueRef, LLVMBool);
LLVMValueRef LLVMGetSwitchCaseValue(LLVMValueRef, unsigned);

// The loop's variable must not be erased inside it.
#define FOR_EACH_FUNCTION(it, module)                                                              \
    for (LLVMValueRef it = LLVMGetFirstFunction(module); it; it = LLVMGetNextFunction(it))
#define FOR_EACH_GLOBAL(it, module)                                                                \
    for (LLVMValueRef it = LLVMGetFirstGlobal(module); it; it = LLVMGetNextGlobal(it))
#define FOR_EACH_BLOCK(it, function)                                                               \
    for (LLVMBasicBlockRef it = LLVMGetFirstBasicBlock(function); it;                              \
         it = LLVMGetNextBasicBlock(it))
#define FOR_EACH_INSTRUCTION(it, block)                                                            \
    for (LLVMValueRef it = LLVMGetFirstInstruction(block); it; it = LLVMGetNextInstruction(it))
// From LLVM 21 on, integer and other plain constants have no uses to list.
#define FOR_EACH_USE(it, value)                                                                    \
    for (LLVMUseRef it = LLVMGetFirstUse(value); it; it = LLVMGetNextUse(it))
