#include "ir/constants.h"
#include "ir/libllvm/collectors.h"

#include <gmp.h>

unsigned ir_scalar_bits(LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind:
        return LLVMGetIntTypeWidth(type);
    case LLVMHalfTypeKind:
    case LLVMBFloatTypeKind:
        return 16;
    case LLVMFloatTypeKind:
        return 32;
    case LLVMDoubleTypeKind:
    case LLVMPointerTypeKind:
        return 64;
    case LLVMX86_FP80TypeKind:
        return 80;
    case LLVMFP128TypeKind:
        return 128;
    default:
        return 0;
    }
}

bool ir_is_float(LLVMTypeRef type) {
    const LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind != LLVMIntegerTypeKind && kind != LLVMPointerTypeKind && ir_scalar_bits(type) > 0;
}

LLVMTypeRef ir_scalar_type(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
}

uint64_t ir_element_count(LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMVectorTypeKind:
        return LLVMGetVectorSize(type);
    case LLVMArrayTypeKind:
        return LLVMGetArrayLength2(type);
    case LLVMStructTypeKind:
        return LLVMCountStructElementTypes(type);
    default:
        return 0;
    }
}

LLVMTypeRef ir_element_type(LLVMTypeRef type, unsigned index) {
    return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, index)
                                                       : LLVMGetElementType(type);
}

static bool is_scalable(LLVMTypeRef type) {
    if (!ir_is_aggregate(type))
        return LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind;
    // A struct has scalable members only, or none.
    return ir_element_count(type) > 0 && is_scalable(ir_element_type(type, 0));
}

uint64_t ir_fixed_size(LLVMTargetDataRef layout, LLVMTypeRef type) {
    return LLVMTypeIsSized(type) && !is_scalable(type) ? LLVMABISizeOfType(layout, type) : 0;
}

bool ir_holds_reference(LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
        return is_reference_space(LLVMGetPointerAddressSpace(type));
    const uint64_t count = ir_element_count(type);
    const uint64_t distinct = LLVMGetTypeKind(type) == LLVMStructTypeKind ? count : MIN(count, 1);
    for (unsigned i = 0; i < distinct; i++) {
        if (ir_holds_reference(ir_element_type(type, i)))
            return true;
    }
    return false;
}

void ir_constant_bits(LLVMValueRef constant, uint64_t *words) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    const unsigned bits = ir_scalar_bits(type);
    // LLVMConstRealGetDouble would quiet a signalling NaN.
    if (ir_is_float(type))
        constant = LLVMConstBitCast(constant, LLVMIntTypeInContext(LLVMGetTypeContext(type), bits));
    if (bits <= 64) {
        words[0] = LLVMConstIntGetZExtValue(constant);
        return;
    }
    char *text = LLVMPrintValueToString(constant);
    mpz_t number;
    mpz_init_set_str(number, strchr(text, ' ') + 1, 10);
    LLVMDisposeMessage(text);
    mpz_fdiv_r_2exp(number, number, bits);
    memset(words, 0, (bits + 63) / 64 * sizeof *words);
    mpz_export(words, NULL, -1, sizeof *words, 0, 0, number);
    mpz_clear(number);
}

uint64_t ir_constant_low_word(LLVMValueRef constant) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (ir_scalar_bits(type) > 64)
        constant = LLVMConstTrunc(constant, LLVMInt64TypeInContext(LLVMGetTypeContext(type)));
    return LLVMConstIntGetZExtValue(constant);
}

LLVMValueRef ir_constant_from_bits(LLVMTypeRef type, const uint64_t *words) {
    const unsigned bits = ir_scalar_bits(type);
    LLVMTypeRef integer = LLVMIntTypeInContext(LLVMGetTypeContext(type), bits);
    LLVMValueRef value = LLVMConstIntOfArbitraryPrecision(integer, (bits + 63) / 64, words);
    return type == integer ? value : LLVMConstBitCast(value, type);
}

LLVMValueRef ir_constant_element(LLVMValueRef constant, unsigned index) {
    if (LLVMIsAConstantPointerNull(constant))
        return LLVMConstNull(ir_element_type(LLVMTypeOf(constant), index));
    return LLVMGetAggregateElement(constant, index);
}

LLVMValueRef ir_constant_splat(LLVMTypeRef type, LLVMValueRef scalar) {
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind)
        return scalar;
    const unsigned count = LLVMGetVectorSize(type);
    g_autofree LLVMValueRef *lanes = g_new(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        lanes[i] = scalar;
    return LLVMConstVector(lanes, count);
}

bool ir_is_aggregate(LLVMTypeRef type) {
    const LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind;
}

LLVMValueRef ir_constant_of_elements(LLVMTypeRef type, LLVMValueRef *elements, unsigned count) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMVectorTypeKind:
        return LLVMConstVector(elements, count);
    case LLVMArrayTypeKind:
        return LLVMConstArray2(LLVMGetElementType(type), elements, count);
    default:
        return LLVMConstNamedStruct(type, elements, count);
    }
}

LLVMValueRef ir_string_global(LLVMModuleRef module, const char *name, const char *text) {
    LLVMValueRef bytes =
        LLVMConstStringInContext2(LLVMGetModuleContext(module), text, strlen(text), false);
    FOR_EACH_GLOBAL(global, module) {
        if (LLVMGetInitializer(global) == bytes && LLVMIsGlobalConstant(global) &&
            !LLVMIsThreadLocal(global) && !LLVMGetPointerAddressSpace(LLVMTypeOf(global)))
            return global;
    }
    LLVMValueRef global = LLVMAddGlobal(module, LLVMTypeOf(bytes), name);
    LLVMSetInitializer(global, bytes);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    return global;
}

bool ir_is_vector(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

unsigned ir_lane_count(LLVMTypeRef type) {
    return ir_is_vector(type) ? LLVMGetVectorSize(type) : 1;
}

unsigned ir_lane_bits(LLVMTypeRef type) {
    return ir_scalar_bits(ir_scalar_type(type));
}
