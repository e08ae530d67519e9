#include "ir/managed/deopt.h"

#include "ir/call_site.h"
#include "ir/instructions.h"

bool ir_is_guard(LLVMValueRef value) {
    return ir_calls(value, GUARD_INTRINSIC);
}

bool ir_is_widenable_condition(LLVMValueRef value) {
    return ir_calls(value, WIDENABLE_INTRINSIC);
}

bool ir_is_deoptimize(LLVMValueRef value) {
    if (!value || !ir_is_call(value))
        return false;
    LLVMValueRef target = site_target(value);
    return LLVMIsAFunction(target) && LLVMIsDeclaration(target) &&
           (g_str_equal(ir_name(target), DEOPTIMIZE_SYMBOL) ||
            ir_calls(value, DEOPTIMIZE_INTRINSIC));
}

static bool is_used(LLVMModuleRef module, const char *name) {
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    return function && LLVMGetFirstUse(function);
}

bool module_has_guards(LLVMModuleRef module) {
    return is_used(module, GUARD_INTRINSIC) || is_used(module, WIDENABLE_INTRINSIC);
}

bool module_may_deoptimize(LLVMModuleRef module) {
    return is_used(module, GUARD_INTRINSIC) || is_used(module, DEOPTIMIZE_SYMBOL) ||
           module_calls(module, DEOPTIMIZE_INTRINSIC);
}
