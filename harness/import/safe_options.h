// What may be taken from a RUN line or a function's attributes. These are lists of what is known to
// keep a program's meaning and to touch no file; everything else is left out.
#pragma once

#include "ir/config.h"

bool is_safe_pass(const char *name);

// `name` has no dashes; `value` may be NULL.
bool is_safe_option(const char *name, const char *value);

// The safe passes of a pipeline, with its nesting. May be empty.
char *safe_pipeline(const char *pipeline);

// Appends the safe entries of "+avx2,-sse4a" to config->features.
void add_safe_features(struct config *config, const char *features);

// Resets each part of the configuration that the loaded LLVM does not take.
void keep_known_parts(struct config *config);
