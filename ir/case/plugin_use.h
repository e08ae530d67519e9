// Whether a case depends on the pass plugins, and the `; plugin: NAME` lines that say so.
#pragma once

#include "ir/case/config.h"

#define PLUGIN_KEY "plugin"

// Whether the loaded LLVM knows these passes by itself.
bool pipeline_parses_without_plugins(const char *passes);

// Whether plugins may have added passes to it at extension points, as to default<O2>.
bool pipeline_may_be_extended(const char *passes);

bool flags_use_plugins(const char *flags);

// False only if the configuration does the same without the loaded plugins.
bool config_uses_plugins(const struct config *config);

// A `; plugin:` line for each loaded plugin, if the configuration uses them; else empty.
char *plugin_lines(const struct config *config);

// What to tell the user if no plugin of this base name is loaded; else NULL. A case never chooses
// code to load: it can only ask for what the user has loaded.
char *missing_plugin(const char *name);

// The same for the first of a case's `; plugin:` lines.
char *missing_plugin_of(GBytes *source);
