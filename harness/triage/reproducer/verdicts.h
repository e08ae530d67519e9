// The verdicts that a reproducer records about itself, one comment line for each LLVM. A private
// build has a line of its own, with its llvm_build.
//
//   ; llvm-19: agree
//   ; llvm-22: wrong-code flaky
//   ; llvm-22-0123456789abcdef: agree
#pragma once

#include "harness/triage/reproducer/version_table.h"

// The keys of those lines, as a regular expression.
#define RECORD_KEYS "llvm-\\d+(?:-[0-9a-f]+)?"

enum record_source {
    RECORD_NONE,
    RECORD_OWN,
    RECORD_OF_INSTALLED,   // What a private build is compared with until it has its own,
    RECORD_OF_OTHER_BUILD, // and failing that, the last private build of its version.
};

struct record {
    enum record_source source;
    enum verdict verdict;
};

// `private_build` is empty for an installed LLVM. `; bad-llvm: 19 22` and `; good-llvm: 20` are
// read too, as they are quicker to write by hand.
struct record recorded_verdict(GBytes *source, unsigned major, const char *private_build);

// Whether any version's record says "flaky".
bool recorded_as_flaky(GBytes *source);

// The text with a record for each row of a version_table. Those of other LLVMs stay.
GBytes *record_verdicts(GBytes *source, const GArray *table);
