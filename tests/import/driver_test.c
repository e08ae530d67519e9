// A driver is good if LLVM agrees with it and a small fault in the function changes its output.
#include "tests/import/helpers.h"

static void assert_notices(const char *module, const char *right, const char *wrong) {
    g_autofree char *driver = driver_for(module);
    assert_agrees(driver);
    g_autofree char *faulty = replaced(driver, right, wrong);
    g_autofree char *expected = output_of(driver), *actual = output_of(faulty);
    if (strcmp(expected, actual) == 0)
        fail_msg("'%s' for '%s' goes unnoticed in:\n%s", wrong, right, driver);
}

TEST(shows_results_of_every_type) {
    const char *const types[][2] = {
        {"i1", "xor"},        {"i13", "add"},      {"i200", "add"},         {"<3 x i7>", "add"},
        {"<32 x i8>", "add"}, {"<9 x i1>", "xor"}, {"half", "fadd"},        {"double", "fadd"},
        {"x86_fp80", "fadd"}, {"fp128", "fadd"},   {"<8 x float>", "fadd"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        const char *type = types[i][0];
        g_autofree char *module = g_strdup_printf(
            "define %s @f(%s %%a, %s %%b) {\n %%sum = %s %s %%a, %%b\n ret %s %%sum\n}", type, type,
            type, types[i][1], type, type);
        assert_notices(module, "%a, %b", "%a, %a");
    }
}

TEST(shows_the_defined_parts_of_a_result) {
    assert_notices("define { i8, <2 x i32>, ptr } @f(i32 %a) {\n"
                   "  %b = add i32 %a, 4242\n"
                   "  %v = insertelement <2 x i32> poison, i32 %b, i32 1\n"
                   "  %s = insertvalue { i8, <2 x i32>, ptr } undef, <2 x i32> %v, 1\n"
                   "  ret { i8, <2 x i32>, ptr } %s\n}",
                   "%a, 4242", "%a, 4243");
}

TEST(shows_a_pointer_as_an_offset) {
    assert_notices("define ptr @f(ptr %p) {\n"
                   "  %q = getelementptr i8, ptr %p, i64 -77\n"
                   "  ret ptr %q\n}",
                   "i64 -77", "i64 -76");
}

TEST(shows_memory_beside_padding_and_addresses) {
    assert_notices("define void @f(ptr %p, i8 %a) {\n"
                   "  %b = xor i8 %a, 85\n"
                   "  %s = insertvalue { i8, ptr } undef, i8 %b, 0\n"
                   "  %t = insertvalue { i8, ptr } %s, ptr %p, 1\n"
                   "  store { i8, ptr } %t, ptr %p\n"
                   "  ret void\n}",
                   "%a, 85", "%a, 84");
}

TEST(finds_the_branch_behind_a_constant) {
    assert_notices("define i32 @f(i32 %a, i64 %b) {\n"
                   "  switch i32 %a, label %no [ i32 918273, label %yes ]\n"
                   "yes:\n  ret i32 4242\n"
                   "no:\n  ret i32 0\n}",
                   "ret i32 4242", "ret i32 4243");
}

TEST(keeps_only_defined_arguments) {
    assert_notices("define noundef i8 @f(i8 noundef range(i8 100, 103) %a, i8 %b,\n"
                   "                     float noundef nofpclass(nan inf zero) %c) {\n"
                   "  %q = sdiv i8 %a, %b\n  ret i8 %q\n}",
                   "sdiv i8", "srem i8");
}

TEST(follows_pointers_inside_buffers) {
    assert_notices("define i32 @f(ptr %p) {\n"
                   "  %slot = alloca ptr\n  store ptr %p, ptr %slot\n"
                   "  %object = load ptr, ptr %slot\n"
                   "  %at = getelementptr i8, ptr %object, i64 24\n"
                   "  %table = load ptr, ptr %at\n"
                   "  %method = load ptr, ptr %table\n"
                   "  %r = call fastcc i32 %method(i32 4242)\n  ret i32 %r\n}",
                   "i32 4242", "i32 4243");
}

TEST(gives_the_heap_to_what_frees) {
    assert_notices("declare void @free(ptr)\n"
                   "define i64 @f(ptr nonnull noundef %p) {\n"
                   "  %inner = load ptr, ptr %p\n  %v = load i64, ptr %inner\n"
                   "  call void @free(ptr %inner)\n  call void @free(ptr %p)\n"
                   "  %r = add i64 %v, 4242\n  ret i64 %r\n}",
                   "%v, 4242", "%v, 4243");
}

TEST(gives_operator_new_to_what_deletes) {
    assert_notices("declare void @_ZdlPv(ptr)\n"
                   "define i64 @f(ptr %p) {\n"
                   "  %v = load i64, ptr %p\n  call void @_ZdlPv(ptr %p)\n"
                   "  %r = add i64 %v, 4242\n  ret i64 %r\n}",
                   "%v, 4242", "%v, 4243");
}

TEST(nothing_throws_through_nounwind) {
    assert_notices("declare void @die(i32) noreturn\n"
                   "define void @f() nounwind {\n  call void @die(i32 4242)\n  unreachable\n}",
                   "i32 4242", "i32 4243");
}

TEST(honours_conventions_and_abi_attributes) {
    assert_notices("define internal fastcc void @f(ptr sret([3 x i64]) %out, i8 signext %a,\n"
                   "    ptr byval([40 x i8]) align 32 %in, i64 inreg %b) {\n"
                   "  %x = load i64, ptr %in\n  %wide = sext i8 %a to i64\n"
                   "  %y = sub i64 %x, %wide\n  store i64 %y, ptr %out\n  ret void\n}",
                   "sub i64 %x", "add i64 %x");
}

TEST(passes_extra_arguments) {
    assert_notices("define i64 @f(i32 %n, ...) {\n"
                   "  %list = alloca [24 x i8], align 16\n"
                   "  call void @llvm.va_start.p0(ptr %list)\n"
                   "  %d = va_arg ptr %list, double\n  %i = va_arg ptr %list, i64\n"
                   "  call void @llvm.va_end.p0(ptr %list)\n"
                   "  %r = mul i64 %i, 4242\n  ret i64 %r\n}\n"
                   "declare void @llvm.va_start.p0(ptr)\ndeclare void @llvm.va_end.p0(ptr)",
                   "%i, 4242", "%i, 4243");
}

TEST(passes_a_started_list) {
    assert_notices("define fastcc i64 @f(i8 signext %n, ptr noundef %list) {\n"
                   "  %d = va_arg ptr %list, double\n  %i = va_arg ptr %list, i64\n"
                   "  %r = mul i64 %i, 4242\n  ret i64 %r\n}",
                   "%i, 4242", "%i, 4243");
    assert_notices("define void @f(ptr %list, ptr %out) {\n"
                   "  %slot = alloca ptr\n  %copy = alloca ptr\n  store ptr %list, ptr %slot\n"
                   "  %same = load ptr, ptr %slot\n"
                   "  call void @llvm.va_copy.p0(ptr %copy, ptr %same)\n"
                   "  %i = va_arg ptr %copy, i32\n  call void @llvm.va_end.p0(ptr %copy)\n"
                   "  %r = xor i32 %i, 4242\n  store i32 %r, ptr %out\n  ret void\n}\n"
                   "declare void @llvm.va_copy.p0(ptr, ptr)\ndeclare void @llvm.va_end.p0(ptr)",
                   "%i, 4242", "%i, 4243");
}

TEST(defines_external_globals) {
    assert_notices("@in = external thread_local global ptr\n"
                   "@out = external hidden global [0 x i16], section \"odd\"\n"
                   "define void @f() {\n"
                   "  %p = load ptr, ptr @in\n  %v = load i16, ptr %p\n  %w = add i16 %v, 4242\n"
                   "  store i16 %w, ptr getelementptr (i16, ptr @out, i64 9)\n  ret void\n}",
                   "%v, 4242", "%v, 4243");
}

TEST(stubs_record_arguments_and_memory) {
    const char *module = "declare void @g(i32, ptr, i8)\n"
                         "define void @f() {\n  %p = alloca i64\n  store i16 4343, ptr %p\n"
                         "  call void @g(i32 4242, ptr %p, i8 poison)\n  ret void\n}";
    assert_notices(module, "i32 4242", "i32 4243");
    assert_notices(module, "i16 4343", "i16 4344");
}

TEST(stubs_keep_their_promises) {
    assert_notices("declare noundef range(i32 50, 52) i32 @pure(i32) memory(none) nounwind\n"
                   "declare noundef ptr @same(ptr returned)\n"
                   "declare noalias noundef nonnull ptr @allocate(i64) allocsize(0)\n"
                   "declare void @fill(ptr)\n"
                   "define noundef i32 @f(i32 %a) {\n"
                   "  %p = call ptr @allocate(i64 4000)\n  %q = call ptr @same(ptr %p)\n"
                   "  %x = call i32 @pure(i32 %a)\n"
                   "  %far = getelementptr inbounds i8, ptr %q, i64 3000\n"
                   "  store i32 %x, ptr %far\n"
                   "  %local = alloca i32\n  call void @fill(ptr %local)\n"
                   "  %y = load i32, ptr %local\n  %r = sub i32 %y, %x\n  ret i32 %r\n}",
                   "sub i32 %y", "add i32 %y");
}

TEST(stubs_throw_into_pads) {
    assert_notices("declare void @g()\ndeclare i32 @other_personality(...)\n"
                   "@seen = internal global i32 0\n"
                   "define void @f() personality ptr @other_personality {\n"
                   "  invoke void @g() to label %done unwind label %pad\n"
                   "done:\n  ret void\n"
                   "pad:\n  %e = landingpad { ptr, i32 } cleanup\n"
                   "  store i32 4242, ptr @seen\n  resume { ptr, i32 } %e\n}",
                   "i32 4242", "i32 4243");
}

TEST(a_set_that_ends_the_program_comes_last) {
    const char *module = "declare void @die(i32) noreturn nounwind\n"
                         "define i32 @f(i1 %c) {\n  br i1 %c, label %bad, label %good\n"
                         "bad:\n  call void @die(i32 4242)\n  unreachable\n"
                         "good:\n  ret i32 4343\n}";
    assert_notices(module, "i32 4242", "i32 4243");
    assert_notices(module, "i32 4343", "i32 4344");
}

TEST(references_are_collected_objects) {
    const char *module = "declare void @g()\n"
                         "define i64 @f(ptr addrspace(1) %o) gc \"statepoint-example\" {\n"
                         "  call void @g()\n  %v = load i64, ptr addrspace(1) %o\n"
                         "  %r = add i64 %v, 4242\n  ret i64 %r\n}";
    assert_notices(module, "%v, 4242", "%v, 4243");
    g_autofree char *driver = driver_for(module);
    g_autofree char *marked =
        replaced(driver, "call void @dv_gc_collect()", "call i32 @putchar(i32 64)");
    g_autofree char *whole = g_strconcat(marked, "declare i32 @putchar(i32)\n", NULL);
    g_autofree char *plain = output_of(driver), *with_marks = output_of(whole);
    assert_string_not_equal(plain, with_marks);
}

TEST(explicit_statepoints_get_callees) {
    assert_notices(
        "declare void @g(i32)\n"
        "define ptr addrspace(1) @f(ptr addrspace(1) %o) gc \"statepoint-example\" {\n"
        "  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 "
        "0,"
        " i32 8, ptr elementtype(void (i32)) @g, i32 1, i32 0, i32 5, i32 0, i32 0)"
        " [ \"gc-live\"(ptr addrspace(1) %o) ]\n"
        "  %m = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)\n"
        "  store i32 4242, ptr addrspace(1) %m\n  ret ptr addrspace(1) %m\n}\n"
        "declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)\n"
        "declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)",
        "i32 4242", "i32 4243");
}

TEST(library_names_lose_their_meaning) {
    g_autofree char *driver =
        driver_for("declare i32 @toascii(i32)\ndeclare i16 @puts(i16)\n"
                   "define i64 @strlen(ptr %s) noinline {\n  ret i64 99\n}\n"
                   "@text = constant [3 x i8] c\"ab\\00\"\n"
                   "define i64 @f() {\n  %a = call i32 @toascii(i32 1000)\n"
                   "  %b = call i16 @puts(i16 1)\n  %c = call i64 @strlen(ptr @text)\n"
                   "  %wide = zext i32 %a to i64\n  %r = add i64 %wide, %c\n  ret i64 %r\n}");
    assert_lacks(driver, "@toascii(");
    assert_lacks(driver, "@strlen(");
    assert_agrees(driver);
}

TEST(streams_and_odd_declarations_get_stubs) {
    assert_notices("declare i32 @fputc(i32, ptr)\ndeclare void @puts(ptr)\n"
                   "declare i8 @strspn(i8)\n"
                   "define void @f(ptr %stream) {\n  call i32 @fputc(i32 4242, ptr %stream)\n"
                   "  call void @puts(ptr %stream)\n  call i8 @strspn(i8 1)\n  ret void\n}",
                   "i32 4242", "i32 4243");
}

TEST(names_stay_text) {
    g_autofree char *driver =
        driver_for("@\"%s%n\" = global i32 0\n"
                   "define void @f() {\n  store i32 1, ptr @\"%s%n\"\n  ret void\n}");
    g_autofree char *output = output_of(driver);
    assert_contains(output, "@%s%n");
}

TEST(the_function_survives_optimization) {
    g_autofree char *driver = driver_for("define internal i32 @f(i32 %a) alwaysinline {\n"
                                         "  %r = mul i32 %a, 424243\n  ret i32 %r\n}");
    g_autoptr(ir_case) parsed = parse_valid(driver);
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    assert_null(LLVMRunPasses(parsed->module, "default<O3>", NULL, options));
    LLVMDisposePassBuilderOptions(options);
    assert_contains(LLVMPrintValueToString(LLVMGetNamedFunction(parsed->module, "f")),
                    "%a, 424243");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shows_results_of_every_type),
        cmocka_unit_test(shows_the_defined_parts_of_a_result),
        cmocka_unit_test(shows_a_pointer_as_an_offset),
        cmocka_unit_test(shows_memory_beside_padding_and_addresses),
        cmocka_unit_test(finds_the_branch_behind_a_constant),
        cmocka_unit_test(keeps_only_defined_arguments),
        cmocka_unit_test(follows_pointers_inside_buffers),
        cmocka_unit_test(gives_the_heap_to_what_frees),
        cmocka_unit_test(gives_operator_new_to_what_deletes),
        cmocka_unit_test(nothing_throws_through_nounwind),
        cmocka_unit_test(honours_conventions_and_abi_attributes),
        cmocka_unit_test(passes_extra_arguments),
        cmocka_unit_test(passes_a_started_list),
        cmocka_unit_test(defines_external_globals),
        cmocka_unit_test(stubs_record_arguments_and_memory),
        cmocka_unit_test(stubs_keep_their_promises),
        cmocka_unit_test(stubs_throw_into_pads),
        cmocka_unit_test(a_set_that_ends_the_program_comes_last),
        cmocka_unit_test(references_are_collected_objects),
        cmocka_unit_test(explicit_statepoints_get_callees),
        cmocka_unit_test(library_names_lose_their_meaning),
        cmocka_unit_test(streams_and_odd_declarations_get_stubs),
        cmocka_unit_test(names_stay_text),
        cmocka_unit_test(the_function_survives_optimization),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
