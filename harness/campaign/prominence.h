// The order in which people read a campaign's buckets. Every listing leads with the first two
// groups, one line a bucket, and folds the rest.
#pragma once

#include "harness/triage/store/entry.h"

enum group {
    GROUP_REGRESSIONS,
    GROUP_FRONT_END_WRONG_CODE,
    GROUP_FRONT_END,
    GROUP_SUPPORTED,
    GROUP_OFF_PATH,
    GROUP_UNREDUCED,
    GROUP_NOT_NEW, // Fixed since, or the baseline fails too.
    GROUP_COUNT,
};

enum { FEW_BUCKETS = 8 }; // So many are not worth folding.

enum group bucket_group(const bucket *listed);
const char *group_heading(enum group group);

static inline bool group_leads(enum group group) {
    return group <= GROUP_FRONT_END_WRONG_CODE;
}

// The buckets of one group, borrowed: by reach, wrong code first, and then by title.
GPtrArray *buckets_in_group(const GPtrArray *buckets, enum group group);

// The last LLVM that got it right before the one on which it was found: "right on 19", or "right on
// the baseline". Empty where it is no regression.
char *regression_text(const bucket *listed);

// A bucket's title, without anything that a terminal would act on.
char *bucket_title(const bucket *listed);

// The title, and in brackets what its group's heading does not say.
char *bucket_line(const bucket *listed);

char *first_culprit(const bucket *listed); // "llvm::Foo::bar (Foo.cpp:12)", or empty.
