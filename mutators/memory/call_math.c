// A call of <math.h>, on operands for which its result is exact and so is fixed: special values,
// small integers and powers of two. The optimizer has cheaper forms for many such calls.
#include "mutators/toolkit/control_flow/loops.h"
#include "mutators/toolkit/memory/libc.h"
#include "mutators/toolkit/memory/memory_model.h"

#include <math.h>

// Operands: x is any number, i a small integer, t a power of two, q a power of four, e an exponent
// that suits one, and n an int.
static const struct function {
    const char *name, *operands;
    bool has_intrinsic; // Of the same name.
} functions[] = {
    {"pow", "te", true},       {"pow", "qe", true},       {"pow", "qe", true},
    {"pow", "ti", true},       {"pow", "ii", true},       {"exp2", "i", true},
    {"log2", "t", true},       {"sqrt", "q", false},      {"sqrt", "x", false},
    {"ldexp", "xn", false},    {"scalbn", "tn", false},   {"fmod", "xx", false},
    {"fmod", "xt", false},     {"fmin", "xx", false},     {"fmax", "xx", false},
    {"fabs", "x", false},      {"floor", "x", false},     {"ceil", "x", false},
    {"trunc", "x", false},     {"round", "x", false},     {"rint", "x", false},
    {"nearbyint", "x", false}, {"copysign", "xt", false}, {"fma", "xxx", false},
};

static LLVMValueRef one_of(mutation *m, LLVMTypeRef type, const double *values, unsigned count) {
    LLVMValueRef known = LLVMConstReal(type, values[rng_below(m->rng, count)]);
    if (rng_percent(m->rng, 45))
        return known;
    LLVMValueRef other = LLVMConstReal(type, values[rng_below(m->rng, count)]);
    other = opaque_constant(m, other);
    return LLVMBuildSelect(m->builder, any_condition(m), known, other, "");
}

static LLVMValueRef small_integer(mutation *m, LLVMTypeRef type) {
    LLVMTypeRef integer = int_type(m, 8U << rng_below(m->rng, 4));
    LLVMValueRef value = small_number(m, integer, 7);
    if (rng_percent(m->rng, 40))
        return LLVMBuildUIToFP(m->builder, value, type, "");
    value = LLVMBuildSub(m->builder, value, random_constant_within(m, integer, 0, 4), "");
    return LLVMBuildSIToFP(m->builder, value, type, "");
}

static LLVMValueRef build_operand_of_kind(mutation *m, char kind, LLVMTypeRef type) {
    static const double twos[] = {2,     2, -2,  0.5,  1,        -1,       8,
                                  0.125, 4, 0.0, -0.0, INFINITY, -INFINITY};
    static const double fours[] = {4, 16, 0.25, 1, 0.0, -0.0, INFINITY, -INFINITY};
    static const double exponents[] = {0.5, 0.5, -0.5, 1.5, 0.0, -0.0,    1,
                                       -1,  2,   2,    3,   -2,  INFINITY};
    switch (kind) {
    case 'i':
        return small_integer(m, type);
    case 't':
        return one_of(m, type, twos, G_N_ELEMENTS(twos));
    case 'q':
        return one_of(m, type, fours, G_N_ELEMENTS(fours));
    case 'e':
        return one_of(m, type, exponents, G_N_ELEMENTS(exponents));
    case 'n':
        return any_value(m, int_type(m, 32));
    default:
        return any_value(m, type);
    }
}

static bool rewrite(mutation *m, G_GNUC_UNUSED LLVMValueRef site) {
    static const char *const suffixes[] = {"f", "", "l"};
    const LLVMTypeRef types[] = {LLVMFloatTypeInContext(m->context),
                                 LLVMDoubleTypeInContext(m->context),
                                 LLVMX86FP80TypeInContext(m->context)};
    const struct function *function = &RNG_PICK(m->rng, functions);
    unsigned precision = rng_below(m->rng, swarm_allows(m, "x86_fp80", 12) ? 3 : 2), count = 0;
    // As C's promotions leave it: widened for the call, and narrowed again.
    LLVMTypeRef type = types[precision], narrow = rng_percent(m->rng, 45) ? types[0] : type;
    LLVMValueRef operands[3], result;
    for (const char *kind = function->operands; *kind; kind++) {
        LLVMValueRef operand =
            build_operand_of_kind(m, *kind, rng_percent(m->rng, 85) ? narrow : type);
        operands[count++] = *kind == 'n' ? operand : LLVMBuildFPCast(m->builder, operand, type, "");
    }
    bool is_intrinsic = function->has_intrinsic && rng_percent(m->rng, 40);
    g_autofree char *name = is_intrinsic ? g_strconcat("llvm.", function->name, NULL)
                                         : g_strconcat(function->name, suffixes[precision], NULL);
    result = is_intrinsic ? call_overloaded(m, name, operands, count)
                          : call_libc(m, name, type, operands, count);
    // As without errno.
    if (!is_intrinsic && rng_percent(m->rng, 50))
        ir_add_attribute(result, FUNCTION_INDEX, "memory", 0);
    if (rng_percent(m->rng, 70))
        result = LLVMBuildFPCast(m->builder, result, narrow, "");
    consume(m, offer(m, result));
    return true;
}

const struct mutator call_math_mutator = {suits_memory_model, rewrite};
