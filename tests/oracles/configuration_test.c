#include "tests/oracles/checking.h"

#include "oracles/x86/processor.h"

static const char *const samples[] = {"scalars.ll", "moving.ll", "collects-twice.ll", "variadic.ll",
                                      "cleanup.ll"};

TEST(sound_programs_agree_however_they_are_compiled) {
    static const char *const configs[] = {
        "passes=none codegen=O0",
        "passes=default<O3> codegen=O3 cpu=native",
        "passes=instcombine,licm features=popcnt flags=-fast-isel -verify-machineinstrs",
        "passes=none codegen=O0 flags=-global-isel",
        "flags=-code-model=large -frame-pointer=all -stackrealign",
        "flags=-relocation-model=static -O1 -regalloc=basic",
        "flags=-max-registers-for-gc-values=4 -fixup-allow-gcptr-in-csr",
        "flags=-use-registers-for-deopt-values -scalar-evolution-max-iterations=50",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(configs); i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(samples); j++) {
            g_autoptr(check_result) result = check_sample(samples[j], configs[i], NULL);
            assert_verdict(result, VERDICT_AGREE, NULL);
            assert_true(result->compared);
        }
    }
}

static GBytes *object_under(const char *flags) {
    g_autofree char *config = g_strconcat("passes=none flags=", flags, NULL);
    struct check_options options = check_defaults();
    options.keep_object = true;
    g_autoptr(check_result) result = check_sample("moving.ll", config, &options);
    assert_verdict(result, VERDICT_AGREE, NULL);
    return g_bytes_ref(result->object);
}

TEST(options_take_effect_for_one_case_only) {
    static const char *const flags[] = {"-O0",
                                        "-frame-pointer=all",
                                        "-code-model=large",
                                        "-relocation-model=static",
                                        "-regalloc=fast",
                                        "-use-registers-for-deopt-values"};
    g_autoptr(GBytes) plain = object_under("");
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
        g_autoptr(GBytes) changed = object_under(flags[i]);
        g_autoptr(GBytes) again = object_under("");
        if (g_bytes_equal(changed, plain))
            fail_msg("%s has no effect", flags[i]);
        assert_true(g_bytes_equal(again, plain));
    }
}

TEST(a_mistake_is_named) {
    static const char *const rows[][2] = {
        {"passes=gvm", "gvm"},
        {"passes=sroa,function(gvn", "invalid pipeline"},
        {"cpu=haswel", "haswel"},
        {"features=+avx9", "avx9"},
        {"flags=-fast-isle", "-fast-isle"},
        {"flags=-unroll-count=many", "many"},
        {"flags=-regalloc=best", "best"},
        {"flags=-frame-pointer=some", "some"},
        {"flags=-mcpu=haswel", "haswel"},
        {"flags=@options.txt", "@options.txt"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        struct config config = config_default();
        g_autoptr(GError) error = NULL;
        assert_true(config_parse(&config, rows[i][0], NULL));
        assert_false(check_config(&config, &error));
        if (!strstr(error->message, rows[i][1]))
            fail_msg("%s gives: %s", rows[i][0], error->message);
    }
}

TEST(what_cannot_be_judged_is_unsupported) {
    static const char *const configs[] = {
        "passes=trigger-verifier-error",
        "passes=asan",
        "passes=function(loop(licm))",
        "features=-sse2",
        "flags=-tailcallopt",
        "flags=-stop-after=finalize-isel",
        "flags=-help",
        "passes=dead-mi-elimination",
    };
    static const char program[] = "define i32 @main() {\n"
                                  "entry:\n"
                                  "  br label %loop\n"
                                  "loop:\n"
                                  "  %again = phi i1 [true, %entry], [false, %loop]\n"
                                  "  br i1 %again, label %loop, label %done\n"
                                  "done:\n"
                                  "  ret i32 0\n"
                                  "}\n";
    g_autoptr(check_result) plain = check_program(program, "", NULL);
    assert_verdict(plain, VERDICT_AGREE, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(configs); i++) {
        g_autoptr(check_result) result = check_program(program, configs[i], NULL);
        assert_verdict(result, VERDICT_UNSUPPORTED, NULL);
    }
}

// No CPU has both AMD's XOP and Intel's AVX-512.
TEST(code_for_another_cpu_is_compiled_but_not_run) {
    const char *config = __builtin_cpu_supports("xop") ? "cpu=skylake-avx512" : "cpu=bdver2";
    struct check_options options = check_defaults();
    options.keep_object = true;
    g_autoptr(check_result) result = check_sample("scalars.ll", config, &options);
    assert_verdict(result, VERDICT_UNSUPPORTED, "this machine lacks");
    assert_non_null(result->object);

    g_autofree char *missing = missing_host_feature("x86-64", "+xop,+avx512f");
    assert_non_null(missing);
    assert_null(missing_host_feature("nocona", "-avx"));
}

TEST(the_features_that_the_host_reports_decide) {
    char *cpu = LLVMGetHostCPUName(), *features = LLVMGetHostCPUFeatures();
    assert_null(missing_host_feature(cpu, features));
    // Whatever the model has beyond the host is turned off.
    assert_null(missing_host_feature("skylake-avx512", features));
    assert_null(missing_host_feature("bdver2", features));
    g_autofree char *both = g_strconcat(features, ",+xop,+avx512f", NULL);
    g_autofree char *missing = missing_host_feature(cpu, both);
    assert_non_null(missing);
    LLVMDisposeMessage(cpu);
    LLVMDisposeMessage(features);
}

TEST(bisection_never_skips_the_rewriting_of_statepoints) {
    struct check_options options = check_defaults();
    options.bisect_limit = 0;
    g_autoptr(check_result) result =
        check_program("declare ptr addrspace(1) @dv_gc_alloc(i64) \"gc-leaf-function\"\n"
                      "declare void @dv_gc_collect()\n"
                      "define i32 @main() gc \"statepoint-example\" {\n"
                      "  %object = call ptr addrspace(1) @dv_gc_alloc(i64 4)\n"
                      "  call void @dv_gc_collect()\n"
                      "  %zero = load i32, ptr addrspace(1) %object\n"
                      "  ret i32 %zero\n"
                      "}\n",
                      "passes=sroa", &options);
    assert_verdict(result, VERDICT_AGREE, NULL);
    assert_non_null(strstr(result->diagnostics, "NOT running pass (1) "));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sound_programs_agree_however_they_are_compiled),
        cmocka_unit_test(options_take_effect_for_one_case_only),
        cmocka_unit_test(a_mistake_is_named),
        cmocka_unit_test(what_cannot_be_judged_is_unsupported),
        cmocka_unit_test(code_for_another_cpu_is_compiled_but_not_run),
        cmocka_unit_test(the_features_that_the_host_reports_decide),
        cmocka_unit_test(bisection_never_skips_the_rewriting_of_statepoints),
    };
    return cmocka_run_group_tests(tests, load_warm_llvm, NULL);
}
