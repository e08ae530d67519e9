// Reading a campaign's summary (harness/campaign/summary.h), where any key may be missing.
#pragma once

#include "support/files.h"

static inline const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static inline double number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static inline bool flag_at(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}
