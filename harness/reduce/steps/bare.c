// Brings a violation of refinement down to a bare function, which searched inputs drive.
#include "harness/reduce/edit/cleanup.h"
#include "harness/reduce/edit/signatures.h"
#include "harness/reduce/steps/step.h"
#include "ir/cfg.h"
#include "ir/functions.h"
#include "ir/instructions.h"

enum way_without_main { DELETE_MAIN, RENAME_MAIN, RENAME_MAIN_AND_OPEN_GLOBALS, WAYS_WITHOUT_MAIN };

static void collect_main(edit *work) {
    LLVMValueRef entry = work->is_violation ? main_of(work->module) : NULL;
    for (unsigned way = 0; entry && way < WAYS_WITHOUT_MAIN; way++)
        ADD_SITE(work, .value = entry, .index = way);
}

// Only what other modules can reach is given searched inputs.
static void do_without_main(edit *work, const struct site *site) {
    if (site->index == DELETE_MAIN) {
        delete_symbol(site->value);
        FOR_EACH_FUNCTION(function, work->module)
            LLVMSetLinkage(function, LLVMExternalLinkage);
    } else {
        LLVMSetValueName2(site->value, "f", 1);
    }
    FOR_EACH_GLOBAL(global, work->module) {
        if (site->index == RENAME_MAIN_AND_OPEN_GLOBALS && global_is_local(global) &&
            !LLVMIsGlobalConstant(global))
            LLVMSetLinkage(global, LLVMExternalLinkage);
    }
}

const struct step step_without_main = {"doing without main", ONE_SITE | KEEPS_UNUSED, collect_main,
                                       .apply = do_without_main};

// What follows the value may be what the pass relied on, such as an assumption or a second use.
enum place_of_return { AFTER_VALUE, AT_OLD_RETURNS };

static void collect_values(edit *work) {
    g_autoptr(GPtrArray) all = ir_all_instructions(work->module);
    for (unsigned place = 0; place <= AT_OLD_RETURNS && edit_is_searched(work); place++) {
        for (unsigned i = 0; i < all->len; i++) {
            LLVMValueRef value = all->pdata[i];
            if (has_zero(LLVMTypeOf(value)) && has_uses(value) && !LLVMIsAAllocaInst(value) &&
                !has_uses(ir_function_of(value)))
                ADD_SITE(work, .value = value, .index = place);
        }
    }
}

static LLVMValueRef with_result_type(LLVMValueRef function, LLVMTypeRef type) {
    LLVMTypeRef old = LLVMGlobalGetValueType(function);
    const unsigned count = LLVMCountParamTypes(old);
    g_autofree LLVMTypeRef *types = g_new(LLVMTypeRef, count + 1);
    g_autofree int *origins = g_new(int, count + 1);
    LLVMGetParamTypes(old, types);
    for (unsigned i = 0; i < count; i++)
        origins[i] = (int)i;
    drop_result_attributes(function);
    return function_retype(
        function, LLVMFunctionType(type, types, count, LLVMIsFunctionVarArg(old)), origins);
}

static void end_with_return(edit *work, LLVMBasicBlockRef block, LLVMValueRef value) {
    ir_erase(LLVMGetBasicBlockTerminator(block));
    LLVMPositionBuilderAtEnd(work->builder, block);
    LLVMBuildRet(work->builder, value);
}

static void return_value(edit *work, const struct site *site) {
    LLVMValueRef value = site->value, zero = LLVMConstNull(LLVMTypeOf(value));
    LLVMBasicBlockRef home = LLVMGetInstructionParent(value);
    LLVMValueRef function = with_result_type(ir_function_of(value), LLVMTypeOf(value));
    FOR_EACH_BLOCK(block, function) {
        if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)))
            end_with_return(work, block, site->index == AT_OLD_RETURNS ? value : zero);
    }
    if (site->index == AT_OLD_RETURNS)
        return;
    // Cutting a loop replaces its phis, so an instruction holds on to the value meanwhile.
    LLVMValueRef next =
        LLVMIsAPHINode(value) ? ir_insertion_point(home) : LLVMGetNextInstruction(value);
    if (!next) {
        work->abandoned = true;
        return;
    }
    LLVMPositionBuilderBefore(work->builder, next);
    LLVMValueRef holder = LLVMBuildFreeze(work->builder, value, "");
    ir_cut_from(next);
    end_with_return(work, home, LLVMGetOperand(holder, 0));
    ir_erase(holder);
}

const struct step step_return_earlier = {"returning an earlier value", ONE_SITE | MUST_SHRINK,
                                         collect_values, .apply = return_value};
