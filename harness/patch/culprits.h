// Blames a new finding on the changed functions that its case runs.
#pragma once

#include "harness/patch/change/change.h"

// Puts those first among the culprits of each new bucket in the campaign, unless they are too many
// to say much.
bool blame_change(const char *folder, const code_change *change, GError **error);
