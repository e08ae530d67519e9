// A check's result as people and programs read it. The caller frees each string.
#pragma once

#include "oracles/check/check.h"

#include <jansson.h>

// The lines that go under a verdict, each starting with `indent`: the reason, the configuration,
// and expected beside actual or the crash's pass and stack.
char *explain_result(const check_result *result, const char *indent);

// `verdict`, `stage`, and what else is known.
json_t *result_to_json(const check_result *result);

const char *stage_name(enum stage stage);

// For reproducers. With DV_DEOPT set to deopt_widths(values), a program linked with the stand-alone
// runtime prints deopt_text(values) on standard error if its stack maps are right.
char *deopt_widths(const GArray *values);
char *deopt_text(const GArray *values);

// Whether `expected` and `actual` say what is wrong. Where a counterexample does, they mean
// nothing.
bool shows_behaviours(const check_result *result);
