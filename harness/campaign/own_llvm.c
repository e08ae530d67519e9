#include "harness/campaign/own_llvm.h"

#include "harness/campaign/coverage/coverage.h"
#include "harness/campaign/folder.h"
#include "harness/reduce/novelty.h"
#include "harness/triage/store/buckets.h"
#include "ir/libllvm/plugins.h"
#include "ir/probe.h"
#include "support/child.h"
#include "support/error.h"

enum { NAMING_SECONDS = 60 };

static unsigned described_major(const json_t *description) {
    return (unsigned)g_ascii_strtoull(text_at(description, "llvm"), NULL, 10);
}

static const struct llvm_library *installed_with_major(unsigned major) {
    const GArray *installed = llvm_installed();
    for (unsigned i = 0; i < installed->len; i++) {
        if (g_array_index(installed, struct llvm_library, i).major == major)
            return &g_array_index(installed, struct llvm_library, i);
    }
    return NULL;
}

// A campaign may come from anywhere, so a library that came with it is loaded only when named.
static bool is_usable_path(const char *path, const char *folder) {
    g_autofree char *library = g_path_is_absolute(path) ? realpath(path, NULL) : NULL;
    g_autofree char *root = realpath(folder, NULL);
    g_autofree char *inside = g_strconcat(root, "/", NULL);
    g_autofree char *slashed = g_strconcat(library, "/", NULL);
    return library && root && !g_str_has_prefix(slashed, inside) &&
           !g_str_has_prefix(library, "/proc/");
}

static bool load_described_llvm(const char *folder, const json_t *description, GError **error) {
    const unsigned major = described_major(description);
    if (!major)
        return llvm_load(NULL, error);

    const char *path = text_at(description, "llvm_path");
    const struct llvm_library *installed = installed_with_major(major);
    const bool at_its_path = is_usable_path(path, folder);
    // On another machine, the path may lead to another build, while the same one is installed.
    if (installed && (!at_its_path || is_same_file(path, installed->path) ||
                      g_str_equal(llvm_build(installed), text_at(description, "llvm_build"))))
        return llvm_load(installed->path, error);
    if (at_its_path)
        return llvm_load(path, error);
    return fail_with(
        error,
        "%s ran on LLVM %s%s%s, which is not on this machine. Install it, or choose an "
        "LLVM with --llvm: no finding is lost on another.",
        folder, text_at(description, "llvm"), *path ? " at " : "", path);
}

static bool load_described_plugins(const char *folder, const json_t *description, GError **error) {
    const json_t *plugins = json_object_get(description, "plugins");
    for (size_t i = 0; i < json_array_size(plugins); i++) {
        const char *path = text_at(json_array_get(plugins, i), "path");
        const char *problem =
            !g_file_test(path, G_FILE_TEST_EXISTS)         ? "which is not on this machine"
            : !is_usable_path(path, folder)                ? "which may have come with the campaign"
            : described_major(description) != llvm_major() ? "which was built for another LLVM"
                                                           : NULL;
        if (problem)
            return fail_with(
                error,
                "%s ran with the plugin %s, %s. Name each plugin to use with --" PLUGIN_OPTION ".",
                folder, path, problem);
        if (!plugins_load((char *[]){(char *)path, NULL}, error))
            return false;
    }
    return true;
}

void llvm_choice_clear(llvm_choice *choice) {
    g_free(choice->llvm);
    g_strfreev(choice->plugins);
}

bool campaign_load_llvm(const char *folder, const llvm_choice *choice, GError **error) {
    g_autoptr(json_t) description =
        folder_is_campaign(folder) ? folder_describe(folder, error) : json_object();
    if (!description || !(choice->llvm ? llvm_load(choice->llvm, error)
                                       : load_described_llvm(folder, description, error)))
        return false;
    return choice->plugins ? plugins_load(choice->plugins, error)
                           : load_described_plugins(folder, description, error);
}

static bool has_other_plugins(const json_t *description) {
    const json_t *described = json_object_get(description, "plugins");
    bool differs = json_array_size(described) != plugins_loaded()->len;
    for (unsigned i = 0; i < plugins_loaded()->len; i++) {
        const struct pass_plugin *plugin = plugins_loaded()->pdata[i];
        differs |= !g_str_equal(text_at(json_array_get(described, i), "build"), plugin->hash);
    }
    return differs;
}

bool is_another_llvm(const json_t *description, const char *code_name) {
    if (described_major(description) && has_other_plugins(description))
        return true;
    if (*text_at(description, "llvm_build"))
        return !g_str_equal(text_at(description, "llvm_build"), llvm_build(llvm_loaded()));
    if (code_name && *text_at(description, "build"))
        return !g_str_equal(text_at(description, "build"), code_name);
    return described_major(description) &&
           !g_str_equal(text_at(description, "llvm"), llvm_loaded()->version);
}

void describe_loaded_llvm(json_t *description, const char *code_name) {
    const struct llvm_library *loaded = llvm_loaded();
    json_object_update_new(description,
                           json_pack("{ss ss ss so sb}", "llvm", loaded->version, "build",
                                     code_name, "llvm_build", llvm_build(loaded), "llvm_path",
                                     json_text(loaded->path, -1), "llvm_private",
                                     !llvm_is_installed(loaded)));
    json_t *plugins = plugins_loaded()->len ? json_array() : NULL;
    for (unsigned i = 0; i < plugins_loaded()->len; i++) {
        const struct pass_plugin *plugin = plugins_loaded()->pdata[i];
        json_array_append_new(plugins, json_pack("{so ss}", "path", json_text(plugin->path, -1),
                                                 "build", plugin->hash));
    }
    json_object_set_new(description, "plugins", plugins);
}

// On another machine the same build may be installed at another path. Any other would change what
// is new.
static const char *find_described_baseline(const char *folder, const json_t *baseline) {
    if (is_usable_path(text_at(baseline, "path"), folder))
        return text_at(baseline, "path");
    const struct llvm_library *installed = installed_with_major(described_major(baseline));
    return installed && g_str_equal(llvm_build(installed), text_at(baseline, "build"))
               ? installed->path
               : NULL;
}

bool campaign_choose_baseline(const char *folder, const char *choice, GError **error) {
    g_autoptr(json_t) description =
        !choice && folder_is_campaign(folder) ? folder_describe(folder, error) : json_object();
    if (!description)
        return false;
    const json_t *described = json_object_get(description, "baseline");
    if (described && !(choice = find_described_baseline(folder, described)))
        return fail_with(error,
                         "the baseline of %s was LLVM %s at %s, which is not on this machine or "
                         "may have come with the campaign. Choose one with --baseline.",
                         folder, text_at(described, "llvm"), text_at(described, "path"));
    return !choice || (baseline_choose(choice, error) && baseline_try(error));
}

void describe_baseline(json_t *description) {
    const struct llvm_library *baseline = baseline_library();
    if (baseline)
        json_object_set_new(description, "baseline",
                            json_pack("{ss so ss}", "llvm", baseline->version, "path",
                                      json_text(baseline->path, -1), "build", baseline_build()));
}

void inherit_llvm(json_t *description, const json_t *other) {
    if (!json_object_get(description, "baseline"))
        json_object_set(description, "baseline", json_object_get(other, "baseline"));
    static const char *const keys[] = {"llvm",      "build",        "llvm_build",
                                       "llvm_path", "llvm_private", "plugins"};
    const bool has_one = described_major(description);
    for (size_t i = 0; i < G_N_ELEMENTS(keys) && !has_one; i++)
        json_object_set(description, keys[i], json_object_get(other, keys[i]));
}

const char *described_private_build(const json_t *description) {
    return flag_at(description, "llvm_private") ? text_at(description, "llvm_build") : "";
}

struct found_on assumed_llvm(const json_t *description) {
    const char *code_name = text_at(description, "build");
    return (struct found_on){*code_name ? described_major(description) : 0, code_name};
}

static void name_code(G_GNUC_UNUSED void *unused, GString *reply) {
    const coverage *probes = coverage_prepare(NULL);
    g_autofree char *name = probes ? coverage_build_name(probes) : NULL;
    g_string_append(reply, name ? name : "");
}

bool campaign_name_builds(const char *folder, const json_t *description, const char *code_name,
                          GError **error) {
    const struct found_on assumed = assumed_llvm(description);
    if (!assumed.major || (!code_name && *text_at(description, "llvm_build")))
        return true;
    if (code_name)
        return buckets_name_builds(folder, assumed, code_name, error);
    // In a child, as it keeps a copy of LLVM's code.
    struct child_result child = child_run(name_code, NULL, NAMING_SECONDS);
    const bool named =
        buckets_name_builds(folder, assumed, child.finished ? child.reply->str : "", error);
    child_result_clear(&child);
    return named;
}
