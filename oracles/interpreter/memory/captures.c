// Checks comparisons and differences of addresses that a call promised not to capture. These are
// undefined, but for one shape: the vectorizer's own overlap checks use such addresses whatever the
// attributes say. A run with that shape goes on, but cannot give a finding, as LLVM may still rely
// on the promise.
#include "ir/calls.h"
#include "ir/constants.h"
#include "ir/instructions.h"
#include "oracles/interpreter/machine/machine.h"

enum { OVERLAP_TEST_DEPTH = 256 };

// The argument's provenance that hides one of the two addresses from the other, or NULL.
static const struct provenance *hiding_argument(const struct provenance *first,
                                                const struct provenance *second) {
    if (!first || !second || !(first->hides_address || second->hides_address))
        return NULL;
    // Walks up to their nearest common ancestor.
    while (first != second) {
        if (!first->parent || (second->parent && second->created_at > first->created_at)) {
            const struct provenance *other = first;
            first = second;
            second = other;
        }
        if (!first->parent)
            return NULL;
        if (((const struct argument_provenance *)first)->promises & ARG_NO_ADDRESS)
            return first;
        first = first->parent;
    }
    return NULL;
}

// Whether an instruction takes a value further than a test for overlap would.
static bool reveals(LLVMValueRef user) {
    switch (ir_opcode(user)) {
    case LLVMICmp: // Vectorized tests end by comparing a mask with zero.
        return LLVMGetICmpPredicate(user) <= LLVMIntNE &&
               ir_scalar_bits(ir_scalar_type(LLVMTypeOf(LLVMGetOperand(user, 0)))) == 64;
    case LLVMCall:
        return !ir_calls(user, "llvm.vector.reduce");
    case LLVMInvoke:
    case LLVMPHI:
    case LLVMGetElementPtr:
    case LLVMRet:
    case LLVMSwitch:
    case LLVMStore:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        return true;
    default:
        return false;
    }
}

static bool only_decides_branches(struct machine *vm, LLVMValueRef value, unsigned depth) {
    FOR_EACH_USE(use, value) {
        vm_charge(vm, 1);
        if (!depth || reveals(LLVMGetUser(use)) ||
            !only_decides_branches(vm, LLVMGetUser(use), depth - 1))
            return false;
    }
    return true;
}

void vm_check_relating(struct machine *vm, const cell *left, const cell *right) {
    const struct provenance *argument =
        hiding_argument(vm_provenance(vm, left), vm_provenance(vm, right));
    if (!argument)
        return;
    LLVMValueRef running = vm->instructions->pdata[vm->op->origin];
    if (argument->is_expired || !running || reveals(running) ||
        !only_decides_branches(vm, running, OVERLAP_TEST_DEPTH))
        vm_undefined(vm, "it compares or subtracts an address that a call promised not to capture");
    vm->result->doubt = "the program branches on an address that a call promised not to capture";
}

cell vm_visible_address(const struct machine *vm, cell pointer) {
    const struct provenance *provenance = vm_provenance(vm, &pointer);
    if (provenance && provenance->hides_address) {
        pointer.unfixed = UINT64_MAX;
        vm->result->deviations |= DEVIATION_HIDDEN_ADDRESS;
    }
    return pointer;
}
