#include "tests/support/testing.h"

#include "ir/constants.h"
#include "ir/modules.h"

TEST(flags_of_every_behaviour_are_named) {
    g_autoptr(ir_case) parsed = parse_valid("!llvm.module.flags = !{!0, !1, !2}\n"
                                            "!0 = !{i32 1, !\"wchar_size\", i32 4}\n"
                                            "!1 = !{i32 8, !\"PIC Level\", i32 2}\n"
                                            "!2 = !{i32 7, !\"uwtable\", i32 2}\n");
    g_auto(GStrv) names = module_flag_names(parsed->module);
    g_autofree char *joined = g_strjoinv(",", names);
    assert_string_equal(joined, "wchar_size,PIC Level,uwtable");
}

TEST(a_table_of_block_addresses_is_cloned) {
    g_autoptr(ir_case) parsed = parse_valid("@table = constant ptr blockaddress(@f, %target)\n"
                                            "define void @f() {\n"
                                            "  %address = load ptr, ptr @table\n"
                                            "  indirectbr ptr %address, [label %target]\n"
                                            "target:\n"
                                            "  ret void\n"
                                            "}\n");
    LLVMModuleRef copy = module_clone(parsed->module);
    assert_verifies(copy);
    LLVMValueRef address = LLVMGetInitializer(LLVMGetNamedGlobal(copy, "table"));
    assert_ptr_equal(LLVMGetBlockAddressBasicBlock(address),
                     LLVMGetLastBasicBlock(LLVMGetNamedFunction(copy, "f")));
    LLVMDisposeModule(copy);
}

TEST(a_type_without_a_fixed_size_has_size_zero) {
    g_autoptr(ir_case) parsed =
        parse_valid("%hidden = type opaque\n"
                    "@g = external global %hidden\n"
                    "declare void @f({ <vscale x 4 x i32> }, { i8, i32 })\n");
    LLVMValueRef function = LLVMGetNamedFunction(parsed->module, "f");
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(parsed->module);
    LLVMTypeRef hidden = LLVMGlobalGetValueType(LLVMGetFirstGlobal(parsed->module));
    assert_int_equal(ir_fixed_size(layout, hidden), 0);
    assert_int_equal(ir_fixed_size(layout, LLVMTypeOf(LLVMGetParam(function, 0))), 0);
    assert_int_equal(ir_fixed_size(layout, LLVMTypeOf(LLVMGetParam(function, 1))), 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flags_of_every_behaviour_are_named),
        cmocka_unit_test(a_table_of_block_addresses_is_cloned),
        cmocka_unit_test(a_type_without_a_fixed_size_has_size_zero),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
