// The interpreter's x86 intrinsics against this machine's instructions.
#include "tests/oracles/checking.h"

#include "ir/calls.h"
#include "ir/constants.h"
#include "ir/instructions.h"
#include "oracles/x86/intrinsics.h"
#include "support/rng.h"

#include <math.h>

enum { ROUNDS = 12, MOST_LANES = 64, REACH = 4, INTRINSICS_OF_A_CASE = 16 };

static const char frame[] = "@format = constant [6 x i8] c\"%llx\\0A\\00\"\n"
                            "@result = global [8 x i64] zeroinitializer, align 64\n"
                            "declare i32 @printf(ptr, ...)\n"
                            "define void @show() {\n"
                            "entry:\n"
                            "  br label %loop\n"
                            "loop:\n"
                            "  %i = phi i64 [0, %entry], [%next, %loop]\n"
                            "  %at = getelementptr i64, ptr @result, i64 %i\n"
                            "  %word = load i64, ptr %at\n"
                            "  call i32 (ptr, ...) @printf(ptr @format, i64 %word)\n"
                            "  %next = add i64 %i, 1\n"
                            "  %more = icmp ult i64 %next, 8\n"
                            "  br i1 %more, label %loop, label %done\n"
                            "done:\n"
                            "  ret void\n"
                            "}\n"
                            "define i32 @main() {\n"
                            "  %end = add i32 0, 0\n"
                            "  ret i32 %end\n"
                            "}\n";

// LangRef leaves so much open about arithmetic on a signalling NaN that the result cannot be shown.
static bool takes_signalling_nans;

static uint64_t with_allowed_nans(struct rng *rng, uint64_t word, unsigned bits) {
    const uint64_t quiet = UINT64_C(1) << (bits == 16 ? 6 : bits == 32 ? 22 : 51);
    const uint64_t exponent = (UINT64_C(1) << (bits - 1)) - 2 * quiet;
    if (takes_signalling_nans)
        return rng_percent(rng, 25) ? (word | exponent | 1) & ~quiet : word;
    return (word & exponent) == exponent ? word | quiet : word;
}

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
    uint64_t word = RNG_PICK(rng, integers) & (2 * sign - 1);
    word = ir_is_float(type) ? with_allowed_nans(rng, word, bits) : word;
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
    if (is_sparse && !ir_is_float(lane) && ir_scalar_bits(lane) > 1)
        lanes[0] = LLVMConstInt(lane, rng_below(rng, ir_scalar_bits(lane) + 2), false);
    return LLVMConstVector(lanes, count);
}

static LLVMValueRef new_variable(LLVMModuleRef module, LLVMValueRef value) {
    LLVMValueRef global = LLVMAddGlobal(module, LLVMTypeOf(value), "");
    LLVMSetInitializer(global, value);
    return global;
}

static LLVMValueRef value_for(struct rng *rng, enum x86_role role, LLVMTypeRef type) {
    if (role == X86_SHARED_COUNT && !ir_is_vector(type))
        return LLVMConstInt(type, rng_below(rng, 70), false);
    if (role != X86_OFFSETS)
        return random_operand(rng, type);
    LLVMValueRef lanes[MOST_LANES];
    for (unsigned i = 0; i < ir_lane_count(type); i++)
        lanes[i] = LLVMConstInt(ir_scalar_type(type), (int)rng_below(rng, 2 * REACH) - REACH, true);
    return LLVMConstVector(lanes, ir_lane_count(type));
}

// The sign and the payload of a computed NaN are open.
static void show(LLVMModuleRef module, LLVMBuilderRef builder, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    if (ir_is_float(ir_scalar_type(type))) {
        LLVMValueRef marker = ir_constant_splat(type, LLVMConstReal(ir_scalar_type(type), 77.5));
        value = LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealUNO, value, value, ""),
                                marker, value, "");
    } else if (ir_is_vector(type) && ir_lane_bits(type) == 1) {
        LLVMTypeRef byte = LLVMInt8TypeInContext(LLVMGetModuleContext(module));
        value = LLVMBuildZExt(builder, value, LLVMVectorType(byte, ir_lane_count(type)), "");
    }
    LLVMBuildStore(builder, value, LLVMGetNamedGlobal(module, "result"));
    ir_build_call(builder, LLVMGetNamedFunction(module, "show"), NULL, 0);
}

// Each operand is a volatile load, so LLVM has nothing to fold and the instruction itself runs.
static void add_round(struct rng *rng, LLVMModuleRef module, LLVMBuilderRef builder,
                      const struct x86_intrinsic *intrinsic) {
    LLVMValueRef function = x86_declare(module, intrinsic), operands[X86_MOST_OPERANDS];
    LLVMTypeRef word = LLVMInt64TypeInContext(LLVMGetModuleContext(module));
    LLVMTypeRef words = LLVMVectorType(word, 2 * REACH);
    LLVMValueRef buffer = NULL;
    const enum x86_operation operation = intrinsic->operation;
    takes_signalling_nans = (operation >= X86_MINIMUM && operation <= X86_CLASSIFY) ||
                            (operation >= X86_REDUCE && operation <= X86_FIX_UP);
    for (unsigned i = 0; intrinsic->roles[i]; i++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(function, i));
        const int constant = x86_constant(intrinsic, i, rng_next(rng));
        if (constant >= 0) {
            operands[i] = LLVMConstInt(type, constant, false);
        } else if (intrinsic->roles[i] == X86_ADDRESS) {
            buffer = new_variable(module, random_operand(rng, words));
            LLVMValueRef start =
                LLVMConstInt(word, strchr(intrinsic->roles, X86_OFFSETS) ? REACH : 0, false);
            operands[i] = LLVMConstGEP2(word, buffer, &start, 1);
        } else {
            LLVMValueRef value = value_for(rng, intrinsic->roles[i], type);
            operands[i] = LLVMBuildLoad2(builder, type, new_variable(module, value), "");
            LLVMSetVolatile(operands[i], true);
        }
    }
    LLVMValueRef value = ir_build_call(builder, function, operands, LLVMCountParams(function));
    if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVoidTypeKind)
        value = LLVMBuildLoad2(builder, words, buffer, "");
    if (!ir_is_aggregate(LLVMTypeOf(value)))
        show(module, builder, value);
    for (unsigned i = 0; ir_is_aggregate(LLVMTypeOf(value)) && i < 2; i++)
        show(module, builder, LLVMBuildExtractValue(builder, value, i, ""));
}

// With no more features than the table names, which must be the same for all of them.
static check_result *check_rounds(uint64_t seed, const struct x86_intrinsic *const *intrinsics,
                                  unsigned count) {
    g_autoptr(ir_case) parsed = parse_valid(frame);
    g_auto(LLVMBuilderRef) builder = ir_builder_before(named_instruction(parsed->module, "end"));
    for (unsigned i = 0; i < count; i++) {
        struct rng rng = {seed + intrinsics[i]->id};
        for (unsigned round = 0; round < ROUNDS; round++)
            add_round(&rng, parsed->module, builder, intrinsics[i]);
    }
    char *text = LLVMPrintModuleToString(parsed->module);
    g_autofree char *features = x86_lacking_features(parsed->module, "", "");
    g_autofree char *config =
        g_strconcat("passes=none codegen=O0 features=", features ? features : "+sse2", NULL);
    check_result *result = check_program(text, config, NULL);
    LLVMDisposeMessage(text);
    return result;
}

// The C compiler's opinion, since a fault in diverge's own could skip most of the comparisons.
static bool host_has_all(const char *features) {
#define HOST(name)                                                                                 \
    { "+" name, __builtin_cpu_supports(name) }
    const struct {
        const char *name;
        bool is_there;
    } known[] = {
        HOST("sse2"),       HOST("sse3"),        HOST("ssse3"),      HOST("sse4.1"),
        HOST("avx"),        HOST("avx2"),        HOST("bmi"),        HOST("bmi2"),
        HOST("fma"),        HOST("pclmul"),      HOST("gfni"),       HOST("avx512f"),
        HOST("avx512vl"),   HOST("avx512bw"),    HOST("avx512dq"),   HOST("avx512cd"),
        HOST("avx512vbmi"), HOST("avx512vbmi2"), HOST("avx512ifma"), HOST("avx512vnni"),
        {"+evex512", true},
    };
    g_auto(GStrv) entries = g_strsplit(features, ",", -1);
    unsigned found = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        found += known[i].is_there && g_strv_contains((const char *const *)entries, known[i].name);
    return found == g_strv_length(entries);
}

// Returns how many of them fail. Where the machine lacks them, they must still compile.
static unsigned count_failures(uint64_t seed, const struct x86_intrinsic *const *intrinsics,
                               unsigned count, unsigned *compared) {
    g_autoptr(check_result) result = check_rounds(seed, intrinsics, count);
    *compared += result->verdict == VERDICT_AGREE ? count : 0;
    if (result->verdict == VERDICT_AGREE ||
        (strstr(result->reason, "this machine lacks") && !host_has_all(intrinsics[0]->features)))
        return 0;
    if (count == 1) {
        print_error("%s: %s\n", intrinsics[0]->name, result->reason);
        return 1;
    }
    const unsigned half = count / 2, first = count_failures(seed, intrinsics, half, compared);
    const unsigned second = count_failures(seed, intrinsics + half, count - half, compared);
    return MAX(first + second, 1);
}

static int by_features(const void *left, const void *right) {
    return strcmp((*(const struct x86_intrinsic *const *)left)->features,
                  (*(const struct x86_intrinsic *const *)right)->features);
}

TEST(each_intrinsic_gives_what_the_processor_gives) {
    const uint64_t seed = test_seed();
    unsigned count, failures = 0, compared = 0;
    const struct x86_intrinsic *all = x86_intrinsics(&count);
    g_autofree const struct x86_intrinsic **sorted = g_new(const struct x86_intrinsic *, count);
    for (unsigned i = 0; i < count; i++)
        sorted[i] = &all[i];
    qsort(sorted, count, sizeof(void *), by_features);
    for (unsigned first = 0, end = 0; first < count; first = end) {
        while (end < MIN(count, first + INTRINSICS_OF_A_CASE) &&
               by_features(sorted + first, sorted + end) == 0)
            end++;
        failures += count_failures(seed, sorted + first, end - first, &compared);
    }
    print_message("%u of %u compared\n", compared, count);
    assert_int_equal(failures, 0);
    assert_true(compared > 50); // Every x86-64 processor has SSE2.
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
