// Decodes vector-predicated intrinsics to the ops of the plain operations, between selects on the
// lanes that the mask and the explicit length enable.
#include "ir/predicated.h"
#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/constants.h"
#include "oracles/interpreter/decode/decoder.h"
#include "oracles/interpreter/ops/floats.h"
#include "oracles/interpreter/ops/integers.h"
#include "oracles/interpreter/ops/ops.h"

static uint64_t length_in(struct machine *vm, const cell *operand, unsigned lanes) {
    const uint64_t length = vm_fixed(vm, operand, "an explicit vector length");
    if (length > lanes)
        vm_undefined(vm, "an explicit vector length is more than the number of lanes");
    return length;
}

// The operands are the mask and the length. LangRef joins them by `and`, which keeps poison.
static void enable_lanes(struct machine *vm, const struct op *op, uint64_t length) {
    for (unsigned i = 0; i < op->type->lanes; i++) {
        const cell *bit = vm_in(vm, op, 0) + i;
        vm_out(vm, op)[i] = i < length ? *bit
                            : bit->kind == CELL_POISON
                                ? poison_cell(vm_doubtful_origin(vm, taint_of(bit, 1)))
                                : fixed_cell(0);
    }
}

static void op_enabled_lanes(struct machine *vm, const struct op *op) {
    enable_lanes(vm, op, length_in(vm, vm_in(vm, op, 1), op->type->lanes));
}

static void op_lanes_before_pivot(struct machine *vm, const struct op *op) {
    const cell *pivot = vm_in(vm, op, 1);
    if (pivot->kind != CELL_POISON) {
        enable_lanes(vm, op, vm_fixed(vm, pivot, "the pivot of a merge"));
        return;
    }
    for (unsigned i = 0; i < op->type->lanes; i++)
        vm_out(vm, op)[i] = poison_cell(vm_doubtful_origin(vm, taint_of(pivot, 1)));
}

// The operands are the pointer and the stride.
static void op_strided_addresses(struct machine *vm, const struct op *op) {
    const int64_t stride = sign_extend(vm_fixed(vm, vm_in(vm, op, 1), "a stride"), op->with->bits);
    for (unsigned i = 0; i < op->type->lanes; i++) {
        vm_out(vm, op)[i] = *vm_in(vm, op, 0);
        vm_out(vm, op)[i].bits += i * (uint64_t)stride;
    }
}

// The operands are the two vectors and the first one's length. The op's number is a splice's
// offset, and its code says that it reverses instead.
static void op_rearrange_prefix(struct machine *vm, const struct op *op) {
    const int64_t lanes = op->type->lanes, offset = (int64_t)op->number;
    const int64_t length = (int64_t)length_in(vm, vm_in(vm, op, 2), lanes);
    if (!op->code && (offset < -length || offset >= length))
        vm_undefined(vm, "the offset of a splice is outside its first vector's length");
    const unsigned words = op->type->words;
    for (int64_t i = 0; i < lanes; i++) {
        const int64_t lane = op->code ? MAX(length - 1 - i, 0) : i + offset + (offset < 0) * length;
        const bool is_second = !op->code && lane >= length;
        copy_cells(vm_out(vm, op) + i * words,
                   vm_in(vm, op, is_second) + (lane - is_second * length) * words, words);
    }
}

struct call {
    struct decoder *d;
    LLVMValueRef site;
    const struct predicated_form *form;
    struct op *op;
    struct operand enabled;
};

static struct operand argument(const struct call *call, unsigned position) {
    return decode_intrinsic_argument(call->d, call->site, call->op, position);
}

static struct operand emit(struct decoder *d, struct op op) {
    op.result = decode_register(d, op.type);
    decode_emit(d, op);
    return (struct operand){op.result, op.type};
}

static struct operand enabled_lanes(struct decoder *d, struct operand mask, struct operand length) {
    return emit(
        d, (struct op){.run = op_enabled_lanes, .in = {mask.slot, length.slot}, .type = mask.type});
}

static struct op choice(struct operand condition, struct operand chosen, slot other) {
    return (struct op){.run = op_select,
                       .in = {condition.slot, chosen.slot, other},
                       .type = chosen.type,
                       .from = condition.type};
}

// Unlike a length, a merge's pivot may be any number, or poison.
static struct operand lanes_before_pivot(struct decoder *d, struct operand mask,
                                         struct operand pivot) {
    return emit(d, (struct op){.run = op_lanes_before_pivot,
                               .in = {mask.slot, pivot.slot},
                               .type = mask.type});
}

static struct operand splat(struct decoder *d, struct operand lane, const struct type *type) {
    return emit(d, (struct op){.run = op_shuffle,
                               .in = {lane.slot},
                               .type = type,
                               .from = lane.type,
                               .detail = VM_NEW(d->vm, int, type->lanes)});
}

static struct operand number(struct decoder *d, const struct type *type, double value) {
    LLVMTypeRef lane = type->scalar->llvm;
    return decode_operand(d, type->format ? LLVMConstReal(lane, value)
                                          : LLVMConstInt(lane, (uint64_t)value, false));
}

static void become(struct op *op, struct op last) {
    last.result = op->result;
    *op = last;
}

// The call's result is that of `whole` on the enabled lanes, and poison on the others.
static void end_with_enabled_lanes(const struct call *call, struct operand whole) {
    const slot poison = decode_slot(call->d, LLVMGetPoison(whole.type->llvm));
    become(call->op, choice(call->enabled, whole, poison));
}

static void take_plain_operation(const struct call *call, struct op *op) {
    g_autofree char *name = predicated_plain_name(call->form);
    if (call->form->opcode)
        decode_opcode(call->form->opcode, op);
    else
        decode_plain_intrinsic(call->d, name, op);
    if (op->run == op_float || op->run == op_fcmp || op->run == op_reduce_floats)
        op->flags |= decode_fast_math(call->d, call->site);
    else if (decode_fast_math(call->d, call->site))
        decode_refuse(call->d, "fast-math flags on this vector-predicated intrinsic");
}

static void lanewise(const struct call *call) {
    struct op plain = *call->op;
    take_plain_operation(call, &plain);
    const unsigned operands = LLVMGetNumArgOperands(call->site) - 2;
    if (plain.run == op_icmp || plain.run == op_fcmp)
        plain.code = predicated_predicate(call->site);
    if (plain.run == op_integer && (operands == 1 || plain.with != plain.from)) {
        const bool has_edge = operands == 2 && !LLVMIsNull(LLVMGetOperand(call->site, 1));
        plain.flags |= has_edge ? FLAG_POISON_EDGE : 0;
        plain.in[1] = plain.in[0];
    }
    const LLVMOpcode opcode = call->form->opcode;
    if (opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem || opcode == LLVMSRem) {
        const slot ones = splat(call->d, number(call->d, plain.type, 1), plain.type).slot;
        for (unsigned i = 0; i < 2; i++)
            plain.in[i] = emit(call->d, choice(call->enabled, argument(call, i), ones)).slot;
    }
    end_with_enabled_lanes(call, emit(call->d, plain));
}

// Where joining a value with itself changes nothing, the start value serves as the neutral one.
static void reduce(const struct call *call) {
    struct decoder *d = call->d;
    struct op plain = *call->op;
    take_plain_operation(call, &plain);
    const struct operand start = argument(call, 0), vector = argument(call, 1);
    const bool is_real = plain.run == op_reduce_floats;
    const bool adds =
        is_real ? plain.code == FLOAT_ADD : plain.code == INT_ADD || plain.code == INT_XOR;
    const bool multiplies = is_real ? plain.code == FLOAT_MUL : plain.code == INT_MUL;
    const struct operand neutral =
        adds || multiplies ? number(d, start.type, adds ? -0.0 : 1) : start;
    plain.in[1] = emit(d, choice(call->enabled, vector, splat(d, neutral, vector.type).slot)).slot;
    if (!is_real) {
        const struct op lanes = {.run = plain.run,
                                 .code = plain.code,
                                 .in = {plain.in[1]},
                                 .type = start.type,
                                 .from = vector.type};
        plain.in[1] = emit(d, lanes).slot;
        plain.run = op_integer;
    }
    *call->op = plain;
}

// An `align` attribute has been enforced, and replaces the type's own alignment.
static void access_lanes(const struct call *call) {
    struct decoder *d = call->d;
    const bool stores = call->form->opcode == LLVMStore;
    const struct type *type = stores ? call->op->from : call->op->type;
    const bool is_contiguous = call->form->kind == VP_CONTIGUOUS;
    struct operand pointers = argument(call, stores);
    if (type->scalar->stride * 8 != type->bits)
        decode_refuse(d, "a masked access to lanes that do not fill their bytes");
    if (call->form->kind == VP_STRIDED) {
        const struct operand stride = argument(call, stores + 1);
        if (stride.type->words > 1)
            decode_refuse(d, "a stride this wide");
        pointers = emit(
            d, (struct op){.run = op_strided_addresses,
                           .in = {pointers.slot, stride.slot},
                           .type = vm_type(d->vm, LLVMVectorType(pointers.type->llvm, type->lanes)),
                           .with = stride.type});
    }
    LLVMAttributeRef align = ir_attribute(call->site, stores + 1, "align");
    const uint64_t natural = (is_contiguous ? type : type->scalar)->alignment;
    uint64_t alignment = align ? LLVMGetEnumAttributeValue(align) : natural;
    if (call->form->kind == VP_STRIDED) // The attribute is about the first lane alone.
        alignment = MIN(alignment, natural);
    become(call->op, (struct op){.run = stores ? op_masked_store : op_masked_load,
                                 .code = is_contiguous ? LANES_IN_PLACE : LANES_SCATTERED,
                                 .flags = LLVMIsTailCall(call->site) ? FLAG_TAIL : 0,
                                 .in = {pointers.slot, call->enabled.slot,
                                        stores ? argument(call, 0).slot
                                               : decode_slot(d, LLVMGetPoison(type->llvm))},
                                 .number = alignment,
                                 .type = call->op->type,
                                 .from = type});
}

static void rearrange(const struct call *call) {
    const bool reverses = call->form->kind == VP_REVERSE;
    const struct op moves = {
        .run = op_rearrange_prefix,
        .code = reverses,
        .in = {argument(call, 0).slot, argument(call, 1).slot,
               argument(call, reverses ? 2 : 4).slot},
        .number = reverses ? 0 : LLVMConstIntGetSExtValue(LLVMGetOperand(call->site, 2)),
        .type = call->op->type};
    end_with_enabled_lanes(call, emit(call->d, moves));
}

// The operands are the count over all lanes, and the length.
static void op_at_most_length(struct machine *vm, const struct op *op) {
    op_copy(vm, op);
    if (vm_out(vm, op)->kind == CELL_FIXED)
        vm_out(vm, op)->bits = MIN(vm_out(vm, op)->bits, vm_in(vm, op, 1)->bits);
}

static void count_zeros(const struct call *call) {
    struct op count = *call->op;
    const slot zeros = decode_slot(call->d, LLVMConstNull(count.from->llvm));
    count.run = op_count_zero_lanes;
    count.in[0] = emit(call->d, choice(call->enabled, argument(call, 0), zeros)).slot;
    become(call->op, (struct op){.run = op_at_most_length,
                                 .in = {emit(call->d, count).slot, argument(call, 3).slot},
                                 .type = count.type});
}

static struct operand mask_of(const struct call *call, unsigned count) {
    switch (call->form->kind) {
    case VP_SELECT:
        return decode_operand(call->d, LLVMConstAllOnes(call->op->from->llvm));
    case VP_MERGE:
        return argument(call, 0);
    default:
        return argument(call, count - (call->form->kind == VP_SPLICE ? 3 : 2));
    }
}

void decode_predicated(struct decoder *d, LLVMValueRef site, struct op *op) {
    struct call call = {d, site, ir_predicated_form(ir_callee(site)), op, {0}};
    const unsigned count = LLVMGetNumArgOperands(site);
    const struct operand mask = mask_of(&call, count), length = argument(&call, count - 1);
    if (!mask.type->is_vector || mask.type->bits != 1 || length.type->cells != 1) {
        decode_refuse(d, "a vector-predicated intrinsic with these operands");
        return;
    }
    if (call.form->kind != VP_LANEWISE && call.form->kind != VP_REDUCE && decode_fast_math(d, site))
        decode_refuse(d, "fast-math flags on this vector-predicated intrinsic");
    call.enabled = call.form->kind == VP_MERGE ? lanes_before_pivot(d, mask, length)
                                               : enabled_lanes(d, mask, length);
    switch (call.form->kind) {
    case VP_LANEWISE:
        lanewise(&call);
        break;
    case VP_SELECT:
        end_with_enabled_lanes(&call, emit(d, choice(argument(&call, 0), argument(&call, 1),
                                                     argument(&call, 2).slot)));
        break;
    case VP_MERGE:
        become(op, choice(call.enabled, argument(&call, 1), argument(&call, 2).slot));
        break;
    case VP_REDUCE:
        reduce(&call);
        break;
    case VP_REVERSE:
    case VP_SPLICE:
        rearrange(&call);
        break;
    case VP_SPLAT:
        end_with_enabled_lanes(&call, splat(d, argument(&call, 0), op->type));
        break;
    case VP_COUNT_ZEROS:
        count_zeros(&call);
        break;
    default:
        access_lanes(&call);
    }
}
