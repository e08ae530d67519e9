// What the code generator does not take of stack maps, patch points and collectors.
#pragma once

#include "ir/libllvm/llvm.h"

const char *managed_call_limitation(LLVMValueRef call);

// Whether a stack map or a patch point records a value that fits no register.
bool has_unreportable_operand(LLVMValueRef instruction);

// Whether a `gc` function has references that the runtime's collector would get no roots for.
bool overlooks_references(LLVMValueRef function);

// graalcc reserves R14 and R15 and never saves them, so nothing else in its module may take them.
const char *reserved_register_limitation(LLVMModuleRef module);

const char *unlowered_bundle(LLVMValueRef instruction);
