// The findings store. A fault planted between the passes and the code generator stands in for
// LLVM's bugs: every function of certain conventions returns 0.
#include "tests/support/testing.h"

#include "harness/triage/buckets.h"
#include "harness/triage/entry.h"
#include "harness/triage/guess.h"
#include "harness/triage/store.h"
#include "ir/instructions.h"
#include "ir/library.h"
#include "mutators/mutate.h"
#include "support/rng.h"

#include <sys/wait.h>
#include <unistd.h>

enum { COLD = 9, PRESERVE_MOST = 14 };

static void plant_fault(enum stage stage, LLVMModuleRef module, G_GNUC_UNUSED void *context) {
    g_autoptr(GPtrArray) all = stage == STAGE_CODEGEN ? ir_all_instructions(module) : NULL;
    for (unsigned i = 0; all && i < all->len; i++) {
        LLVMValueRef instruction = all->pdata[i];
        unsigned convention = LLVMGetFunctionCallConv(ir_function_of(instruction));
        if (LLVMIsAReturnInst(instruction) && LLVMGetNumOperands(instruction) &&
            (convention == COLD || convention == PRESERVE_MOST))
            LLVMSetOperand(instruction, 0,
                           LLVMConstNull(LLVMTypeOf(LLVMGetOperand(instruction, 0))));
    }
}

static struct reduce_options faulty(void) {
    struct reduce_options options = reduce_defaults();
    options.check.on_stage = plant_fault;
    return options;
}

// Main returns what the first function does, and ignores the second.
static GBytes *program(const char *used, const char *ignored, const char *flags) {
    g_autofree char *text = g_strdup_printf("; config: passes=none codegen=O0 flags=%s\n"
                                            "define %s i32 @used(i32 %%x) {\n"
                                            "  %%y = add i32 %%x, 4\n"
                                            "  ret i32 %%y\n"
                                            "}\n"
                                            "define %s i32 @ignored() {\n"
                                            "  ret i32 1\n"
                                            "}\n"
                                            "define i32 @main() {\n"
                                            "  %%a = call %s i32 @used(i32 3)\n"
                                            "  %%b = call %s i32 @ignored()\n"
                                            "  ret i32 %%a\n"
                                            "}\n",
                                            flags, used, ignored, used, ignored);
    return text_bytes(text);
}

static check_result *failing(GBytes *source) {
    struct reduce_options options = faulty();
    check_result *result = check_source("case", source, &options.check);
    assert_int_equal(result->verdict, VERDICT_WRONG_CODE);
    return result;
}

static void record(const char *folder, const char *used, const char *ignored, unsigned times) {
    g_autoptr(GBytes) source = program(used, ignored, "");
    g_autoptr(check_result) result = failing(source);
    while (times--)
        assert_true(buckets_record(folder, source, result, NULL));
}

static unsigned drain(const char *folder, struct reduce_options options, bool only_new) {
    unsigned steps = 0;
    enum triage_step step;
    while ((step = buckets_triage_next(folder, &options, only_new, NULL)) == TRIAGE_WORKED)
        assert_true(++steps < 20);
    assert_int_equal(step, TRIAGE_IDLE);
    return steps;
}

static json_int_t total_count(const json_t *listed) {
    json_int_t total = 0;
    for (size_t i = 0; i < json_array_size(listed); i++)
        total += entry_number(json_array_get(listed, i), "count");
    return total;
}

// Also that each bucket's case is there.
static void assert_keeps_ids(const char *folder, const json_t *before, const json_t *after) {
    for (size_t i = 0; i < json_array_size(before); i++)
        assert_non_null(entry_with_id(after, entry_text(json_array_get(before, i), "id")));
    for (size_t i = 0; i < json_array_size(after); i++) {
        g_autofree char *path =
            g_build_filename(folder, entry_text(json_array_get(after, i), "path"), NULL);
        g_autoptr(GBytes) source = source_read(path, NULL);
        assert_non_null(source);
        g_autoptr(ir_case) parsed = case_parse(path, source, NULL);
        assert_non_null(parsed);
    }
}

static int make_scratch(void **state) {
    *state = g_dir_make_tmp("diverge-store-XXXXXX", NULL);
    return !*state;
}

static int remove_scratch(void **state) {
    remove_tree(*state);
    g_free(*state);
    return 0;
}

TEST(findings_of_one_cause_become_one_bucket) {
    const char *folder = *state;
    record(folder, "coldcc", "fastcc", 3);
    record(folder, "coldcc", "swiftcc", 2);
    g_autoptr(json_t) before = buckets_list(folder);
    assert_int_equal(json_array_size(before), 1);
    assert_int_equal(total_count(before), 5);
    assert_false(entry_flag(json_array_get(before, 0), "reduced"));

    assert_int_equal(drain(folder, faulty(), true), 1);
    record(folder, "coldcc", "ccc", 11);
    g_autoptr(json_t) after = buckets_list(folder);
    assert_int_equal(json_array_size(after), 1);
    assert_int_equal(total_count(after), 16);
    assert_keeps_ids(folder, before, after);
    const json_t *bucket = json_array_get(after, 0);
    assert_true(entry_flag(bucket, "reduced"));
    assert_false(entry_flag(bucket, "flaky"));
    // The stock tools have no planted fault.
    g_autofree char *llc = llvm_tool("llc");
    assert_ptr_equal(json_object_get(bucket, "stock"), llc ? json_false() : json_null());
    assert_string_equal(entry_text(bucket, "title"),
                        llc ? "wrong code: coldcc call, x86 isel (not reproduced by stock tools)"
                            : "wrong code: coldcc call, x86 isel");
    assert_string_equal(entry_text(bucket, "stage"), "back end");

    g_autoptr(GArray) avoidances = buckets_avoidances(folder);
    assert_int_equal(avoidances->len, 1);
    const struct avoidance *avoidance = &g_array_index(avoidances, struct avoidance, 0);
    assert_string_equal(avoidance->features[0], "coldcc");
    assert_true(avoidance->keep > 0 && avoidance->keep < 0.5);
}

TEST(a_known_bucket_does_not_hide_another_bug) {
    const char *folder = *state;
    record(folder, "coldcc", "ccc", 1);
    drain(folder, faulty(), false);
    record(folder, "coldcc", "ccc", 50);
    record(folder, "preserve_mostcc", "coldcc", 1);
    record(folder, "coldcc", "ccc", 50);
    drain(folder, faulty(), false);
    g_autoptr(json_t) listed = buckets_list(folder);
    assert_int_equal(json_array_size(listed), 2);
}

TEST(a_bug_of_the_back_end_explains_no_fault_of_the_passes) {
    const char *folder = *state;
    record(folder, "coldcc", "ccc", 1);
    g_autoptr(store) findings = store_open(folder);
    g_autoptr(json_t) pending = store_shelf(findings, PENDING);
    json_t *sample = json_array_get(pending, 0);
    assert_string_equal(entry_text(sample, "side"), "back end");
    drain(folder, faulty(), true);

    g_autoptr(json_t) buckets = store_buckets(findings);
    assert_non_null(guess_bucket(buckets, sample));
    double in_back_end = guess_novelty(buckets, sample);
    entry_set_text(sample, "side", "middle end");
    assert_null(guess_bucket(buckets, sample));
    assert_true(guess_novelty(buckets, sample) > in_back_end);
}

static bool is_avoided(const char *folder, const char *steering) {
    g_autoptr(store) findings = store_open_locked(folder, NULL);
    g_autoptr(json_t) buckets = json_pack(
        "[{ss ss s{si} s[i] s[s] so}]", "id", "ab", "stage", "middle end", "counts", "here", 100,
        "llvm", (int)llvm_major(), "telling", "byval", "steering", json_loads(steering, 0, NULL));
    assert_true(store_refresh_known(findings, buckets, NULL));
    g_autoptr(GArray) avoidances = buckets_avoidances(folder);
    return avoidances->len;
}

TEST(a_frequent_bug_does_not_starve_its_pass) {
    assert_false(is_avoided(*state, "[\"option:slp-threshold\", \"llvm.umax\"]"));
    assert_false(is_avoided(*state, "[\"and\", \"loop\", \"lshr\", \"select\"]"));
    assert_true(is_avoided(*state, "[\"llvm.umax\"]"));
    assert_true(is_avoided(*state, "[\"byval\"]"));
}

TEST(what_does_not_fail_again_is_kept_as_flaky) {
    const char *folder = *state;
    record(folder, "coldcc", "ccc", 2);
    g_autoptr(json_t) before = buckets_list(folder);
    drain(folder, reduce_defaults(), false);
    g_autoptr(json_t) after = buckets_list(folder);
    assert_keeps_ids(folder, before, after);
    assert_true(entry_flag(json_array_get(after, 0), "flaky"));
    assert_int_equal(total_count(after), 2);
}

TEST(campaigns_agree_on_ids_and_merge_once) {
    g_autofree char *one = g_build_filename(*state, "one", NULL);
    g_autofree char *other = g_build_filename(*state, "other", NULL);
    g_autofree char *both = g_build_filename(*state, "both", NULL);
    record(one, "coldcc", "fastcc", 2);
    record(other, "coldcc", "swiftcc", 3);
    drain(one, faulty(), true);
    drain(other, faulty(), true);
    record(one, "preserve_mostcc", "ccc", 4);
    record(other, "preserve_mostcc", "ccc", 1);
    g_autoptr(json_t) from_one = buckets_list(one);
    g_autoptr(json_t) from_other = buckets_list(other);

    for (unsigned round = 0; round < 3; round++) {
        assert_true(buckets_merge(both, one, NULL) && buckets_merge(both, other, NULL));
        g_autoptr(json_t) merged = buckets_list(both);
        assert_int_equal(json_array_size(merged), 2);
        assert_int_equal(total_count(merged), 10);
        assert_keeps_ids(both, from_one, merged);
        assert_keeps_ids(both, from_other, merged);
        if (round == 1)
            drain(both, faulty(), true);
    }
}

TEST(many_writers_lose_no_count_and_fill_no_disk) {
    enum { WRITERS = 3, EACH = 100 };
    const char *folder = *state;
    g_autoptr(GBytes) source = program("coldcc", "ccc", "");
    g_autoptr(check_result) result = failing(source);
    for (unsigned writer = 0; writer < WRITERS; writer++) {
        if (fork() != 0)
            continue;
        for (unsigned i = 0; i < EACH; i++) { // Every one has a cheap key of its own.
            g_snprintf(result->config.flags, sizeof result->config.flags, "-option-%u-%u", writer,
                       i);
            if (!buckets_record(folder, source, result, NULL))
                _exit(1);
        }
        _exit(0);
    }
    for (int status; wait(&status) > 0;)
        assert_int_equal(status, 0);

    g_autoptr(json_t) listed = buckets_list(folder);
    assert_int_equal(json_array_size(listed), 1);
    assert_int_equal(total_count(listed), WRITERS * EACH);
    g_autoptr(store) findings = store_open(folder);
    g_auto(GStrv) names = store_names(findings, PENDING);
    assert_true(g_strv_length(names) < WRITERS * EACH * 3 / 4);
}

static _Noreturn void work_until_killed(const char *folder, unsigned round) {
    static const char *const conventions[] = {"coldcc", "preserve_mostcc", "fastcc", "swiftcc"};
    setpgid(0, 0);
    g_setenv("TMPDIR", folder, true);
    struct reduce_options options = faulty();
    for (unsigned i = round;; i++) {
        record(folder, conventions[i % 2], conventions[i / 2 % 4], 5);
        buckets_triage_next(folder, &options, false, NULL);
    }
}

TEST(a_kill_at_any_moment_loses_nothing) {
    const char *folder = *state;
    struct rng rng = {test_seed()};
    g_autoptr(json_t) before = json_array();
    for (unsigned round = 0; round < 10; round++) {
        pid_t worker = fork();
        if (worker == 0)
            work_until_killed(folder, round);
        setpgid(worker, worker);
        g_usleep(rng_below(&rng, 1000U << rng_below(&rng, 11)));
        kill(-worker, SIGKILL);
        waitpid(worker, NULL, 0);

        json_t *after = buckets_list(folder);
        assert_keeps_ids(folder, before, after);
        json_decref(before);
        before = after;
    }
    record(folder, "coldcc", "ccc", 1);
    drain(folder, faulty(), true);
    g_autoptr(json_t) last = buckets_list(folder);
    assert_keeps_ids(folder, before, last);
    for (size_t i = 0; i < json_array_size(last); i++)
        assert_true(entry_flag(json_array_get(last, i), "reduced"));
}

int main(void) {
#define STORE_TEST(name) cmocka_unit_test_setup_teardown(name, make_scratch, remove_scratch)
    const struct CMUnitTest tests[] = {
        STORE_TEST(findings_of_one_cause_become_one_bucket),
        STORE_TEST(a_known_bucket_does_not_hide_another_bug),
        STORE_TEST(a_bug_of_the_back_end_explains_no_fault_of_the_passes),
        STORE_TEST(a_frequent_bug_does_not_starve_its_pass),
        STORE_TEST(what_does_not_fail_again_is_kept_as_flaky),
        STORE_TEST(campaigns_agree_on_ids_and_merge_once),
        STORE_TEST(many_writers_lose_no_count_and_fill_no_disk),
        STORE_TEST(a_kill_at_any_moment_loses_nothing),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
