// The HTML report of a campaign.
#pragma once

#include "harness/campaign/summary.h"

// Writes one self-contained HTML page, without scripts. `state` is the campaign's detailed one.
bool write_page(const char *campaign, const campaign_state *state, const char *path,
                GError **error);
