// Cuts what a RUN line or a function's attributes ask for down to what a case can be judged under.
#pragma once

#include "ir/config.h"

// Whether the loaded LLVM has a pass of this name.
bool is_pass(const char *name);

// `name` has no dashes; `value` may be NULL.
bool is_usable_option(const char *name, const char *value);

// The usable passes of a pipeline, with its nesting. May be empty.
char *usable_pipeline(const char *pipeline);

// Appends the usable entries of "+avx2,-sse4a" to config->features.
void add_usable_features(struct config *config, const char *features);

// Resets each part of the configuration that the loaded LLVM does not take.
void keep_known_parts(struct config *config);
