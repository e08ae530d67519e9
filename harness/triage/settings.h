// Finds the smallest configuration that still fails.
#pragma once

#include "harness/triage/suspect.h"

// Drops options, CPU features and passes, and moves the CPU and the codegen level to llc's
// simplest. With `same_symptom`, wrong code must also go on behaving as it did: a large case may
// hold a second bug, which another configuration would bring out.
void simplify_config(struct suspect *suspect, bool same_symptom);

// Whether two runs end and print alike.
bool behaves_alike(const struct behaviour *one, const struct behaviour *other);
