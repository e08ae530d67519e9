// Reading a campaign's summary (harness/campaign/summary.h), where any key may be missing.
#pragma once

#include "harness/triage/entry.h"

static inline double number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}
