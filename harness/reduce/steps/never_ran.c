// Drops the code that the interpreter never entered.
#include "harness/reduce/steps/step.h"
#include "ir/cfg.h"

// The successor that a branch or switch always took, or -1.
static int only_successor(const struct trace *trace, LLVMValueRef terminator) {
    int taken = -1;
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
        if (!trace_edge_count(trace, terminator, i))
            continue;
        if (taken >= 0 && LLVMGetSuccessor(terminator, taken) != LLVMGetSuccessor(terminator, i))
            return -1;
        taken = (int)i;
    }
    return taken;
}

static void add_if_unentered(edit *work, LLVMBasicBlockRef block) {
    LLVMValueRef first = ir_insertion_point(block);
    if (first && !edit_ran(work, first) && !LLVMIsAUnreachableInst(first) &&
        !LLVMIsAReturnInst(first))
        ADD_SITE(work, .value = LLVMBasicBlockAsValue(block));
}

static void collect(edit *work) {
    if (!work->run)
        return;
    FOR_EACH_FUNCTION(function, work->module) {
        if (!LLVMIsDeclaration(function))
            add_if_unentered(work, LLVMGetEntryBasicBlock(function));
        FOR_EACH_BLOCK(block, function) {
            LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
            if (!edit_ran(work, terminator) || LLVMGetNumSuccessors(terminator) < 2)
                continue;
            if (LLVMIsAInvokeInst(terminator)) {
                add_if_unentered(work, LLVMGetNormalDest(terminator));
                add_if_unentered(work, LLVMGetUnwindDest(terminator));
                continue;
            }
            int taken = only_successor(work->run->trace, terminator);
            if (taken >= 0)
                ADD_SITE(work, .value = terminator, .index = taken);
        }
    }
}

static void apply(G_GNUC_UNUSED edit *work, const struct site *site) {
    if (LLVMValueIsBasicBlock(site->value))
        ir_cut_from(ir_insertion_point(LLVMValueAsBasicBlock(site->value)));
    else
        ir_keep_successor(site->value, site->index);
}

const struct step step_never_ran = {"dropping what never ran", READS_TRACE, collect,
                                    .apply = apply};
