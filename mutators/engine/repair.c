#include "mutators/engine/repair.h"

#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/toolkit.h"

#include <string.h>

static const char *const value_promises[] = {
    "range",    "nofpclass", "nonnull",   "noundef",  "dereferenceable", "noalias",     "returned",
    "readonly", "readnone",  "writeonly", "captures", "nocapture",       "initializes",
};
static const char *const function_promises[] = {"memory", "nofree", "nosync", "norecurse"};
static const char *const metadata_promises[] = {"range", "nonnull", "noundef", "invariant.load"};

static bool drop_attributes(LLVMValueRef holder, unsigned index, const char *const *names,
                            size_t count) {
    bool dropped = false;
    for (size_t i = 0; i < count; i++) {
        if (ir_attribute(holder, index, names[i])) {
            ir_remove_attribute(holder, index, names[i]);
            dropped = true;
        }
    }
    return dropped;
}

static bool drop_value_promises(LLVMValueRef holder) {
    if (!holder || (LLVMIsAFunction(holder) && LLVMIsDeclaration(holder)))
        return false;
    unsigned count = ir_is_call(holder) ? LLVMGetNumArgOperands(holder) : LLVMCountParams(holder);
    bool dropped = false;
    for (unsigned index = LLVMAttributeReturnIndex; index <= count; index++)
        dropped |= drop_attributes(holder, index, value_promises, G_N_ELEMENTS(value_promises));
    return dropped;
}

// A new effect breaks the promises of every function on the stack, so all of them go.
static bool drop_function_promises(LLVMModuleRef module) {
    bool dropped = false;
    FOR_EACH_FUNCTION(function, module) {
        if (!LLVMIsDeclaration(function))
            dropped |= drop_attributes(function, FUNCTION_INDEX, function_promises,
                                       G_N_ELEMENTS(function_promises));
    }
    return dropped;
}

static bool drop_promises(mutation *m, LLVMValueRef instruction) {
    bool dropped = ir_flags(instruction) & ir_settable_flags(instruction);
    ir_set_flags(instruction, 0);
    if (LLVMCanValueUseFastMathFlags(instruction) && LLVMGetFastMathFlags(instruction)) {
        LLVMSetFastMathFlags(instruction, 0);
        dropped |= !LLVMGetFastMathFlags(instruction);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(metadata_promises); i++) {
        const char *name = metadata_promises[i];
        unsigned kind = LLVMGetMDKindIDInContext(m->context, name, strlen(name));
        if (LLVMGetMetadata(instruction, kind)) {
            LLVMSetMetadata(instruction, kind, NULL);
            dropped = true;
        }
    }
    if (ir_is_call(instruction)) {
        dropped |= drop_value_promises(instruction);
        dropped |= drop_value_promises(ir_callee(instruction));
    }
    return dropped;
}

static bool guard_operands(mutation *m, LLVMValueRef instruction) {
    const struct operation *operation = operation_of(instruction);
    if (!operation || !is_number(LLVMTypeOf(instruction)))
        return false;
    LLVMValueRef operand = LLVMGetOperand(instruction, 1 % operation->arity);
    LLVMPositionBuilderBefore(m->builder, instruction);
    if (operation->group == SHIFTS)
        LLVMSetOperand(instruction, 1, safe_shift_amount(m, operand));
    else if (operation->group == DIVISIONS)
        LLVMSetOperand(instruction, 1, safe_divisor(m, operand));
    else if (operation->takes_poison_flag && !LLVMIsNull(LLVMGetOperand(instruction, 1)))
        LLVMSetOperand(instruction, 1, int_constant(int_type(m, 1), 0));
    else
        return false;
    return true;
}

// Flags fail in groups, and each round of repair costs a run.
static void drop_broken_flags(LLVMValueRef function, const struct trace *trace) {
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            const struct value_facts *facts = trace_facts(trace, instruction);
            unsigned flags = ir_flags(instruction);
            if (facts && flags & ~facts->flags_held)
                ir_set_flags(instruction, flags & facts->flags_held);
        }
    }
}

bool repair(mutation *m, const execution *run) {
    LLVMValueRef culprit = run->culprit, origin = run->origin;
    if (run->verdict != VERDICT_UNDEFINED || !culprit || !LLVMIsAInstruction(culprit))
        return false;
    if (origin && LLVMIsAInstruction(origin) &&
        (drop_promises(m, origin) || guard_operands(m, origin))) {
        drop_broken_flags(ir_function_of(origin), run->trace);
        return true;
    }
    if (ir_calls(culprit, "llvm.assume")) {
        ir_erase(culprit);
        return true;
    }
    if (guard_operands(m, culprit) || drop_promises(m, culprit))
        return true;
    bool dropped = drop_value_promises(ir_function_of(culprit));
    if (origin && LLVMIsAArgument(origin))
        dropped |= drop_value_promises(LLVMGetParamParent(origin));
    return drop_function_promises(m->module) || dropped;
}
