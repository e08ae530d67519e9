#include "oracles/interpreter/machine/types.h"

#include "ir/constants.h"
#include "ir/libllvm/collectors.h"
#include "oracles/interpreter/machine/machine.h"

const struct float_format float_half = {16, 11, 5, false};
const struct float_format float_bfloat = {16, 8, 8, false};
const struct float_format float_single = {32, 24, 8, false};
const struct float_format float_double = {64, 53, 11, false};
const struct float_format float_extended = {80, 64, 15, true};
const struct float_format float_quad = {128, 113, 15, false};

// From here on, x86's address spaces stand for segments and for 32-bit pointers.

static const struct float_format *format_of(LLVMTypeKind kind) {
    switch (kind) {
    case LLVMHalfTypeKind:
        return &float_half;
    case LLVMBFloatTypeKind:
        return &float_bfloat;
    case LLVMFloatTypeKind:
        return &float_single;
    case LLVMDoubleTypeKind:
        return &float_double;
    case LLVMX86_FP80TypeKind:
        return &float_extended;
    case LLVMFP128TypeKind:
        return &float_quad;
    default:
        return NULL;
    }
}

static void describe_scalar(struct type *type, enum type_kind kind) {
    type->kind = kind;
    type->bits = ir_scalar_bits(type->llvm);
    type->cells = type->words = (type->bits + 63) / 64;
    type->lanes = 1;
    type->is_sized = true;
    type->is_modelled = type->bits <= INTEGER_BIT_LIMIT;
}

static void describe_pointer(struct machine *vm, struct type *type) {
    const unsigned space = LLVMGetPointerAddressSpace(type->llvm);
    describe_scalar(type, TYPE_POINTER);
    type->holds_reference = is_reference_space(space);
    type->is_modelled =
        space < FIRST_SPECIAL_ADDRESS_SPACE && LLVMPointerSizeForAS(vm->layout, space) == 8;
}

static void describe_vector(struct machine *vm, struct type *type) {
    LLVMTypeRef llvm = type->llvm;
    *type = *vm_type(vm, LLVMGetElementType(llvm));
    type->llvm = llvm;
    type->is_vector = true;
    type->lanes = LLVMGetVectorSize(llvm);
    type->cells *= type->lanes;
}

static void describe_array(struct machine *vm, struct type *type) {
    const struct type *element = type->element = vm_type(vm, LLVMGetElementType(type->llvm));
    type->kind = TYPE_ARRAY;
    type->count = LLVMGetArrayLength2(type->llvm);
    // LLVM counts sizes in bits, which wrap for larger arrays.
    type->is_sized = element->is_sized && (uint128)type->count * element->stride < (1ULL << 60);
    type->is_modelled = element->is_modelled && type->count <= VALUE_CELL_LIMIT;
    type->holds_reference = element->holds_reference;
    type->cells = type->is_modelled ? type->count * element->cells : 0;
}

static void describe_struct(struct machine *vm, struct type *type) {
    type->kind = TYPE_STRUCT;
    type->count = LLVMCountStructElementTypes(type->llvm);
    type->fields = VM_NEW(vm, struct field, type->count);
    type->is_sized = type->is_modelled = !LLVMIsOpaqueStruct(type->llvm);
    for (unsigned i = 0; i < type->count; i++) {
        const struct type *field = vm_type(vm, LLVMStructGetTypeAtIndex(type->llvm, i));
        type->fields[i] = (struct field){.type = field, .cell = type->cells};
        type->cells += field->cells;
        type->is_sized &= field->is_sized;
        type->is_modelled &= field->is_modelled;
        type->holds_reference |= field->holds_reference;
    }
    for (unsigned i = 0; type->is_sized && i < type->count; i++)
        type->fields[i].offset = LLVMOffsetOfElement(vm->layout, type->llvm, i);
}

static void describe(struct machine *vm, struct type *type) {
    const LLVMTypeKind kind = LLVMGetTypeKind(type->llvm);
    switch (kind) {
    case LLVMVoidTypeKind:
    case LLVMTokenTypeKind:
    case LLVMLabelTypeKind:
    case LLVMMetadataTypeKind:
        type->is_modelled = true;
        break;
    case LLVMIntegerTypeKind:
        describe_scalar(type, TYPE_INTEGER);
        break;
    case LLVMPointerTypeKind:
        describe_pointer(vm, type);
        break;
    case LLVMVectorTypeKind:
        describe_vector(vm, type);
        break;
    case LLVMArrayTypeKind:
        describe_array(vm, type);
        break;
    case LLVMStructTypeKind:
        describe_struct(vm, type);
        break;
    default:
        type->format = format_of(kind);
        if (type->format)
            describe_scalar(type, TYPE_FLOAT);
        else
            type->kind = TYPE_OTHER;
    }
}

const struct type *vm_type(struct machine *vm, LLVMTypeRef llvm) {
    struct type *type = g_hash_table_lookup(vm->known, llvm);
    if (type)
        return type;
    type = VM_NEW(vm, struct type, 1);
    type->llvm = llvm;
    type->scalar = type;
    describe(vm, type);
    type->is_modelled &= type->cells <= VALUE_CELL_LIMIT;
    if (type->is_sized) {
        type->size = LLVMStoreSizeOfType(vm->layout, llvm);
        type->stride = LLVMABISizeOfType(vm->layout, llvm);
        type->alignment = LLVMABIAlignmentOfType(vm->layout, llvm);
    }
    g_hash_table_insert(vm->known, llvm, type);
    return type;
}

const struct type *vm_type_of(struct machine *vm, LLVMValueRef value) {
    return vm_type(vm, LLVMTypeOf(value));
}

const struct type *vm_integer_type(struct machine *vm, unsigned bits) {
    return vm_type(vm, LLVMIntTypeInContext(vm->context, bits));
}

const struct type *vm_pointer_type(struct machine *vm) {
    return vm_type(vm, LLVMPointerTypeInContext(vm->context, 0));
}

void vm_fill_poison(const struct type *type, cell *out, uint32_t origin) {
    for (uint64_t i = 0; i < type->cells; i++)
        out[i] = poison_cell(origin);
}

void vm_fill_unfixed(const struct type *type, cell *out, struct taint taint) {
    for (uint64_t i = 0; type->cells && i < type->count; i++) {
        const struct field field = field_of(type, i);
        vm_fill_unfixed(field.type, out + field.cell, taint);
    }
    for (unsigned i = 0; i < type->lanes * type->words; i++)
        out[i] = tainted_cell(0, low_bits(word_bits(type, i % type->words)), taint);
}
