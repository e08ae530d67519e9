#include "harness/reduce/edit/type_change.h"

#include "ir/constants.h"
#include "ir/instructions.h"

static bool is_vector(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

static bool changes_shape(const struct type_change *change, LLVMTypeRef type) {
    if (change->kind == REPLACE_SCALAR)
        return false;
    return type == change->from || (is_vector(type) && is_vector(change->from) &&
                                    ir_element_count(type) == ir_element_count(change->from));
}

int64_t changed_index(const struct type_change *change, LLVMTypeRef type, uint64_t index) {
    if (!changes_shape(change, type))
        return (int64_t)index;
    if (change->kind == UNWRAP_ELEMENT)
        return ELEMENT_UNWRAPPED;
    if (index < change->first)
        return (int64_t)index;
    return index < change->first + change->count ? ELEMENT_DROPPED
                                                 : (int64_t)(index - change->count);
}

static LLVMTypeRef changed_struct(const struct type_change *change, LLVMTypeRef type) {
    g_autoptr(GPtrArray) fields = g_ptr_array_new();
    bool changed = changes_shape(change, type);
    for (unsigned i = 0; i < ir_element_count(type); i++) {
        if (changed_index(change, type, i) == ELEMENT_DROPPED)
            continue;
        g_ptr_array_add(fields, changed_type(change, ir_element_type(type, i)));
        changed = changed || fields->pdata[fields->len - 1] != ir_element_type(type, i);
    }
    if (!changed)
        return type;
    // A packed struct stays packed until it is the only thing left to change.
    bool packed = LLVMIsPackedStruct(type) &&
                  !(type == change->from && !change->count && LLVMIsLiteralStruct(type));
    return LLVMStructTypeInContext(LLVMGetTypeContext(type), (LLVMTypeRef *)fields->pdata,
                                   fields->len, packed);
}

static LLVMTypeRef changed_signature(const struct type_change *change, LLVMTypeRef type) {
    unsigned count = LLVMCountParamTypes(type);
    g_autofree LLVMTypeRef *parameters = g_new(LLVMTypeRef, count + 1);
    LLVMGetParamTypes(type, parameters);
    for (unsigned i = 0; i < count; i++)
        parameters[i] = changed_type(change, parameters[i]);
    return LLVMFunctionType(changed_type(change, LLVMGetReturnType(type)), parameters, count,
                            LLVMIsFunctionVarArg(type));
}

LLVMTypeRef changed_type(const struct type_change *change, LLVMTypeRef type) {
    if (change->kind == REPLACE_SCALAR && type == change->from)
        return change->to;
    if (changed_index(change, type, 0) == ELEMENT_UNWRAPPED)
        return ir_element_type(type, 0);
    uint64_t count = ir_element_count(type) - (changes_shape(change, type) ? change->count : 0);
    switch (LLVMGetTypeKind(type)) {
    case LLVMVectorTypeKind:
        return LLVMVectorType(changed_type(change, LLVMGetElementType(type)), count);
    case LLVMArrayTypeKind:
        return LLVMArrayType2(changed_type(change, LLVMGetElementType(type)), count);
    case LLVMStructTypeKind:
        return changed_struct(change, type);
    case LLVMFunctionTypeKind:
        return changed_signature(change, type);
    default:
        return type;
    }
}

// A value that was not zero does not become zero, which is right by luck too often.
static LLVMValueRef changed_number(LLVMValueRef constant, LLVMTypeRef to) {
    if (LLVMIsAConstantFP(constant) && ir_is_float(to))
        return LLVMConstReal(to, LLVMConstRealGetDouble(constant, &(LLVMBool){0}));
    if (!LLVMIsAConstantInt(constant))
        return LLVMConstInt(to, 1, false);
    g_auto(LLVMBuilderRef) folder = LLVMCreateBuilderInContext(LLVMGetTypeContext(to));
    LLVMValueRef number = LLVMBuildIntCast2(folder, constant, to, true, "");
    return LLVMIsNull(number) ? LLVMConstInt(to, 1, false) : number;
}

LLVMValueRef changed_constant(const struct type_change *change, LLVMValueRef constant) {
    LLVMTypeRef from = LLVMTypeOf(constant), to = changed_type(change, from);
    if (to == from)
        return constant;
    if (LLVMIsPoison(constant))
        return LLVMGetPoison(to);
    if (LLVMIsNull(constant) || LLVMIsAUndefValue(constant) || LLVMIsAConstantExpr(constant))
        return LLVMConstNull(to);
    if (!ir_element_count(from))
        return changed_number(constant, to);

    g_autoptr(GPtrArray) elements = g_ptr_array_new();
    for (unsigned i = 0; i < ir_element_count(from); i++) {
        int64_t index = changed_index(change, from, i);
        if (index == ELEMENT_UNWRAPPED)
            return ir_constant_element(constant, i);
        if (index != ELEMENT_DROPPED)
            g_ptr_array_add(elements, changed_constant(change, ir_constant_element(constant, i)));
    }
    return ir_constant_of_elements(to, (LLVMValueRef *)elements->pdata, elements->len);
}
