// An old bug must neither hide a new one nor take its place in a reduction. The baseline is LLVM
// 19, which crashes on llround of a half. A planted fault stands in for the patch's bug.
#include "tests/support/testing.h"

#include "harness/reduce/novelty.h"
#include "harness/triage/store/buckets.h"
#include "harness/triage/store/index.h"
#include "ir/instructions.h"

// The baseline's crash is in a block that its passes remove.
static const char dormant_crash[] = "; config: passes=simplifycfg codegen=O0\n"
                                    "@g = global i64 0\n"
                                    "define i32 @main() {\n"
                                    "  br i1 false, label %dead, label %end\n"
                                    "dead:\n"
                                    "  %r = call i64 @llvm.llround.i64.f16(half 0xH3C00)\n"
                                    "  store i64 %r, ptr @g\n"
                                    "  br label %end\n"
                                    "end:\n"
                                    "  ret i32 0\n"
                                    "}\n";

// Where the source calls llround, the code generator makes every function return 7.
static void plant_fault(enum stage stage, LLVMModuleRef module, G_GNUC_UNUSED void *context) {
    static bool is_called;
    if (stage == STAGE_OPTIMIZE) {
        LLVMValueRef callee = LLVMGetNamedFunction(module, "llvm.llround.i64.f16");
        is_called = callee && LLVMGetFirstUse(callee);
    }
    if (stage != STAGE_CODEGEN || !is_called)
        return;
    g_autoptr(GPtrArray) all = ir_all_instructions(module);
    for (unsigned i = 0; i < all->len; i++) {
        LLVMValueRef end = all->pdata[i];
        if (LLVMIsAReturnInst(end) && LLVMGetNumOperands(end))
            LLVMSetOperand(end, 0, LLVMConstInt(LLVMTypeOf(LLVMGetOperand(end, 0)), 7, false));
    }
}

static struct reduce_options faulty(void) {
    if (!baseline_library())
        skip();
    struct reduce_options options = reduce_defaults();
    options.check.on_stage = plant_fault;
    return options;
}

static enum novelty novelty_once_reduced(bool stays_new) {
    struct reduce_options options = faulty();
    options.stays_new = stays_new;
    g_autoptr(GBytes) source = text_bytes(dormant_crash);
    g_autoptr(finding) found = triage("case", source, &options);
    assert_int_equal(found->ending, REDUCE_FINISHED);
    assert_false(found->lost);
    return found->baseline.novelty;
}

TEST(a_reduction_does_not_slip_into_an_old_bug) {
    assert_int_equal(novelty_once_reduced(false), NOVELTY_OLD);
    assert_int_equal(novelty_once_reduced(true), NOVELTY_NEW);
}

static void record(const char *folder, GBytes *source, enum novelty novelty) {
    const struct reduce_options options = faulty();
    g_autoptr(check_result) result = check_source("case", source, &options.check);
    const struct baseline_answer answer = answer_of(novelty, VERDICT_AGREE, NULL);
    assert_true(buckets_record(folder, source, result, &answer, NULL));
}

static unsigned drain(const char *folder, const struct reduce_options *options) {
    unsigned steps = 0;
    while (buckets_triage_next(folder, options, true, NULL) == TRIAGE_WORKED)
        assert_true(++steps < 5);
    return steps;
}

static void assert_listed(const char *folder, enum novelty novelty, bool reduced, unsigned count) {
    g_autoptr(GPtrArray) listed = buckets_list(folder);
    unsigned found = 0;
    for (unsigned i = 0; i < listed->len; i++) {
        const bucket *each = listed->pdata[i];
        if (entry_novelty(&each->entry) == novelty && bucket_is_reduced(each) == reduced)
            found += entry_count(&each->entry);
    }
    assert_int_equal(found, count);
}

TEST(an_old_bucket_does_not_hide_a_new_finding_like_it) {
    struct reduce_options options = faulty();
    g_autofree char *folder = g_dir_make_tmp("diverge-novelty-XXXXXX", NULL);
    g_autoptr(GBytes) source = text_bytes(dormant_crash);
    record(folder, source, NOVELTY_OLD);
    assert_int_equal(drain(folder, &options), 0);
    options.reduces_old = true;
    assert_int_equal(drain(folder, &options), 1);

    // Only the answer tells these two apart.
    g_autoptr(GPtrArray) listed = buckets_list(folder);
    g_autofree char *path = g_build_filename(folder, ((bucket *)listed->pdata[0])->path, NULL);
    g_autoptr(GBytes) reproducer = source_read(path, NULL);
    record(folder, reproducer, NOVELTY_OLD);
    assert_int_equal(drain(folder, &options), 1);
    record(folder, reproducer, NOVELTY_NEW);
    assert_listed(folder, NOVELTY_OLD, true, 2);
    assert_listed(folder, NOVELTY_NEW, false, 1);

    // Triage asks again, and so drops that one.
    options.only_new = true;
    assert_int_equal(drain(folder, &options), 1);
    assert_listed(folder, NOVELTY_NEW, false, 0);
    record(folder, source, NOVELTY_NEW);
    assert_int_equal(drain(folder, &options), 2); // The first new bucket is diagnosed afterwards.
    assert_listed(folder, NOVELTY_OLD, true, 2);
    assert_listed(folder, NOVELTY_NEW, true, 1);
    remove_tree(folder);
}

static bucket *bucket_of(const char *id, const char *cause, enum novelty novelty) {
    bucket *made = bucket_new();
    set_text(&made->entry.id, id);
    set_text(&made->cause, cause);
    made->entry.smallest.baseline.novelty = novelty;
    return made;
}

// Last night's new bug is in tonight's baseline, and keeps the id that it got as a new one.
TEST(a_bucket_that_has_become_old_takes_no_new_finding) {
    g_autoptr(GPtrArray) buckets = buckets_new();
    g_ptr_array_add(buckets, bucket_of("bbbbbbbbbbbb", "aaaaaaaaaaaa", NOVELTY_OLD));
    g_autoptr(bucket) old = bucket_of("aaaaaaaaaaaa", "", NOVELTY_OLD);
    g_autoptr(bucket) new = bucket_of("bbbbbbbbbbbb", "aaaaaaaaaaaa", NOVELTY_NEW);
    g_autoptr(bucket_index) index = bucket_index_new(buckets);
    assert_ptr_equal(home_for(index, old), buckets->pdata[0]);
    assert_null(home_for(index, new));
    assert_string_not_equal(new->entry.id, "bbbbbbbbbbbb");
    assert_string_equal(new->cause, "aaaaaaaaaaaa");
}

static int load_both(void **state) {
    if (load_llvm(state))
        return 1;
    // Tests skip where 19 is missing, or where the LLVM under test has its crash too.
    return llvm_major() > 21 && baseline_choose("19", NULL) && !baseline_try(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reduction_does_not_slip_into_an_old_bug),
        cmocka_unit_test(an_old_bucket_does_not_hide_a_new_finding_like_it),
        cmocka_unit_test(a_bucket_that_has_become_old_takes_no_new_finding),
    };
    return cmocka_run_group_tests(tests, load_both, NULL);
}
