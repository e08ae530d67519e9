#include "tests/support/testing.h"

#include "ir/libllvm/capabilities.h"
#include "ir/libllvm/library.h"

// From the release notes. DIVERGE_TEST_LLVM tries the others.
TEST(probes_agree_with_the_releases) {
    static const unsigned first_release[CAPABILITY_COUNT] = {
        [HAS_SAMESIGN] = 20,
        [HAS_SAMESIGN_ACCESSOR] = 21,
        [HAS_SWITCH_CASE_ACCESSOR] = 22,
        [HAS_CAPTURES] = 21,
        [HAS_NOFPCLASS_METADATA] = 23,
        [HAS_MINIMUMNUM] = 20,
        [HAS_CLMUL] = 22,
        [HAS_SPLICE_LEFT] = 22,
        [HAS_UNSIZED_LIFETIMES] = 22,
        [HAS_MASKED_ALIGN_ATTRIBUTE] = 22,
        [HAS_EXPANDLOAD_ADDRESS_SPACE] = 23,
    };
    for (enum capability capability = 0; capability < CAPABILITY_COUNT; capability++) {
        if (first_release[capability] &&
            llvm_has(capability) != (llvm_major() >= first_release[capability]))
            fail_msg("capability %d is wrong for LLVM %u", capability, llvm_major());
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(probes_agree_with_the_releases)};
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
