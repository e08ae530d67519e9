#include "tests/support/testing.h"

#include "harness/triage/directives.h"
#include "harness/triage/spelling.h"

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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(newer_spellings_become_older_ones_which_stay)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
