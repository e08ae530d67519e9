// Looks for a program whose machine code shows a violation that searched inputs have found.
#pragma once

#include "harness/reduce/reduce.h"

// Gives the functions of `source`, which has its `; config:` line, the importer's drivers. Reduces
// the first that the passes make behave wrongly; NULL where there is none.
reduction *reduce_native_case(GBytes *source, const struct reduce_options *options);
