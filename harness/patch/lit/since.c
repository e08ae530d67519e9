#include "harness/patch/lit/since.h"

#include "harness/campaign/folder.h"
#include "harness/patch/lit/changed_functions.h"
#include "ir/case/directives.h"
#include "support/error.h"

#include <string.h>

#define GIT(folder, error, ...) git_output(folder, (const char *[]){__VA_ARGS__, NULL}, error)

// Without its last line end. The user's configuration is overridden and not hidden, because it
// may hold the safe.directory without which git refuses the checkout.
static char *git_output(const char *folder, const char *const *arguments, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "git", "-C", folder, "--no-optional-locks", "-c",
                            "core.quotePath=true", "-c", "diff.autoRefreshIndex=true", NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_autofree char *output = NULL, *messages = NULL;
    int status;
    if (!g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, &messages,
                      &status, error)) {
        g_prefix_error(error, "--since needs git: ");
        return NULL;
    }
    if (status != 0) {
        fail_with(error, "git %s failed in %s: %s", arguments[0], folder, g_strstrip(messages));
        return NULL;
    }
    if (g_str_has_suffix(output, "\n"))
        output[strlen(output) - 1] = '\0';
    return g_steal_pointer(&output);
}

static char *checkout_top(const char *folder, GError **error) {
    g_autoptr(GError) cause = NULL;
    char *top = GIT(folder, &cause, "rev-parse", "--show-toplevel");
    if (!top)
        fail_with(
            error, "%s%s",
            cause->domain == G_SPAWN_ERROR ? "" : "--since needs a git checkout: ", cause->message);
    return top;
}

static char *merge_base(const char *top, const char *revision, GError **error) {
    g_autofree char *object = GIT(top, NULL, "rev-parse", "--verify", "--end-of-options", revision);
    g_autofree char *peeled = g_strconcat(object ? object : "", "^{commit}", NULL);
    g_autofree char *commit = object && g_ascii_isxdigit(*object)
                                  ? GIT(top, NULL, "rev-parse", "--verify", peeled)
                                  : NULL;
    char *base = commit ? GIT(top, NULL, "merge-base", commit, "HEAD") : NULL;
    if (base)
        return base;
    g_autofree char *shallow = GIT(top, NULL, "rev-parse", "--is-shallow-repository");
    fail_with(error, "--since: '%s' %s in %s%s", revision,
              commit ? "has no merge base with HEAD" : "is not a known revision", top,
              g_strcmp0(shallow, "true") == 0
                  ? ", which is a shallow clone; `git fetch --unshallow` gets the rest"
                  : "");
    return NULL;
}

static char *unquoted(const char *path) {
    if (*path != '"')
        return g_strdup(path);
    g_autofree char *inner = g_strndup(path + 1, strlen(path) - 2);
    return g_strcompress(inner);
}

static bool is_source(const char *path) {
    return g_regex_match_simple("(^|/)(lib|include)/.*\\.(c|cpp|h|td|def|inc)$", path, G_REGEX_RAW,
                                0) &&
           !g_regex_match_simple("(^|/)test/", path, G_REGEX_RAW, 0);
}

// Builds and campaigns are often made inside the checkout, and hold files that look like tests.
static bool is_generated(const char *top, const char *path) {
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        g_autofree char *folder = g_strdup_printf("%s/%.*s", top, (int)(slash - path), path);
        g_autofree char *cache = g_build_filename(folder, "CMakeCache.txt", NULL);
        if (g_file_test(cache, G_FILE_TEST_EXISTS) || folder_is_campaign(folder))
            return true;
    }
    return false;
}

static char *blob_text(const char *top, const char *blob, GError **error) {
    g_autofree char *text = GIT(top, error, "cat-file", "blob", blob);
    if (!text)
        return NULL;
    g_autoptr(GBytes) raw = g_bytes_new(text, strlen(text));
    g_autoptr(GBytes) clean = source_clean(blob, raw, NULL);
    return clean ? source_text(clean) : g_strdup("");
}

// `old_blob` is NULL for a new file.
static bool add_file(checkout_changes *changes, const char *top, const char *path,
                     const char *old_blob, GError **error) {
    if (is_source(path))
        g_ptr_array_add(changes->sources, g_strdup(path));
    g_autofree char *whole_path = g_build_filename(top, path, NULL);
    if (!g_str_has_suffix(path, ".ll") || !g_file_test(whole_path, G_FILE_TEST_IS_REGULAR))
        return true;
    // A file that cannot be read is listed, so that the attempt to use it reports the cause.
    g_autoptr(GBytes) source = source_read(whole_path, NULL);
    if (source && !source_count_directives(source, "run"))
        return true;
    g_auto(GStrv) functions = NULL;
    if (source && old_blob) {
        g_autofree char *old_text = blob_text(top, old_blob, error);
        if (!old_text)
            return false;
        g_autofree char *new_text = source_text(source);
        functions = changed_functions(old_text, new_text);
        if (functions && !*functions)
            return true;
    }
    struct changed_test *test = g_new(struct changed_test, 1);
    *test = (struct changed_test){g_steal_pointer(&whole_path), g_steal_pointer(&functions)};
    g_ptr_array_add(changes->tests, test);
    return true;
}

static bool add_tracked(checkout_changes *changes, const char *top, GError **error) {
    g_autofree char *listing =
        GIT(top, error, "diff", "--raw", "--no-abbrev", "--no-color", "--no-ext-diff",
            "--no-textconv", "--find-renames", "-l1000", "--ignore-submodules", "-O/dev/null",
            "--diff-filter=d", changes->base, "--");
    if (!listing)
        return false;
    // Each is ":MODE MODE BLOB BLOB STATUS\t[OLD_PATH\t]PATH".
    g_auto(GStrv) lines = g_strsplit(listing, "\n", -1);
    for (GStrv line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, " ", 5);
        if (g_strv_length(fields) < 5 || !strchr(fields[4], '\t'))
            return fail_with(error, "git diff printed an unexpected line: %s", *line);
        g_autofree char *path = unquoted(strrchr(fields[4], '\t') + 1);
        if (!add_file(changes, top, path, strchr("MR", *fields[4]) ? fields[2] : NULL, error))
            return false;
    }
    return true;
}

static bool add_untracked(checkout_changes *changes, const char *top, GError **error) {
    g_autofree char *listing = GIT(top, error, "ls-files", "--others", "--exclude-standard");
    if (!listing)
        return false;
    g_auto(GStrv) lines = g_strsplit(listing, "\n", -1);
    for (GStrv line = lines; *line; line++) {
        g_autofree char *path = unquoted(*line);
        if (!is_generated(top, path) && !add_file(changes, top, path, NULL, error))
            return false;
    }
    return true;
}

static void changed_test_free(void *data) {
    struct changed_test *test = data;
    g_free(test->path);
    g_strfreev(test->functions);
    g_free(test);
}

static int compare_tests(const void *one, const void *other) {
    return strcmp((*(struct changed_test *const *)one)->path,
                  (*(struct changed_test *const *)other)->path);
}

static int compare_paths(const void *one, const void *other) {
    return strcmp(*(char *const *)one, *(char *const *)other);
}

checkout_changes *changes_since(const char *revision, const char *folder, GError **error) {
    g_autofree char *top = checkout_top(folder, error);
    char *base = top ? merge_base(top, revision, error) : NULL;
    if (!base)
        return NULL;
    g_autoptr(checkout_changes) changes = g_new(checkout_changes, 1);
    *changes = (checkout_changes){base, g_ptr_array_new_with_free_func(changed_test_free),
                                  g_ptr_array_new_with_free_func(g_free)};
    if (!add_tracked(changes, top, error) || !add_untracked(changes, top, error))
        return NULL;
    g_ptr_array_sort(changes->tests, compare_tests);
    g_ptr_array_sort(changes->sources, compare_paths);
    return g_steal_pointer(&changes);
}

void checkout_changes_free(checkout_changes *changes) {
    g_free(changes->base);
    g_ptr_array_unref(changes->tests);
    g_ptr_array_unref(changes->sources);
    g_free(changes);
}
