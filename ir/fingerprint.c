// A context has one copy of each type, attribute and plain constant, so their addresses stand for
// them.
#include "ir/fingerprint.h"

#include "ir/attributes.h"
#include "ir/instructions.h"
#include "support/rng.h"

enum { ATTRIBUTES_AT_ONCE = 64 };

struct hasher {
    uint64_t hash;
    GHashTable *numbers; // Of values, in the order that they were met.
    GPtrArray *globals;  // Met, and perhaps not yet hashed.
    unsigned loop_kind;
};

static void mix(struct hasher *hasher, uint64_t word) {
    hasher->hash = rng_next(&(struct rng){hasher->hash ^ word});
}

static void mix_address(struct hasher *hasher, const void *address) {
    mix(hasher, (uintptr_t)address);
}

// A module that is read into the context again gets copies of its named struct types.
static void mix_type(struct hasher *hasher, LLVMTypeRef type) {
    const LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind == LLVMStructTypeKind) {
        const unsigned count = LLVMCountStructElementTypes(type);
        mix(hasher, count << 1 | LLVMIsPackedStruct(type));
        for (unsigned i = 0; i < count; i++)
            mix_type(hasher, LLVMStructGetTypeAtIndex(type, i));
    } else if (kind == LLVMArrayTypeKind) {
        mix(hasher, LLVMGetArrayLength2(type));
        mix_type(hasher, LLVMGetElementType(type));
    } else {
        mix_address(hasher, type);
    }
}

// Returns whether the value is new.
static bool mix_number(struct hasher *hasher, const void *value) {
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(hasher->numbers, value));
    const bool is_new = !number;
    if (is_new) {
        number = g_hash_table_size(hasher->numbers) + 1;
        g_hash_table_insert(hasher->numbers, (void *)value, GUINT_TO_POINTER(number));
    }
    mix(hasher, number);
    return is_new;
}

static void mix_operand(struct hasher *hasher, LLVMValueRef value) {
    if (!LLVMIsConstant(value)) {
        mix_number(hasher, value);
    } else if (LLVMIsAGlobalValue(value)) {
        if (mix_number(hasher, value))
            g_ptr_array_add(hasher->globals, value);
    } else if (LLVMGetNumOperands(value) == 0) {
        mix_address(hasher, value);
    } else if (mix_number(hasher, value)) {
        mix_type(hasher, LLVMTypeOf(value));
        mix(hasher,
            LLVMIsAConstantExpr(value) ? (uint64_t)ir_opcode(value) << 32 | ir_flags(value) : 0);
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            mix_operand(hasher, LLVMGetOperand(value, i));
    }
}

static void mix_attributes(struct hasher *hasher, LLVMValueRef holder, unsigned parameters) {
    const bool is_function = LLVMIsAFunction(holder);
    for (unsigned index = FUNCTION_INDEX; index != parameters + 1; index++) {
        LLVMAttributeRef attributes[ATTRIBUTES_AT_ONCE];
        const unsigned count = (is_function ? LLVMGetAttributeCountAtIndex
                                            : LLVMGetCallSiteAttributeCount)(holder, index);
        mix(hasher, count);
        if (!count || count > ATTRIBUTES_AT_ONCE)
            continue;
        (is_function ? LLVMGetAttributesAtIndex : LLVMGetCallSiteAttributes)(holder, index,
                                                                             attributes);
        for (unsigned i = 0; i < count; i++)
            mix_address(hasher, attributes[i]);
    }
}

// Each copy of a loop has a node of its own.
static void mix_metadata(struct hasher *hasher, LLVMValueRef instruction) {
    size_t count;
    LLVMValueMetadataEntry *entries =
        LLVMInstructionGetAllMetadataOtherThanDebugLoc(instruction, &count);
    for (unsigned i = 0; i < count; i++) {
        const unsigned kind = LLVMValueMetadataEntriesGetKind(entries, i);
        mix(hasher, kind);
        if (kind != hasher->loop_kind)
            mix_address(hasher, LLVMValueMetadataEntriesGetMetadata(entries, i));
    }
    LLVMDisposeValueMetadataEntries(entries);
}

static void mix_details(struct hasher *hasher, LLVMValueRef instruction, LLVMOpcode opcode) {
    switch (opcode) {
    case LLVMICmp:
        mix(hasher, LLVMGetICmpPredicate(instruction));
        break;
    case LLVMFCmp:
        mix(hasher, LLVMGetFCmpPredicate(instruction));
        break;
    case LLVMAlloca:
        mix_type(hasher, LLVMGetAllocatedType(instruction));
        mix(hasher, LLVMGetAlignment(instruction));
        break;
    case LLVMAtomicRMW:
        mix(hasher, LLVMGetAtomicRMWBinOp(instruction));
        // fall through
    case LLVMLoad:
    case LLVMStore:
    case LLVMAtomicCmpXchg:
        mix(hasher, (uint64_t)LLVMGetAlignment(instruction) << 1 | LLVMGetVolatile(instruction));
        break;
    case LLVMGetElementPtr:
        mix_type(hasher, LLVMGetGEPSourceElementType(instruction));
        break;
    case LLVMShuffleVector:
        for (unsigned i = 0; i < LLVMGetNumMaskElements(instruction); i++)
            mix(hasher, LLVMGetMaskValue(instruction, i));
        break;
    case LLVMExtractValue:
    case LLVMInsertValue:
        for (unsigned i = 0; i < LLVMGetNumIndices(instruction); i++)
            mix(hasher, LLVMGetIndices(instruction)[i]);
        break;
    case LLVMPHI:
        for (unsigned i = 0; i < LLVMCountIncoming(instruction); i++)
            mix_number(hasher, LLVMGetIncomingBlock(instruction, i));
        break;
    case LLVMSwitch:
        for (unsigned i = 1; i < LLVMGetNumSuccessors(instruction); i++)
            mix_address(hasher, ir_switch_case(instruction, i));
        break;
    case LLVMLandingPad:
        mix(hasher, LLVMIsCleanup(instruction));
        break;
    case LLVMCall:
        mix(hasher, LLVMGetTailCallKind(instruction));
        // fall through
    case LLVMInvoke:
        mix(hasher, LLVMGetInstructionCallConv(instruction));
        mix_attributes(hasher, instruction, LLVMGetNumArgOperands(instruction));
        break;
    default:
        break;
    }
}

static void mix_instruction(struct hasher *hasher, LLVMValueRef instruction) {
    const LLVMOpcode opcode = ir_opcode(instruction);
    const unsigned fast_math =
        LLVMCanValueUseFastMathFlags(instruction) ? LLVMGetFastMathFlags(instruction) : 0;
    mix_number(hasher, instruction);
    mix(hasher, (uint64_t)opcode << 32 | fast_math << 16 | ir_flags(instruction));
    mix_type(hasher, LLVMTypeOf(instruction));
    for (int i = 0, count = LLVMGetNumOperands(instruction); i < count; i++)
        mix_operand(hasher, LLVMGetOperand(instruction, i));
    mix_details(hasher, instruction, opcode);
    if (LLVMHasMetadata(instruction))
        mix_metadata(hasher, instruction);
}

static void mix_function(struct hasher *hasher, LLVMValueRef function) {
    mix(hasher, LLVMGetFunctionCallConv(function));
    mix_attributes(hasher, function, LLVMCountParams(function));
    if (LLVMIsDeclaration(function))
        return;
    for (LLVMValueRef parameter = LLVMGetFirstParam(function); parameter;
         parameter = LLVMGetNextParam(parameter))
        mix_number(hasher, parameter);
    FOR_EACH_BLOCK(block, function) {
        mix_number(hasher, block);
        FOR_EACH_INSTRUCTION(instruction, block) {
            mix_instruction(hasher, instruction);
        }
    }
}

static void mix_global(struct hasher *hasher, LLVMValueRef global, bool is_first) {
    mix(hasher, is_first ? 0 : g_str_hash(ir_name(global)));
    mix_type(hasher, LLVMGlobalGetValueType(global));
    if (LLVMIsAFunction(global)) {
        mix_function(hasher, global);
    } else if (LLVMIsAGlobalAlias(global)) {
        mix_operand(hasher, LLVMAliasGetAliasee(global));
    } else if (LLVMIsAGlobalVariable(global)) {
        mix(hasher, (uint64_t)LLVMGetAlignment(global) << 1 | LLVMIsGlobalConstant(global));
        if (LLVMGetInitializer(global))
            mix_operand(hasher, LLVMGetInitializer(global));
    }
}

uint64_t function_fingerprint(LLVMValueRef function) {
    static const char loop[] = "llvm.loop";
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) globals = g_ptr_array_new();
    struct hasher hasher = {
        0, numbers, globals,
        LLVMGetMDKindIDInContext(LLVMGetTypeContext(LLVMTypeOf(function)), loop, strlen(loop))};
    mix_operand(&hasher, function);
    for (unsigned i = 0; i < globals->len; i++)
        mix_global(&hasher, globals->pdata[i], i == 0);
    return hasher.hash;
}
