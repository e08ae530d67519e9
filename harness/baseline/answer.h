// The baseline's answer about a finding: whether it has the same failure.
#pragma once

#include "oracles/result/verdict.h"
#include "support/files.h"

enum novelty {
    NOVELTY_UNASKED,   // There is no baseline.
    NOVELTY_NEW,       // It got as far as the failure, and was right.
    NOVELTY_UNDECIDED, // It did not fail, but did not get that far either.
    NOVELTY_FIXED,     // A campaign found it on an earlier build, and the one under test agrees.
    NOVELTY_OLD,       // It fails too, in whatever way.
};

enum { ANSWER_NOTE_SIZE = 320, BUILD_NAME_SIZE = 24 };

// A plain value: copy it freely.
struct baseline_answer {
    enum novelty novelty;
    enum verdict verdict; // `agree` for a new finding.
    bool broken;          // The baseline could not be asked at all.
    // The baseline's reason, or the passes that it had to leave out. May be empty.
    char note[ANSWER_NOTE_SIZE];
    // In a campaign, the llvm_build of the baseline and of the LLVM under test.
    char baseline_build[BUILD_NAME_SIZE], tested_build[BUILD_NAME_SIZE];
};

// "new", "undecided", "fixed" or "old"; empty for NOVELTY_UNASKED.
const char *novelty_name(enum novelty novelty);

// `note` may be NULL.
struct baseline_answer answer_of(enum novelty novelty, enum verdict verdict, const char *note);

// "new: the baseline gets it right", and the like, on one line.
char *answer_text(const struct baseline_answer *answer);

// Null for NOVELTY_UNASKED.
json_t *answer_to_json(const struct baseline_answer *answer);
bool answer_from_json(struct baseline_answer *answer, const json_t *value); // Takes NULL too.
