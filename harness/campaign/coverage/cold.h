// Lists the code that has not been reached, as [{"name", "reached", "total"}] with the most
// unreached blocks first. Bit N of `reached` is block N.
#pragma once

#include "harness/campaign/coverage/coverage.h"
#include "harness/code/sources.h"
#include "support/files.h"

// Without `known`, a row is an exported function with the nameless ones after it. With it, a row
// is a source file, and lists its coldest "functions" too.
json_t *cold_code(const coverage *probes, const uint8_t *reached, const sources *known,
                  unsigned most_rows);
