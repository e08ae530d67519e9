#include "oracles/limitations/managed.h"

#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/constants.h"
#include "ir/instructions.h"
#include "ir/libllvm/collectors.h"
#include "ir/managed/deopt.h"
#include "ir/managed/patchpoints.h"
#include "ir/managed/polls.h"
#include "ir/statepoints.h"
#include "oracles/limitations/limitations.h"
#include "oracles/limitations/search.h"

enum { ALLOCATABLE_REGISTERS = 13 }; // All but RSP, RBP and the scratch register R11.

static bool is_address_constant(LLVMValueRef target) {
    return LLVMIsAFunction(target) || LLVMIsNull(target) ||
           (ir_opcode(target) == LLVMIntToPtr && LLVMIsAConstantInt(LLVMGetOperand(target, 0)));
}

const char *managed_call_limitation(LLVMValueRef call) {
    if (ir_is_statepoint(call) || ir_is_guard(call) || ir_is_deoptimize(call)) {
        const struct collector *collector = llvm_collector(LLVMGetGC(ir_function_of(call)));
        if (collector && !collector->uses_statepoints)
            return "a function has a statepoint, but a collector that does not use them";
    }
    if (!ir_is_patchpoint(call))
        return NULL;
    LLVMValueRef target = LLVMGetOperand(call, PATCHPOINT_TARGET);
    const unsigned count = patchpoint_argument_count(call);
    if (count != LLVMConstIntGetZExtValue(LLVMGetOperand(call, PATCHPOINT_ARGUMENT_COUNT)))
        return "a patch point counts more arguments than it has";
    if (!is_address_constant(target))
        return "the target of a patch point must be a function or a constant address";
    if (!LLVMIsNull(target) && patch_bytes(call) < PATCHPOINT_CALL_BYTES)
        return "a patch point reserves too few bytes for its call";
    return LLVMGetInstructionCallConv(call) == LLVMAnyRegCallConv && count > ALLOCATABLE_REGISTERS
               ? "an anyregcc patch point has more arguments than there are registers"
               : NULL;
}

bool has_unreportable_operand(LLVMValueRef instruction) {
    if (!ir_is_stack_map(instruction) && !ir_is_patchpoint(instruction))
        return false;
    for (unsigned i = first_recorded_operand(instruction); i < LLVMGetNumArgOperands(instruction);
         i++) {
        if (!fits_a_register(LLVMTypeOf(LLVMGetOperand(instruction, i))))
            return true;
    }
    LLVMTypeRef result = LLVMTypeOf(instruction);
    return LLVMGetTypeKind(result) != LLVMVoidTypeKind && !fits_a_register(result);
}

static const char *has_aggregate_operand(LLVMValueRef instruction) {
    if (!ir_is_call(instruction))
        return NULL;
    g_autoptr(GPtrArray) state = ir_bundle(instruction, "deopt");
    bool has_one = false;
    for (unsigned i = 0; state && i < state->len; i++)
        has_one |= ir_is_aggregate(LLVMTypeOf(state->pdata[i]));
    const bool records = ir_is_stack_map(instruction) || ir_is_patchpoint(instruction);
    for (unsigned i = 0; records && i < LLVMGetNumArgOperands(instruction); i++)
        has_one |= ir_is_aggregate(LLVMTypeOf(LLVMGetOperand(instruction, i)));
    return has_one ? "an aggregate operand" : NULL;
}

bool deopt_operands_are_reported(LLVMModuleRef module) {
    return !find_shape(module, NULL, has_aggregate_operand);
}

static bool is_overlooked(const struct collector *collector, LLVMValueRef value) {
    LLVMTypeRef type = ir_scalar_type(LLVMTypeOf(value));
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind && ir_holds_reference(type) &&
           !collector->manages[LLVMGetPointerAddressSpace(type)];
}

bool overlooks_references(LLVMValueRef function) {
    const struct collector *collector = llvm_collector(LLVMGetGC(function));
    if (!collector)
        return false;
    bool overlooks = false;
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        overlooks |= is_overlooked(collector, LLVMGetParam(function, i));
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            overlooks |= is_overlooked(collector, instruction);
        }
    }
    return overlooks;
}

// The pass asserts that the poll has a slow path.
const char *poll_limitation(LLVMModuleRef module) {
    LLVMValueRef poll = module_poll(module);
    if (!poll)
        return PLACE_SAFEPOINTS " needs a definition of void @" POLL_FUNCTION "()";
    if (module_has_statepoints(module))
        return PLACE_SAFEPOINTS " must run before statepoints are made";
    bool calls = false, returns = false;
    FOR_EACH_BLOCK(block, poll) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            calls |= LLVMIsACallInst(instruction) && is_safepoint_call(instruction);
            returns |= ir_opcode(instruction) == LLVMRet;
        }
    }
    return calls && returns ? NULL
                            : "@" POLL_FUNCTION " must have a call that collects, and return";
}

static const char *uses_graal_convention(LLVMValueRef function) {
    return LLVMGetFunctionCallConv(function) == CONVENTION_GRAAL ? "" : NULL;
}

static const char *takes_reserved_registers(LLVMValueRef holder) {
    if (!LLVMIsAFunction(holder) && !ir_is_call(holder))
        return NULL;
    const unsigned convention =
        (LLVMIsAFunction(holder) ? LLVMGetFunctionCallConv : LLVMGetInstructionCallConv)(holder);
    const bool takes =
        convention == LLVMGHCCallConv || convention == LLVMHiPECallConv ||
        convention == CONVENTION_PRESERVE_NONE || convention == LLVMX86RegCallCallConv ||
        convention == LLVMSwiftCallConv || convention == CONVENTION_SWIFT_TAIL ||
        ir_attribute(holder, FUNCTION_INDEX, "no_callee_saved_registers") ||
        ir_calls(holder, "llvm.eh.sjlj.setjmp") || ir_calls(holder, "llvm.eh.unwind.init");
    size_t length = 0;
    const char *constraints =
        ir_is_call(holder) && LLVMIsAInlineAsm(LLVMGetCalledValue(holder))
            ? LLVMGetInlineAsmConstraintString(LLVMGetCalledValue(holder), &length)
            : "";
    return takes || g_strstr_len(constraints, (gssize)length, "{r14") ||
                   g_strstr_len(constraints, (gssize)length, "{r15")
               ? "graalcc reserves R14 and R15, which other code in the module takes"
               : NULL;
}

const char *reserved_register_limitation(LLVMModuleRef module) {
    return find_shape(module, uses_graal_convention, NULL)
               ? find_shape(module, takes_reserved_registers, takes_reserved_registers)
               : NULL;
}

const char *unlowered_bundle(LLVMValueRef instruction) {
    if (!ir_is_call(instruction) || !LLVMGetNumOperandBundles(instruction) ||
        ir_is_statepoint(instruction))
        return NULL;
    g_autoptr(GPtrArray) transition = ir_bundle(instruction, "gc-transition");
    return transition ? "a call with a \"gc-transition\" bundle has not been made a statepoint"
                      : NULL;
}
