#include "mutators/toolkit/gc/bases.h"

#include "ir/calls.h"
#include "ir/constants.h"
#include "ir/instructions.h"
#include "ir/statepoints.h"

static LLVMValueRef live_operand(LLVMValueRef relocate, unsigned index) {
    g_autoptr(GPtrArray) live = ir_bundle(statepoint_of(relocate), "gc-live");
    return live->pdata[index];
}

LLVMValueRef relocated_value(LLVMValueRef relocate) {
    return live_operand(relocate, relocate_derived_index(relocate));
}

LLVMValueRef build_relocate(LLVMValueRef position, LLVMValueRef token, LLVMTypeRef type,
                            unsigned base_index, unsigned derived_index) {
    LLVMTypeRef i32 = LLVMInt32TypeInContext(LLVMGetTypeContext(type));
    LLVMValueRef arguments[] = {token, LLVMConstInt(i32, base_index, false),
                                LLVMConstInt(i32, derived_index, false)};
    g_auto(LLVMBuilderRef) builder = ir_builder_before(position);
    return ir_build_call(builder,
                         ir_intrinsic(ir_module_of(position), RELOCATE_INTRINSIC, &type, 1),
                         arguments, G_N_ELEMENTS(arguments));
}

// Whether the instruction only chooses among the references that it is given, or moves lanes.
static bool passes_references_on(LLVMValueRef value) {
    switch (LLVMIsAInstruction(value) ? ir_opcode(value) : 0) {
    case LLVMPHI:
    case LLVMSelect:
    case LLVMFreeze:
    case LLVMInsertElement:
    case LLVMExtractElement:
    case LLVMShuffleVector:
        return true;
    default:
        return false;
    }
}

static bool is_derived(LLVMValueRef value, GHashTable *seen) {
    if (LLVMIsAGetElementPtrInst(value))
        return true;
    if (ir_is_relocate(value) && statepoint_of(value))
        return live_operand(value, relocate_base_index(value)) != relocated_value(value);
    if (!passes_references_on(value) || !g_hash_table_add(seen, value))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++) {
        LLVMValueRef operand = LLVMGetOperand(value, i);
        if (ir_holds_reference(LLVMTypeOf(operand)) && is_derived(operand, seen))
            return true;
    }
    return false;
}

static LLVMValueRef relocated_base(LLVMValueRef relocate) {
    LLVMValueRef token = LLVMGetOperand(relocate, 0);
    const unsigned index = relocate_base_index(relocate);
    for (LLVMValueRef at = relocate; ir_is_relocate(at = LLVMGetPreviousInstruction(at));) {
        if (LLVMGetOperand(at, 0) == token && relocate_derived_index(at) == index)
            return at;
    }
    return build_relocate(relocate, token, LLVMTypeOf(relocate), index, index);
}

static LLVMValueRef in_every_lane(LLVMValueRef scalar, LLVMValueRef vector) {
    LLVMTypeRef type = LLVMTypeOf(vector), i32 = LLVMInt32TypeInContext(LLVMGetTypeContext(type));
    g_auto(LLVMBuilderRef) builder = ir_builder_before(vector);
    LLVMValueRef first =
        LLVMBuildInsertElement(builder, LLVMConstNull(type), scalar, LLVMConstNull(i32), "");
    return LLVMBuildShuffleVector(builder, first, first,
                                  LLVMConstNull(LLVMVectorType(i32, LLVMGetVectorSize(type))), "");
}

static LLVMValueRef find_base(LLVMValueRef value, GHashTable *twins) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    if (!is_derived(value, seen))
        return value;
    if (ir_is_relocate(value))
        return relocated_base(value);
    if (LLVMIsAGetElementPtrInst(value)) {
        LLVMValueRef base = find_base(LLVMGetOperand(value, 0), twins);
        return LLVMTypeOf(base) == LLVMTypeOf(value) ? base : in_every_lane(base, value);
    }
    // The same instruction, over the bases of its operands.
    LLVMValueRef twin = g_hash_table_lookup(twins, value);
    if (twin)
        return twin;
    twin = LLVMInstructionClone(value);
    g_auto(LLVMBuilderRef) builder = ir_builder_before(value);
    LLVMInsertIntoBuilder(builder, twin);
    g_hash_table_insert(twins, value, twin);
    for (int i = 0; i < LLVMGetNumOperands(value); i++) {
        if (ir_holds_reference(LLVMTypeOf(LLVMGetOperand(value, i))))
            LLVMSetOperand(twin, i, find_base(LLVMGetOperand(value, i), twins));
    }
    return twin;
}

LLVMValueRef base_of(LLVMValueRef reference) {
    g_autoptr(GHashTable) twins = g_hash_table_new(NULL, NULL);
    return find_base(reference, twins);
}
