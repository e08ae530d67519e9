// What has changed in a git checkout of LLVM since a revision.
#pragma once

#include <glib.h>

struct changed_test {
    char *path;      // Absolute.
    GStrv functions; // For test_with_only: never empty, and NULL for all.
};

typedef struct checkout_changes {
    char *base;         // The commit that the working tree was compared with.
    GPtrArray *tests;   // struct changed_test *, sorted by path.
    GPtrArray *sources; // The files under a lib/ or include/, from the checkout's top, sorted.
} checkout_changes;

// Compares the working tree of the whole checkout that holds `folder`, untracked files too, with
// the merge base of `revision` and HEAD.
checkout_changes *changes_since(const char *revision, const char *folder, GError **error);

void checkout_changes_free(checkout_changes *changes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(checkout_changes, checkout_changes_free)
