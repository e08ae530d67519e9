// What every C test includes.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "ir/case/case.h"

#define TEST(name) static void name(G_GNUC_UNUSED void **state)

// A cmocka group set-up. Loads the LLVM that DIVERGE_TEST_LLVM names, else the newest, and has the
// preconditions of its C API checked from then on.
int load_llvm(void **state);

GBytes *text_bytes(const char *text);

// Fails the test unless the text parses and verifies.
ir_case *parse_valid(const char *text);
void assert_verifies(LLVMModuleRef module);

// The instruction of that name, which must exist.
LLVMValueRef named_instruction(LLVMModuleRef module, const char *name);

// A fault to plant: the users of an sdiv get the udiv of its operands.
void divide_unsigned(LLVMValueRef instruction);

// The seed of a property test, printed: DIVERGE_TEST_SEED, else a fixed one.
uint64_t test_seed(void);
