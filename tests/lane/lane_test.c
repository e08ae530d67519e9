// The lane finds faults that are planted in what the passes make, and hands back ordinary cases.
#include "harness/campaign/roles/lane_turns.h"
#include "harness/lane/lane.h"
#include "ir/instructions.h"
#include "oracles/check/check.h"
#include "support/files.h"
#include "tests/support/testing.h"

enum { BURST_MICROSECONDS = 20000, MOST_BURSTS = 200 };

// None of the faults below shows in it as it is.
static const char seed[] = "; RUN: opt -passes=instsimplify -S < %s\n"
                           "define i8 @f(i8 %x, i8 %y) {\n"
                           "  %low = and i8 %x, 15\n"
                           "  %same = or i8 %low, 0\n"
                           "  %half = sdiv i8 %same, 3\n"
                           "  %sum = add i8 %half, %y\n"
                           "  ret i8 %sum\n"
                           "}\n";

struct fault {
    bool (*is_at)(LLVMValueRef instruction);
    void (*strike)(LLVMValueRef instruction);
};

static void plant(LLVMModuleRef module, void *context) {
    const struct fault *fault = context;
    g_autoptr(GPtrArray) instructions = ir_all_instructions(module);
    for (unsigned i = 0; i < instructions->len; i++)
        if (fault->is_at(instructions->pdata[i]))
            fault->strike(instructions->pdata[i]);
}

static bool is_division(LLVMValueRef instruction) {
    return ir_opcode(instruction) == LLVMSDiv;
}

static bool is_exact_division(LLVMValueRef instruction) {
    return is_division(instruction) && ir_flags(instruction) & FLAG_EXACT;
}

static void crash(G_GNUC_UNUSED LLVMValueRef instruction) {
    abort();
}

static void hang(G_GNUC_UNUSED LLVMValueRef instruction) {
    for (volatile bool spins = true; spins;)
        continue;
}

static void use_itself(LLVMValueRef instruction) {
    LLVMSetOperand(instruction, 0, instruction);
}

static lane *seeded_lane(const struct lane_options *options, char **folder) {
    *folder = g_dir_make_tmp("diverge-lane-XXXXXX", NULL);
    g_autofree char *path = g_build_filename(*folder, "seed.ll", NULL);
    assert_true(write_file(path, seed, -1, NULL));
    lane *fast = lane_new(options, NULL);
    lane_add_seeds(fast, *folder, LINEAGE_USER);
    return fast;
}

// Runs until there is a suspect, and then for `more` bursts. Returns all suspects.
static GPtrArray *hunt(struct fault *fault, unsigned more, struct lane_counts *counts) {
    const struct lane_options options = {test_seed(), .passes = "instsimplify",
                                         .on_optimized = plant, .context = fault};
    g_autofree char *folder = NULL;
    g_autoptr(lane) fast = seeded_lane(&options, &folder);
    GPtrArray *suspects = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (unsigned i = 0; i < MOST_BURSTS && (!suspects->len || more-- > 0); i++) {
        g_autoptr(lane_result) result = lane_run(fast, BURST_MICROSECONDS);
        lane_counts_add(counts, &result->counts);
        for (unsigned j = 0; j < result->suspects->len; j++)
            g_ptr_array_add(
                suspects,
                g_bytes_ref(g_array_index(result->suspects, struct suspect_case, j).source));
    }
    remove_tree(folder);
    assert_true(suspects->len > 0);
    assert_int_equal(counts->own_crashes, 0);
    return suspects;
}

// The case must hold one function, and fail in a check only where the fault is planted.
static void expect_traced(struct fault fault, enum verdict verdict) {
    g_autoptr(GPtrArray) suspects = hunt(&fault, 0, &(struct lane_counts){0});
    GBytes *source = suspects->pdata[0];
    g_autoptr(ir_case) parsed = case_parse("suspect", source, NULL);
    unsigned functions = 0;
    FOR_EACH_FUNCTION(function, parsed->module) {
        functions += !LLVMIsDeclaration(function);
    }
    assert_int_equal(functions, 1);

    struct check_options options = check_defaults();
    options.inputs = SUSPECT_INPUTS;
    g_autoptr(check_result) sound = check_source("suspect", source, &options);
    assert_false(verdict_is_finding(sound->verdict));
    options.compile_ms = 200;
    options.on_optimized = plant;
    options.context = &fault;
    g_autoptr(check_result) faulty = check_source("suspect", source, &options);
    assert_string_equal(verdict_name(faulty->verdict), verdict_name(verdict));
}

TEST(wrong_code_becomes_a_case) {
    expect_traced((struct fault){is_division, divide_unsigned}, VERDICT_WRONG_CODE);
}

TEST(a_crash_is_traced_to_its_function) {
    expect_traced((struct fault){is_exact_division, crash}, VERDICT_COMPILER_CRASH);
}

TEST(a_hang_is_traced_to_its_function) {
    expect_traced((struct fault){is_exact_division, hang}, VERDICT_COMPILER_HANG);
}

TEST(invalid_output_is_traced_to_its_function) {
    struct fault fault = {is_exact_division, use_itself};
    g_autoptr(GPtrArray) suspects = hunt(&fault, 0, &(struct lane_counts){0});
    assert_non_null(g_strstr_len(g_bytes_get_data(suspects->pdata[0], NULL),
                                 g_bytes_get_size(suspects->pdata[0]), "sdiv exact"));
}

TEST(one_cause_does_not_swamp_the_checks) {
    struct lane_counts counts = {0};
    g_autoptr(GPtrArray) suspects =
        hunt(&(struct fault){is_division, divide_unsigned}, 25, &counts);
    assert_true(counts.failures > 8 * suspects->len);
}

TEST(without_seeds_it_generates_functions_and_shrinks_what_fails) {
    struct fault fault = {is_division, divide_unsigned};
    const struct lane_options options = {test_seed(), .passes = "dce", .families = ALL_FAMILIES,
                                         .on_optimized = plant, .context = &fault};
    g_autoptr(lane) fast = lane_new(&options, NULL);
    unsigned suspects = 0, small = 0;
    for (unsigned i = 0; i < MOST_BURSTS && small < 2; i++) {
        g_autoptr(lane_result) result = lane_run(fast, BURST_MICROSECONDS);
        assert_int_equal(result->counts.own_crashes, 0);
        for (unsigned j = 0; j < result->suspects->len; j++, suspects++) {
            g_autoptr(ir_case) parsed = case_parse(
                "suspect", g_array_index(result->suspects, struct suspect_case, j).source, NULL);
            small += module_instruction_count(parsed->module) <= 4;
        }
    }
    assert_in_range(small, 2, suspects);
}

TEST(the_share_follows_the_yield_between_bounds) {
    const struct recent_yield none = {0, 1000}, some = {10, 1000}, twice = {20, 1000};
    assert_true(lane_share(none, some, false) > 0.1);
    assert_true(lane_share(twice, some, false) > lane_share(none, some, false));
    assert_true(lane_share(some, none, false) <= 0.5);
    assert_true(lane_share(none, some, true) >= 0.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_code_becomes_a_case),
        cmocka_unit_test(a_crash_is_traced_to_its_function),
        cmocka_unit_test(a_hang_is_traced_to_its_function),
        cmocka_unit_test(invalid_output_is_traced_to_its_function),
        cmocka_unit_test(one_cause_does_not_swamp_the_checks),
        cmocka_unit_test(without_seeds_it_generates_functions_and_shrinks_what_fails),
        cmocka_unit_test(the_share_follows_the_yield_between_bounds),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
