// Building an import_result, and passing it from a child to its parent.
#pragma once

#include "harness/import/import.h"

// The phrases that inputs without a case are counted by.
#define REASON_UNREADABLE "cannot be read"
#define REASON_UNPARSED "does not parse"
#define REASON_UNVERIFIED "does not verify"
#define REASON_UNCOMPILED "clang does not compile it"
#define REASON_NO_FUNCTION "defines no function"
#define REASON_NOT_PORTABLE "not portable to x86-64 Linux"
#define REASON_TOO_LARGE "too large for a case"
#define REASON_VERIFIER_CASE "tests the verifier"
#define REASON_GAVE_UP "the import failed"

// The phrase for a function whose runs all had this inconclusive verdict.
const char *reason_for_verdict(enum verdict verdict);

import_result *result_new(void);
import_result *result_unchanged(GBytes *source);
import_result *result_invalid(const char *reason, const char *detail);

// Takes over `source`.
void result_add_case(import_result *result, GBytes *source, const char *function,
                     bool compile_only);

// Records why there may be no runnable case. The first call wins.
void result_refuse(import_result *result, enum verdict verdict, const char *reason,
                   const char *detail);

// The same for the function main, which wins over any other.
void result_refuse_program(import_result *result, enum verdict verdict, const char *reason,
                           const char *detail);

void result_encode(const import_result *result, GString *bytes);
import_result *result_decode(const GString *bytes);
