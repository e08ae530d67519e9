// Decodes every instruction but calls: picks its op, and the main loop's shortcut if it has one.
#include "ir/instructions.h"
#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/case/features.h"
#include "ir/statepoints.h"
#include "oracles/interpreter/calls/exceptions.h"
#include "oracles/interpreter/calls/varargs.h"
#include "oracles/interpreter/decode/decoder.h"
#include "oracles/interpreter/machine/frames.h"
#include "oracles/interpreter/ops/floats.h"
#include "oracles/interpreter/ops/integers.h"
#include "oracles/interpreter/ops/ops.h"

static const struct {
    op_handler *run;
    uint8_t code;
} computations[] = {
    [LLVMAdd] = {op_integer, INT_ADD},
    [LLVMSub] = {op_integer, INT_SUB},
    [LLVMMul] = {op_integer, INT_MUL},
    [LLVMUDiv] = {op_integer, INT_UDIV},
    [LLVMSDiv] = {op_integer, INT_SDIV},
    [LLVMURem] = {op_integer, INT_UREM},
    [LLVMSRem] = {op_integer, INT_SREM},
    [LLVMShl] = {op_integer, INT_SHL},
    [LLVMLShr] = {op_integer, INT_LSHR},
    [LLVMAShr] = {op_integer, INT_ASHR},
    [LLVMAnd] = {op_integer, INT_AND},
    [LLVMOr] = {op_integer, INT_OR},
    [LLVMXor] = {op_integer, INT_XOR},
    [LLVMFNeg] = {op_float, FLOAT_NEGATE},
    [LLVMFAdd] = {op_float, FLOAT_ADD},
    [LLVMFSub] = {op_float, FLOAT_SUB},
    [LLVMFMul] = {op_float, FLOAT_MUL},
    [LLVMFDiv] = {op_float, FLOAT_DIV},
    [LLVMFRem] = {op_float, FLOAT_REM},
    [LLVMFPTrunc] = {op_float, FLOAT_CONVERT},
    [LLVMFPExt] = {op_float, FLOAT_CONVERT},
    [LLVMTrunc] = {op_resize, false},
    [LLVMZExt] = {op_resize, false},
    [LLVMSExt] = {op_resize, true},
    [LLVMPtrToInt] = {op_resize, false},
    [OPCODE_PTR_TO_ADDR] = {op_address, false},
    [LLVMIntToPtr] = {op_resize, false},
    [LLVMFPToUI] = {op_to_integer, false},
    [LLVMFPToSI] = {op_to_integer, true},
    [LLVMUIToFP] = {op_from_integer, false},
    [LLVMSIToFP] = {op_from_integer, true},
    [LLVMBitCast] = {op_bitcast, 0},
    [LLVMAddrSpaceCast] = {op_copy, 0},
    [LLVMICmp] = {op_icmp, 0},
    [LLVMFCmp] = {op_fcmp, 0},
    [LLVMSelect] = {op_select, 0},
    [LLVMFreeze] = {op_freeze, 0},
    [LLVMGetElementPtr] = {op_gep, 0},
    [LLVMExtractElement] = {op_extract_element, 0},
    [LLVMInsertElement] = {op_insert_element, 0},
    [LLVMShuffleVector] = {op_shuffle, 0},
    [LLVMExtractValue] = {op_extract_value, 0},
    [LLVMInsertValue] = {op_insert_value, 0},
};

static bool is_narrow(const struct type *type) {
    return type->cells == 1 && type->lanes == 1;
}

void decode_integer_shortcut(struct op *op) {
    if (!is_narrow(op->type) || op->code >= INT_FSHL)
        return;
    op->shortcut = op->code <= INT_XOR ? SHORT_ADD + op->code : SHORT_INTEGER;
    op->bits = op->type->bits;
    op->number = low_bits(op->bits);
}

unsigned decode_fast_math(const struct decoder *d, LLVMValueRef instruction) {
    if (!LLVMIsAInstruction(instruction) || !LLVMCanValueUseFastMathFlags(instruction))
        return 0;
    return LLVMGetFastMathFlags(instruction) | d->function->promises.fast_math;
}

static void decode_gep(struct decoder *d, LLVMValueRef value, struct op *op) {
    struct machine *vm = d->vm;
    const unsigned count = LLVMGetNumOperands(value);
    struct gep *gep = op->detail = vm_allocate(vm, sizeof *gep + count * sizeof *gep->steps);
    const struct type *type = vm_type(vm, LLVMGetGEPSourceElementType(value));
    if (!type->is_sized)
        decode_refuse(d, "a getelementptr over a type without a fixed size");
    op->shortcut = op->type->is_vector ? SHORT_NONE : SHORT_GEP;
    for (unsigned i = 1; i < count && !d->unsupported; i++) {
        struct operand index = decode_operand(d, LLVMGetOperand(value, i));
        uint64_t scale = 1;
        if (i > 1 && type->kind == TYPE_STRUCT) {
            const struct field field = type->fields[constant_cells(d, index.slot)->bits];
            index = (struct operand){decode_number(d, field.offset), vm_integer_type(vm, 64)};
            type = field.type;
        } else {
            // LangRef does not say whether such lanes lie packed, as in memory, or as in an array.
            if (i > 1 && type->is_vector && type->scalar->stride * 8 != type->bits)
                decode_refuse(d, "a getelementptr into lanes that do not fill their bytes");
            if (i > 1)
                type = type->is_vector ? type->scalar : type->element;
            scale = type->stride;
        }
        if (index.type->cells == 1 && index.slot & 1 && is_null(constant_cells(d, index.slot)))
            continue;
        if (!is_narrow(index.type))
            op->shortcut = SHORT_NONE;
        gep->steps[gep->count++] =
            (struct gep_step){index.slot, index.type->bits, scale, index.type};
    }
}

static void decode_shuffle(struct decoder *d, LLVMValueRef value, struct op *op) {
    if (!LLVMIsAInstruction(value)) {
        decode_refuse(d, "a constant shufflevector");
        return;
    }
    int *mask = op->detail = VM_NEW(d->vm, int, op->type->lanes);
    for (unsigned i = 0; i < op->type->lanes; i++)
        mask[i] = LLVMGetMaskValue(value, i);
}

static uint64_t first_cell_of_field(LLVMValueRef instruction, const struct type *type) {
    uint64_t first = 0;
    for (unsigned i = 0; i < LLVMGetNumIndices(instruction); i++) {
        const struct field field = field_of(type, LLVMGetIndices(instruction)[i]);
        first += field.cell;
        type = field.type;
    }
    return first;
}

static void decode_resize(struct op *op) {
    if (!is_narrow(op->from) || !is_narrow(op->type))
        return;
    op->shortcut = op->type->bits < op->from->bits ? SHORT_TRUNC
                   : op->code                      ? SHORT_SEXT
                                                   : SHORT_ZEXT;
    op->bits = op->from->bits;
    op->number = low_bits(op->type->bits);
}

void decode_opcode(LLVMOpcode opcode, struct op *op) {
    op->run = computations[opcode].run;
    op->code = computations[opcode].code;
}

void decode_computation(struct decoder *d, LLVMValueRef value, struct op *op) {
    const LLVMOpcode opcode = ir_opcode(value);
    if (opcode >= G_N_ELEMENTS(computations) || !computations[opcode].run) {
        decode_refuse(d, "this instruction");
        return;
    }
    decode_opcode(opcode, op);
    op->flags =
        op->run == op_float || op->run == op_fcmp ? decode_fast_math(d, value) : ir_flags(value);
    if (op->run == op_integer) {
        decode_integer_shortcut(op);
    } else if (op->run == op_resize) {
        decode_resize(op);
    } else if (op->run == op_icmp) {
        op->code = LLVMGetICmpPredicate(value);
        op->bits = op->from->bits;
        op->shortcut = is_narrow(op->from) ? SHORT_ICMP : SHORT_NONE;
    } else if (op->run == op_gep) {
        decode_gep(d, value, op);
    } else if (op->run == op_float) {
        if (op->type->format == &float_double && is_narrow(op->type) && op->code <= FLOAT_DIV &&
            !op->flags)
            op->shortcut = SHORT_DOUBLE;
    } else if (op->run == op_fcmp) {
        op->code = LLVMGetFCmpPredicate(value);
    } else if (op->run == op_select) {
        op->shortcut = op->type->cells == 1 ? SHORT_SELECT : SHORT_NONE;
    } else if (op->run == op_bitcast || op->run == op_freeze) {
        op->shortcut = op->type->cells == 1 && op->from->cells == 1 ? SHORT_COPY : SHORT_NONE;
    } else if (op->run == op_extract_element || op->run == op_insert_element) {
        op->number = decode_type(d, LLVMGetOperand(value, LLVMGetNumOperands(value) - 1))->words;
    } else if (op->run == op_shuffle) {
        decode_shuffle(d, value, op);
    } else if (op->run == op_extract_value || op->run == op_insert_value) {
        op->number = first_cell_of_field(value, op->from);
    }
}

static bool returns_noundef(LLVMValueRef call) {
    LLVMValueRef callee = ir_callee(call);
    return ir_attribute(call, LLVMAttributeReturnIndex, "noundef") ||
           (callee && ir_attribute(callee, LLVMAttributeReturnIndex, "noundef"));
}

void decode_flags_of_result(struct decoder *d, LLVMValueRef instruction) {
    const unsigned flags = decode_fast_math(d, instruction);
    if (!flags)
        return;
    struct op op = decode_start(d, instruction, 0);
    op.run = op_float_flags;
    op.flags = flags;
    decode_emit(d, op);
    // The flags of a select or a phi concern only the value that is chosen.
    if (!float_classes_banned_by(flags) || LLVMIsASelectInst(instruction) ||
        LLVMIsAPHINode(instruction))
        return;
    const unsigned count = ir_is_call(instruction) ? LLVMGetNumArgOperands(instruction)
                                                   : (unsigned)LLVMGetNumOperands(instruction);
    op.run = op_argument_flags;
    for (unsigned i = 0; i < count; i++) {
        const struct operand argument = decode_operand(d, LLVMGetOperand(instruction, i));
        op.in[0] = argument.slot;
        op.from = argument.type;
        if (argument.type->format || is_aggregate(argument.type))
            decode_emit(d, op);
    }
    op.run = op_noundef_flags;
    if (ir_is_call(instruction) && returns_noundef(instruction))
        decode_emit(d, op);
}

// An instruction always has an alignment, but the largest does not fit the accessor's result.
static uint64_t alignment_of(LLVMValueRef instruction) {
    const unsigned alignment = LLVMGetAlignment(instruction);
    return alignment ? alignment : UINT64_C(1) << 32;
}

static void decode_access(struct decoder *d, LLVMValueRef instruction, struct op op) {
    const bool loads = LLVMIsALoadInst(instruction);
    const struct type *type = loads ? op.type : op.from;
    struct value_promises promises = {0};
    op.run = loads ? op_load : op_store;
    op.number = alignment_of(instruction);
    if (LLVMGetVolatile(instruction) || LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic)
        op.flags |= FLAG_VOLATILE;
    if (loads && vm_read_metadata(d->vm, instruction, &promises))
        op.flags |= FLAG_INVARIANT;
    else if (is_narrow(type) && type->bits >= 8 && !(type->bits & (type->bits - 1)))
        op.shortcut = (loads ? SHORT_LOAD_1 : SHORT_STORE_1) + __builtin_ctz(type->bits / 8);
    decode_emit(d, op);
    if (promises.promises)
        decode_enforce(d, &promises, (struct operand){op.result, type}, op.result);
}

static bool has_lifetime_start(LLVMValueRef slot_instruction) {
    FOR_EACH_USE(use, slot_instruction) {
        if (ir_calls(LLVMGetUser(use), "llvm.lifetime.start"))
            return true;
    }
    return false;
}

static void decode_alloca(struct decoder *d, LLVMValueRef instruction, struct op op) {
    op.run = op_alloca;
    op.with = vm_type(d->vm, LLVMGetAllocatedType(instruction));
    op.number = alignment_of(instruction);
    op.code = has_lifetime_start(instruction);
    if (!op.with->is_sized)
        decode_refuse(d, "an alloca of a type without a fixed size");
    decode_emit(d, op);
}

static int by_low_word(const void *left, const void *right) {
    const uint64_t first = ((const struct switch_case *)left)->low_word;
    const uint64_t second = ((const struct switch_case *)right)->low_word;
    return (first > second) - (first < second);
}

static void decode_switch(struct decoder *d, LLVMValueRef instruction) {
    struct op op = decode_start(d, instruction, 1);
    struct switch_table *table = op.detail = VM_NEW(d->vm, struct switch_table, 1);
    table->to = *decode_edges(d, instruction);
    table->cases = VM_NEW(d->vm, struct switch_case, table->to.count);
    for (unsigned i = 1; i < table->to.count && !d->unsupported; i++) {
        const slot value = decode_slot(d, ir_switch_case(instruction, i));
        table->cases[i - 1] = (struct switch_case){constant_cells(d, value)->bits, value, i};
    }
    qsort(table->cases, table->to.count - 1, sizeof *table->cases, by_low_word);
    op.run = op_switch;
    decode_emit(d, op);
}

static void decode_branch(struct decoder *d, LLVMValueRef instruction) {
    LLVMValueRef condition = ir_branch_condition(instruction);
    decode_emit(d, (struct op){.run = condition ? op_branch : op_jump,
                               .shortcut = condition ? SHORT_BRANCH : SHORT_JUMP,
                               .in = {condition ? decode_slot(d, condition) : 0},
                               .detail = decode_edges(d, instruction)->edges});
}

static void decode_indirect_branch(struct decoder *d, LLVMValueRef instruction) {
    struct op op = decode_start(d, instruction, 1);
    op.detail = decode_edges(d, instruction);
    op.run = op_indirect_branch;
    decode_emit(d, op);
}

static bool is_pad_type(const struct type *type) {
    return LLVMGetTypeKind(type->llvm) == LLVMTokenTypeKind ||
           (type->kind == TYPE_STRUCT && type->count == 2 && type->cells == 2 &&
            type->fields[0].type->kind == TYPE_POINTER &&
            type->fields[1].type->kind == TYPE_INTEGER && type->fields[1].type->bits == 32);
}

static bool is_dead_end(LLVMValueRef instruction) {
    enum { LOOKAHEAD = 64 };
    for (unsigned seen = 0; instruction && seen < LOOKAHEAD; seen++) {
        const LLVMOpcode opcode = ir_opcode(instruction);
        LLVMValueRef callee = ir_callee(instruction);
        if (opcode == LLVMUnreachable || opcode == LLVMResume)
            return true;
        if (ir_is_call(instruction) &&
            (!callee || !LLVMGetIntrinsicID(callee) || ir_is_statepoint(instruction) ||
             ir_attribute(callee, FUNCTION_INDEX, "noreturn")))
            return false;
        instruction = opcode == LLVMBr && !ir_branch_condition(instruction)
                          ? LLVMGetFirstInstruction(LLVMGetSuccessor(instruction, 0))
                          : LLVMGetNextInstruction(instruction);
    }
    return false;
}

static bool calls_at_once(LLVMValueRef pad) {
    LLVMValueRef first = LLVMGetNextInstruction(pad);
    while (ir_opcode(first) == LLVMExtractValue)
        first = LLVMGetNextInstruction(first);
    LLVMValueRef callee = ir_callee(first);
    return callee && !LLVMGetIntrinsicID(callee) &&
           !ir_attribute(callee, FUNCTION_INDEX, "willreturn");
}

// The unwinder gives the pad its value, so there is no op.
static void decode_pad(struct decoder *d, LLVMValueRef instruction) {
    struct pad *pad = VM_NEW(d->vm, struct pad, 1);
    pad->is_cleanup = LLVMIsCleanup(instruction);
    pad->is_dead_end = is_dead_end(instruction);
    pad->calls_at_once = calls_at_once(instruction);
    pad->result = decode_operand(d, instruction);
    pad->clauses.count = LLVMGetNumClauses(instruction);
    pad->clauses.at = VM_NEW(d->vm, struct operand, pad->clauses.count);
    for (unsigned i = 0; i < pad->clauses.count; i++)
        pad->clauses.at[i] = decode_operand(d, LLVMGetClause(instruction, i));
    if (is_pad_type(pad->result.type) && !d->unsupported)
        d->block->pad = pad;
}

static void decode_plain(struct decoder *d, LLVMValueRef instruction, op_handler *run) {
    struct op op = decode_start(d, instruction, LLVMGetNumOperands(instruction));
    op.run = run;
    if (run == op_compare_exchange || run == op_read_modify_write)
        op.number = alignment_of(instruction);
    if (run == op_compare_exchange)
        op.code = LLVMGetWeak(instruction);
    if (run == op_read_modify_write)
        op.code = LLVMGetAtomicRMWBinOp(instruction);
    if (run == op_resume && !is_pad_type(op.from))
        decode_refuse(d, "a resume of this type");
    decode_emit(d, op);
}

static void decode_value(struct decoder *d, LLVMValueRef instruction, LLVMOpcode opcode) {
    struct op op = decode_start(d, instruction, LLVMGetNumOperands(instruction));
    if (d->unsupported)
        return;
    if (opcode == LLVMLoad || opcode == LLVMStore) {
        decode_access(d, instruction, op);
    } else if (opcode == LLVMAlloca) {
        decode_alloca(d, instruction, op);
    } else {
        decode_computation(d, instruction, &op);
        decode_emit(d, op);
        if (op.run == op_integer || op.run == op_float)
            d->block->families |= FAMILY_BIT(FAMILY_ARITH);
        if (op.run != op_float && op.run != op_fcmp)
            decode_flags_of_result(d, instruction);
        struct value_promises promises = {0};
        if (opcode == LLVMIntToPtr)
            vm_read_metadata(d->vm, instruction, &promises);
        if (promises.promises)
            decode_enforce(d, &promises, (struct operand){op.result, op.type}, op.result);
    }
}

static bool decode_terminator(struct decoder *d, LLVMValueRef instruction, LLVMOpcode opcode) {
    if (opcode == LLVMBr)
        decode_branch(d, instruction);
    else if (opcode == LLVMRet)
        decode_plain(d, instruction, op_return);
    else if (opcode == LLVMSwitch)
        decode_switch(d, instruction);
    else if (opcode == LLVMIndirectBr)
        decode_indirect_branch(d, instruction);
    else if (opcode == LLVMUnreachable)
        decode_plain(d, instruction, op_unreachable);
    else if (opcode == LLVMResume)
        decode_plain(d, instruction, op_resume);
    else
        return false;
    return true;
}

// Every generated case has the loops of its driver and its checksums, whatever its families.
static bool is_scaffolding(LLVMValueRef function) {
    return is_checksum_function(function) || (g_str_equal(ir_name(function), "main") &&
                                              ir_attribute(function, FUNCTION_INDEX, "noinline"));
}

void decode_instruction(struct decoder *d, LLVMValueRef instruction) {
    const LLVMOpcode opcode = ir_opcode(instruction);
    switch (opcode) {
    case LLVMCall:
    case LLVMInvoke:
        decode_call(d, instruction);
        return;
    case LLVMCallBr:
        if (LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
            decode_assembly(d, instruction);
        else
            decode_refuse(d, "a callbr of an intrinsic");
        return;
    case LLVMPHI:
        d->block->families |= is_scaffolding(d->function->llvm) ? 0 : FAMILY_BIT(FAMILY_PHI);
        decode_flags_of_result(d, instruction);
        break;
    case LLVMLandingPad:
        decode_pad(d, instruction);
        break;
    case LLVMVAArg:
        d->block->families |= FAMILY_BIT(FAMILY_VARARG);
        decode_plain(d, instruction, op_va_arg);
        break;
    case LLVMAtomicCmpXchg:
        decode_plain(d, instruction, op_compare_exchange);
        break;
    case LLVMAtomicRMW:
        decode_plain(d, instruction, op_read_modify_write);
        break;
    case LLVMFence:
        break;
    default:
        if (decode_terminator(d, instruction, opcode))
            return;
        decode_value(d, instruction, opcode);
    }
    decode_trace(d, instruction);
}
