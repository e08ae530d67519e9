// Keeps those passes, options and CPU features of a RUN line or of a function's attributes with
// which diverge can compile and judge a case.
#pragma once

#include "ir/case/config.h"

// Rules out paths, blanks and lit's substitutions.
bool is_plain_value(const char *text);

// Appends the usable entries of "+avx2,-sse4a" to config->features. Returns whether those are all.
bool add_usable_features(struct config *config, const char *features);

// Why no case can be compiled and judged under the configuration; else NULL. The caller frees it.
char *config_obstacle(const struct config *config);

// Takes from `fallback` each part of the configuration that has an obstacle.
void keep_known_parts(struct config *config, const struct config *fallback);
