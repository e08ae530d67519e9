#pragma once

#include "library/runtime.h"

// strncasecmp
int compare_prefixes_in_any_case(const char *first, const char *second, size_t limit);

// memmem
const char *find_bytes(const char *bytes, size_t size, const char *wanted, size_t wanted_size);
