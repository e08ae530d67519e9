// A campaign's results in the forms that CI systems show. `summary` is from campaign_summary,
// `known` from known_read.
#pragma once

#include "harness/campaign/summary.h"

bool write_findings_junit(const campaign_state *summary, GHashTable *known, const char *path,
                          GError **error);
bool write_findings_markdown(const campaign_state *summary, GHashTable *known, const char *path,
                             GError **error);

// Copies the files of each reduced bucket that is neither known nor old to DESTINATION/ID.
bool copy_reproducers(const char *campaign, const campaign_state *summary, GHashTable *known,
                      const char *destination, GError **error);
