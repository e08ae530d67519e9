// The psABI, "Variable Argument Lists".
#include "mutators/toolkit/vararg/layout.h"

enum list_field { GP_OFFSET, FP_OFFSET, OVERFLOW_AREA, REGISTER_AREA };
enum { GP_AREA_END = 6 * 8, FP_AREA_END = GP_AREA_END + 8 * 16 };

LLVMTypeRef system_v_list_type(const mutation *m) {
    LLVMTypeRef fields[] = {int_type(m, 32), int_type(m, 32), pointer_type(m), pointer_type(m)};
    return LLVMStructTypeInContext(m->context, fields, G_N_ELEMENTS(fields), false);
}

bool is_wide_argument(LLVMTypeRef type) {
    if (!is_number(type))
        return false;
    if (ir_is_vector(type))
        return total_bits(type) == 128 && (ir_lane_bits(type) == 32 || ir_lane_bits(type) == 64);
    return total_bits(type) == 128 || LLVMGetTypeKind(type) == LLVMX86_FP80TypeKind;
}

static LLVMValueRef field(mutation *m, LLVMValueRef list, enum list_field which) {
    return LLVMBuildStructGEP2(m->builder, system_v_list_type(m), list, which, "");
}

static LLVMValueRef advanced(mutation *m, LLVMValueRef pointer, LLVMValueRef bytes) {
    return LLVMBuildGEP2(m->builder, int_type(m, 8), pointer, &bytes, 1, "");
}

// Returns the pointer in `cursor`, aligned, and moves it on by `size`.
static LLVMValueRef take_aligned(mutation *m, LLVMValueRef cursor, unsigned size,
                                 unsigned alignment) {
    LLVMTypeRef word = int_type(m, 64);
    LLVMValueRef slot = LLVMBuildLoad2(m->builder, pointer_type(m), cursor, "");
    if (alignment > 8) {
        LLVMValueRef arguments[] = {advanced(m, slot, int_constant(word, alignment - 1)),
                                    int_constant(word, -(int64_t)alignment)};
        LLVMTypeRef overloads[] = {pointer_type(m), word};
        slot = ir_build_call(m->builder, ir_intrinsic(m->module, "llvm.ptrmask", overloads, 2),
                             arguments, 2);
    }
    LLVMBuildStore(m->builder, advanced(m, slot, int_constant(word, size)), cursor);
    return slot;
}

static LLVMValueRef take_slot(mutation *m, LLVMValueRef cursor, unsigned size) {
    return take_aligned(m, cursor, size, size);
}

static LLVMValueRef load_slot(mutation *m, LLVMValueRef slot, LLVMTypeRef type) {
    LLVMValueRef load = LLVMBuildLoad2(m->builder, type, slot, "");
    LLVMSetAlignment(load, 8);
    return load;
}

LLVMValueRef read_system_v_layout(mutation *m, LLVMValueRef position, LLVMValueRef list,
                                  LLVMTypeRef type) {
    const unsigned size = is_wide_argument(type) ? 16 : 8;
    if (LLVMGetTypeKind(type) == LLVMX86_FP80TypeKind)
        return load_slot(m, take_slot(m, field(m, list, OVERFLOW_AREA), size), type);

    const bool in_sse = ir_is_vector(type) || ir_is_float(type);
    const unsigned step = in_sse ? 16 : size, end = in_sse ? FP_AREA_END : GP_AREA_END;
    LLVMTypeRef i32 = int_type(m, 32);
    LLVMValueRef used_at = field(m, list, in_sse ? FP_OFFSET : GP_OFFSET);
    LLVMValueRef used = LLVMBuildLoad2(m->builder, i32, used_at, "");
    LLVMValueRef fits =
        LLVMBuildICmp(m->builder, LLVMIntULE, used, int_constant(i32, end - step), "");
    LLVMBasicBlockRef join = open_gap(m, position), sources[2];
    sources[1] = new_block(m);
    sources[0] = new_block(m);
    LLVMBuildCondBr(m->builder, fits, sources[0], sources[1]);

    LLVMValueRef slots[2];
    LLVMPositionBuilderAtEnd(m->builder, sources[0]);
    LLVMValueRef saved =
        LLVMBuildLoad2(m->builder, pointer_type(m), field(m, list, REGISTER_AREA), "");
    slots[0] = advanced(m, saved, used);
    LLVMBuildStore(m->builder, LLVMBuildAdd(m->builder, used, int_constant(i32, step), ""),
                   used_at);
    LLVMBuildBr(m->builder, join);

    LLVMPositionBuilderAtEnd(m->builder, sources[1]);
    slots[1] = take_slot(m, field(m, list, OVERFLOW_AREA), size);
    LLVMBuildBr(m->builder, join);

    LLVMPositionBuilderBefore(m->builder, position);
    LLVMValueRef slot = LLVMBuildPhi(m->builder, pointer_type(m), "");
    LLVMAddIncoming(slot, slots, sources, 2);
    return load_slot(m, slot, type);
}

unsigned record_alignment(const mutation *m, LLVMTypeRef type) {
    return MAX(8, LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(m->module), type));
}

LLVMValueRef read_system_v_record(mutation *m, LLVMValueRef list, LLVMTypeRef type) {
    const unsigned size = (allocation_size(m, type) + 7) / 8 * 8;
    LLVMValueRef cursor = field(m, list, OVERFLOW_AREA);
    return load_slot(m, take_aligned(m, cursor, size, record_alignment(m, type)), type);
}

LLVMValueRef read_windows_layout(mutation *m, LLVMValueRef list, LLVMTypeRef type) {
    return load_slot(m, take_slot(m, list, 8), type);
}
