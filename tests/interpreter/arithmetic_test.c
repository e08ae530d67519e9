// Random operands against the host's arithmetic, and unfixed bits against their every choice.
#include "oracles/interpreter/ops/floats.h"
#include "oracles/interpreter/ops/integers.h"
#include "support/rng.h"
#include "tests/support/testing.h"

enum { ROUNDS = 40000 };

struct bench {
    ir_case *empty;
    execution result;
    struct machine *vm;
    struct rng rng;
};

static int open_bench(void **state) {
    struct bench *bench = *state = g_new0(struct bench, 1);
    bench->empty = case_new();
    bench->vm = vm_new(bench->empty->module, GENEROUS_LIMITS, &bench->result);
    bench->rng.state = test_seed();
    return 0;
}

static int close_bench(void **state) {
    struct bench *bench = *state;
    vm_free(bench->vm);
    case_free(bench->empty);
    g_free(bench);
    return 0;
}

// Runs of equal bits find the edges that uniform numbers miss.
static uint128 draw(struct rng *rng, unsigned bits) {
    uint128 value = rng_next(rng);
    value = value << 64 | rng_next(rng);
    for (unsigned runs = rng_below(rng, 4); runs > 0; runs--) {
        uint128 run = ~(uint128)0 >> rng_below(rng, 128);
        run <<= rng_percent(rng, 50) ? rng_below(rng, bits) : 0;
        value = rng_percent(rng, 50) ? value | run : value & ~run;
    }
    return bits < 128 ? value & (((uint128)1 << bits) - 1) : value;
}

static unsigned draw_flags(struct rng *rng, enum integer_code code) {
    const unsigned possible =
        code <= INT_SHL                                            ? FLAG_NUW | FLAG_NSW
        : code <= INT_ASHR || code == INT_UDIV || code == INT_SDIV ? FLAG_EXACT
        : code == INT_OR                                           ? FLAG_DISJOINT
        : code == INT_ABS || code == INT_CTLZ || code == INT_CTTZ  ? FLAG_POISON_EDGE
                                                                   : 0;
    return possible & rng_next(rng);
}

// Up to the divisions. Returns false for poison. The width is at most 60, so nothing overflows.
static bool expected_integer(enum integer_code code, unsigned flags, unsigned bits, uint64_t a,
                             uint64_t b, uint64_t *out) {
    const int128 x = sign_extend(a, bits), y = sign_extend(b, bits), ua = a, ub = b;
    if (code >= INT_SHL && code <= INT_ASHR && b >= bits)
        return false;
    const int128 power = (int128)1 << (b % 64), divisor = b ? ub : 1, signed_divisor = b ? y : 1;
    const int128 as_unsigned[] = {
        ua + ub,           ua - ub, ua * ub, ua * power,   ua / power,         x >> (b % 64),
        ua & ub,           ua | ub, ua ^ ub, ua / divisor, x / signed_divisor, ua % divisor,
        x % signed_divisor};
    const int128 as_signed[] = {x + y, x - y, x * y, x * power};
    *out = as_unsigned[code] & low_bits(bits);
    const int128 rest = code == INT_UDIV   ? ua % divisor
                        : code == INT_SDIV ? x % signed_divisor
                                           : ua % power;
    return !(flags & FLAG_NUW && as_unsigned[code] != *out) &&
           !(flags & FLAG_NSW && as_signed[code % 4] != sign_extend(*out, bits)) &&
           !(flags & FLAG_EXACT && rest) && !(flags & FLAG_DISJOINT && a & b);
}

static bool divides(enum integer_code code) {
    return code >= INT_UDIV && code <= INT_SREM;
}

TEST(integers_match_exact_arithmetic) {
    struct bench *bench = *state;
    for (unsigned round = 0; round < ROUNDS; round++) {
        const unsigned bits = rng_between(&bench->rng, 1, 60);
        const enum integer_code code = rng_below(&bench->rng, INT_SREM + 1);
        const unsigned flags = draw_flags(&bench->rng, code);
        const cell left = fixed_cell(draw(&bench->rng, bits));
        const cell right =
            fixed_cell(draw(&bench->rng, rng_percent(&bench->rng, 50) ? bits : MIN(bits, 6)));
        if (divides(code) &&
            (!right.bits || (right.bits == low_bits(bits) && left.bits == 1ULL << (bits - 1))))
            continue;
        cell actual;
        uint64_t expected;
        vm_integer(bench->vm,
                   &(struct integer_operation){code, flags, vm_integer_type(bench->vm, bits), &left,
                                               &right, NULL},
                   &actual);
        if (expected_integer(code, flags, bits, left.bits, right.bits, &expected)
                ? actual.kind || actual.bits != expected
                : actual.kind != CELL_POISON)
            fail_msg("operation %u with flags %u on i%u %lu and %lu", code, flags, bits, left.bits,
                     right.bits);
    }
}

static cell draw_unfixed(struct rng *rng, unsigned bits) {
    const uint64_t value = draw(rng, bits), open = draw(rng, bits);
    return tainted_cell(value, open & rng_next(rng), (struct taint){CELL_UNFIXED, 0});
}

static cell some_choice(struct rng *rng, cell value) {
    return fixed_cell(value.bits | (value.unfixed & draw(rng, 64)));
}

static bool admits(cell open, cell chosen) {
    return open.kind == CELL_POISON ||
           (chosen.kind == CELL_FIXED && !((open.bits ^ chosen.bits) & ~open.unfixed));
}

TEST(fixed_bits_hold_for_every_choice) {
    struct bench *bench = *state;
    for (unsigned round = 0; round < ROUNDS; round++) {
        const enum integer_code code = rng_below(&bench->rng, INT_FSHR + 1);
        const unsigned bits = code == INT_BSWAP ? 16 : rng_between(&bench->rng, 2, 12);
        const struct type *type = vm_integer_type(bench->vm, bits);
        cell open[3], chosen[3], result, sample;
        for (unsigned i = 0; i < 3; i++)
            open[i] = draw_unfixed(&bench->rng, i && rng_percent(&bench->rng, 50) ? 2 : bits);
        if (divides(code) && (!open[1].bits || (open[1].bits | open[1].unfixed) == low_bits(bits)))
            continue;
        const unsigned second = code < INT_ABS || code >= INT_FSHL,
                       flags = draw_flags(&bench->rng, code);
        const LLVMIntPredicate predicate = rng_between(&bench->rng, LLVMIntEQ, LLVMIntSLE);
        vm_integer(bench->vm,
                   &(struct integer_operation){code, flags, type, open, open + second, open + 2},
                   &result);
        const cell answer = vm_compare(bench->vm, predicate, type, open, open + 1);
        for (unsigned trial = 0; trial < 8; trial++) {
            for (unsigned i = 0; i < 3; i++)
                chosen[i] = some_choice(&bench->rng, open[i]);
            vm_integer(
                bench->vm,
                &(struct integer_operation){code, flags, type, chosen, chosen + second, chosen + 2},
                &sample);
            if (!admits(result, sample) ||
                !admits(answer, vm_compare(bench->vm, predicate, type, chosen, chosen + 1)))
                fail_msg("operation %u with flags %u, or predicate %u, on i%u %lu and %lu", code,
                         flags, predicate, bits, chosen[0].bits, chosen[1].bits);
        }
    }
}

#define HOST_OPERATION(name, real)                                                                 \
    static uint128 name(enum float_code code, uint128 left, uint128 right) {                       \
        union {                                                                                    \
            uint128 bits;                                                                          \
            real value;                                                                            \
        } a = {left}, b = {right};                                                                 \
        a.value = code == FLOAT_ADD   ? a.value + b.value                                          \
                  : code == FLOAT_SUB ? a.value - b.value                                          \
                  : code == FLOAT_MUL ? a.value * b.value                                          \
                                      : a.value / b.value;                                         \
        return a.bits;                                                                             \
    }
HOST_OPERATION(on_single, float)
HOST_OPERATION(on_double, double)
HOST_OPERATION(on_extended, long double)
HOST_OPERATION(on_quad, __float128)

static uint128 draw_real(struct rng *rng, const struct float_format *format, cell *lane) {
    uint128 bits = draw(rng, format->bits);
    if (format->explicit_one)
        bits = (bits & ~((uint128)1 << 63)) | (uint128)((bits >> 64 & 0x7fff) != 0) << 63;
    lane[0] = fixed_cell(bits);
    lane[1] = fixed_cell(bits >> 64);
    return bits;
}

TEST(floats_match_the_host) {
    static const struct {
        LLVMTypeRef (*type)(LLVMContextRef);
        uint128 (*host)(enum float_code, uint128, uint128);
    } formats[] = {{LLVMFloatTypeInContext, on_single},
                   {LLVMDoubleTypeInContext, on_double},
                   {LLVMX86FP80TypeInContext, on_extended},
                   {LLVMFP128TypeInContext, on_quad}};
    struct bench *bench = *state;
    for (unsigned round = 0; round < 4 * ROUNDS; round++) {
        const struct type *type =
            vm_type(bench->vm, formats[round % 4].type(bench->empty->context));
        const enum float_code code = rng_below(&bench->rng, FLOAT_DIV + 1);
        cell left[2], right[2], out[2];
        const uint128 first = draw_real(&bench->rng, type->format, left);
        const uint128 second = draw_real(&bench->rng, type->format, right);
        // afn changes no sum or product, and keeps them off the processor.
        const LLVMFastMathFlags flags = code != FLOAT_DIV && round & 4 ? LLVMFastMathApproxFunc : 0;
        vm_float(bench->vm, &(struct float_operation){code, flags, type, type, {left, right}, 0},
                 out);
        const struct real actual = real_of(type, out),
                          expected = {formats[round % 4].host(code, first, second), 0};
        const bool is_nan = vm_float_classes(type->format, expected) & CLASS_NAN;
        // A long double's padding holds anything.
        const uint128 wrong = ((actual.bits ^ expected.bits) & ~actual.unfixed)
                              << (128 - type->bits);
        if (wrong || is_nan != (actual.unfixed != 0))
            fail_msg("operation %u on %u bits, round %u", code, type->bits, round);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(integers_match_exact_arithmetic, open_bench, close_bench),
        cmocka_unit_test_setup_teardown(fixed_bits_hold_for_every_choice, open_bench, close_bench),
        cmocka_unit_test_setup_teardown(floats_match_the_host, open_bench, close_bench),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
