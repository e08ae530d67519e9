// Builds one instruction again with changed types, for retype.c.
#include "harness/reduce/edit/print.h"
#include "harness/reduce/edit/retype.h"
#include "ir/call_site.h"
#include "ir/constants.h"
#include "ir/instructions.h"
#include "ir/statepoints.h"

enum { MAX_INDICES = 16 };

static LLVMValueRef changed_value(const struct retyping *retyping, LLVMValueRef value) {
    if (LLVMIsAConstant(value))
        return changed_constant(retyping->change, value);
    LLVMValueRef stand_in = g_hash_table_lookup(retyping->stand_ins, value);
    return stand_in ? stand_in : value;
}

static LLVMValueRef operand(const struct retyping *retyping, LLVMValueRef user, unsigned index) {
    return index == 0 && retyping->unfoldable
               ? retyping->unfoldable
               : changed_value(retyping, LLVMGetOperand(user, index));
}

// The type that an instruction holds besides those of its result and operands, or NULL.
static LLVMTypeRef inner_type(LLVMValueRef instruction) {
    if (LLVMIsAAllocaInst(instruction))
        return LLVMGetAllocatedType(instruction);
    if (LLVMIsAGetElementPtrInst(instruction))
        return LLVMGetGEPSourceElementType(instruction);
    return NULL;
}

static bool is_affected(const struct type_change *change, LLVMValueRef instruction) {
    LLVMTypeRef type = LLVMTypeOf(instruction), inner = inner_type(instruction);
    bool affected = ir_is_call(instruction) || changed_type(change, type) != type ||
                    (inner && changed_type(change, inner) != inner);
    for (int i = 0; i < LLVMGetNumOperands(instruction) && !affected; i++) {
        type = LLVMTypeOf(LLVMGetOperand(instruction, i));
        affected = changed_type(change, type) != type;
    }
    return affected;
}

static bool holds_floats(LLVMTypeRef type) {
    return ir_is_float(ir_scalar_type(type));
}

static bool holds_integers(LLVMTypeRef type) {
    return LLVMGetTypeKind(ir_scalar_type(type)) == LLVMIntegerTypeKind;
}

// Between two kinds of integer or two kinds of floating-point number; else NULL.
static LLVMValueRef convert(LLVMBuilderRef builder, LLVMValueRef value, LLVMTypeRef to, bool sign) {
    LLVMTypeRef from = LLVMTypeOf(value);
    if (from == to)
        return value;
    if (ir_element_count(from) != ir_element_count(to))
        return NULL;
    if (holds_integers(from) && holds_integers(to))
        return LLVMBuildIntCast2(builder, value, to, sign, "");
    return holds_floats(from) && holds_floats(to) ? LLVMBuildFPCast(builder, value, to, "") : NULL;
}

// 0 unless the type is a number or a vector of numbers.
static uint64_t number_bits(LLVMTypeRef type) {
    return holds_integers(type) || holds_floats(type)
               ? ir_scalar_bits(ir_scalar_type(type)) * MAX(ir_element_count(type), 1)
               : 0;
}

// Whether both hold integers, or floating-point numbers, or the same pointers.
static bool are_alike(LLVMTypeRef type, LLVMTypeRef other) {
    return (holds_integers(type) && holds_integers(other)) ||
           (holds_floats(type) && holds_floats(other)) ||
           ir_scalar_type(type) == ir_scalar_type(other);
}

static LLVMValueRef rebuild_cast(edit *work, LLVMValueRef old, LLVMValueRef value, LLVMTypeRef to) {
    LLVMOpcode opcode = ir_opcode(old);
    LLVMValueRef converted =
        opcode == LLVMBitCast ? NULL : convert(work->builder, value, to, opcode == LLVMSExt);
    if (converted || LLVMTypeOf(value) == to)
        return converted ? converted : value;
    LLVMTypeRef from = LLVMTypeOf(value);
    bool fits = opcode == LLVMBitCast ? number_bits(from) && number_bits(from) == number_bits(to)
                                      : ir_element_count(from) == ir_element_count(to) &&
                                            are_alike(from, LLVMTypeOf(LLVMGetOperand(old, 0))) &&
                                            are_alike(to, LLVMTypeOf(old));
    return fits ? LLVMBuildCast(work->builder, opcode, value, to, "") : NULL;
}

// An argument of a function that keeps its signature is converted back.
static LLVMValueRef fixed_argument(const struct retyping *retyping, LLVMValueRef argument) {
    if (LLVMIsAConstant(argument))
        return argument;
    return convert(retyping->work->builder, changed_value(retyping, argument), LLVMTypeOf(argument),
                   false);
}

static LLVMValueRef rebuild_call(const struct retyping *retyping, LLVMValueRef old) {
    const struct type_change *change = retyping->change;
    edit *work = retyping->work;
    if (is_plain_print(old) && !has_uses(old) && LLVMIsACallInst(old)) {
        build_print(work, operand(retyping, old, 1));
        return LLVMGetPreviousInstruction(old);
    }
    LLVMValueRef target = site_target(old);
    bool fixed = LLVMIsAInlineAsm(target) || (LLVMIsAFunction(target) && keeps_signature(target));
    g_autoptr(call_plan) plan = call_plan_read(old);
    for (unsigned i = 0; i < plan->arguments->len; i++) {
        struct call_argument *argument = &g_array_index(plan->arguments, struct call_argument, i);
        bool own = i >= site_argument_operand(old, 0) &&
                   i < site_argument_operand(old, site_argument_count(old));
        argument->value = own && !fixed ? changed_value(retyping, argument->value)
                                        : fixed_argument(retyping, argument->value);
        if (!argument->value)
            return NULL;
        if (!fixed)
            retype_attributes(change, argument->attributes);
    }
    for (unsigned i = 0; i < plan->bundles->len; i++) {
        GPtrArray *operands = g_array_index(plan->bundles, struct call_bundle, i).operands;
        for (unsigned at = 0; at < operands->len; at++)
            operands->pdata[at] = changed_value(retyping, operands->pdata[at]);
    }
    if (!fixed && !ir_is_statepoint(old))
        plan->type = changed_type(change, plan->type);
    LLVMValueRef call = call_plan_build(plan, work->builder);
    return convert(work->builder, call, changed_type(change, LLVMTypeOf(old)), false);
}

static LLVMValueRef rebuild_address(const struct retyping *retyping, LLVMValueRef old) {
    LLVMTypeRef source = LLVMGetGEPSourceElementType(old), type = source;
    g_autoptr(GPtrArray) indices = g_ptr_array_new();
    for (int i = 1; i < LLVMGetNumOperands(old); i++) {
        LLVMValueRef index = LLVMGetOperand(old, i);
        bool known = LLVMIsAConstantInt(index) && has_kind(index, LLVMIntegerTypeKind);
        uint64_t position = known ? ir_constant_low_word(index) : 0;
        int64_t moved = i > 1 ? changed_index(retyping->change, type, position) : 0;
        if (i > 1 && known && moved != ELEMENT_UNWRAPPED)
            g_ptr_array_add(indices, LLVMConstInt(LLVMTypeOf(index), MAX(moved, 0), false));
        else if (moved != ELEMENT_UNWRAPPED)
            g_ptr_array_add(indices, changed_value(retyping, index));
        if (i > 1 && moved == ELEMENT_DROPPED && LLVMGetTypeKind(type) == LLVMStructTypeKind)
            break;
        if (i > 1)
            type = LLVMGetTypeKind(type) == LLVMStructTypeKind ? ir_element_type(type, position)
                                                               : LLVMGetElementType(type);
    }
    return LLVMBuildGEP2(retyping->work->builder, changed_type(retyping->change, source),
                         operand(retyping, old, 0), (LLVMValueRef *)indices->pdata, indices->len,
                         "");
}

// The C API takes one index at a time.
static LLVMValueRef insert_along(LLVMBuilderRef builder, LLVMValueRef whole, LLVMValueRef part,
                                 const unsigned *path, unsigned length) {
    if (!length)
        return part;
    LLVMValueRef inner = length > 1 ? LLVMBuildExtractValue(builder, whole, *path, "") : NULL;
    return LLVMBuildInsertValue(
        builder, whole, insert_along(builder, inner, part, path + 1, length - 1), *path, "");
}

static LLVMValueRef rebuild_field_access(const struct retyping *retyping, LLVMValueRef old) {
    LLVMBuilderRef builder = retyping->work->builder;
    LLVMValueRef whole = operand(retyping, old, 0);
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(old, 0));
    bool inserts = LLVMIsAInsertValueInst(old);
    unsigned path[MAX_INDICES], length = 0;
    if (LLVMGetNumIndices(old) > MAX_INDICES)
        return NULL;
    for (unsigned i = 0; i < LLVMGetNumIndices(old); i++) {
        int64_t moved = changed_index(retyping->change, type, LLVMGetIndices(old)[i]);
        if (moved == ELEMENT_DROPPED && inserts)
            return whole;
        if (moved == ELEMENT_DROPPED)
            return LLVMConstNull(changed_type(retyping->change, LLVMTypeOf(old)));
        if (moved != ELEMENT_UNWRAPPED)
            path[length++] = moved;
        type = ir_element_type(type, LLVMGetIndices(old)[i]);
    }
    if (inserts)
        return insert_along(builder, whole, operand(retyping, old, 1), path, length);
    for (unsigned i = 0; i < length; i++)
        whole = LLVMBuildExtractValue(builder, whole, path[i], "");
    return whole;
}

// A lane that is gone is taken from one that is left.
static int64_t changed_lane(const struct type_change *change, LLVMTypeRef type, uint64_t lane) {
    int64_t moved = changed_index(change, type, lane);
    return moved == ELEMENT_DROPPED ? (int64_t)(lane % ir_element_count(changed_type(change, type)))
                                    : moved;
}

static LLVMValueRef rebuild_lane_access(const struct retyping *retyping, LLVMValueRef old) {
    bool inserts = LLVMIsAInsertElementInst(old);
    LLVMValueRef vector = operand(retyping, old, 0), index = operand(retyping, old, 1 + inserts);
    bool known = LLVMIsAConstantInt(index);
    int64_t lane = changed_lane(retyping->change, LLVMTypeOf(LLVMGetOperand(old, 0)),
                                known ? ir_constant_low_word(index) : 0);
    if (lane == ELEMENT_UNWRAPPED)
        return operand(retyping, old, inserts);
    // A scalable vector keeps its type.
    if (inserts && LLVMTypeOf(operand(retyping, old, 1)) != LLVMGetElementType(LLVMTypeOf(vector)))
        return NULL;
    if (known)
        index = LLVMConstInt(LLVMTypeOf(index), lane, false);
    LLVMBuilderRef builder = retyping->work->builder;
    return inserts ? LLVMBuildInsertElement(builder, vector, operand(retyping, old, 1), index, "")
                   : LLVMBuildExtractElement(builder, vector, index, "");
}

static LLVMValueRef rebuild_shuffle(const struct retyping *retyping, LLVMValueRef old) {
    const struct type_change *change = retyping->change;
    LLVMTypeRef input = LLVMTypeOf(LLVMGetOperand(old, 0));
    LLVMTypeRef i32 = LLVMInt32TypeInContext(retyping->work->context);
    uint64_t lanes = ir_element_count(input),
             new_lanes = ir_element_count(changed_type(change, input));
    if (!new_lanes || !ir_element_count(changed_type(change, LLVMTypeOf(old)))) {
        bool second = LLVMGetMaskValue(old, 0) > 0;
        return operand(retyping, old, second);
    }
    g_autoptr(GPtrArray) mask = g_ptr_array_new();
    for (unsigned i = 0; i < LLVMGetNumMaskElements(old); i++) {
        int from = LLVMGetMaskValue(old, i);
        if (changed_index(change, LLVMTypeOf(old), i) == ELEMENT_DROPPED)
            continue;
        uint64_t moved = from / lanes * new_lanes + changed_lane(change, input, from % lanes);
        g_ptr_array_add(mask, from < 0 ? LLVMGetPoison(i32) : LLVMConstInt(i32, moved, false));
    }
    return LLVMBuildShuffleVector(retyping->work->builder, operand(retyping, old, 0),
                                  operand(retyping, old, 1),
                                  LLVMConstVector((LLVMValueRef *)mask->pdata, mask->len), "");
}

static LLVMValueRef rebuild_phi(const struct retyping *retyping, LLVMValueRef old,
                                LLVMTypeRef type) {
    LLVMValueRef phi = LLVMBuildPhi(retyping->work->builder, type, "");
    for (unsigned i = 0; i < LLVMCountIncoming(old); i++)
        LLVMAddIncoming(phi, &(LLVMValueRef){operand(retyping, old, i)},
                        &(LLVMBasicBlockRef){LLVMGetIncomingBlock(old, i)}, 1);
    return phi;
}

static LLVMValueRef rebuild_switch(const struct retyping *retyping, LLVMValueRef old) {
    LLVMValueRef choice = LLVMBuildSwitch(retyping->work->builder, operand(retyping, old, 0),
                                          LLVMGetSuccessor(old, 0), 0);
    for (unsigned i = 1; i < LLVMGetNumSuccessors(old); i++)
        LLVMAddCase(choice, changed_value(retyping, ir_switch_case(old, i)),
                    LLVMGetSuccessor(old, i));
    return choice;
}

// An access that was aligned as its type asks stays so.
static LLVMValueRef rebuild_access(const struct retyping *retyping, LLVMValueRef old,
                                   LLVMTypeRef type) {
    LLVMBuilderRef builder = retyping->work->builder;
    LLVMValueRef access, first = operand(retyping, old, 0);
    LLVMTypeRef accessed;
    if (LLVMIsAAllocaInst(old)) {
        accessed = inner_type(old);
        access = LLVMBuildArrayAlloca(builder, changed_type(retyping->change, accessed), first, "");
    } else {
        bool loads = LLVMIsALoadInst(old);
        accessed = LLVMTypeOf(loads ? old : LLVMGetOperand(old, 0));
        access = loads ? LLVMBuildLoad2(builder, type, first, "")
                       : LLVMBuildStore(builder, first, operand(retyping, old, 1));
        LLVMSetVolatile(access, LLVMGetVolatile(old));
        LLVMSetOrdering(access, LLVMGetOrdering(old));
    }
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(retyping->work->module);
    if (LLVMGetAlignment(old) != LLVMABIAlignmentOfType(layout, accessed))
        LLVMSetAlignment(access, LLVMGetAlignment(old));
    return access;
}

static LLVMValueRef rebuild_arithmetic(const struct retyping *retyping, LLVMValueRef old) {
    LLVMBuilderRef builder = retyping->work->builder;
    LLVMValueRef left = operand(retyping, old, 0);
    if (holds_floats(LLVMTypeOf(left)) != holds_floats(LLVMTypeOf(LLVMGetOperand(old, 0))))
        return NULL;
    if (ir_opcode(old) == LLVMFNeg)
        return LLVMBuildFNeg(builder, left, "");
    LLVMValueRef right = operand(retyping, old, 1);
    if (LLVMIsAICmpInst(old))
        return LLVMBuildICmp(builder, LLVMGetICmpPredicate(old), left, right, "");
    if (LLVMIsAFCmpInst(old))
        return LLVMBuildFCmp(builder, LLVMGetFCmpPredicate(old), left, right, "");
    return LLVMBuildBinOp(builder, ir_opcode(old), left, right, "");
}

static LLVMValueRef rebuild_by_opcode(const struct retyping *retyping, LLVMValueRef old) {
    LLVMBuilderRef builder = retyping->work->builder;
    LLVMTypeRef type = changed_type(retyping->change, LLVMTypeOf(old));
    if (LLVMIsABinaryOperator(old) || LLVMIsACmpInst(old) || ir_opcode(old) == LLVMFNeg)
        return rebuild_arithmetic(retyping, old);
    if (LLVMIsACastInst(old))
        return rebuild_cast(retyping->work, old, operand(retyping, old, 0), type);
    switch (ir_opcode(old)) {
    case LLVMCall:
    case LLVMInvoke:
        return rebuild_call(retyping, old);
    case LLVMGetElementPtr:
        return rebuild_address(retyping, old);
    case LLVMExtractValue:
    case LLVMInsertValue:
        return rebuild_field_access(retyping, old);
    case LLVMExtractElement:
    case LLVMInsertElement:
        return rebuild_lane_access(retyping, old);
    case LLVMShuffleVector:
        return rebuild_shuffle(retyping, old);
    case LLVMPHI:
        return rebuild_phi(retyping, old, type);
    case LLVMSwitch:
        return rebuild_switch(retyping, old);
    case LLVMAlloca:
    case LLVMLoad:
    case LLVMStore:
        return rebuild_access(retyping, old, type);
    case LLVMSelect:
        return LLVMBuildSelect(builder, operand(retyping, old, 0), operand(retyping, old, 1),
                               operand(retyping, old, 2), "");
    case LLVMFreeze:
        return LLVMBuildFreeze(builder, operand(retyping, old, 0), "");
    case LLVMVAArg:
        return LLVMBuildVAArg(builder, operand(retyping, old, 0), type, "");
    case LLVMRet:
        return LLVMBuildRet(builder, operand(retyping, old, 0));
    default:
        return NULL;
    }
}

// The builder would fold an instruction whose operands are all constants.
static LLVMValueRef rebuild_unfolded(const struct retyping *retyping, LLVMValueRef old) {
    if (ir_is_call(old) || !LLVMGetNumOperands(old) || !LLVMIsAConstant(LLVMGetOperand(old, 0)))
        return rebuild_by_opcode(retyping, old);
    LLVMValueRef constant = operand(retyping, old, 0);
    struct retyping hiding = *retyping;
    hiding.unfoldable = LLVMBuildFreeze(retyping->work->builder, constant, "");
    LLVMValueRef rebuilt = rebuild_by_opcode(&hiding, old);
    LLVMReplaceAllUsesWith(hiding.unfoldable, constant);
    ir_erase(hiding.unfoldable);
    return rebuilt == hiding.unfoldable ? constant : rebuilt;
}

LLVMValueRef rebuild_instruction(const struct retyping *retyping, LLVMValueRef old) {
    if (!is_affected(retyping->change, old))
        return old;
    LLVMPositionBuilderBefore(retyping->work->builder, old);
    LLVMValueRef before = LLVMGetPreviousInstruction(old),
                 rebuilt = rebuild_unfolded(retyping, old);
    bool is_new = rebuilt && rebuilt != before && rebuilt == LLVMGetPreviousInstruction(old);
    if (is_new && ir_opcode(rebuilt) == ir_opcode(old)) {
        ir_set_flags(rebuilt, ir_flags(old));
        if (LLVMCanValueUseFastMathFlags(rebuilt) && LLVMCanValueUseFastMathFlags(old))
            LLVMSetFastMathFlags(rebuilt, LLVMGetFastMathFlags(old));
    }
    return rebuilt;
}
