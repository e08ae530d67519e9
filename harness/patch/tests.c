#include "harness/patch/tests.h"

#include "harness/import/run_lines.h"
#include "harness/patch/lit/since.h"
#include "harness/patch/lit/subset.h"
#include "ir/case/directives.h"
#include "oracles/check/check.h"
#include "support/error.h"
#include "support/files.h"

static void patch_test_free(void *element) {
    struct patch_test *test = element;
    g_free(test->path);
    g_bytes_unref(test->text);
    g_bytes_unref(test->changed_part);
    g_free(test);
}

// Why the text is not a valid module, or NULL.
static char *complaint_about(const char *path, GBytes *text) {
    struct check_options options = check_defaults();
    options.last_stage = STAGE_VERIFY;
    g_autoptr(check_result) result = check_source(path, text, &options);
    return result->verdict == VERDICT_INVALID_INPUT ? g_strdup(result->reason) : NULL;
}

static char *obstacle_to(const struct run_request *request, bool has_passes) {
    for (unsigned key = 0; key <= WHOLE_REQUEST; key++) {
        if (request->obstacles[key] && !(has_passes && key == KEY_PASSES))
            return g_strdup(request->obstacles[key]);
    }
    return request->has_llc && request->is_foreign
               ? g_strdup_printf("it compiles for %s, and diverge only for x86-64", request->target)
               : NULL;
}

// Notes each RUN line that cannot be followed. Returns whether there is something to run.
static bool note_run_lines(patch_tests *found, const char *path, GBytes *text, bool has_passes) {
    g_autoptr(GPtrArray) requests = run_requests(text);
    bool can_run = !requests->len || has_passes;
    for (unsigned i = 0; i < requests->len; i++) {
        const struct run_request *request = requests->pdata[i];
        g_autofree char *obstacle = obstacle_to(request, has_passes);
        g_autoptr(GError) error = NULL;
        if (!obstacle && !has_passes && !check_config(&request->config, &error))
            obstacle = g_strdup(error->message);
        if (obstacle)
            g_ptr_array_add(found->notes,
                            g_strdup_printf("%s:%u: this RUN line cannot be followed: %s", path,
                                            request->line, obstacle));
        can_run |= !obstacle;
    }
    return can_run;
}

// Fails only on a file that cannot be read, or that `is_named` and is no IR.
static bool add_test(patch_tests *found, const char *path, GStrv functions, bool is_named,
                     bool has_passes, GError **error) {
    g_autoptr(GBytes) text = source_read(path, error);
    if (!text)
        return false;
    g_autoptr(GBytes) part = functions ? test_with_only(text, functions) : NULL;
    g_autofree char *complaint = complaint_about(path, part ? part : text);
    if (complaint && part) {
        g_clear_pointer(&part, g_bytes_unref);
        g_free(complaint);
        complaint = complaint_about(path, text);
    }
    if (complaint && is_named)
        return fail_with(error, "%s", complaint);
    if (complaint) {
        g_ptr_array_add(found->notes, g_steal_pointer(&complaint));
    } else if (note_run_lines(found, path, text, has_passes)) {
        const struct patch_test test = {g_strdup(path), g_steal_pointer(&text),
                                        g_steal_pointer(&part)};
        g_ptr_array_add(found->tests, g_memdup2(&test, sizeof test));
    }
    return true;
}

static bool add_named_tests(patch_tests *found, const char *root, bool has_passes, GError **error) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    collect_files(root, source_has_ir_extension, paths);
    if (!paths->len)
        return fail_with(error, "%s holds no .ll or .bc file", root);
    for (unsigned i = 0; i < paths->len; i++) {
        if (!add_test(found, paths->pdata[i], NULL, g_str_equal(paths->pdata[i], root), has_passes,
                      error))
            return false;
    }
    return true;
}

static bool add_changed_tests(patch_tests *found, const char *since, bool has_passes,
                              GError **error) {
    g_autoptr(checkout_changes) changes = changes_since(since, ".", error);
    if (!changes)
        return false;
    for (unsigned i = 0; i < changes->tests->len; i++) {
        const struct changed_test *test = changes->tests->pdata[i];
        if (!add_test(found, test->path, test->functions, false, has_passes, error))
            return false;
    }
    if (!changes->tests->len)
        g_ptr_array_add(found->notes, g_strdup_printf("no .ll test has changed since %s", since));
    return true;
}

patch_tests *patch_tests_find(GStrv paths, const char *since, bool has_passes, GError **error) {
    g_autoptr(patch_tests) found = g_new(patch_tests, 1);
    *found = (patch_tests){g_ptr_array_new_with_free_func(patch_test_free),
                           g_ptr_array_new_with_free_func(g_free)};
    for (char **path = paths; *path; path++) {
        if (!add_named_tests(found, *path, has_passes, error))
            return NULL;
    }
    if (*paths && !found->tests->len) {
        fail_with(error, "none of the tests can be run: %s", (char *)found->notes->pdata[0]);
        return NULL;
    }
    return !since || add_changed_tests(found, since, has_passes, error) ? g_steal_pointer(&found)
                                                                        : NULL;
}

void patch_tests_free(patch_tests *found) {
    g_ptr_array_unref(found->tests);
    g_ptr_array_unref(found->notes);
    g_free(found);
}

GStrv patch_tests_as_seeds(const patch_tests *found, const char *scratch, GError **error) {
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (unsigned i = 0; i < found->tests->len; i++) {
        const struct patch_test *test = found->tests->pdata[i];
        g_autofree char *path = g_strdup_printf("%s/%u.ll", scratch, i);
        if (!write_bytes(path, test->changed_part ? test->changed_part : test->text, error))
            return NULL;
        g_strv_builder_add(paths, path);
    }
    return g_strv_builder_end(paths);
}

static unsigned nearness_of_run(const struct config *config, const struct config *reduced) {
    return 4 * (strstr(config->passes, reduced->passes) != NULL) +
           (strstr(config->features, reduced->features) != NULL) +
           g_str_equal(config->cpu, reduced->cpu) + (strstr(config->flags, reduced->flags) != NULL);
}

static unsigned count_shared_words(GBytes *test, GStrv words) {
    g_autofree char *text = source_text(test);
    unsigned count = 0;
    for (char **word = words; *word; word++)
        count += strstr(text, *word) != NULL;
    return count;
}

const struct patch_test *patch_test_behind(const patch_tests *found, GBytes *reproducer,
                                           unsigned *run_line) {
    struct case_header header;
    if (!source_header("reproducer", reproducer, &header, NULL))
        return NULL;
    g_autofree char *text = source_text(reproducer);
    g_auto(GStrv) words = g_regex_split_simple("(?:[%;]\\S*|[^\\w.])+", text, G_REGEX_RAW, 0);
    const struct patch_test *best = NULL;
    uint64_t best_score = 0;
    for (unsigned i = 0; i < found->tests->len; i++) {
        const struct patch_test *test = found->tests->pdata[i];
        const unsigned shared = count_shared_words(test->text, words);
        g_autoptr(GPtrArray) requests = run_requests(test->text);
        for (unsigned k = 0; k < requests->len; k++) {
            const struct run_request *request = requests->pdata[k];
            const uint64_t score =
                (uint64_t)nearness_of_run(&request->config, &header.config) << 32 | shared;
            if (score <= best_score)
                continue;
            best = test;
            best_score = score;
            *run_line = request->line;
        }
    }
    return best;
}
