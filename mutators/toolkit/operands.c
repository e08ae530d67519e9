#include "mutators/toolkit/tidy.h"
#include "mutators/toolkit/toolkit.h"

enum { SEARCH_LIMIT = 24 };

static bool is_replaceable_argument(LLVMValueRef call, unsigned index) {
    LLVMValueRef callee = ir_callee(call);
    if (!callee || index >= LLVMGetNumArgOperands(call) || is_checksum_function(callee))
        return false;
    if (LLVMGetIntrinsicID(callee))
        return is_pure(call) && !ir_attribute(callee, index + 1, "immarg");
    if (LLVMIsDeclaration(callee))
        return g_str_equal(ir_name(callee), "printf");
    // The fixed arguments of a variadic function tend to describe the rest.
    return !LLVMIsFunctionVarArg(LLVMGlobalGetValueType(callee)) ||
           index >= LLVMCountParams(callee);
}

bool is_replaceable(LLVMValueRef user, unsigned index) {
    if (!is_number(LLVMTypeOf(LLVMGetOperand(user, index))) || !can_insert_before(user))
        return false;
    switch (ir_opcode(user)) {
    case LLVMCall:
    case LLVMInvoke:
        return is_replaceable_argument(user, index);
    case LLVMGetElementPtr:
        return false;
    case LLVMSwitch:
        return index == 0;
    case LLVMBr:
    case LLVMRet:
    case LLVMStore:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        return true;
    default:
        return is_pure(user);
    }
}

static bool is_safety_critical_use(const mutation *m, LLVMValueRef user, LLVMValueRef value) {
    switch (ir_opcode(user)) {
    case LLVMGetElementPtr:
    case LLVMAlloca:
    case LLVMIntToPtr:
        return true;
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem:
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
    case LLVMExtractElement:
        return LLVMGetOperand(user, 1) == value;
    case LLVMInsertElement:
        return LLVMGetOperand(user, 2) == value;
    case LLVMBr:
    case LLVMSwitch:
        return runs_in_a_loop(m, user);
    case LLVMCall:
        return ir_callee(user) && LLVMGetIntrinsicID(ir_callee(user)) && !is_pure(user);
    default:
        return false;
    }
}

// These bound their result, whatever their first operand is.
static bool is_guard(LLVMValueRef user, LLVMValueRef value) {
    LLVMOpcode opcode = ir_opcode(user);
    return (opcode == LLVMAnd || opcode == LLVMURem) && LLVMGetOperand(user, 0) == value &&
           LLVMIsConstant(LLVMGetOperand(user, 1));
}

bool is_safety_critical(const mutation *m, LLVMValueRef user, unsigned index) {
    LLVMValueRef operand = LLVMGetOperand(user, index);
    if (is_safety_critical_use(m, user, operand))
        return true;
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    if (!is_guard(user, operand))
        g_ptr_array_add(reached, user);
    for (unsigned i = 0; i < MIN(reached->len, SEARCH_LIMIT); i++) {
        LLVMValueRef value = reached->pdata[i];
        FOR_EACH_USE(use, value) {
            LLVMValueRef next = LLVMGetUser(use);
            if (is_safety_critical_use(m, next, value))
                return true;
            if (!is_guard(next, value) && !g_ptr_array_find(reached, next, NULL))
                g_ptr_array_add(reached, next);
        }
    }
    return false;
}

int pick_operand(mutation *m, LLVMValueRef user) {
    unsigned count = LLVMGetNumOperands(user), first = rng_below(m->rng, count);
    for (unsigned i = 0; i < count; i++) {
        unsigned index = (first + i) % count;
        if (is_replaceable(user, index) && !is_safety_critical(m, user, index))
            return (int)index;
    }
    return -1;
}
