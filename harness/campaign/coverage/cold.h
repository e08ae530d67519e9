// Lists the code that has not been reached, as [{"name", "reached", "total"}] with the most
// unreached blocks first. Bit N of `reached` is block N.
#pragma once

#include "harness/campaign/coverage/coverage.h"
#include "harness/code/sources.h"
#include "support/files.h"

// If `known` is NULL, each entry is an exported function together with the nameless functions after
// it. Otherwise each is a source file, and also lists its least reached "functions".
json_t *cold_code(const coverage *probes, const uint8_t *reached, const sources *known,
                  unsigned most_rows);
