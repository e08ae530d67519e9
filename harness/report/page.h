#pragma once

#include "support/files.h"

// Writes one self-contained HTML page, without scripts. `summary` is the campaign's detailed one.
bool write_page(const char *campaign, const json_t *summary, const char *path, GError **error);
