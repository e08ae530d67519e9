// Merges campaign folders, for `diverge merge`.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Adds the corpus, findings, coverage and counts of each campaign in `sources` to `folder`, which
// may be new or a campaign that is not running. The sources are only read. Merging one again adds
// only what it has gained since. What is damaged in a source (damage.h) is left out.
bool campaigns_merge(const char *folder, const char *const *sources, GError **error);
