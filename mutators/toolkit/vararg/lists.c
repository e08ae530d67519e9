#include "mutators/toolkit/vararg/lists.h"

#include "mutators/toolkit/calls/callee.h"
#include "mutators/toolkit/vararg/layout.h"

bool uses_windows_lists(LLVMValueRef function) {
    return LLVMGetFunctionCallConv(function) == LLVMWin64CallConv;
}

bool touches_lists(LLVMValueRef function) {
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            if (LLVMIsAVAArgInst(instruction) || ir_calls(instruction, "llvm.va_start") ||
                ir_calls(instruction, "llvm.va_copy"))
                return true;
        }
    }
    return false;
}

// What C passes after its default promotions. LangRef warns that va_arg supports little else.
static bool is_promoted(LLVMTypeRef type) {
    return is_pointer_type(type) || LLVMGetTypeKind(type) == LLVMDoubleTypeKind ||
           (is_integer(type) && (ir_lane_bits(type) == 32 || ir_lane_bits(type) == 64));
}

// What Clang makes of a small struct, which is not promoted.
static bool is_small_record(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMFloatTypeKind ||
           (is_integer(type) && (ir_lane_bits(type) == 8 || ir_lane_bits(type) == 16));
}

bool can_be_variadic(LLVMTypeRef type, LLVMValueRef function) {
    return is_promoted(type) ||
           (!uses_windows_lists(function) && (is_wide_argument(type) || is_small_record(type)));
}

static LLVMTypeRef random_wide_type(mutation *m) {
    LLVMTypeRef types[] = {
        int_type(m, 128),
        int_type(m, 128),
        LLVMX86FP80TypeInContext(m->context),
        LLVMFP128TypeInContext(m->context),
        LLVMVectorType(LLVMFloatTypeInContext(m->context), 4),
        LLVMVectorType(int_type(m, 64), 2),
    };
    return RNG_PICK(m->rng, types);
}

void random_variadic_types(mutation *m, LLVMValueRef function, LLVMTypeRef *types, unsigned count) {
    const unsigned percent_floating = rng_below(m->rng, 4) * 30;
    const bool wide = !uses_windows_lists(function) && swarm_allows(m, "wide-varargs", 35);
    for (unsigned i = 0; i < count; i++) {
        if (wide && rng_percent(m->rng, 20)) {
            types[i] = random_wide_type(m);
        } else if (rng_percent(m->rng, percent_floating)) {
            types[i] = LLVMDoubleTypeInContext(m->context);
        } else {
            types[i] = random_payload_type(m);
            if (!can_be_variadic(types[i], function))
                types[i] = int_type(m, rng_percent(m->rng, 30) ? 32 : 64);
        }
    }
}

static LLVMValueRef new_list(mutation *m) {
    LLVMValueRef list = new_stack_slot(
        m, uses_windows_lists(current_function(m)) ? pointer_type(m) : system_v_list_type(m));
    LLVMSetAlignment(list, 16);
    return list;
}

LLVMValueRef start_list(mutation *m) {
    LLVMValueRef list = new_list(m);
    call_overloaded(m, "llvm.va_start", &list, 1);
    return list;
}

LLVMValueRef copy_list(mutation *m, LLVMValueRef list) {
    LLVMValueRef lists[] = {new_list(m), list};
    call_overloaded(m, "llvm.va_copy", lists, 2);
    return lists[0];
}

void end_list(mutation *m, LLVMValueRef list) {
    call_overloaded(m, "llvm.va_end", &list, 1);
}

enum reader random_reader(mutation *m) {
    const unsigned draw = rng_below(m->rng, 100);
    if (draw < 70)
        return BY_INSTRUCTION;
    return draw < 88 ? BY_LAYOUT : BY_HELPER;
}

static LLVMValueRef read_in_helper(mutation *m, LLVMValueRef position, LLVMValueRef list,
                                   LLVMTypeRef type) {
    const bool windows = uses_windows_lists(current_function(m));
    LLVMTypeRef pointer = pointer_type(m);
    LLVMValueRef helper = new_function(m, "next", LLVMFunctionType(type, &pointer, 1, false));
    if (windows)
        LLVMSetFunctionCallConv(helper, LLVMWin64CallConv);
    LLVMValueRef ret = LLVMBuildRet(m->builder, LLVMGetPoison(type));
    place_before(m, ret);
    const enum reader reader = rng_percent(m->rng, 70) ? BY_INSTRUCTION : BY_LAYOUT;
    LLVMSetOperand(ret, 0, read_argument(m, ret, LLVMGetParam(helper, 0), type, reader));
    place_before(m, position);
    return build_matching_call(m, helper, &list, 1);
}

LLVMValueRef read_argument(mutation *m, LLVMValueRef position, LLVMValueRef list, LLVMTypeRef type,
                           enum reader reader) {
    if (reader == BY_HELPER)
        return read_in_helper(m, position, list, type);
    if (reader == BY_INSTRUCTION && (is_promoted(type) || is_small_record(type)))
        return LLVMBuildVAArg(m->builder, list, type, "");
    if (uses_windows_lists(current_function(m)))
        return read_windows_layout(m, list, type);
    return read_system_v_layout(m, position, list, type);
}
