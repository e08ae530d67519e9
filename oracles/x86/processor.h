// Which features a CPU name and a feature list give, and whether this machine can run such code.
#pragma once

#include <stdbool.h>

// In the parent. Asks, once, what the host has.
void processor_prepare(void);

const char *host_cpu_name(void);

// A feature that code for this CPU and feature list may use and the host lacks, or the CPU's name
// if its features are unknown; else NULL. The caller frees it.
char *missing_host_feature(const char *cpu, const char *features);

// Whether code for this CPU and feature list is sure to have the feature.
bool processor_has(const char *cpu, const char *features, const char *wanted);

// Whether the list leaves x86-64 or its calling convention.
bool features_break_abi(const char *features);
