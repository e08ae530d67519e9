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

// Loads the LLVM and the plugins that the user chose. For what the user did not choose, an existing
// campaign supplies its own. If its LLVM is gone, the installed one of that major version is used.
bool campaign_load_llvm(const char *folder, const llvm_choice *choice, GError **error);

// Whether the loaded LLVM or its plugins are known to differ from those in `description`, which is
// a campaign.json. `code_name` is the loaded LLVM's coverage_build_name, or NULL.
bool is_another_llvm(const json_t *description, const char *code_name);

void describe_loaded_llvm(json_t *description, const char *code_name);

// Chooses and tries the baseline that `choice` names, or else that of the campaign, if any.
bool campaign_choose_baseline(const char *folder, const char *choice, GError **error);

// Sets "baseline" to {llvm, path, build}, if one is chosen.
void describe_baseline(json_t *description);

// Copies the LLVM and the baseline from `other` to `description`, if that has none.
void inherit_llvm(json_t *description, const json_t *other);

// The described LLVM's llvm_build if it is a private build; else empty. Borrowed.
const char *described_private_build(const json_t *description);

// Findings from an older diverge do not say which build they were found on. This is the build to
// assume for them. Its strings are borrowed from `description`.
struct found_on assumed_llvm(const json_t *description);

// Writes the build into those findings. `code_name` is as for is_another_llvm.
bool campaign_name_builds(const char *folder, const json_t *description, const char *code_name,
                          GError **error);
