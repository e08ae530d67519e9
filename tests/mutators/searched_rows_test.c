#include "ir/modules.h"
#include "mutators/engine/mutate.h"
#include "mutators/toolkit/expressions/searched_rows.h"
#include "tests/support/testing.h"

enum { CASES = 30 };

static execution *run_of(LLVMModuleRef module) {
    execution *run = interpret(module, &(struct run_options){.limits = CAMPAIGN_LIMITS});
    assert_int_equal(run->verdict, VERDICT_AGREE);
    return run;
}

TEST(most_cases_run_far_longer_with_the_same_code) {
    const struct mutate_options options = mutate_defaults();
    const uint64_t seed = test_seed();
    unsigned doubled = 0;
    for (unsigned i = 0; i < CASES; i++) {
        g_autoptr(GBytes) text = generate_case(seed + i, &options);
        g_autoptr(ir_case) parsed = case_parse("case", text, NULL);
        remove_searched_rows(parsed->module);
        g_autoptr(execution) before = run_of(parsed->module);
        LLVMModuleRef longer = with_searched_rows(parsed->module, before);
        if (!longer)
            continue;
        assert_verifies(longer);
        assert_int_equal(module_instruction_count(longer),
                         module_instruction_count(parsed->module));
        g_autoptr(execution) after = run_of(longer);
        doubled += after->behaviour.output->len > 2 * before->behaviour.output->len;

        remove_searched_rows(longer);
        g_autoptr(execution) again = run_of(longer);
        assert_string_equal(again->behaviour.output->str, before->behaviour.output->str);
        LLVMDisposeModule(longer);
    }
    assert_in_range(doubled, CASES / 3, CASES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(most_cases_run_far_longer_with_the_same_code),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
