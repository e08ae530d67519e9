// The findings store. A fault planted between the passes and the code generator stands in for
// LLVM's bugs: every function of certain conventions returns 0.
#include "tests/support/testing.h"

#include "harness/triage/store/buckets.h"
#include "harness/triage/store/entry.h"
#include "harness/triage/store/filing.h"
#include "harness/triage/store/guess.h"
#include "harness/triage/store/store.h"
#include "ir/instructions.h"
#include "ir/libllvm/library.h"
#include "mutators/engine/mutate.h"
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
        assert_true(buckets_record(folder, source, result, NULL, NULL));
}

static unsigned drain(const char *folder, struct reduce_options options, bool only_new) {
    unsigned steps = 0;
    enum triage_step step;
    while ((step = buckets_triage_next(folder, &options, only_new, NULL)) == TRIAGE_WORKED)
        assert_true(++steps < 20);
    assert_int_equal(step, TRIAGE_IDLE);
    return steps;
}

static bucket *nth(const GPtrArray *listed, size_t i) {
    return listed->pdata[i];
}

static json_int_t total_count(const GPtrArray *listed) {
    json_int_t total = 0;
    for (size_t i = 0; i < listed->len; i++)
        total += entry_count(&nth(listed, i)->entry);
    return total;
}

// Also that each bucket's case is there.
static void assert_keeps_ids(const char *folder, const GPtrArray *before, const GPtrArray *after) {
    for (size_t i = 0; i < before->len; i++)
        assert_non_null(bucket_with_id(after, nth(before, i)->entry.id));
    for (size_t i = 0; i < after->len; i++) {
        g_autofree char *path = g_build_filename(folder, nth(after, i)->path, NULL);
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
    g_autoptr(GPtrArray) before = buckets_list(folder);
    assert_int_equal(before->len, 1);
    assert_int_equal(total_count(before), 5);
    assert_false(bucket_is_reduced(before->pdata[0]));

    assert_int_equal(drain(folder, faulty(), true), 1);
    record(folder, "coldcc", "ccc", 11);
    g_autoptr(GPtrArray) after = buckets_list(folder);
    assert_int_equal(after->len, 1);
    assert_int_equal(total_count(after), 16);
    assert_keeps_ids(folder, before, after);
    const bucket *filed = nth(after, 0);
    assert_true(bucket_is_reduced(filed));
    assert_false(filed->flaky);
    // The stock tools have no planted fault.
    g_autofree char *llc = llvm_tool("llc");
    assert_int_equal(filed->stock, llc ? SCRIPT_BUG_GONE : SCRIPT_CANNOT_TELL);
    assert_string_equal(filed->title,
                        llc ? "wrong code: coldcc call, x86 isel (not reproduced by stock tools)"
                            : "wrong code: coldcc call, x86 isel");
    assert_int_equal(filed->stage, BLAME_BACK_END);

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
    g_autoptr(GPtrArray) listed = buckets_list(folder);
    assert_int_equal(listed->len, 2);
}

TEST(a_bug_of_the_back_end_explains_no_fault_of_the_passes) {
    const char *folder = *state;
    record(folder, "coldcc", "ccc", 1);
    g_autoptr(store) findings = store_open(folder);
    g_autoptr(GPtrArray) pending = store_samples(findings, PENDING);
    sample *waiting = pending->pdata[0];
    assert_string_equal(waiting->side, "back end");
    drain(folder, faulty(), true);

    g_autoptr(GPtrArray) buckets = store_buckets(findings);
    assert_non_null(guess_bucket(buckets, waiting));
    double in_back_end = guess_novelty(buckets, waiting);
    set_text(&waiting->side, "middle end");
    assert_null(guess_bucket(buckets, waiting));
    assert_true(guess_novelty(buckets, waiting) > in_back_end);
}

static bool is_avoided(const char *folder, const char *steering) {
    g_autoptr(store) findings = store_open_locked(folder, NULL);
    g_autoptr(GPtrArray) buckets = buckets_new();
    bucket *frequent = bucket_new();
    g_ptr_array_add(buckets, frequent);
    frequent->stage = BLAME_MIDDLE_END;
    g_auto(GStrv) features = g_strsplit(steering, " ", -1);
    names_add_strv(frequent->steering, features);
    names_add(frequent->entry.smallest.telling, "byval");
    entry_add_llvm(&frequent->entry, on_loaded_llvm());
    for (unsigned i = 0; i < 100; i++)
        entry_count_one(&frequent->entry, "here");
    assert_true(store_refresh_known(findings, buckets, NULL));
    g_autoptr(GArray) avoidances = buckets_avoidances(folder);
    return avoidances->len;
}

TEST(a_frequent_bug_does_not_starve_its_pass) {
    assert_false(is_avoided(*state, "option:slp-threshold llvm.umax"));
    assert_false(is_avoided(*state, "and loop lshr select"));
    assert_true(is_avoided(*state, "llvm.umax"));
    assert_true(is_avoided(*state, "byval"));
}

TEST(what_does_not_fail_again_is_kept_as_flaky) {
    const char *folder = *state;
    record(folder, "coldcc", "ccc", 2);
    g_autoptr(GPtrArray) before = buckets_list(folder);
    drain(folder, reduce_defaults(), false);
    g_autoptr(GPtrArray) after = buckets_list(folder);
    assert_keeps_ids(folder, before, after);
    assert_true(nth(after, 0)->flaky);
    assert_int_equal(total_count(after), 2);
}

TEST(no_bucket_is_opened_without_a_reproducer) {
    const char *folder = *state;
    record(folder, "coldcc", "ccc", 1);
    g_autoptr(store) findings = store_open_locked(folder, NULL);
    g_autoptr(GPtrArray) pending = store_samples(findings, PENDING);
    g_autoptr(bucket) made = bucket_for_unreproduced(pending->pdata[0]);
    assert_true(file_sample(findings, pending->pdata[0], made, NULL, NULL));
    g_autoptr(GPtrArray) buckets = store_buckets(findings);
    g_autoptr(GPtrArray) left = store_samples(findings, PENDING);
    assert_int_equal(buckets->len, 0);
    assert_int_equal(left->len, 1);
}

// Makes the folder's findings those of another build of the loaded version.
static void move_to_another_build(const char *folder) {
    g_autoptr(store) findings = store_open_locked(folder, NULL);
    g_autoptr(GPtrArray) pending = store_samples(findings, PENDING);
    g_autoptr(GPtrArray) buckets = store_buckets(findings);
    for (unsigned i = 0; i < pending->len; i++) {
        sample *waiting = pending->pdata[i];
        set_text((char **)waiting->entry.builds->pdata, "another");
        assert_true(store_save_sample(findings, PENDING, waiting, NULL, NULL));
    }
    for (unsigned i = 0; i < buckets->len; i++) {
        set_text((char **)nth(buckets, i)->entry.builds->pdata, "another");
        assert_true(store_save_bucket(findings, nth(buckets, i), NULL));
    }
    assert_true(store_refresh_known(findings, buckets, NULL));
}

TEST(another_build_discards_no_finding) {
    const char *folder = *state;
    record(folder, "coldcc", "ccc", 2);
    move_to_another_build(folder);
    assert_int_equal(drain(folder, reduce_defaults(), false), 1);
    g_autoptr(GPtrArray) listed = buckets_list(folder);
    assert_int_equal(listed->len, 1);
    assert_true(nth(listed, 0)->pending);
    assert_false(nth(listed, 0)->flaky);
    assert_int_equal(buckets_left_to_other_builds(folder), 1);
}

TEST(a_bucket_explains_and_steers_only_its_own_build) {
    const char *folder = *state;
    record(folder, "coldcc", "ccc", 8);
    drain(folder, faulty(), true);
    move_to_another_build(folder);
    g_autoptr(GArray) avoidances = buckets_avoidances(folder);
    assert_int_equal(avoidances->len, 0);
    record(folder, "coldcc", "ccc", 1);
    assert_int_equal(drain(folder, faulty(), true), 1);
    g_autoptr(GPtrArray) listed = buckets_list(folder);
    assert_int_equal(listed->len, 1);
    assert_int_equal(nth(listed, 0)->entry.builds->len, 2);
}

TEST(a_round_that_lost_the_failure_is_undone) {
    const char *folder = *state;
    record(folder, "coldcc", "ccc", 1);
    g_autoptr(store) findings = store_open(folder);
    g_autoptr(GPtrArray) pending = store_samples(findings, PENDING);
    sample *waiting = pending->pdata[0];
    g_autoptr(GBytes) found = store_sample_case(findings, PENDING, waiting);
    g_autofree char *text = g_strndup(g_bytes_get_data(found, NULL), g_bytes_get_size(found));
    set_text(&waiting->original, text);
    g_autoptr(GBytes) sound = program("ccc", "ccc", "");
    assert_true(store_save_sample(findings, PENDING, waiting, sound, NULL));
    drain(folder, faulty(), true);
    g_autoptr(GPtrArray) listed = buckets_list(folder);
    assert_true(bucket_is_reduced(nth(listed, 0)));
    assert_false(nth(listed, 0)->flaky);
}

TEST(a_stored_bucket_keeps_every_key) {
    g_autoptr(json_t) stored =
        read_json("tests/campaign/data/format-1/findings/26ff48440a04/bucket.json", NULL);
    g_autoptr(bucket) filed = bucket_from_json(stored, NULL);
    g_autoptr(json_t) written = bucket_to_json(filed);
    for (unsigned i = 0; i < filed->versions->len; i++) // That file is from before this key.
        json_object_del(json_array_get(json_object_get(written, "versions"), i), "broken");
    assert_string_equal(text_at(written, "reach"), "supported"); // Derived from its features.
    json_object_del(written, "reach");
    assert_true(json_equal(stored, written));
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
    g_autoptr(GPtrArray) from_one = buckets_list(one);
    g_autoptr(GPtrArray) from_other = buckets_list(other);

    for (unsigned round = 0; round < 3; round++) {
        assert_true(buckets_merge(both, one, on_loaded_llvm(), NULL) &&
                    buckets_merge(both, other, on_loaded_llvm(), NULL));
        g_autoptr(GPtrArray) merged = buckets_list(both);
        assert_int_equal(merged->len, 2);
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
            if (!buckets_record(folder, source, result, NULL, NULL))
                _exit(1);
        }
        _exit(0);
    }
    for (int status; wait(&status) > 0;)
        assert_int_equal(status, 0);

    g_autoptr(GPtrArray) listed = buckets_list(folder);
    assert_int_equal(listed->len, 1);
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
    g_autoptr(GPtrArray) before = buckets_new();
    for (unsigned round = 0; round < 10; round++) {
        pid_t worker = fork();
        if (worker == 0)
            work_until_killed(folder, round);
        setpgid(worker, worker);
        g_usleep(rng_below(&rng, 1000U << rng_below(&rng, 11)));
        kill(-worker, SIGKILL);
        waitpid(worker, NULL, 0);

        GPtrArray *after = buckets_list(folder);
        assert_keeps_ids(folder, before, after);
        g_ptr_array_unref(before);
        before = after;
    }
    record(folder, "coldcc", "ccc", 1);
    drain(folder, faulty(), true);
    g_autoptr(GPtrArray) last = buckets_list(folder);
    assert_keeps_ids(folder, before, last);
    for (size_t i = 0; i < last->len; i++)
        assert_true(bucket_is_reduced(last->pdata[i]));
}

int main(void) {
#define STORE_TEST(name) cmocka_unit_test_setup_teardown(name, make_scratch, remove_scratch)
    const struct CMUnitTest tests[] = {
        STORE_TEST(findings_of_one_cause_become_one_bucket),
        STORE_TEST(a_known_bucket_does_not_hide_another_bug),
        STORE_TEST(a_bug_of_the_back_end_explains_no_fault_of_the_passes),
        STORE_TEST(a_frequent_bug_does_not_starve_its_pass),
        STORE_TEST(what_does_not_fail_again_is_kept_as_flaky),
        STORE_TEST(no_bucket_is_opened_without_a_reproducer),
        STORE_TEST(another_build_discards_no_finding),
        STORE_TEST(a_bucket_explains_and_steers_only_its_own_build),
        STORE_TEST(a_round_that_lost_the_failure_is_undone),
        cmocka_unit_test(a_stored_bucket_keeps_every_key),
        STORE_TEST(campaigns_agree_on_ids_and_merge_once),
        STORE_TEST(many_writers_lose_no_count_and_fill_no_disk),
        STORE_TEST(a_kill_at_any_moment_loses_nothing),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
