// Decides which of a campaign's findings are known, by comparing their causes with those of
// reproducers on the campaign's LLVM.
#pragma once

#include "harness/campaign/own_llvm.h"

// What the options --known name: lists of ids, reproducers, and folders of reproducers.
typedef struct known_bugs {
    GHashTable *ids;
    GPtrArray *paths; // Of reproducers.
    bool names_reproducers;
} known_bugs;

known_bugs *known_bugs_read(char *const *paths, GError **error);
void known_bugs_free(known_bugs *bugs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(known_bugs, known_bugs_free)

// Adds to `ids` those of the `buckets`, from buckets_list, that have a known cause. Fills in each
// bucket's `known_as` or `nearest_known`, and `is_fixed`. It loads the LLVM only if it needs that.
bool recognise_known(known_bugs *bugs, const char *campaign, GPtrArray *buckets,
                     const llvm_choice *llvm, GError **error);
