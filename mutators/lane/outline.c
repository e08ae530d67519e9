#include "mutators/lane/outline.h"

#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/constants.h"
#include "ir/instructions.h"

enum { MOST_ATTRIBUTES = 32, MOST_LANES = 16 };

static uint64_t type_hash(LLVMTypeRef type) {
    return (uint64_t)LLVMGetTypeKind(ir_scalar_type(type)) << 48 |
           (uint64_t)ir_lane_bits(type) << 24 | ir_element_count(type);
}

static uint64_t constant_hash(LLVMValueRef constant) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    uint64_t hash = hash_with(type_hash(type), LLVMIsPoison(constant));
    if (ir_is_vector(type)) {
        for (unsigned i = 0; i < MIN(ir_lane_count(type), MOST_LANES); i++) {
            LLVMValueRef lane = ir_constant_element(constant, i);
            hash = hash_with(hash, lane ? constant_hash(lane) : 0);
        }
    } else if (LLVMIsAConstantInt(constant)) {
        hash = hash_with(hash, ir_constant_low_word(constant));
    } else if (LLVMIsAConstantFP(constant)) {
        hash = hash_with(
            hash, g_double_hash(&(double){LLVMConstRealGetDouble(constant, &(LLVMBool){0})}));
    } else if (LLVMIsAGlobalValue(constant)) {
        hash = hash_with(hash, g_str_hash(ir_name(constant)));
    }
    return hash;
}

// The C API does not show the bounds of a range.
static uint64_t attributes_hash(LLVMValueRef holder, unsigned parameters) {
    const bool is_function = LLVMIsAFunction(holder);
    uint64_t hash = 0;
    for (unsigned index = FUNCTION_INDEX; index != parameters + 1; index++) {
        LLVMAttributeRef all[MOST_ATTRIBUTES];
        const unsigned count = (is_function ? LLVMGetAttributeCountAtIndex
                                            : LLVMGetCallSiteAttributeCount)(holder, index);
        if (!count || count > MOST_ATTRIBUTES)
            continue;
        (is_function ? LLVMGetAttributesAtIndex : LLVMGetCallSiteAttributes)(holder, index, all);
        for (unsigned i = 0; i < count; i++) {
            hash = hash_with(hash, index + 2);
            if (LLVMIsEnumAttribute(all[i]))
                hash = hash_with(hash, LLVMGetEnumAttributeValue(all[i]) << 8 ^
                                           LLVMGetEnumAttributeKind(all[i]));
        }
    }
    return hash;
}

static uint64_t metadata_hash(LLVMValueRef instruction) {
    size_t count;
    LLVMValueMetadataEntry *entries =
        LLVMInstructionGetAllMetadataOtherThanDebugLoc(instruction, &count);
    uint64_t hash = 0;
    for (unsigned i = 0; i < count; i++)
        hash = hash_with(hash, LLVMValueMetadataEntriesGetKind(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
    return hash;
}

static uint64_t details_hash(LLVMValueRef instruction, LLVMOpcode opcode) {
    uint64_t hash = 0;
    switch (opcode) {
    case LLVMICmp:
        return LLVMGetICmpPredicate(instruction);
    case LLVMFCmp:
        return LLVMGetFCmpPredicate(instruction);
    case LLVMLoad:
    case LLVMStore:
        return (uint64_t)LLVMGetAlignment(instruction) << 1 | LLVMGetVolatile(instruction);
    case LLVMShuffleVector:
        for (unsigned i = 0; i < LLVMGetNumMaskElements(instruction); i++)
            hash = hash_with(hash, LLVMGetMaskValue(instruction, i) + 2);
        return hash;
    case LLVMCall:
    case LLVMInvoke:
        return attributes_hash(instruction, LLVMGetNumArgOperands(instruction));
    default:
        return 0;
    }
}

static unsigned position_of(const struct outline *outline, LLVMValueRef value, unsigned user) {
    for (unsigned step = 0; step < outline->count; step++) {
        const unsigned position = (user + outline->count - step) % outline->count;
        if (outline->instructions[position] == value)
            return position;
    }
    return user;
}

static unsigned parameter_position(LLVMValueRef parameter) {
    unsigned position = 0;
    while ((parameter = LLVMGetPreviousParam(parameter)))
        position++;
    return position;
}

static void hash_instruction(struct outline *outline, unsigned position) {
    LLVMValueRef instruction = outline->instructions[position];
    const LLVMOpcode opcode = ir_opcode(instruction);
    const uint64_t details = details_hash(instruction, opcode);
    uint64_t form = hash_with(outline->kinds[position], opcode == LLVMShuffleVector ? 0 : details);
    form = hash_with(form, LLVMCanValueUseFastMathFlags(instruction)
                               ? LLVMGetFastMathFlags(instruction)
                               : ir_flags(instruction));
    if (LLVMHasMetadata(instruction))
        form = hash_with(form, metadata_hash(instruction));
    uint64_t hash = hash_with(hash_with(form, details), type_hash(LLVMTypeOf(instruction)));
    for (int i = 0, count = LLVMGetNumOperands(instruction); i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        const bool is_block = LLVMValueIsBasicBlock(operand);
        if (is_block || LLVMIsAInstruction(operand)) {
            const unsigned source = position_of(
                outline,
                is_block ? LLVMGetFirstInstruction(LLVMValueAsBasicBlock(operand)) : operand,
                position);
            hash = hash_with(hash, is_block ? 0 : outline->kinds[source]);
            form = hash_with(form, is_block ? 0 : outline->kinds[source]);
            outline->hash = hash_with(outline->hash, source);
        } else if (LLVMIsAArgument(operand)) {
            hash = hash_with(hash, type_hash(LLVMTypeOf(operand)) + parameter_position(operand));
        } else if (LLVMIsConstant(operand)) {
            hash = hash_with(hash, constant_hash(operand));
            form = hash_with(form, i + 1);
        }
    }
    outline->hashes[position] = hash;
    outline->forms[position] = form;
    outline->hash = hash_with(outline->hash, hash);
}

void outline_function(struct outline *outline, LLVMValueRef function) {
    outline->count = 0;
    outline->hash = attributes_hash(function, LLVMCountParams(function));
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            if (outline->count == OUTLINE_LIMIT)
                break;
            LLVMValueRef callee = ir_callee(instruction);
            outline->kinds[outline->count] =
                hash_with(ir_opcode(instruction), callee ? LLVMGetIntrinsicID(callee) << 8 : 0);
            outline->instructions[outline->count++] = instruction;
        }
    }
    for (unsigned i = 0; i < outline->count; i++)
        hash_instruction(outline, i);
}

bool outline_lacks(const struct outline *other, const struct outline *outline, unsigned position) {
    for (unsigned i = 0; i < other->count; i++)
        if (other->hashes[i] == outline->hashes[position])
            return false;
    return true;
}

static uint64_t kinds_lacking(const struct outline *other, const struct outline *outline) {
    uint64_t set = 0;
    for (unsigned i = 0; i < outline->count; i++)
        if (outline_lacks(other, outline, i))
            set |= UINT64_C(1) << outline->kinds[i] % 64;
    return set;
}

uint64_t outline_change(const struct outline *source, const struct outline *target) {
    return hash_with(hash_with(0, kinds_lacking(target, source)), kinds_lacking(source, target));
}
