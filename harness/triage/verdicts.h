// The verdicts that a reproducer records about itself, one comment line for each LLVM version:
//
//   ; llvm-19: agree
//   ; llvm-22: wrong-code flaky
#pragma once

#include "oracles/verdict.h"
#include "support/files.h"

// False where the file has no record for this version. `; bad-llvm: 19 22` and `; good-llvm: 20`
// are read too, as they are quicker to write by hand.
bool recorded_verdict(GBytes *source, unsigned major, enum verdict *verdict);

// Whether any version's record says "flaky".
bool recorded_as_flaky(GBytes *source);

// The text with a record for each row of a version_table. Those of other versions stay.
GBytes *record_verdicts(GBytes *source, const json_t *table);
