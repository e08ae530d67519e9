// The plots in the HTML report.
#pragma once

#include "support/files.h"

// Appends an SVG figure of one key of a campaign's history against its "seconds".
void append_plot(GString *out, const char *title, const json_t *history, const char *key);
