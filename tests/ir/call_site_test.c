#include "ir/call_site.h"
#include "ir/instructions.h"
#include "ir/signature_group.h"
#include "ir/statepoints.h"
#include "tests/support/testing.h"

static const char program[] =
    "@table = global [3 x ptr] [ptr @first, ptr @second, ptr @fast]\n"
    "declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)\n"
    "define void @first(i32 %x) { ret void }\n"
    "define void @second(i32 %x) { ret void }\n"
    "define fastcc void @fast(i32 %x) { ret void }\n"
    "define void @named(i32 %x) { ret void }\n"
    "define tailcc void @leaf() { ret void }\n"
    "define tailcc void @jump(i32 %x) {\n"
    "  musttail call tailcc void @leaf()\n"
    "  ret void\n"
    "}\n"
    "define void @caller(ptr %p) gc \"statepoint-example\" {\n"
    "  call void %p(i32 1)\n"
    "  call void %p(i64 1)\n"
    "  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(\n"
    "      i64 7, i32 16, ptr elementtype(void (i32)) @named, i32 1, i32 0, i32 5, i32 0, i32 0)\n"
    "  ret void\n"
    "}\n";

static void expect_group(LLVMModuleRef module, const char *name, enum shared_part shared,
                         const char *functions, unsigned sites) {
    g_autoptr(signature_group) group =
        signature_group_of(LLVMGetNamedFunction(module, name), shared);
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned i = 0; i < group->functions->len; i++)
        g_string_append_printf(names, "%s%s", i ? " " : "", ir_name(group->functions->pdata[i]));
    assert_string_equal(names->str, functions);
    assert_int_equal(group->sites->len, sites);
}

TEST(a_statepoint_reads_and_rebuilds_as_the_call_that_it_wraps) {
    g_autoptr(ir_case) source = parse_valid(program);
    LLVMValueRef named = LLVMGetNamedFunction(source->module, "named");
    g_autoptr(GPtrArray) sites = function_call_sites(named);
    assert_int_equal(sites->len, 1);
    g_autoptr(call_plan) plan = site_read(sites->pdata[0]);
    LLVMValueRef site = site_replace(sites->pdata[0], plan);
    assert_ptr_equal(site_target(site), named);
    assert_int_equal(site_argument_count(site), 1);
    assert_int_equal(LLVMConstIntGetZExtValue(site_argument(site, 0)), 5);
    assert_int_equal(LLVMConstIntGetZExtValue(LLVMGetOperand(site, STATEPOINT_ID)), 7);
    assert_int_equal(LLVMConstIntGetZExtValue(LLVMGetOperand(site, STATEPOINT_PATCH_BYTES)), 16);
}

TEST(an_indirect_call_joins_the_functions_that_it_may_reach) {
    g_autoptr(ir_case) source = parse_valid(program);
    expect_group(source->module, "second", SHARE_EVERYTHING, "second first", 1);
    expect_group(source->module, "fast", SHARE_EVERYTHING, "fast", 0);
    expect_group(source->module, "named", SHARE_EVERYTHING, "named", 1);
}

TEST(a_tailcc_musttail_call_leaves_parameters_free) {
    g_autoptr(ir_case) source = parse_valid(program);
    expect_group(source->module, "leaf", SHARE_EVERYTHING, "leaf jump", 1);
    expect_group(source->module, "leaf", SHARE_PARAMETERS, "leaf", 1);
}

TEST(every_site_is_in_one_group) {
    g_autoptr(ir_case) source = parse_valid(program);
    g_autoptr(GPtrArray) groups = signature_groups(source->module, SHARE_EVERYTHING);
    unsigned sites = 0;
    for (unsigned i = 0; i < groups->len; i++)
        sites += ((const signature_group *)groups->pdata[i])->sites->len;
    assert_int_equal(sites, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_statepoint_reads_and_rebuilds_as_the_call_that_it_wraps),
        cmocka_unit_test(an_indirect_call_joins_the_functions_that_it_may_reach),
        cmocka_unit_test(a_tailcc_musttail_call_leaves_parameters_free),
        cmocka_unit_test(every_site_is_in_one_group),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
