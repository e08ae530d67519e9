// Decodes calls of x86 intrinsics by the roles of their operands.
#include "oracles/interpreter/x86/x86.h"
#include "ir/calls.h"
#include "oracles/interpreter/decode/decoder.h"
#include "oracles/interpreter/ops/ops.h"
#include "support/words.h"

// Where a comparison has its predicate in its name: the immediate that means the same.
static unsigned named_predicate(const char *name) {
    static const char *const names[] = {
        [0] = "*comieq.*",  [1] = "*comilt.*",  [2] = "*comile.*",
        [4] = "*comineq.*", [13] = "*comige.*", [14] = "*comigt.*",
    };
    for (unsigned i = 0; i < G_N_ELEMENTS(names); i++) {
        if (names[i] && word_is_among(name, names[i]))
            return i;
    }
    return 0;
}

static void take_operand(struct x86_call *call, enum x86_role role, struct operand operand,
                         LLVMValueRef value) {
    switch (role) {
    case X86_IMMEDIATE:
        call->immediate = LLVMConstIntGetZExtValue(value);
        break;
    case X86_ROUNDING:
    case X86_SUPPRESSION:
        call->rounding = LLVMConstIntGetZExtValue(value);
        break;
    case X86_STRIDE:
        call->stride = LLVMConstIntGetZExtValue(value);
        break;
    case X86_ADDRESS:
        call->address = operand;
        break;
    case X86_OFFSETS:
        call->offsets = operand;
        break;
    case X86_MASK:
        call->mask = operand;
        break;
    case X86_PASSTHROUGH:
        call->passthrough = operand;
        break;
    default:
        call->passthrough = role == X86_MERGED_DATA ? operand : call->passthrough;
        call->sources[call->source_count++] = operand;
    }
}

static slot emit_lanes(struct decoder *d, op_handler *run, struct x86_call *call,
                       const struct type *type) {
    const slot result = decode_register(d, type);
    decode_emit(
        d, (struct op){.run = run, .result = result, .type = type, .from = type, .detail = call});
    return result;
}

// Makes the op a general masked load or store.
static void decode_access(struct decoder *d, struct x86_call *call, struct op *op) {
    const struct type *type = vm_type(d->vm, x86_accessed_type(d->vm->context, call->intrinsic));
    const bool stores = call->source_count > 0;
    op->run = stores ? op_masked_store : op_masked_load;
    op->code = call->offsets.type ? LANES_SCATTERED : LANES_IN_PLACE;
    op->number = 1;
    op->from = type;
    op->in[0] =
        call->offsets.type ? emit_lanes(d, op_x86_addresses, call, type) : call->address.slot;
    op->in[1] = emit_lanes(d, op_x86_mask, call, type);
    op->in[2] = !stores                         ? emit_lanes(d, op_x86_passthrough, call, type)
                : call->sources[0].type != type ? emit_lanes(d, op_x86, call, type)
                                                : call->sources[0].slot;
}

void decode_x86(struct decoder *d, LLVMValueRef site, struct op *op) {
    const struct x86_intrinsic *intrinsic = x86_intrinsic_of(ir_callee(site));
    if (decode_fast_math(d, site))
        decode_refuse(d, "fast-math flags on an x86 intrinsic");
    if (!x86_immediate_fits(intrinsic, site)) {
        decode_refuse(d, "reserved bits in an immediate operand");
        return;
    }
    struct x86_call *call = op->detail = VM_NEW(d->vm, struct x86_call, 1);
    call->intrinsic = intrinsic;
    call->rounding = X86_CURRENT_ROUNDING;
    call->immediate = intrinsic->operation == X86_COMPARE ? named_predicate(intrinsic->name) : 0;
    for (unsigned i = 0; intrinsic->roles[i]; i++)
        take_operand(call, intrinsic->roles[i], decode_intrinsic_argument(d, site, op, i),
                     LLVMGetOperand(site, i));
    op->run = op_x86;
    if (call->address.type)
        decode_access(d, call, op);
    if (LLVMIsTailCall(site))
        op->flags |= FLAG_TAIL;
}
