// A mistake in a compiler helper would look like LLVM's, so each is held to another source.
#include "tests/support/testing.h"

#include "oracles/runtime/runtime.h"
#include "support/rng.h"

#include <gmp.h>
#include <math.h>
#include <mpfr.h>

enum { ROUNDS = 50000 };

static void (*helper(const char *name))(void) {
    const struct dv_helper *row = dv_helpers;
    while (row->name && strcmp(row->name, name) != 0)
        row++;
    assert_non_null(row->name);
    return row->function;
}

static float rounded_by_mpfr(float value, int precision, int largest_exponent) {
    mpfr_set_emax(largest_exponent + 1);
    mpfr_set_emin(3 - largest_exponent - precision);
    mpfr_t number;
    mpfr_init2(number, precision);
    mpfr_subnormalize(number, mpfr_set_flt(number, value, MPFR_RNDN), MPFR_RNDN);
    const float rounded = mpfr_get_flt(number, MPFR_RNDN);
    mpfr_clear(number);
    return rounded;
}

static void assert_same_float(float actual, float expected) {
    if (isnan(expected))
        assert_true(isnan(actual));
    else
        assert_memory_equal(&actual, &expected, sizeof actual);
}

TEST(narrow_floats_round_to_nearest_even) {
    uint16_t (*to_half)(float) = (uint16_t(*)(float))helper("__gnu_f2h_ieee");
    float (*from_half)(uint32_t) = (float (*)(uint32_t))helper("__gnu_h2f_ieee");
    float (*to_bfloat)(float) = (float (*)(float))helper("__truncsfbf2");
    float (*from_bfloat)(float) = (float (*)(float))helper("__extendbfsf2");
    struct rng rng = {test_seed()};
    for (unsigned i = 0; i < ROUNDS; i++) {
        const unsigned zeros = rng_below(&rng, 24); // These make ties common.
        const uint32_t bits = (uint32_t)rng_next(&rng) >> zeros << zeros;
        float value;
        memcpy(&value, &bits, sizeof value);
        assert_same_float(from_half(to_half(value)), rounded_by_mpfr(value, 11, 15));
        assert_same_float(from_bfloat(to_bfloat(value)), rounded_by_mpfr(value, 8, 127));
    }
    mpfr_free_cache();
}

static __int128 draw_wide(struct rng *rng, mpz_t exact) {
    const unsigned __int128 high = rng_next(rng);
    const unsigned __int128 bits =
        rng_percent(rng, 30) ? (unsigned __int128)1 << 127 : high << 64 | rng_next(rng);
    const __int128 value = (__int128)bits >> rng_below(rng, 128);
    mpz_set_si(exact, (int64_t)(value >> 64));
    mpz_mul_2exp(exact, exact, 64);
    mpz_add_ui(exact, exact, (uint64_t)value);
    return value;
}

TEST(wide_multiplication_reports_overflow) {
    __int128 (*multiply)(__int128, __int128, int *) =
        (__int128 (*)(__int128, __int128, int *))helper("__muloti4");
    struct rng rng = {test_seed()};
    mpz_t product, factor;
    mpz_inits(product, factor, NULL);
    for (unsigned i = 0; i < ROUNDS; i++) {
        const __int128 left = draw_wide(&rng, product);
        const __int128 right = draw_wide(&rng, factor);
        mpz_mul(product, product, factor);
        if (mpz_sgn(product) < 0)
            mpz_com(product, product);
        int overflow;
        multiply(left, right, &overflow);
        assert_int_equal(overflow, mpz_sizeinbase(product, 2) > 127);
    }
    mpz_clears(product, factor, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(narrow_floats_round_to_nearest_even),
        cmocka_unit_test(wide_multiplication_reports_overflow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
