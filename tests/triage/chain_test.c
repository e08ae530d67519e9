// From a failing case to its finding, against faults planted in the code generator's input.
#include "tests/support/testing.h"

#include "harness/triage/identity.h"
#include "harness/triage/reproducer/bug_report.h"
#include "harness/triage/specimen.h"
#include "harness/triage/store/buckets.h"
#include "harness/triage/store/entry.h"
#include "ir/calls.h"
#include "ir/case/directives.h"
#include "ir/instructions.h"
#include "ir/libllvm/library.h"
#include "support/child.h"

#include <sys/mman.h>

enum { HANG_MS = 900, LONG_WAIT_MS = 600 };

typedef void fault(LLVMValueRef instruction);

static fault *planted;
static unsigned *long_waits; // Shared with the children.

static void plant(enum stage stage, LLVMModuleRef module, G_GNUC_UNUSED void *context) {
    g_autoptr(GPtrArray) all = stage == STAGE_CODEGEN ? ir_all_instructions(module) : NULL;
    for (unsigned i = 0; all && i < all->len; i++)
        planted(all->pdata[i]);
}

static void crash_on_division(LLVMValueRef instruction) {
    if (ir_opcode(instruction) == LLVMSDiv)
        abort();
}

static void crash_on_division_with_line(LLVMValueRef instruction) {
    if (ir_opcode(instruction) == LLVMSDiv && LLVMGetDebugLocLine(instruction))
        abort();
}

static void crash_on_rounding(LLVMValueRef instruction) {
    if (ir_calls(instruction, "llvm.llrint"))
        abort();
}

// Linux's clock behind ITIMER_PROF. It counts ticks, and lags the exact one on a busy machine.
static double profiled_seconds(void) {
    enum { OWN_PROFILING_CLOCK = -8 };
    struct timespec now;
    if (clock_gettime(OWN_PROFILING_CLOCK, &now) != 0)
        abort();
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void spin(unsigned milliseconds) {
    for (double end = profiled_seconds() + milliseconds / 1e3; profiled_seconds() < end;)
        continue;
}

static void hang_on_division(LLVMValueRef instruction) {
    if (ir_opcode(instruction) != LLVMSDiv)
        return;
    spin(LONG_WAIT_MS);
    ++*long_waits;
    spin(2 * HANG_MS);
}

// One is slow, and two are a hang.
static void dawdle_on_division(LLVMValueRef instruction) {
    if (ir_opcode(instruction) == LLVMSDiv)
        spin(LONG_WAIT_MS);
}

static struct reduce_options options_with(fault *wanted) {
    planted = wanted;
    struct reduce_options options = reduce_defaults();
    options.check.on_stage = plant;
    return options;
}

static finding *triage_lists(fault *wanted, const char *passes) {
    struct config config = config_default();
    assert_true(config_set(&config, "passes", passes, NULL));
    struct reduce_options options = options_with(wanted);
    options.check.config = &config;
    g_autoptr(GBytes) source = source_read("tests/reduce/data/lists.ll", NULL);
    finding *found = triage("lists", source, &options);
    assert_int_equal(found->ending, REDUCE_FINISHED);
    assert_int_equal(found->blame.stage, BLAME_BACK_END);
    return found;
}

static bool has(const finding *found, const char *pattern) {
    g_autofree char *text = source_text(found->source);
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

TEST(debugify_goes_unless_it_is_needed) {
    g_autoptr(finding) found = triage_lists(crash_on_division, "debugify,function(sroa,adce)");
    assert_string_equal(found->result->config.passes, "none");
    assert_false(has(found, "!|global_ctors|printf"));
}

TEST(debug_information_stays_out_of_the_text) {
    g_autoptr(finding) found = triage_lists(crash_on_division_with_line, "debugify,function(sroa)");
    assert_string_equal(found->result->config.passes, "debugify");
    assert_false(has(found, "!"));
    assert_non_null(strstr(found->title, "debug information"));
    // The stock tools have no planted fault, but they run the script to its end.
    g_autofree char *llc = llvm_tool("llc");
    assert_int_equal(found->stock, llc ? SCRIPT_BUG_GONE : SCRIPT_CANNOT_TELL);
}

TEST(a_crash_keeps_the_types_of_its_intrinsic) {
    g_autoptr(finding) found = triage_lists(crash_on_rounding, "none");
    assert_true(has(found, "call i64 @llvm.llrint.i64.f16"));
}

TEST(a_case_is_respelled_though_time_is_up) {
    g_autoptr(GBytes) source = text_bytes("; config: passes=none\n"
                                          "define i32 @f(i32 %x, ptr nocapture %p) {\n"
                                          "  %y = sdiv i32 %x, %x\n"
                                          "  ret i32 %y\n"
                                          "}\n");
    struct reduce_options options = options_with(crash_on_division);
    options.wall_seconds = 1e-6;
    g_autoptr(finding) found = triage("late", source, &options);
    assert_int_equal(found->ending, REDUCE_OUT_OF_TIME);
    assert_true(has(found, "ptr nocapture %"));
}

// The passes leave a false promise that nothing acts on, and the back end divides wrongly.
static void plant_at_both_ends(enum stage stage, LLVMModuleRef module, void *context) {
    if (stage == STAGE_OPTIMIZE)
        LLVMSetExact(named_instruction(module, "y"), true);
    plant(stage, module, context);
}

TEST(harmless_undefined_behaviour_does_not_take_the_back_ends_blame) {
    g_autoptr(GBytes) source = text_bytes("; config: passes=no-op-module codegen=O0\n"
                                          "@x = global i32 -1000\n"
                                          "define i32 @main() {\n"
                                          "  %x = load i32, ptr @x\n"
                                          "  %y = sdiv i32 %x, 7\n"
                                          "  ret i32 %y\n"
                                          "}\n");
    struct reduce_options options = options_with(divide_unsigned);
    options.check.on_stage = plant_at_both_ends;
    struct suspect suspect = suspect_open("both", source, &options);
    assert_int_equal(suspect.failure.side, SIDE_MIDDLE_END);
    assert_int_equal(blame_suspect(&suspect, false).stage, BLAME_BACK_END);
    suspect_clear(&suspect);
}

TEST(a_pass_is_not_blamed_for_being_needed) {
    g_autoptr(GBytes) source =
        text_bytes("; config: passes=lowertypetests codegen=O0\n"
                   "@x = global i32 -1000\n"
                   "@target = global ptr @f\n"
                   "define i32 @f() !type !0 {\n"
                   "  %x = load i32, ptr @x\n"
                   "  %y = sdiv i32 %x, 7\n"
                   "  ret i32 %y\n"
                   "}\n"
                   "define i32 @main() {\n"
                   "  %target = load ptr, ptr @target\n"
                   "  %fits = call i1 @llvm.type.test(ptr %target, metadata !\"t\")\n"
                   "  %y = call i32 %target()\n"
                   "  %r = select i1 %fits, i32 %y, i32 0\n"
                   "  ret i32 %r\n"
                   "}\n"
                   "!0 = !{i64 0, !\"t\"}\n");
    const struct reduce_options options = options_with(divide_unsigned);
    struct suspect suspect = suspect_open("needed", source, &options);
    assert_int_equal(suspect.failure.verdict, VERDICT_WRONG_CODE);
    assert_int_equal(suspect.failure.side, SIDE_UNKNOWN);
    const struct blame blame = blame_suspect(&suspect, true);
    assert_string_equal(blame.pass, "");
    suspect_clear(&suspect);
}

TEST(an_unknown_side_may_become_known_but_not_the_reverse) {
    const struct failure unknown = {.verdict = VERDICT_WRONG_CODE, .stage = STAGE_RUN};
    struct failure known = unknown;
    known.side = SIDE_BACK_END;
    assert_true(failure_matches(&unknown, &known));
    assert_false(failure_matches(&known, &unknown));
}

static void cure_once_reduced(const struct reduce_progress *progress, G_GNUC_UNUSED void *context) {
    if (progress->improved && progress->instructions < progress->original_instructions)
        planted = crash_on_rounding;
}

static GBytes *division(void) {
    return text_bytes("; config: passes=none codegen=O0\n"
                      "define i32 @f(i32 %x) {\n"
                      "  %y = add i32 %x, 3\n"
                      "  %z = mul i32 %y, %x\n"
                      "  %q = sdiv i32 %z, %y\n"
                      "  ret i32 %q\n"
                      "}\n");
}

TEST(a_reduction_that_loses_the_failure_is_not_taken) {
    struct reduce_options options = options_with(crash_on_division);
    options.on_progress = cure_once_reduced;
    g_autoptr(GBytes) source = division();
    g_autoptr(finding) found = triage("cured", source, &options);
    assert_true(found->lost);
    assert_int_equal(found->result->verdict, VERDICT_COMPILER_CRASH);
    assert_true(g_str_has_prefix(found->title, "compiler crash"));
    assert_int_equal(found->instructions, found->original_instructions);
}

TEST(a_private_build_dates_no_regression) {
    const struct reduce_options options = options_with(crash_on_division);
    g_autoptr(GBytes) source = division();
    g_autoptr(finding) found = triage("patched", source, &options);
    g_autoptr(json_t) rows =
        json_pack("[{ss si ss} {ss si ss} {ss si ss ss}]", "llvm", "21.1.8", "major", 21, "verdict",
                  "agree", "llvm", "22.1.8", "major", 22, "verdict", "agree", "llvm", "22.1.8",
                  "major", 22, "verdict", "compiler-crash", "build", "ab");
    g_autoptr(GArray) versions = NULL;
    assert_true(versions_field.read(&versions, rows));
    g_autoptr(GBytes) report = bug_report(found, versions);
    g_autofree char *text = source_text(report);
    assert_non_null(
        strstr(text, "It fails on this build of LLVM 22 and not on the stock LLVM 22.1.8."));
    assert_null(strstr(text, "regressed"));
}

static bucket *file_hang(fault *wanted) {
    g_autoptr(GBytes) source = text_bytes("; config: passes=none codegen=O2 cpu=x86-64\n"
                                          "define i32 @f(i32 %x) {\n"
                                          "  %y = sdiv i32 %x, %x\n"
                                          "  %z = sdiv i32 %y, %y\n"
                                          "  ret i32 %z\n"
                                          "}\n");
    g_autofree char *folder = g_dir_make_tmp("diverge-hang-XXXXXX", NULL);
    struct reduce_options options = options_with(wanted);
    options.check.compile_ms = HANG_MS;
    g_autoptr(check_result) result = check_source("hang", source, &options.check);
    assert_int_equal(result->verdict, VERDICT_COMPILER_HANG);
    assert_true(buckets_record(folder, source, result, NULL, NULL));
    *long_waits = 0;
    options.cpu_seconds = 2;
    while (buckets_triage_next(folder, &options, true, NULL) == TRIAGE_WORKED)
        continue;
    g_autoptr(GPtrArray) listed = buckets_list(folder);
    remove_tree(folder);
    assert_int_equal(listed->len, 1);
    assert_true(bucket_is_reduced(listed->pdata[0]));
    return g_ptr_array_steal_index(listed, 0);
}

TEST(a_campaign_waits_out_a_hang_once) {
    g_autoptr(bucket) filed = file_hang(hang_on_division);
    assert_int_equal(filed->entry.smallest.instructions, 2);
    assert_int_equal(*long_waits, 1);
}

TEST(a_hang_is_not_traded_for_a_slow_case) {
    g_autoptr(bucket) filed = file_hang(dawdle_on_division);
    assert_int_equal(filed->entry.smallest.instructions, 3);
}

static finding *identified(enum verdict verdict, const char *message, const char *reason,
                           const char *value) {
    g_autofree char *text = g_strdup_printf("declare i8 @llvm.ctpop.i8(i8)\n"
                                            "declare i8 @llvm.bitreverse.i8(i8)\n"
                                            "define i8 @f(i8 %%x) {\n"
                                            "  %%y = %s\n"
                                            "  ret i8 %%y\n"
                                            "}\n",
                                            value);
    finding *found = g_new0(finding, 1);
    found->source = text_bytes(text);
    found->result = check_result_new(verdict, reason);
    found->result->stage = STAGE_CODEGEN;
    found->result->message = g_strdup(message);
    found->stock = SCRIPT_CANNOT_TELL;
    identify(found);
    const struct reduce_options options = reduce_defaults();
    found->specimen = specimen_of(found->source, found->result, &options);
    specimen_examine(found->specimen);
    name_cause(found);
    return found;
}

TEST(a_title_goes_on_after_the_name_of_a_function) {
    g_autoptr(finding) found =
        identified(VERDICT_INVALID_OUTPUT, "Basic Block",
                   "Basic Block in function 'main' does not have terminator!", "add i8 %x, 1");
    assert_string_equal(found->title, "invalid output: \"Basic Block does not have terminator!\"");
}

static bool intrinsics_share_an_id(const char *message) {
    g_autoptr(finding) one =
        identified(VERDICT_COMPILER_CRASH, message, message, "call i8 @llvm.ctpop.i8(i8 %x)");
    g_autoptr(finding) other =
        identified(VERDICT_COMPILER_CRASH, message, message, "call i8 @llvm.bitreverse.i8(i8 %x)");
    return g_str_equal(one->id, other->id);
}

TEST(a_stock_phrase_is_not_one_bug) {
    assert_false(intrinsics_share_an_id("Do not know how to widen the result of this operator!"));
    assert_false(intrinsics_share_an_id("unsupported library call operation"));
    assert_true(intrinsics_share_an_id("Cannot select: setcc"));
}

int main(void) {
    long_waits =
        mmap(NULL, sizeof *long_waits, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(debugify_goes_unless_it_is_needed),
        cmocka_unit_test(debug_information_stays_out_of_the_text),
        cmocka_unit_test(a_crash_keeps_the_types_of_its_intrinsic),
        cmocka_unit_test(a_case_is_respelled_though_time_is_up),
        cmocka_unit_test(harmless_undefined_behaviour_does_not_take_the_back_ends_blame),
        cmocka_unit_test(a_pass_is_not_blamed_for_being_needed),
        cmocka_unit_test(an_unknown_side_may_become_known_but_not_the_reverse),
        cmocka_unit_test(a_reduction_that_loses_the_failure_is_not_taken),
        cmocka_unit_test(a_private_build_dates_no_regression),
        cmocka_unit_test(a_campaign_waits_out_a_hang_once),
        cmocka_unit_test(a_hang_is_not_traded_for_a_slow_case),
        cmocka_unit_test(a_title_goes_on_after_the_name_of_a_function),
        cmocka_unit_test(a_stock_phrase_is_not_one_bug),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
