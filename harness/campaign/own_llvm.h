// Records in campaign.json which LLVM a campaign ran on, so that it resumes on the same one.
#pragma once

#include "harness/triage/store/entry.h"

// Loads `choice` as llvm_load does. Where that is NULL and `folder` is a campaign that has run, it
// loads the campaign's LLVM, or else the installed one of its major version.
bool campaign_load_llvm(const char *folder, const char *choice, GError **error);

// Whether the loaded LLVM is known to be another build than the described one. `code_name` is its
// coverage_build_name, or NULL.
bool is_another_llvm(const json_t *description, const char *code_name);

void describe_loaded_llvm(json_t *description, const char *code_name);

// Describes the LLVM of `other` in `description`, if that has none.
void inherit_llvm(json_t *description, const json_t *other);

// The described LLVM's llvm_build if it is a private build; else empty. Borrowed.
const char *described_private_build(const json_t *description);

// What an older diverge's findings, which name no build, were found on. Borrowed.
struct found_on assumed_llvm(const json_t *description);

// Names the build in those findings. `code_name` is as above.
bool campaign_name_builds(const char *folder, const json_t *description, const char *code_name,
                          GError **error);
