#include "tests/support/testing.h"

#include "ir/case/case.h"
#include "ir/case/directives.h"
#include "ir/case/spelling.h"

TEST(newer_spellings_become_older_ones_which_stay) {
    static const char *const pairs[][2] = {
        {"call <2 x i8> @llvm.masked.load.v2i8.p0(ptr align 4 %p, <2 x i1> %m, <2 x i8> %v)",
         "call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %p, i32 4, <2 x i1> %m, <2 x i8> %v)"},
        {"call void @llvm.masked.store.v2i8.p0(<2 x i8> <i8 1, i8 2>, ptr @g, <2 x i1> %m)",
         "call void @llvm.masked.store.v2i8.p0(<2 x i8> <i8 1, i8 2>, ptr @g, i32 1, <2 x i1> %m)"},
        {"declare void @llvm.masked.scatter.v2i8.v2p0(<2 x i8>, <2 x ptr>, <2 x i1>)",
         "declare void @llvm.masked.scatter.v2i8.v2p0(<2 x i8>, <2 x ptr>, i32, <2 x i1>)"},
        {"call void @llvm.lifetime.end.p0(ptr %p)",
         "call void @llvm.lifetime.end.p0(i64 -1, ptr %p)"},
        {"declare void @llvm.lifetime.end.p0(ptr captures(none))",
         "declare void @llvm.lifetime.end.p0(i64, ptr nocapture)"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        for (unsigned from = 0; from < 2; from++) {
            g_autoptr(GBytes) source = text_bytes(pairs[i][from]);
            g_autoptr(GBytes) older = in_older_spelling(source);
            g_autofree char *text = source_text(older);
            assert_string_equal(text, pairs[i][1]);
        }
    }
}

// Whatever the loaded LLVM prints for these comes back as they are written here.
TEST(floats_are_written_as_every_version_reads_them) {
    static const char *const lines[] = {
        "@a = global [3 x double] [double 0x7FF0000000000000, double 1.000000e-01, "
        "double 0x3FB999999999999B]",
        "@b = global [2 x double] [double 0x7FF0000000000001, double 0xFFF8000000000003]",
        "@c = global [3 x float] [float 0x3FB99999A0000000, float -2.500000e+00, "
        "float 0x7FF4000000000000]",
        "@d = global { half, bfloat } { half 0xH3555, bfloat 0xR3F80 }",
        "@e = global [2 x x86_fp80] [x86_fp80 0xK3FFF8000000000000000, "
        "x86_fp80 0xKBFFF8000000000000123]",
        "@f = global fp128 0xL00000000000001233FFF000000000000",
        "@g = global [10 x i8] c\"float +inf\"",
        "define float @h() {",
        "  %half = fadd float 0xFFF0000000000000, 0x36A0000000000000",
        "  %sum = fadd float %half, 0x7FF8000000000000",
        "  ret float %sum\n}",
        NULL};
    g_autofree char *module = g_strjoinv("\n", (char **)lines);
    g_autoptr(GBytes) source = text_bytes(module);
    g_autoptr(ir_case) parsed = case_parse("floats", source, NULL);
    g_autoptr(GBytes) printed = case_print(parsed);
    g_autoptr(GBytes) older = in_older_spelling(printed);
    g_autofree char *text = source_text(older);
    for (const char *const *line = lines; *line; line++) {
        if (!strstr(text, *line))
            fail_msg("no '%s' in:\n%s", *line, text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(newer_spellings_become_older_ones_which_stay),
        cmocka_unit_test(floats_are_written_as_every_version_reads_them),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
