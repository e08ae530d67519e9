// Builds the function again with one of its types, or its number of lanes, changed throughout. On
// narrow integers every input can be tried.
#include "ir/functions.h"
#include "mutators/lane/edit.h"
#include "mutators/toolkit/expressions/operations.h"

enum { MOST_OPERANDS = 8 };

struct retyping {
    lane_edit *edit;
    LLVMTypeRef from, to;          // Of lanes; NULL where the number of lanes changes instead.
    unsigned old_lanes, new_lanes; // 0 for a scalar.
    unsigned poison_percent;       // Of the lanes of constants.
    GHashTable *copies;
};

static unsigned lanes_of(LLVMTypeRef type) {
    return ir_is_vector(type) ? ir_lane_count(type) : 0;
}

static LLVMTypeRef new_type(const struct retyping *job, LLVMTypeRef type) {
    LLVMTypeRef lane = ir_scalar_type(type);
    if (job->from)
        return lane == job->from ? shaped_like(type, job->to) : type;
    if (!is_number(type) || lanes_of(type) != job->old_lanes)
        return type;
    return job->new_lanes ? LLVMVectorType(lane, job->new_lanes) : lane;
}

// A constant that depends on the width, such as the sign bit, keeps its meaning.
static LLVMValueRef new_integer(LLVMTypeRef type, int64_t value, unsigned old_bits) {
    const unsigned bits = ir_lane_bits(type);
    const int64_t least = INT64_MIN >> (64 - old_bits);
    if (old_bits > 3 && (value == least || value == ~least))
        return value < 0 ? mask_constant(type, bits - 1, bits) : mask_constant(type, 0, bits - 1);
    if (old_bits > 4 && (value == old_bits || value == old_bits - 1))
        return int_constant(type, value - old_bits + bits);
    return int_constant(type, value >= bits && value < old_bits ? value * bits / old_bits : value);
}

static LLVMValueRef new_constant(const struct retyping *job, LLVMValueRef old, LLVMTypeRef type) {
    if (!old || LLVMTypeOf(old) == type)
        return old;
    if (LLVMIsUndef(old))
        return LLVMGetPoison(type);
    LLVMTypeRef old_type = LLVMTypeOf(old);
    if (ir_is_vector(old_type) || ir_is_vector(type)) {
        LLVMValueRef lanes[MAX_LANES];
        for (unsigned i = 0; i < ir_lane_count(type); i++) {
            LLVMValueRef lane = ir_is_vector(old_type)
                                    ? ir_constant_element(old, i % ir_lane_count(old_type))
                                    : old;
            if (!(lanes[i] = new_constant(job, lane, ir_scalar_type(type))))
                return NULL;
            if (ir_is_vector(type) && rng_percent(job->edit->m.rng, job->poison_percent))
                lanes[i] = LLVMGetPoison(ir_scalar_type(type));
        }
        return ir_is_vector(type) ? LLVMConstVector(lanes, ir_lane_count(type)) : lanes[0];
    }
    int64_t value;
    if (read_constant(old, &value))
        return new_integer(type, value, ir_lane_bits(old_type));
    return LLVMIsAConstantFP(old) ? LLVMConstReal(type, LLVMConstRealGetDouble(old, &(LLVMBool){0}))
                                  : random_constant(&job->edit->m, type);
}

// NULL for a value that comes later in the function.
static LLVMValueRef new_value(const struct retyping *job, LLVMValueRef old) {
    if (LLVMIsConstant(old))
        return new_constant(job, old, new_type(job, LLVMTypeOf(old)));
    return LLVMIsAInstruction(old) || LLVMIsAArgument(old) || LLVMValueIsBasicBlock(old)
               ? g_hash_table_lookup(job->copies, old)
               : old;
}

static LLVMValueRef new_cast(mutation *m, LLVMOpcode opcode, LLVMValueRef value, LLVMTypeRef type) {
    LLVMTypeRef from = LLVMTypeOf(value);
    if (opcode == LLVMBitCast)
        return is_number(from) && is_number(type) && total_bits(from) == total_bits(type)
                   ? LLVMBuildBitCast(m->builder, value, type, "")
                   : NULL;
    if (lanes_of(from) != lanes_of(type))
        return NULL;
    if (is_integral(from) && is_integral(type))
        return LLVMBuildIntCast2(m->builder, value, type, opcode == LLVMSExt, "");
    if (is_floating(from) && is_floating(type))
        return from == type || ir_lane_bits(from) != ir_lane_bits(type)
                   ? LLVMBuildFPCast(m->builder, value, type, "")
                   : NULL;
    return LLVMBuildCast(m->builder, opcode, value, type, "");
}

static LLVMValueRef new_call(const struct retyping *job, LLVMValueRef old, LLVMValueRef *operands,
                             LLVMTypeRef type) {
    mutation *m = &job->edit->m;
    const unsigned count = LLVMGetNumArgOperands(old);
    LLVMValueRef callee = ir_callee(old);
    if (!callee || !LLVMIsDeclaration(callee))
        return NULL;
    if (LLVMGetIntrinsicID(callee)) {
        const struct operation *operation = operation_of(old);
        LLVMValueRef call = operation && operation_suits(operation, type)
                                ? build_unguarded(m, operation, operands)
                                : NULL;
        if (call && operation->takes_poison_flag)
            LLVMSetOperand(call, 1, LLVMGetOperand(old, 1));
        return call;
    }
    LLVMTypeRef types[MOST_OPERANDS];
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(operands[i]);
    callee = declare_stub(job->edit, "callee", LLVMFunctionType(type, types, count, false));
    return callee ? ir_build_call(m->builder, callee, operands, count) : NULL;
}

static LLVMValueRef new_shuffle(mutation *m, LLVMValueRef old, LLVMValueRef *operands,
                                LLVMTypeRef type) {
    int mask[MAX_LANES];
    const int sources = 2 * (int)lanes_of(LLVMTypeOf(operands[0]));
    if (!sources || !is_number(type) || !ir_is_vector(type))
        return NULL;
    for (unsigned i = 0; i < ir_lane_count(type); i++)
        mask[i] = LLVMGetMaskValue(old, i % LLVMGetNumMaskElements(old)) % sources;
    return build_shuffle(m, operands[0], operands[1], mask, ir_lane_count(type));
}

static LLVMValueRef rebuild(const struct retyping *job, LLVMValueRef old, LLVMValueRef *operands,
                            LLVMTypeRef type) {
    mutation *m = &job->edit->m;
    LLVMBuilderRef builder = m->builder;
    const LLVMOpcode opcode = ir_opcode(old);
    if (LLVMIsABinaryOperator(old))
        return LLVMBuildBinOp(builder, opcode, operands[0], operands[1], "");
    if (LLVMIsACastInst(old))
        return new_cast(m, opcode, operands[0], type);
    const bool keeps_vectors = job->from || (job->old_lanes && job->new_lanes);
    LLVMValueRef made;
    switch (opcode) {
    case LLVMICmp:
        return LLVMBuildICmp(builder, LLVMGetICmpPredicate(old), operands[0], operands[1], "");
    case LLVMFCmp:
        return LLVMBuildFCmp(builder, LLVMGetFCmpPredicate(old), operands[0], operands[1], "");
    case LLVMFNeg:
        return LLVMBuildFNeg(builder, operands[0], "");
    case LLVMFreeze:
        return LLVMBuildFreeze(builder, operands[0], "");
    case LLVMSelect:
        return ir_is_vector(LLVMTypeOf(operands[0])) &&
                       lanes_of(LLVMTypeOf(operands[0])) != lanes_of(type)
                   ? NULL
                   : LLVMBuildSelect(builder, operands[0], operands[1], operands[2], "");
    case LLVMRet:
        return LLVMBuildRet(builder, operands[0]);
    case LLVMLoad:
    case LLVMStore:
        made = opcode == LLVMLoad ? LLVMBuildLoad2(builder, type, operands[0], "")
                                  : LLVMBuildStore(builder, operands[0], operands[1]);
        LLVMSetAlignment(made, LLVMGetAlignment(old));
        return made;
    case LLVMCall:
        return new_call(job, old, operands, type);
    case LLVMShuffleVector:
        return new_shuffle(m, old, operands, type);
    case LLVMExtractElement:
        return keeps_vectors ? LLVMBuildExtractElement(builder, operands[0], operands[1], "")
                             : NULL;
    case LLVMInsertElement:
        return keeps_vectors
                   ? LLVMBuildInsertElement(builder, operands[0], operands[1], operands[2], "")
                   : NULL;
    case LLVMGetElementPtr:
        return job->from && LLVMGetNumOperands(old) == 2
                   ? LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(old), operands[0],
                                   &operands[1], 1, "")
                   : NULL;
    default:
        return NULL;
    }
}

static LLVMValueRef new_instruction(const struct retyping *job, LLVMValueRef old) {
    LLVMBuilderRef builder = job->edit->m.builder;
    LLVMTypeRef type = new_type(job, LLVMTypeOf(old));
    if (LLVMIsAPHINode(old))
        return LLVMBuildPhi(builder, type, "");
    const int count = LLVMGetNumOperands(old);
    LLVMValueRef operands[MOST_OPERANDS] = {0};
    bool differs = type != LLVMTypeOf(old);
    for (int i = 0; i < count; i++) {
        if (i == MOST_OPERANDS || !(operands[i] = new_value(job, LLVMGetOperand(old, i))))
            return NULL;
        differs |= LLVMTypeOf(operands[i]) != LLVMTypeOf(LLVMGetOperand(old, i));
    }
    if (ir_is_musttail(old))
        return NULL;
    LLVMValueRef made = differs ? rebuild(job, old, operands, type) : LLVMInstructionClone(old);
    if (!differs) {
        for (int i = 0; i < count; i++)
            LLVMSetOperand(made, i, operands[i]);
        LLVMInsertIntoBuilder(builder, made);
    } else if (made && LLVMIsAInstruction(made) && made != operands[0]) {
        ir_set_flags(made, ir_flags(old));
        if (LLVMCanValueUseFastMathFlags(old) && LLVMCanValueUseFastMathFlags(made))
            LLVMSetFastMathFlags(made, LLVMGetFastMathFlags(old));
    }
    return made && LLVMTypeOf(made) == type ? made : NULL;
}

static bool connect_phi(const struct retyping *job, LLVMValueRef phi) {
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = new_value(job, LLVMGetIncomingValue(phi, i));
        LLVMValueRef from = new_value(job, LLVMBasicBlockAsValue(LLVMGetIncomingBlock(phi, i)));
        if (!value)
            return false;
        add_incoming(new_value(job, phi), value, LLVMValueAsBasicBlock(from));
    }
    return true;
}

static bool fill(const struct retyping *job, LLVMValueRef old, LLVMValueRef made) {
    mutation *m = &job->edit->m;
    FOR_EACH_BLOCK(block, old) {
        g_hash_table_insert(
            job->copies, LLVMBasicBlockAsValue(block),
            LLVMBasicBlockAsValue(LLVMAppendBasicBlockInContext(m->context, made, "")));
    }
    FOR_EACH_BLOCK(block, old) {
        LLVMPositionBuilderAtEnd(
            m->builder, LLVMValueAsBasicBlock(new_value(job, LLVMBasicBlockAsValue(block))));
        FOR_EACH_INSTRUCTION(instruction, block) {
            LLVMValueRef copy = new_instruction(job, instruction);
            if (!copy)
                return false;
            g_hash_table_insert(job->copies, instruction, copy);
        }
    }
    FOR_EACH_BLOCK(block, old) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            if (LLVMIsAPHINode(instruction) && !connect_phi(job, instruction))
                return false;
        }
    }
    return true;
}

static LLVMValueRef new_declaration(const struct retyping *job, LLVMValueRef old) {
    LLVMTypeRef type = LLVMGlobalGetValueType(old);
    const unsigned count = LLVMCountParams(old);
    g_autofree LLVMTypeRef *types = g_new(LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        types[i] = new_type(job, LLVMTypeOf(LLVMGetParam(old, i)));
    LLVMValueRef made = function_like(old, "",
                                      LLVMFunctionType(new_type(job, LLVMGetReturnType(type)),
                                                       types, count, LLVMIsFunctionVarArg(type)));
    for (unsigned i = 0; i < count; i++) {
        if (types[i] == LLVMTypeOf(LLVMGetParam(old, i)))
            ir_copy_attributes(old, i + 1, made, i + 1);
        else if (ir_attribute(old, i + 1, "noundef"))
            ir_add_attribute(made, i + 1, "noundef", 0);
        g_hash_table_insert(job->copies, LLVMGetParam(old, i), LLVMGetParam(made, i));
    }
    return made;
}

static bool choose_change(struct retyping *job, LLVMTypeRef type) {
    static const unsigned widths[] = {1, 2, 3, 4, 4, 4, 5, 7, 8, 8, 8, 16, 32, 33, 64, 65, 128};
    static const unsigned lanes[] = {0, 0, 1, 2, 2, 2, 3, 4};
    mutation *m = &job->edit->m;
    if (!is_number(type))
        return false;
    if (rng_percent(m->rng, 25) && LLVMCountBasicBlocks(job->edit->function) == 1) {
        job->old_lanes = lanes_of(type);
        job->poison_percent = rng_percent(m->rng, 40) ? 25 : 0;
        job->new_lanes = RNG_PICK(m->rng, lanes);
        return job->old_lanes != job->new_lanes;
    }
    const LLVMTypeRef floats[] = {LLVMHalfTypeInContext(m->context),
                                  LLVMFloatTypeInContext(m->context),
                                  LLVMDoubleTypeInContext(m->context)};
    job->from = ir_scalar_type(type);
    job->to = is_floating(type) ? RNG_PICK(m->rng, floats) : int_type(m, RNG_PICK(m->rng, widths));
    return job->from != job->to && ir_lane_bits(type) > 1;
}

bool lane_change_types(lane_edit *edit, LLVMValueRef site) {
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    struct retyping job = {.edit = edit, .copies = copies};
    const int index = pick_free_operand(edit, site, NULL);
    if (!choose_change(&job, LLVMTypeOf(index < 0 ? site : LLVMGetOperand(site, index))))
        return false;
    LLVMValueRef old = edit->function, made = new_declaration(&job, old);
    const bool is_whole = fill(&job, old, made);
    if (is_whole) {
        ir_take_name(made, old);
        edit->function = made;
    }
    LLVMDeleteFunction(is_whole ? old : made);
    return is_whole;
}
