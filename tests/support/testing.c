#include "tests/support/testing.h"

#include "ir/instructions.h"
#include "ir/probe.h"
#include "tests/support/preconditions.h"

#include <inttypes.h>

int load_llvm(G_GNUC_UNUSED void **state) {
    g_autoptr(GError) error = NULL;
    if (!llvm_loaded()->handle && !llvm_load(g_getenv("DIVERGE_TEST_LLVM"), &error)) {
        print_error("%s\n", error->message);
        return 1;
    }
    check_preconditions();
    return 0;
}

GBytes *text_bytes(const char *text) {
    return g_bytes_new(text, strlen(text));
}

void assert_verifies(LLVMModuleRef module) {
    g_autoptr(GError) error = NULL;
    if (!module_verify(module, &error)) {
        LLVMDumpModule(module);
        fail_msg("%s", error->message);
    }
}

ir_case *parse_valid(const char *text) {
    g_autoptr(GBytes) source = text_bytes(text);
    g_autoptr(GError) error = NULL;
    ir_case *parsed = case_parse("test", source, &error);
    if (!parsed)
        fail_msg("%s", error->message);
    assert_verifies(parsed->module);
    return parsed;
}

LLVMValueRef named_instruction(LLVMModuleRef module, const char *name) {
    g_autoptr(GPtrArray) instructions = ir_all_instructions(module);
    for (unsigned i = 0; i < instructions->len; i++) {
        if (strcmp(ir_name(instructions->pdata[i]), name) == 0)
            return instructions->pdata[i];
    }
    fail_msg("no instruction is named %%%s", name);
    return NULL;
}

uint64_t test_seed(void) {
    const char *chosen = g_getenv("DIVERGE_TEST_SEED");
    const uint64_t seed = chosen ? g_ascii_strtoull(chosen, NULL, 10) : 1;
    print_message("DIVERGE_TEST_SEED=%" PRIu64 "\n", seed);
    return seed;
}

void divide_unsigned(LLVMValueRef instruction) {
    if (ir_opcode(instruction) != LLVMSDiv)
        return;
    g_auto(LLVMBuilderRef) builder = ir_builder_before(instruction);
    LLVMReplaceAllUsesWith(instruction, LLVMBuildUDiv(builder, LLVMGetOperand(instruction, 0),
                                                      LLVMGetOperand(instruction, 1), ""));
}
