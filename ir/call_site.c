#include "ir/call_site.h"

#include "ir/attributes.h"
#include "ir/cfg.h"
#include "ir/instructions.h"
#include "ir/statepoints.h"

unsigned site_target_operand(LLVMValueRef site) {
    return ir_is_statepoint(site) ? STATEPOINT_CALLEE : LLVMGetNumOperands(site) - 1;
}

unsigned site_argument_operand(LLVMValueRef site, unsigned position) {
    return position + (ir_is_statepoint(site) ? STATEPOINT_FIRST_ARGUMENT : 0);
}

unsigned site_attribute_index(LLVMValueRef site, unsigned position) {
    return site_argument_operand(site, position) + 1;
}

LLVMValueRef site_target(LLVMValueRef site) {
    return LLVMGetOperand(site, site_target_operand(site));
}

LLVMValueRef site_argument(LLVMValueRef site, unsigned position) {
    return LLVMGetOperand(site, site_argument_operand(site, position));
}

LLVMTypeRef site_type(LLVMValueRef site) {
    return ir_is_statepoint(site) ? statepoint_callee_type(site) : LLVMGetCalledFunctionType(site);
}

unsigned site_argument_count(LLVMValueRef site) {
    return ir_is_statepoint(site) ? statepoint_argument_count(site) : LLVMGetNumArgOperands(site);
}

bool is_callee_use(LLVMUseRef use) {
    LLVMValueRef user = LLVMGetUser(use);
    return ir_is_call(user) && LLVMGetOperandUse(user, site_target_operand(user)) == use;
}

GPtrArray *function_call_sites(LLVMValueRef function) {
    GPtrArray *sites = g_ptr_array_new();
    FOR_EACH_USE(use, function) {
        if (is_callee_use(use))
            g_ptr_array_add(sites, LLVMGetUser(use));
    }
    return sites;
}

bool is_site(LLVMValueRef value) {
    if (!ir_is_call(value))
        return false;
    LLVMValueRef target = site_target(value);
    return !LLVMIsAInlineAsm(target) &&
           !(LLVMIsAFunction(target) && g_str_has_prefix(ir_name(target), "llvm."));
}

LLVMValueRef skip_projections(LLVMValueRef position) {
    while (ir_is_relocate(position) || ir_is_gc_result(position))
        position = LLVMGetNextInstruction(position);
    return position;
}

// The instruction that runs next after a return, and only then.
static LLVMValueRef return_point(LLVMValueRef site) {
    if (!LLVMIsAInvokeInst(site))
        return LLVMGetNextInstruction(site);
    LLVMBasicBlockRef normal = LLVMGetNormalDest(site);
    g_autoptr(GPtrArray) predecessors = ir_predecessors(normal);
    if (predecessors->len > 1 || LLVMIsAPHINode(LLVMGetFirstInstruction(normal)))
        normal = ir_split_edge(site, 0);
    return LLVMGetFirstInstruction(normal);
}

LLVMValueRef after_site(LLVMValueRef site) {
    return skip_projections(return_point(site));
}

static GPtrArray *results_of(LLVMValueRef statepoint) {
    GPtrArray *results = g_ptr_array_new();
    FOR_EACH_USE(use, statepoint) {
        if (ir_is_gc_result(LLVMGetUser(use)))
            g_ptr_array_add(results, LLVMGetUser(use));
    }
    return results;
}

LLVMValueRef site_result(LLVMValueRef site) {
    LLVMTypeRef type = LLVMGetReturnType(site_type(site));
    if (LLVMGetTypeKind(type) == LLVMVoidTypeKind)
        return NULL;
    if (!ir_is_statepoint(site))
        return site;
    g_auto(LLVMBuilderRef) builder = ir_builder_before(return_point(site));
    LLVMValueRef intrinsic = ir_intrinsic(ir_module_of(site), RESULT_INTRINSIC, &type, 1);
    g_autoptr(GPtrArray) others = results_of(site);
    LLVMValueRef result = ir_build_call(builder, intrinsic, &site, 1);
    for (unsigned i = 0; i < others->len; i++) {
        ir_copy_attributes(others->pdata[i], LLVMAttributeReturnIndex, result,
                           LLVMAttributeReturnIndex);
        LLVMReplaceAllUsesWith(others->pdata[i], result);
        ir_erase(others->pdata[i]);
    }
    return result;
}

call_plan *site_read(LLVMValueRef site) {
    call_plan *plan = call_plan_read(site);
    if (!ir_is_statepoint(site))
        return plan;
    const unsigned count = statepoint_argument_count(site);
    plan->type = statepoint_callee_type(site);
    plan->callee = site_target(site);
    g_array_remove_range(plan->arguments, 0, STATEPOINT_FIRST_ARGUMENT);
    g_array_remove_range(plan->arguments, count, plan->arguments->len - count);
    g_autoptr(GPtrArray) results = results_of(site);
    if (results->len)
        g_ptr_array_extend_and_steal(plan->return_attributes,
                                     ir_attributes(results->pdata[0], LLVMAttributeReturnIndex));
    return plan;
}

// Replaces `site` with a statepoint around the plan.
static LLVMValueRef wrap(LLVMValueRef site, const call_plan *inner, uint64_t id,
                         unsigned patch_bytes, unsigned flags) {
    LLVMTypeRef pointer = LLVMTypeOf(inner->callee);
    LLVMTypeRef i32 = LLVMInt32TypeInContext(LLVMGetTypeContext(pointer));
    LLVMTypeRef i64 = LLVMInt64TypeInContext(LLVMGetTypeContext(pointer));
    LLVMValueRef operands[] = {
        [STATEPOINT_ID] = LLVMConstInt(i64, id, false),
        [STATEPOINT_PATCH_BYTES] = LLVMConstInt(i32, patch_bytes, false),
        [STATEPOINT_CALLEE] = inner->callee,
        [STATEPOINT_ARGUMENT_COUNT] = LLVMConstInt(i32, inner->arguments->len, false),
        [STATEPOINT_FLAGS] = LLVMConstInt(i32, flags, false),
    };
    g_autoptr(GArray) arguments = g_array_new(false, true, sizeof(struct call_argument));
    for (unsigned i = 0; i < G_N_ELEMENTS(operands); i++)
        g_array_append_vals(arguments, &(struct call_argument){.value = operands[i]}, 1);
    g_array_append_vals(arguments, inner->arguments->data, inner->arguments->len);
    for (unsigned i = 0; i < 2; i++)
        g_array_append_vals(arguments, &(struct call_argument){.value = LLVMConstNull(i32)}, 1);

    call_plan outer = *inner;
    outer.callee = ir_intrinsic(ir_module_of(site), STATEPOINT_INTRINSIC, &pointer, 1);
    outer.type = LLVMGlobalGetValueType(outer.callee);
    outer.arguments = arguments;
    outer.return_attributes = NULL;
    outer.tail = LLVMTailCallKindNone;
    LLVMValueRef statepoint = call_replace(site, &outer);
    ir_add_type_attribute(statepoint, STATEPOINT_CALLEE + 1, "elementtype", inner->type);
    ir_remove_attribute(statepoint, FUNCTION_INDEX, "memory");
    for (unsigned i = 0; i < inner->arguments->len; i++)
        ir_remove_attribute(statepoint, site_attribute_index(statepoint, i), "returned");
    return statepoint;
}

LLVMValueRef site_replace(LLVMValueRef site, const call_plan *plan) {
    if (!ir_is_statepoint(site))
        return call_replace(site, plan);
    if (LLVMGetReturnType(plan->type) != LLVMGetReturnType(site_type(site))) {
        g_autoptr(GPtrArray) results = results_of(site);
        for (unsigned i = 0; i < results->len; i++)
            ir_erase(results->pdata[i]);
    }
    return wrap(site, plan, LLVMConstIntGetZExtValue(LLVMGetOperand(site, STATEPOINT_ID)),
                LLVMConstIntGetZExtValue(LLVMGetOperand(site, STATEPOINT_PATCH_BYTES)),
                LLVMConstIntGetZExtValue(LLVMGetOperand(site, STATEPOINT_FLAGS)));
}

static bool has_result(LLVMValueRef site) {
    return LLVMGetTypeKind(LLVMGetReturnType(site_type(site))) != LLVMVoidTypeKind ||
           ir_attribute(site, site_attribute_index(site, 0), "sret");
}

bool can_be_statepoint(LLVMValueRef site) {
    return !ir_is_musttail(site) && !(LLVMIsFunctionVarArg(site_type(site)) && has_result(site));
}

LLVMValueRef make_statepoint(LLVMValueRef site) {
    if (ir_is_statepoint(site))
        return site;
    LLVMValueRef stand_in = NULL;
    if (site_result(site)) {
        g_auto(LLVMBuilderRef) builder = ir_builder_before(return_point(site));
        stand_in = LLVMBuildFreeze(builder, LLVMGetPoison(LLVMTypeOf(site)), "");
        LLVMReplaceAllUsesWith(site, stand_in);
    }
    g_autoptr(call_plan) plan = call_plan_read(site);
    LLVMValueRef statepoint = wrap(site, plan, 0, 0, 0);
    if (stand_in) {
        LLVMValueRef result = site_result(statepoint);
        ir_attach_attributes(result, LLVMAttributeReturnIndex, plan->return_attributes);
        LLVMReplaceAllUsesWith(stand_in, result);
        ir_erase(stand_in);
    }
    return statepoint;
}

GPtrArray *all_sites(LLVMModuleRef module, LLVMValueRef function) {
    GPtrArray *sites = g_ptr_array_new();
    FOR_EACH_FUNCTION(caller, module) {
        if (function && caller != function)
            continue;
        FOR_EACH_BLOCK(block, caller) {
            FOR_EACH_INSTRUCTION(instruction, block) {
                if (is_site(instruction))
                    g_ptr_array_add(sites, instruction);
            }
        }
    }
    return sites;
}
