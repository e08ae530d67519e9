#include "ir/managed/polls.h"

#include "ir/call_site.h"
#include "ir/cfg.h"
#include "ir/instructions.h"
#include "ir/managed/deopt.h"

LLVMValueRef module_poll(LLVMModuleRef module) {
    LLVMValueRef poll = LLVMGetNamedFunction(module, POLL_FUNCTION);
    LLVMTypeRef none = LLVMVoidTypeInContext(LLVMGetModuleContext(module));
    return poll && !LLVMIsDeclaration(poll) &&
                   LLVMGlobalGetValueType(poll) == LLVMFunctionType(none, NULL, 0, false)
               ? poll
               : NULL;
}

static void poll_before(LLVMValueRef position, LLVMValueRef poll) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(position);
    ir_build_call(builder, poll, NULL, 0);
}

void poll_everywhere(LLVMModuleRef module) {
    LLVMValueRef poll = module_poll(module);
    FOR_EACH_FUNCTION(function, module) {
        if (function == poll || !LLVMGetGC(function))
            continue;
        FOR_EACH_BLOCK(block, function) {
            LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
            LLVMValueRef last = LLVMGetPreviousInstruction(end);
            if (!last || !(ir_is_musttail(last) || ir_is_deoptimize(last)))
                poll_before(end, poll);
            poll_before(skip_projections(ir_insertion_point(block)), poll);
        }
    }
}
