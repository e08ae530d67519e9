// A campaign's folder: campaign.json, the locks and the corpus. docs/formats.md gives the format.
#pragma once

#include "support/files.h"

#include <stdint.h>

enum { CAMPAIGN_FORMAT = 1 };

// Whether the folder claims to be a campaign, of any format.
bool folder_is_campaign(const char *folder);

// The contents of campaign.json. Fails where there is none, or its format is not ours.
json_t *folder_describe(const char *folder, GError **error);
bool folder_set_description(const char *folder, const json_t *description, GError **error);

// The campaign that `path` is, or in whose findings or corpus it lies; else NULL.
char *enclosing_campaign(const char *path);

// Call it before reading cases from `path`. Fails if that is a campaign of a newer format, lies in
// one or contains one.
bool check_campaign_formats(const char *path, GError **error);

// The "families" of a description as a set, and the reverse.
unsigned families_from_json(const json_t *names);
json_t *families_to_json(unsigned families);

// Locks a campaign for the rest of this process's life, and returns its campaign.json. A missing or
// empty folder becomes a new campaign. Several processes can hold the lock if each asks for it
// `shared` and is a different node.
json_t *folder_take(const char *folder, bool shared, GError **error);
bool folder_take_node(const char *folder, const char *node, GError **error);

bool folder_is_live(const char *folder);
bool node_is_live(const char *folder, const char *node);

// Corpus files are named by the hash of their contents, which is never 0.
uint64_t case_hash(const void *text, size_t size);
char *corpus_path(const char *folder, uint64_t hash);
uint64_t corpus_path_hash(const char *path); // 0 for a file that has another kind of name.

// The fast lane's parents are named likewise, and kept apart: they are not programs.
char *lane_path(const char *folder, uint64_t hash);
GPtrArray *lane_files(const char *folder);

// The paths of the corpus's cases, sorted.
GPtrArray *corpus_files(const char *folder);
size_t corpus_count(const char *folder);
