#include "ir/functions.h"

#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/cfg.h"
#include "ir/instructions.h"

LLVMValueRef function_like(LLVMValueRef function, const char *name, LLVMTypeRef type) {
    LLVMValueRef made = LLVMAddFunction(LLVMGetGlobalParent(function), name, type);
    LLVMSetFunctionCallConv(made, LLVMGetFunctionCallConv(function));
    LLVMSetUnnamedAddress(made, LLVMGetUnnamedAddress(function));
    LLVMSetAlignment(made, LLVMGetAlignment(function));
    if (LLVMGetGC(function)) {
        // The name lives in a table that setting it can move.
        g_autofree char *collector = g_strdup(LLVMGetGC(function));
        LLVMSetGC(made, collector);
    }
    if (LLVMHasPersonalityFn(function))
        LLVMSetPersonalityFn(made, LLVMGetPersonalityFn(function));
    ir_copy_attributes(function, FUNCTION_INDEX, made, FUNCTION_INDEX);
    if (LLVMGetReturnType(type) == LLVMGetReturnType(LLVMGlobalGetValueType(function)))
        ir_copy_attributes(function, LLVMAttributeReturnIndex, made, LLVMAttributeReturnIndex);
    return made;
}

static void copy_metadata(LLVMValueRef from, LLVMValueRef to) {
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(from, &count);
    for (unsigned i = 0; i < count; i++)
        LLVMGlobalSetMetadata(to, LLVMValueMetadataEntriesGetKind(entries, i),
                              LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
}

LLVMValueRef function_retype(LLVMValueRef function, LLVMTypeRef type, const int *origins) {
    LLVMValueRef made = function_like(function, "", type);
    LLVMSetLinkage(made, LLVMGetLinkage(function));
    LLVMSetVisibility(made, LLVMGetVisibility(function));
    LLVMSetComdat(made, LLVMGetComdat(function));
    copy_metadata(function, made);
    ir_take_name(made, function);
    for (LLVMBasicBlockRef block; (block = LLVMGetFirstBasicBlock(function));) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(made, block);
    }
    for (unsigned i = 0; i < LLVMCountParamTypes(type); i++) {
        if (origins[i] == NEW_PARAMETER)
            continue;
        LLVMValueRef old = LLVMGetParam(function, origins[i]);
        ir_copy_attributes(function, origins[i] + 1, made, i + 1);
        if (LLVMTypeOf(old) != LLVMGetReturnType(type))
            ir_remove_attribute(made, i + 1, "returned");
        ir_take_name(LLVMGetParam(made, i), old);
        LLVMReplaceAllUsesWith(old, LLVMGetParam(made, i));
    }
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        LLVMValueRef old = LLVMGetParam(function, i);
        if (LLVMGetFirstUse(old))
            LLVMReplaceAllUsesWith(old, LLVMConstNull(LLVMTypeOf(old)));
    }
    // The C API cannot choose a function's address space.
    LLVMReplaceAllUsesWith(function, LLVMConstPointerCast(made, LLVMTypeOf(function)));
    LLVMDeleteFunction(function);
    return made;
}

// The C API's setters of these take no null pointer.
LLVMValueRef function_without_extra_data(LLVMValueRef function) {
    if (!LLVMHasPrefixData(function) && !LLVMHasPrologueData(function))
        return function;
    g_autofree int *origins = g_new(int, LLVMCountParams(function));
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        origins[i] = (int)i;
    return function_retype(function, LLVMGlobalGetValueType(function), origins);
}

static bool has_address_taken_block(LLVMValueRef function) {
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            if (LLVMIsAIndirectBrInst(instruction))
                return true;
        }
        FOR_EACH_USE(use, LLVMBasicBlockAsValue(block)) {
            if (!LLVMIsAInstruction(LLVMGetUser(use)))
                return true;
        }
    }
    return false;
}

static void *copy_of(GHashTable *copies, void *original) {
    void *copy = g_hash_table_lookup(copies, original);
    return copy ? copy : original;
}

static void copy_block(LLVMBasicBlockRef block, LLVMValueRef into, GHashTable *copies) {
    LLVMBasicBlockRef copy = LLVMAppendBasicBlockInContext(
        LLVMGetTypeContext(LLVMTypeOf(into)), into, ir_name(LLVMBasicBlockAsValue(block)));
    g_hash_table_insert(copies, LLVMBasicBlockAsValue(block), LLVMBasicBlockAsValue(copy));
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(copy);
    FOR_EACH_INSTRUCTION(instruction, block) {
        LLVMValueRef made;
        // A phi's blocks are not operands, so a cloned one could not be pointed at the copies.
        if (LLVMIsAPHINode(instruction)) {
            made = LLVMBuildPhi(builder, LLVMTypeOf(instruction), ir_name(instruction));
            if (LLVMCanValueUseFastMathFlags(made))
                LLVMSetFastMathFlags(made, LLVMGetFastMathFlags(instruction));
        } else {
            made = LLVMInstructionClone(instruction);
            LLVMInsertIntoBuilderWithName(builder, made, ir_name(instruction));
            LLVMInstructionSetDebugLoc(made, NULL);
        }
        g_hash_table_insert(copies, instruction, made);
    }
}

static void connect_copy(LLVMValueRef instruction, GHashTable *copies) {
    LLVMValueRef made = copy_of(copies, instruction);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = copy_of(copies, LLVMGetOperand(instruction, i));
        if (LLVMIsAPHINode(instruction)) {
            LLVMBasicBlockRef from = LLVMValueAsBasicBlock(
                copy_of(copies, LLVMBasicBlockAsValue(LLVMGetIncomingBlock(instruction, i))));
            LLVMAddIncoming(made, &operand, &from, 1);
        } else {
            LLVMSetOperand(made, i, operand);
        }
    }
}

LLVMValueRef function_clone(LLVMValueRef function, const char *name) {
    if (has_address_taken_block(function))
        return NULL;
    LLVMValueRef made = function_like(function, name, LLVMGlobalGetValueType(function));
    LLVMSetLinkage(made, LLVMInternalLinkage);
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        ir_copy_attributes(function, i + 1, made, i + 1);
        g_hash_table_insert(copies, LLVMGetParam(function, i), LLVMGetParam(made, i));
    }
    FOR_EACH_BLOCK(block, function) {
        copy_block(block, made, copies);
    }
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            connect_copy(instruction, copies);
        }
    }
    return made;
}

void function_delete_body(LLVMValueRef function) {
    g_autoptr(GPtrArray) blocks = g_ptr_array_new();
    FOR_EACH_BLOCK(block, function) {
        g_ptr_array_add(blocks, block);
    }
    ir_delete_blocks(blocks);
    if (LLVMHasPersonalityFn(function))
        LLVMSetPersonalityFn(function, NULL);
    LLVMSetLinkage(function, LLVMExternalLinkage);
    LLVMSetComdat(function, NULL);
    LLVMGlobalClearMetadata(function);
}

// A constant expression outlives its last use, so follow constants to an instruction or a global.
static bool is_used(LLVMValueRef value, LLVMValueRef owner) {
    FOR_EACH_USE(use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAInstruction(user)
                ? !LLVMGetInstructionParent(user) || ir_function_of(user) != owner
            : LLVMIsAGlobalValue(user) ? user != owner
                                       : is_used(user, owner))
            return true;
    }
    return false;
}

bool global_is_local(LLVMValueRef global) {
    const LLVMLinkage linkage = LLVMGetLinkage(global);
    return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
}

static bool is_removable(LLVMValueRef global, bool local_only) {
    if (strcmp(ir_name(global), "main") == 0 ||
        (LLVMIsAGlobalVariable(global) && g_str_has_prefix(ir_name(global), "llvm.")))
        return false;
    if (local_only && !LLVMIsDeclaration(global) && !global_is_local(global))
        return false;
    return !is_used(global, global);
}

static bool remove_unused_once(LLVMModuleRef module, bool local_only) {
    bool removed = false;
    for (LLVMValueRef function = LLVMGetFirstFunction(module), next; function; function = next) {
        next = LLVMGetNextFunction(function);
        if (is_removable(function, local_only)) {
            LLVMDeleteFunction(function);
            removed = true;
        }
    }
    for (LLVMValueRef global = LLVMGetFirstGlobal(module), next; global; global = next) {
        next = LLVMGetNextGlobal(global);
        if (is_removable(global, local_only)) {
            LLVMDeleteGlobal(global);
            removed = true;
        }
    }
    return removed;
}

void module_remove_unused(LLVMModuleRef module, bool local_only) {
    while (remove_unused_once(module, local_only))
        continue;
}
