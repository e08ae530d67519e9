#include "mutators/configuration/contents.h"

#include "ir/dominators.h"
#include "ir/managed/deopt.h"
#include "ir/managed/patchpoints.h"
#include "ir/statepoints.h"
#include "mutators/toolkit/toolkit.h"

enum { LONG_BLOCK = 16 };

static bool may_become_implicit(LLVMValueRef branch) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(branch));
    return LLVMHasMetadata(branch) &&
           LLVMGetMetadata(branch,
                           LLVMGetMDKindIDInContext(context, MAKE_IMPLICIT, strlen(MAKE_IMPLICIT)));
}

static unsigned instruction_contents(LLVMValueRef instruction) {
    LLVMValueRef callee = ir_callee(instruction);
    switch (ir_opcode(instruction)) {
    case LLVMSwitch:
        return HAS_SWITCHES | HAS_BRANCHES;
    case LLVMBr:
        return HAS_BRANCHES | (may_become_implicit(instruction) ? HAS_NULL_CHECKS : 0);
    case LLVMIndirectBr:
    case LLVMCallBr:
        return HAS_BRANCHES;
    case LLVMStore:
        return HAS_STORES;
    case LLVMAlloca:
        return HAS_ALLOCAS | HAS_STORES;
    case LLVMInvoke:
        return HAS_BRANCHES | HAS_CALLS;
    case LLVMCall:
        if (!callee || (!LLVMIsDeclaration(callee) && !is_checksum_function(callee)))
            return HAS_CALLS;
        if (ir_calls(instruction, "llvm.matrix"))
            return HAS_MATRICES | HAS_VECTORS;
        break;
    default:
        break;
    }
    return ir_is_vector(LLVMTypeOf(instruction)) ? HAS_VECTORS : 0;
}

static unsigned function_contents(LLVMValueRef function) {
    g_autoptr(dominators) tree = dominators_new(function);
    unsigned contents = 0;
    FOR_EACH_BLOCK(block, function) {
        unsigned scalars = 0;
        FOR_EACH_INSTRUCTION(instruction, block) {
            contents |= instruction_contents(instruction);
            scalars += !ir_is_vector(LLVMTypeOf(instruction));
        }
        contents |= scalars >= LONG_BLOCK ? HAS_LANES : 0;
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
            if (block_dominates(tree, LLVMGetSuccessor(terminator, i), block))
                contents |= contents & HAS_LOOPS ? HAS_NESTS : HAS_LOOPS;
        }
    }
    return contents;
}

unsigned module_contents(LLVMModuleRef module) {
    unsigned contents = module_uses_gc(module) ? HAS_GC : LACKS_GC;
    contents |= module_has_guards(module) ? HAS_GUARDS : 0;
    contents |= module_calls(module, PATCHPOINT_INTRINSIC) ? HAS_PATCHPOINTS : 0;
    FOR_EACH_FUNCTION(function, module) {
        if (!LLVMIsDeclaration(function) && !ir_attribute(function, FUNCTION_INDEX, "optnone"))
            contents |= function_contents(function);
    }
    return contents;
}
