// The interpreter's x86 intrinsics against this machine's instructions.
#include "tests/oracles/checking.h"

#include "ir/calls.h"
#include "ir/constants.h"
#include "oracles/x86/intrinsics.h"
#include "support/rng.h"

#include <math.h>

enum { ROUNDS = 24, MOST_LANES = 32 };

static const char frame[] =
    "@format = constant [21 x i8] c\"%llx %llx %llx %llx\\0A\\00\"\n"
    "@result = global [4 x i64] zeroinitializer, align 32\n"
    "declare i32 @printf(ptr, ...)\n"
    "define void @show() {\n"
    "  %all = load <4 x i64>, ptr @result\n"
    "  %a = extractelement <4 x i64> %all, i32 0\n"
    "  %b = extractelement <4 x i64> %all, i32 1\n"
    "  %c = extractelement <4 x i64> %all, i32 2\n"
    "  %d = extractelement <4 x i64> %all, i32 3\n"
    "  call i32 (ptr, ...) @printf(ptr @format, i64 %a, i64 %b, i64 %c, i64 %d)\n"
    "  ret void\n"
    "}\n"
    "define i32 @main() {\n"
    "  %end = add i32 0, 0\n"
    "  ret i32 %end\n"
    "}\n";

static LLVMValueRef random_lane(struct rng *rng, LLVMTypeRef type) {
    static const double reals[] = {0,      0,      0.5,    1,     1.5,      2.5, 0x1p31 - 0.5,
                                   0x1p31, 0x1p63, 1e-310, 1e-40, INFINITY, NAN};
    const unsigned bits = ir_scalar_bits(type);
    const uint64_t sign = UINT64_C(1) << (bits - 1), any = rng_next(rng);
    const uint64_t integers[] = {0, 1, -1, sign, sign - 1, any % 70, any & 0x3f3f, any, any, any};
    if (ir_is_float(type) && rng_percent(rng, 85)) {
        const double real = rng_percent(rng, 60) ? RNG_PICK(rng, reals) : rng_below(rng, 999) / 8.0;
        return LLVMConstReal(type, rng_percent(rng, 50) ? -real : real);
    }
    const uint64_t word = RNG_PICK(rng, integers) & (2 * sign - 1);
    return ir_constant_from_bits(type, &word);
}

// Most lanes of some are zero, as shift counts and tests need.
static LLVMValueRef random_operand(struct rng *rng, LLVMTypeRef type) {
    const unsigned count = ir_element_count(type);
    if (!count)
        return random_lane(rng, type);
    LLVMTypeRef lane = LLVMGetElementType(type);
    LLVMValueRef lanes[MOST_LANES];
    const bool is_sparse = rng_percent(rng, 35);
    for (unsigned i = 0; i < count; i++)
        lanes[i] = is_sparse && i > 0 ? LLVMConstNull(lane) : random_lane(rng, lane);
    if (is_sparse && !ir_is_float(lane))
        lanes[0] = LLVMConstInt(lane, rng_below(rng, ir_scalar_bits(lane) + 2), false);
    return LLVMConstVector(lanes, count);
}

static void add_round(struct rng *rng, LLVMModuleRef module, LLVMBuilderRef builder,
                      const struct x86_intrinsic *intrinsic) {
    LLVMValueRef function = LLVMGetIntrinsicDeclaration(module, intrinsic->id, NULL, 0);
    LLVMValueRef result = LLVMGetNamedGlobal(module, "result"), operands[3];
    const unsigned count = LLVMCountParams(function);
    const bool shifts =
        intrinsic->operation >= X86_SHIFT_LEFT && intrinsic->operation <= X86_SHIFT_SIGNED;
    for (unsigned i = 0; i < count; i++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(function, i));
        if (intrinsic->immediate_limit && i == count - 1) {
            operands[i] = LLVMConstInt(type, rng_below(rng, intrinsic->immediate_limit), false);
            continue;
        }
        const bool is_pointer = LLVMGetTypeKind(type) == LLVMPointerTypeKind;
        if (is_pointer)
            type = LLVMTypeOf(LLVMGetParam(function, 1));
        LLVMValueRef global = LLVMAddGlobal(module, type, "");
        LLVMSetInitializer(global, shifts && !ir_element_count(type)
                                       ? LLVMConstInt(type, rng_below(rng, 70), false)
                                       : random_operand(rng, type));
        operands[i] = is_pointer ? global : LLVMBuildLoad2(builder, type, global, "");
    }
    LLVMValueRef value = ir_build_call(builder, function, operands, count);
    if (intrinsic->operation == X86_MASKED_STORE)
        value = LLVMBuildLoad2(builder, LLVMTypeOf(operands[2]), operands[0], "");
    LLVMTypeRef type = LLVMTypeOf(value);
    if (ir_is_float(ir_scalar_type(type))) {
        LLVMValueRef marker = ir_constant_splat(type, LLVMConstReal(ir_scalar_type(type), 77.75));
        value = LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealUNO, value, value, ""),
                                marker, value, "");
    }
    for (unsigned i = 0; i < (ir_is_aggregate(type) ? 2 : 1); i++) {
        LLVMBuildStore(builder,
                       ir_is_aggregate(type) ? LLVMBuildExtractValue(builder, value, i, "") : value,
                       result);
        ir_build_call(builder, LLVMGetNamedFunction(module, "show"), NULL, 0);
    }
}

static check_result *check_rounds(struct rng *rng, const struct x86_intrinsic *intrinsic) {
    g_autoptr(ir_case) parsed = parse_valid(frame);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(parsed->context);
    LLVMPositionBuilderBefore(builder, named_instruction(parsed->module, "end"));
    for (unsigned i = 0; i < ROUNDS; i++)
        add_round(rng, parsed->module, builder, intrinsic);
    LLVMDisposeBuilder(builder);
    char *text = LLVMPrintModuleToString(parsed->module);
    g_autofree char *config =
        g_strconcat("passes=none codegen=O0 features=+", intrinsic->feature, NULL);
    check_result *result = check_program(text, config, NULL);
    LLVMDisposeMessage(text);
    return result;
}

TEST(each_intrinsic_gives_what_the_processor_gives) {
    struct rng rng = {test_seed()};
    unsigned count, failures = 0, compared = 0;
    const struct x86_intrinsic *all = x86_intrinsics(&count);
    for (unsigned i = 0; i < count; i++) {
        g_autoptr(check_result) result = check_rounds(&rng, &all[i]);
        compared += result->compared;
        if (result->verdict == VERDICT_AGREE || strstr(result->reason, "this machine lacks"))
            continue;
        print_error("%s: %s\n", all[i].name, result->reason);
        failures++;
    }
    print_message("%u of %u compared\n", compared, count);
    assert_int_equal(failures, 0);
    assert_true(compared > 50); // Every x86-64 processor has SSE2.
    // What the machine lacks is diverge's own claim, so a fault there could skip most of these.
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
        __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("pclmul"))
        assert_int_equal(compared, count);
}

#define PERMUTES(attributes)                                                                       \
    "@v = global <8 x i32> zeroinitializer\n"                                                      \
    "define i32 @f() " attributes " {\n"                                                           \
    "  %v = load <8 x i32>, ptr @v\n"                                                              \
    "  %p = call <8 x i32> @llvm.x86.avx2.permd(<8 x i32> %v, <8 x i32> %v)\n"                     \
    "  %r = extractelement <8 x i32> %p, i32 5\n"                                                  \
    "  ret i32 %r\n"                                                                               \
    "}\n"                                                                                          \
    "define i32 @main() {\n"                                                                       \
    "  %r = call i32 @f()\n"                                                                       \
    "  ret i32 %r\n"                                                                               \
    "}\n"

TEST(an_intrinsic_without_its_feature_is_unsupported) {
    static const char *const rows[][3] = {
        {PERMUTES(""), "cpu=sandybridge", "cpu=haswell"},
        {PERMUTES(""), "cpu=haswell features=-sse4.1", "cpu=haswell features=-bmi"},
        {PERMUTES(""), "features=+avx2,-avx", "features=-avx,+avx2"},
        {PERMUTES("noinline \"target-cpu\"=\"core2\""), "cpu=haswell", "features=+avx2"},
        {PERMUTES("noinline \"target-features\"=\"+avx2\""), "features=-avx2", "cpu=core2"},
    };
    struct check_options options = check_defaults();
    options.last_stage = STAGE_CODEGEN;
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(check_result) lacking = check_program(rows[i][0], rows[i][1], &options);
        assert_verdict(lacking, VERDICT_UNSUPPORTED, "need features=+avx2");
        g_autoptr(check_result) having = check_program(rows[i][0], rows[i][2], &options);
        assert_verdict(having, VERDICT_AGREE, NULL);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_intrinsic_gives_what_the_processor_gives),
        cmocka_unit_test(an_intrinsic_without_its_feature_is_unsupported),
    };
    return cmocka_run_group_tests(tests, load_warm_llvm, NULL);
}
