// A later LLVM may change an intrinsic's operands and keep its name. Such a call does not parse on
// this one, so the modules here are built, and are never verified.
#include "tests/support/testing.h"

#include "ir/instructions.h"
#include "oracles/interpreter/interpreter.h"
#include "oracles/x86/intrinsics.h"

enum { TOO_MANY = 7 };

static const struct {
    const char *name, *operands;
} rows[] = {
#define OP(name, operands, ...) {"llvm." name, operands},
#define ROW OP
#include "oracles/interpreter/decode/intrinsics.def"
};

// `operands` has p for a null pointer, and c for an i32.
static bool is_refused(const char *name, const char *operands) {
    g_autoptr(ir_case) parsed = parse_valid("define i32 @main() {\n  ret i32 0\n}\n");
    LLVMTypeRef types[TOO_MANY];
    LLVMValueRef values[TOO_MANY];
    const unsigned count = strlen(operands);
    for (unsigned i = 0; i < count; i++) {
        types[i] = operands[i] == 'p' ? LLVMPointerTypeInContext(parsed->context, 0)
                                      : LLVMInt32TypeInContext(parsed->context);
        values[i] = LLVMConstNull(types[i]);
    }
    LLVMTypeRef type =
        LLVMFunctionType(LLVMInt32TypeInContext(parsed->context), types, count, false);
    g_auto(LLVMBuilderRef) builder = ir_builder_before(
        LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(LLVMGetFirstFunction(parsed->module))));
    LLVMBuildCall2(builder, type, LLVMAddFunction(parsed->module, name, type), values, count, "");
    g_autoptr(execution) run =
        interpret(parsed->module, &(struct run_options){.limits = CAMPAIGN_LIMITS});
    return run->verdict == VERDICT_UNSUPPORTED && strstr(run->reason, name);
}

TEST(no_intrinsic_is_run_with_too_many_or_too_few_operands) {
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        const char *name = rows[i].name;
        if (!LLVMLookupIntrinsicID(name, strlen(name)) || strchr(rows[i].operands, '.'))
            continue;
        if (!is_refused(name, "ccccccc") || (*rows[i].operands && !is_refused(name, "")))
            fail_msg("%s is run", name);
    }
    assert_false(is_refused("llvm.umin.i32", "cc"));
    assert_true(is_refused("llvm.umin.i32", "ccc"));
}

TEST(a_known_count_of_other_operands_is_refused) {
    assert_false(is_refused("llvm.lifetime.start.p0", "cp"));
    assert_false(is_refused("llvm.lifetime.start.p0", "p"));
    assert_true(is_refused("llvm.lifetime.start.p0", "pc"));
}

TEST(an_x86_intrinsic_is_known_only_with_its_own_operands) {
    g_autoptr(ir_case) parsed = parse_valid("@g = global i8 0");
    unsigned count;
    const struct x86_intrinsic *all = x86_intrinsics(&count);
    assert_true(count > 100);
    for (unsigned i = 0; i < count; i++) {
        if (!x86_intrinsic_of(x86_declare(parsed->module, &all[i])))
            fail_msg("%s does not have the operands %s", all[i].name, all[i].roles);
        assert_true(is_refused(all[i].name, "ccccccc"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_intrinsic_is_run_with_too_many_or_too_few_operands),
        cmocka_unit_test(a_known_count_of_other_operands_is_refused),
        cmocka_unit_test(an_x86_intrinsic_is_known_only_with_its_own_operands),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
