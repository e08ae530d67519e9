// Cases that differ from a failing one by a small edit. Some fail as it does, and most do not.
#pragma once

#include "harness/reduce/failure.h"

// Up to `most` texts (GBytes), always the same for one case.
GPtrArray *near_variants(GBytes *source, const check_result *result, unsigned most);
