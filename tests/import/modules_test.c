#include "tests/import/helpers.h"

#include "harness/import/result.h"
#include "oracles/check/check.h"

#define INCREMENT "define i32 @f(i32 %a) {\n  %r = add i32 %a, 1\n  ret i32 %r\n}\n"
#define PROGRAM "define i32 @main() {\n  ret i32 7\n}\n"

static const struct imported_case *case_at(const import_result *result, unsigned index) {
    assert_true(index < result->cases->len);
    return result->cases->pdata[index];
}

// The `; config:` lines that these RUN lines give, one a line.
static void assert_configs(const char *run_lines, const char *expected) {
    g_autofree char *module = g_strconcat(run_lines, "\n" INCREMENT, NULL);
    g_autoptr(import_result) result = import_text(module, IMPORT_TO_KEEP);
    g_autoptr(GString) lines = g_string_new(NULL);
    assert_true(result->runnable > 0);
    for (unsigned i = 0; i < result->cases->len; i++) {
        g_autofree char *config = source_directive(case_at(result, i)->source, "config");
        g_string_append_printf(lines, "%s%s", i ? "\n" : "", config ? config : "");
    }
    assert_string_equal(lines->str, expected);
}

TEST(a_program_passes_through) {
    for (enum import_purpose purpose = IMPORT_TO_CHECK; purpose <= IMPORT_TO_SEED; purpose++) {
        g_autoptr(import_result) result = import_text("; a comment\n" PROGRAM, purpose);
        g_autofree char *text = case_for(result, NULL);
        assert_true(result->unchanged);
        assert_int_equal(result->cases->len, 1);
        assert_string_equal(text, "; a comment\n" PROGRAM);
    }
}

TEST(a_main_with_arguments_is_checked_whole_and_kept_with_a_driver) {
    const char *program = "define i32 @main(i32 %argc, ptr %argv) {\n  %s = load ptr, ptr %argv\n"
                          "  %c = load i8, ptr %s\n  ret i32 %argc\n}";
    g_autoptr(import_result) whole = import_text(program, IMPORT_TO_CHECK);
    assert_true(whole->unchanged);
    g_autoptr(import_result) kept = import_text(program, IMPORT_TO_KEEP);
    g_autofree char *text = case_for(kept, "main");
    assert_agrees(text);
}

TEST(an_available_externally_body_is_no_definition) {
    g_autoptr(import_result) result =
        import_text("define available_externally i32 @putchar(i32 %c) {\n  unreachable\n}\n"
                    "define void @f() {\n  call i32 @putchar(i32 126)\n  ret void\n}",
                    IMPORT_TO_KEEP);
    assert_int_equal(result->functions, 1);
    g_autofree char *text = case_for(result, "f");
    g_autofree char *output = output_of(text);
    assert_contains(output, "~");
    assert_agrees(text);
}

TEST(what_cannot_run_is_still_compiled) {
    g_autoptr(import_result) result =
        import_text("define void @f() {\n  unreachable\n}", IMPORT_TO_CHECK);
    assert_int_equal(result->runnable, 0);
    assert_int_equal(result->verdict, VERDICT_UNDEFINED);
    assert_contains(result->detail, "@f");
    assert_true(case_at(result, 0)->compile_only);
}

TEST(what_only_passes_take_is_no_crash) {
    const char *const modules[] = {
        "declare void @g()\ndefine void @f() {\n  call void @g() [ \"own\"() ]\n  ret void\n}",
        "declare i1 @llvm.experimental.widenable.condition()\ndefine i1 @f() noinline optnone {\n"
        "  %c = call i1 @llvm.experimental.widenable.condition()\n  ret i1 %c\n}",
    };
    struct config config = config_default();
    assert_true(config_parse(&config, "passes=none codegen=O0", NULL));
    struct check_options options = check_defaults();
    options.config = &config;
    for (size_t i = 0; i < G_N_ELEMENTS(modules); i++) {
        g_autoptr(import_result) result = import_text(modules[i], IMPORT_TO_CHECK);
        g_autoptr(check_result) checked =
            check_source("case", case_at(result, 0)->source, &options);
        assert_int_equal(checked->verdict, VERDICT_UNSUPPORTED);
    }
}

TEST(one_function_does_not_cost_the_others) {
    g_autoptr(import_result) result =
        import_text("define void @spin() {\n  br label %l\nl:\n  br label %l\n}\n"
                    "define i32 @vector(<vscale x 4 x i32> %v) {\n  ret i32 0\n}\n" INCREMENT,
                    IMPORT_TO_KEEP);
    g_autofree char *text = case_for(result, "f");
    assert_lacks(text, "@spin");
    assert_int_equal(result->functions, 3);
    assert_int_equal(result->functions_run, 1);
    assert_int_equal(result->skipped->len, 2);
}

TEST(invalid_input_keeps_its_message) {
    g_autoptr(import_result) unparsed =
        import_text("\ndefine i32 @f() {\n  rat i32 0\n}", IMPORT_TO_CHECK);
    assert_int_equal(unparsed->verdict, VERDICT_INVALID_INPUT);
    assert_contains(unparsed->detail, "input.ll:3:");
    g_autoptr(import_result) unverified =
        import_text("define i32 @f() {\n  %a = add i32 %a, 1\n  ret i32 %a\n}", IMPORT_TO_CHECK);
    assert_int_equal(unverified->verdict, VERDICT_INVALID_INPUT);
    assert_int_equal(unverified->cases->len, 0);
}

TEST(input_that_kills_the_parser_is_invalid) {
    g_autoptr(import_result) result =
        import_text("define i32 @f() {\n  %a = add i32 %a, 1\n  ret i32 %a\n}\n"
                    "!llvm.module.flags = !{!0}\n!0 = !{i32 2, !\"Debug Info Version\", i32 3}",
                    IMPORT_TO_CHECK);
    assert_int_equal(result->verdict, VERDICT_INVALID_INPUT);
    assert_contains(result->detail, "input.ll");
}

TEST(other_targets_are_retargeted) {
    g_autoptr(import_result) result = import_text(
        "target datalayout = \"E-p:32:32\"\ntarget triple = \"armebv7-none-eabi\"\n"
        "define arm_aapcscc i32 @f(i32* %p) \"target-cpu\"=\"cortex-a9\" section \"__TEXT,x\" {\n"
        "  %v = load i32, i32* %p\n  ret i32 %v\n}",
        IMPORT_TO_KEEP);
    g_autofree char *text = case_for(result, "f");
    assert_contains((char *)result->notes->pdata[0], "armebv7");
    assert_lacks(text, "cortex");
    assert_agrees(text);
}

TEST(what_is_not_portable_is_not_compiled) {
    g_autoptr(import_result) result = import_text(
        "target triple = \"aarch64-linux-gnu\"\n"
        "define void @f() {\n  call void asm sideeffect \"dmb ish\", \"\"()\n  ret void\n}",
        IMPORT_TO_CHECK);
    assert_string_equal(result->reason, REASON_NOT_PORTABLE);
    assert_int_equal(result->cases->len, 0);
}

TEST(linkage_and_aliases_do_not_get_in_the_way) {
    g_autofree char *text = driver_for(
        "$f = comdat any\n@shared = common global i32 0\n"
        "@llvm.used = appending global [1 x ptr] [ptr @shared], section \"llvm.metadata\"\n"
        "@other = alias i32 (), ptr @1\ndeclare extern_weak void @maybe()\n"
        "define available_externally i32 @0() {\n  ret i32 0\n}\n"
        "define private i32 @1() {\n  %r = call i32 @0()\n  ret i32 %r\n}\n"
        "define linkonce_odr hidden i32 @f() sspreq "
        "\"instrument-function-entry\"=\"mcount\" comdat {\n"
        "  call void @maybe()\n  store i32 1, ptr @shared\n  %r = call i32 @other()\n  "
        "ret i32 %r\n}");
    assert_agrees(text);
}

TEST(prefix_and_prologue_data_are_dropped) {
    g_autofree char *text =
        driver_for("define i32 @g() prologue i8 144 {\n  ret i32 1\n}\n"
                   "define i32 @f() prefix i32 7 {\n  %r = call i32 @g()\n  ret i32 %r\n}");
    assert_lacks(text, "prologue");
    assert_lacks(text, "prefix");
    assert_agrees(text);
}

TEST(a_large_module_is_split_and_never_cut) {
    g_autoptr(GString) module = g_string_new(NULL);
    for (unsigned i = 0; i < 4; i++) {
        unsigned size = i ? CASE_SIZE_LIMIT / 2 : CASE_SIZE_LIMIT;
        g_autofree char *letters = g_strnfill(size, 'x');
        g_string_append_printf(module,
                               "@t%u = constant [%u x i8] c\"%s\"\ndefine i8 @f%u() {\n"
                               "  %%v = load i8, ptr @t%u\n  ret i8 %%v\n}\n",
                               i, size, letters, i, i);
    }
    g_autoptr(import_result) result = import_text(module->str, IMPORT_TO_KEEP);
    assert_int_equal(result->runnable, 3);
    assert_contains((char *)result->skipped->pdata[0], "1 MiB");
    for (unsigned i = 0; i < 3; i++)
        assert_in_range(g_bytes_get_size(case_at(result, i)->source), CASE_SIZE_LIMIT / 2,
                        CASE_SIZE_LIMIT);
}

TEST(run_lines_become_configurations) {
    assert_configs(
        "; RUN: llc < %s -O1 -mtriple=x86_64-- -mcpu nehalem \\\n"
        "; RUN:   -mattr=+bmi,popcnt -enable-misched=false | FileCheck %s -O3\n"
        "; RUN: opt -S -passes='function(sroa,print<domtree>,gvn),verify' %s|llc -O0\n"
        "; RUN: opt -O3 -force-vector-width 4 -S %s\n"
        "; RUN: opt -O3 -force-vector-width=4 -disable-output %s\n"
        "; RUN: opt -instcombine -dce %s",
        "passes=none codegen=O1 cpu=nehalem features=+bmi,+popcnt flags=-enable-misched=false\n"
        "passes=function(sroa,gvn) codegen=O0 cpu=x86-64\n"
        "passes=default<O3> codegen=O2 cpu=x86-64 flags=-force-vector-width=4\n"
        "passes=instcombine,dce codegen=O2 cpu=x86-64");
}

TEST(run_lines_give_nothing_unsafe_or_unknown) {
    const char *plain = "passes=none codegen=O2 cpu=x86-64";
    assert_configs(
        "; RUN: llc -enable-no-nans-fp-math -fp-contract=fast -stop-after=isel -load=x.so\n"
        "; RUN: llc -mattr=-sse2,+soft-float -stats-file=x -unroll-no-such-option\n"
        "; RUN: llc -mtriple=i686-- -mcpu=lakemont\n"
        "; RUN: llc -regalloc=no-such-allocator\n"
        "; RUN: llc -mtriple=riscv64 -mattr=+v -mcpu=sifive-u74",
        plain);
    assert_configs("; RUN: opt -passes=lower-invoke,dot-cfg,asan\n; RUN: not llc -O0\n; RUN: rm x",
                   "");
    assert_configs("; RUN: llc -O0\n; config: passes=none", plain);
}

TEST(a_seed_has_one_config_line) {
    g_autoptr(import_result) result =
        import_text("; config: passes=gvn\n; Config: flags=-fast-isel\n" PROGRAM, IMPORT_TO_SEED);
    g_autofree char *text = case_for(result, NULL);
    assert_contains(text, "; config: passes=gvn codegen=O2 cpu=x86-64 flags=-fast-isel\n");
    assert_lacks(text, "Config");
}

TEST(seeds_share_the_configurations_out) {
    const char *module = "; RUN: llc -O0\n; RUN: llc -O1\n; RUN: llc -O3\n" INCREMENT
                         "define i8 @g(i8 %a) {\n  ret i8 %a\n}";
    g_autoptr(import_result) all = import_text(module, IMPORT_TO_KEEP);
    g_autoptr(import_result) seeds = import_text(module, IMPORT_TO_SEED);
    assert_int_equal(all->cases->len, 6);
    assert_int_equal(seeds->cases->len, 3);
}

TEST(a_functions_features_move_to_the_configuration) {
    g_autofree char *text =
        driver_for("define <8 x i32> @f(<8 x i32> %v) \"target-features\"=\"+sse2,+avx\" {\n"
                   "  ret <8 x i32> %v\n}");
    assert_contains(text, "features=+avx\n");
    assert_lacks(text, "target-features");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_program_passes_through),
        cmocka_unit_test(a_main_with_arguments_is_checked_whole_and_kept_with_a_driver),
        cmocka_unit_test(an_available_externally_body_is_no_definition),
        cmocka_unit_test(what_cannot_run_is_still_compiled),
        cmocka_unit_test(what_only_passes_take_is_no_crash),
        cmocka_unit_test(one_function_does_not_cost_the_others),
        cmocka_unit_test(invalid_input_keeps_its_message),
        cmocka_unit_test(input_that_kills_the_parser_is_invalid),
        cmocka_unit_test(other_targets_are_retargeted),
        cmocka_unit_test(what_is_not_portable_is_not_compiled),
        cmocka_unit_test(linkage_and_aliases_do_not_get_in_the_way),
        cmocka_unit_test(prefix_and_prologue_data_are_dropped),
        cmocka_unit_test(a_large_module_is_split_and_never_cut),
        cmocka_unit_test(run_lines_become_configurations),
        cmocka_unit_test(run_lines_give_nothing_unsafe_or_unknown),
        cmocka_unit_test(a_seed_has_one_config_line),
        cmocka_unit_test(seeds_share_the_configurations_out),
        cmocka_unit_test(a_functions_features_move_to_the_configuration),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
