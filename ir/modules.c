#include "ir/modules.h"

#include "ir/instructions.h"

// LLVMCopyModuleFlagsMetadata reaches an llvm_unreachable on the behaviours Max and Min.
GStrv module_flag_names(LLVMModuleRef module) {
    static const char list[] = "llvm.module.flags";
    const unsigned count = LLVMGetNamedMetadataNumOperands(module, list);
    g_autofree LLVMValueRef *flags = g_new(LLVMValueRef, count);
    LLVMGetNamedMetadataOperands(module, list, flags);
    GStrv names = g_new0(char *, count + 1);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef key = LLVMGetNumOperands(flags[i]) > 1 ? LLVMGetOperand(flags[i], 1) : NULL;
        unsigned length = 0;
        const char *name = key ? LLVMGetMDString(key, &length) : NULL;
        names[i] = g_strndup(name ? name : "", length);
    }
    return names;
}

static bool is_used_outside(LLVMValueRef constant, LLVMValueRef function) {
    FOR_EACH_USE(use, constant) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsAInstruction(user) || ir_function_of(user) != function)
            return true;
    }
    return false;
}

static bool has_escaping_block_address(LLVMModuleRef module) {
    FOR_EACH_FUNCTION(function, module) {
        FOR_EACH_BLOCK(block, function) {
            FOR_EACH_USE(use, LLVMBasicBlockAsValue(block)) {
                LLVMValueRef address = LLVMIsABlockAddress(LLVMGetUser(use));
                if (address && is_used_outside(address, function))
                    return true;
            }
        }
    }
    return false;
}

// On the address of a block that it has not copied yet, LLVMCloneModule crashes or, before LLVM 21,
// leaves it pointing into the original.
LLVMModuleRef module_clone(LLVMModuleRef module) {
    if (!has_escaping_block_address(module))
        return LLVMCloneModule(module);
    LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(module);
    LLVMModuleRef copy = NULL;
    LLVMParseBitcodeInContext2(LLVMGetModuleContext(module), bitcode, &copy);
    LLVMDisposeMemoryBuffer(bitcode);
    LLVMSetModuleIdentifier(copy, "", 0);
    return copy;
}

static void dispose_buffer(void *buffer) {
    LLVMDisposeMemoryBuffer(buffer);
}

GBytes *buffer_bytes(LLVMMemoryBufferRef buffer) {
    return g_bytes_new_with_free_func(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer),
                                      dispose_buffer, buffer);
}
