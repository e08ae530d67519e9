// Records in campaign.json which LLVM and plugins a campaign ran on, so that it resumes on them.
#pragma once

#include "harness/triage/store/entry.h"

// The values of --llvm and --load-pass-plugin; NULL for one that was not given.
typedef struct llvm_choice {
    char *llvm;
    GStrv plugins;
} llvm_choice;

void llvm_choice_clear(llvm_choice *choice);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(llvm_choice, llvm_choice_clear)

// Loads what was chosen. If `folder` is a campaign that has run, the rest is the campaign's: its
// plugins, and its LLVM or else the installed one of that major version.
bool campaign_load_llvm(const char *folder, const llvm_choice *choice, GError **error);

// Whether the loaded LLVM, with its plugins, is known to be another build than the described one.
// `code_name` is its coverage_build_name, or NULL.
bool is_another_llvm(const json_t *description, const char *code_name);

void describe_loaded_llvm(json_t *description, const char *code_name);

// Chooses and tries the baseline that `choice` names, or else that of the campaign, if any.
bool campaign_choose_baseline(const char *folder, const char *choice, GError **error);

// Sets "baseline" to {llvm, path, build}, if one is chosen.
void describe_baseline(json_t *description);

// Describes the LLVM and the baseline of `other` in `description`, if that has none.
void inherit_llvm(json_t *description, const json_t *other);

// The described LLVM's llvm_build if it is a private build; else empty. Borrowed.
const char *described_private_build(const json_t *description);

// What an older diverge's findings, which name no build, were found on. Borrowed.
struct found_on assumed_llvm(const json_t *description);

// Names the build in those findings. `code_name` is as above.
bool campaign_name_builds(const char *folder, const json_t *description, const char *code_name,
                          GError **error);
