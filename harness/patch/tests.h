// The tests of a patch: those that the user names, and those that --since finds.
#pragma once

#include <glib.h>
#include <stdbool.h>

struct patch_test {
    char *path;
    GBytes *text;
    GBytes *changed_part; // Its changed functions; NULL where all count.
};

typedef struct patch_tests {
    GPtrArray *tests; // struct patch_test *.
    GPtrArray *notes; // What will not be run as a test asks, and why.
} patch_tests;

// `paths` are files and folders. `since` may be NULL. With `has_passes`, the user's passes replace
// those of the RUN lines. Fails on a named file that is of no use, and where there are tests but
// none can be run.
patch_tests *patch_tests_find(GStrv paths, const char *since, bool has_passes, GError **error);

void patch_tests_free(patch_tests *found);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(patch_tests, patch_tests_free)

// The paths of the files to fuzz around. Changed parts are written to `scratch`.
GStrv patch_tests_as_seeds(const patch_tests *found, const char *scratch, GError **error);

// The test that a reproducer most likely descends from, or NULL; and the line of its RUN command
// that comes nearest to the reproducer's configuration.
const struct patch_test *patch_test_behind(const patch_tests *found, GBytes *reproducer,
                                           unsigned *run_line);
