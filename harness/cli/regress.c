#include "harness/campaign/damage.h"
#include "harness/campaign/folder.h"
#include "harness/cli/cli.h"
#include "harness/regress/reach.h"
#include "harness/regress/suite.h"
#include "harness/triage/store/buckets.h"
#include "ir/case/directives.h"
#include "ir/libllvm/library.h"
#include "support/error.h"
#include "support/junit.h"
#include "support/pool.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

enum { REPLAY_SECONDS = 3600 }; // Each check has limits of its own.

static const char description[] =
    "Replays reproducers, and compares each verdict with the one that the file records for this\n"
    "version of LLVM. A PATH is a file, a folder of them, what `diverge reduce` wrote, a "
    "campaign,\n"
    "or one of its buckets as CAMPAIGN/findings/ID.\n"
    "\n"
    "Exits 1 if any has regressed or is new, else 2 if any could not be read or a PATH holds\n"
    "none, else 0.\n"
    "\n"
    "  diverge regress crashes --junit regress.xml\n"
    "  diverge regress --add campaign/findings/3f9c0a7be214 crashes\n"
    "  diverge regress --update crashes";

struct replaying {
    GPtrArray *paths;
    junit *results;
    unsigned counts[OUTCOME_COUNT];
};

// A bucket may be named by an alias, or by an id that has become one.
static char *resolve_bucket(const char *path) {
    g_autofree char *id = g_path_get_basename(path);
    g_autofree char *campaign = g_build_filename(path, "..", "..", NULL);
    g_autofree char *folder = g_canonicalize_filename(campaign, NULL);
    g_autoptr(GPtrArray) buckets = buckets_list(folder);
    const bucket *listed = bucket_with_id(buckets, id);
    return listed ? g_build_filename(folder, listed->path, NULL) : NULL;
}

// Exits unless the path's campaign, if it is one or lies in one, has a format that can be read.
static bool is_in_damaged_campaign(const char *path) {
    g_autoptr(GError) error = NULL;
    if (!check_campaign_formats(path, &error))
        cli_usage_error("%s", error->message);
    g_autofree char *campaign = enclosing_campaign(path);
    if (!campaign || g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;
    g_autoptr(json_t) marker = folder_describe(campaign, &error);
    if (!marker)
        complain("%s", error->message);
    return campaign_report_damaged_findings(campaign) || !marker;
}

static GPtrArray *collect(GStrv operands, unsigned count, bool *incomplete) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < count; i++) {
        *incomplete |= is_in_damaged_campaign(operands[i]);
        const bool missing = access(operands[i], F_OK) != 0 && errno != EACCES;
        g_autofree char *root = missing ? resolve_bucket(operands[i]) : g_strdup(operands[i]);
        if (!root)
            cli_usage_error("%s: no such file, folder or bucket", operands[i]);
        unsigned before = paths->len;
        suite_collect(root, paths);
        if (paths->len == before) {
            complain("%s holds no reproducers: check the path, or restore its .ll files", root);
            *incomplete = true;
        }
    }
    return paths;
}

static void replay_file(void *context, unsigned job, GString *reply) {
    const struct replaying *replaying = context;
    g_autofree char *detail = NULL;
    g_string_append_c(reply,
                      (char)suite_replay(replaying->paths->pdata[job], recheck_file, &detail));
    g_string_append(reply, detail);
}

static bool report_file(void *context, unsigned job, const struct child_result *child) {
    static const enum junit_outcome for_junit[OUTCOME_COUNT] = {
        [OUTCOME_REGRESSED] = JUNIT_FAILED,      [OUTCOME_NEW] = JUNIT_FAILED,
        [OUTCOME_FIXED] = JUNIT_PASSED,          [OUTCOME_PASSING] = JUNIT_PASSED,
        [OUTCOME_STILL_FAILING] = JUNIT_SKIPPED, [OUTCOME_FLAKY] = JUNIT_SKIPPED,
        [OUTCOME_SKIPPED] = JUNIT_SKIPPED,       [OUTCOME_ERROR] = JUNIT_ERROR,
    };
    struct replaying *replaying = context;
    enum outcome outcome = child->finished ? (enum outcome)child->reply->str[0] : OUTCOME_ERROR;
    const char *detail = child->finished ? child->reply->str + 1 : "the replay was killed";
    g_autofree char *name = one_line(replaying->paths->pdata[job]);
    printf("%-13s  %s: %s\n", outcome_name(outcome), name, detail);
    fflush(stdout);

    g_autofree char *message = g_strdup_printf("%s: %s", outcome_name(outcome), detail);
    junit_add(replaying->results, name, for_junit[outcome], message, NULL);
    replaying->counts[outcome]++;
    return true;
}

static int replay_all(GPtrArray *paths, unsigned jobs, const char *junit_path, bool incomplete) {
    g_autofree char *suite = g_strdup_printf("regress on LLVM %u", llvm_major());
    g_autoptr(junit) results = junit_new(suite);
    struct replaying replaying = {.paths = paths, .results = results};
    if (incomplete)
        junit_add(results, "inputs", JUNIT_ERROR, "a path is damaged, or holds no reproducers",
                  NULL);
    pool_run(paths->len, jobs, REPLAY_SECONDS, replay_file, report_file, &replaying);

    g_autofree char *llvm = llvm_label(llvm_loaded()->version, loaded_private_build());
    printf("LLVM %s: %u reproducer%s", llvm, paths->len, paths->len == 1 ? "" : "s");
    for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        if (replaying.counts[outcome])
            printf(", %u %s", replaying.counts[outcome], outcome_name(outcome));
    }
    putchar('\n');

    g_autoptr(GError) error = NULL;
    if (junit_path && !junit_write(results, junit_path, &error))
        cli_usage_error("%s", error->message);
    if (replaying.counts[OUTCOME_REGRESSED] || replaying.counts[OUTCOME_NEW])
        return EXIT_FINDING;
    return replaying.counts[OUTCOME_ERROR] ? EXIT_USAGE : EXIT_FINE;
}

typedef bool file_recorder(const char *path, char **summary, GError **error);

// Adds the files to `folder`, or with no folder changes them where they are.
static int record_all(GPtrArray *paths, const char *folder, file_recorder *record) {
    int status = EXIT_FINE;
    if (record == suite_rank)
        check_warm_up();
    for (unsigned i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_autofree char *summary = NULL;
        g_autoptr(GError) error = NULL;
        if (folder ? suite_add(path, folder, &summary, &error) : record(path, &summary, &error)) {
            printf("%s: %s\n", path, summary);
            fflush(stdout);
        } else {
            complain("%s", error->message);
            status = EXIT_USAGE;
        }
    }
    return status;
}

int command_regress(int argc, char **argv) {
    g_autofree char *junit_path = NULL;
    g_autofree char *jobs = NULL;
    gboolean add = false, update = false, rank = false;
    const GOptionEntry options[] = {
        {"junit", 0, 0, G_OPTION_ARG_FILENAME, &junit_path, "Also write JUnit XML", "FILE"},
        {"jobs", 'j', 0, G_OPTION_ARG_FILENAME, &jobs,
         "Files to replay at once (default: one a core)", "N"},
        {"add", 0, 0, G_OPTION_ARG_NONE, &add,
         "Copy the reproducers into the last PATH, with their verdict on every installed LLVM",
         NULL},
        {"update", 0, 0, G_OPTION_ARG_NONE, &update,
         "Record in each file its verdict on every installed LLVM", NULL},
        {"rank", 0, 0, G_OPTION_ARG_NONE, &rank,
         "Record in each file who can hit its bug, and write it as C where clang shows it", NULL},
        G_OPTION_ENTRY_NULL,
    };
    const struct command_line line = {.operands = "PATH...",
                                      .description = description,
                                      .options = options,
                                      .min_operands = 1,
                                      .max_operands = G_MAXUINT};
    g_auto(GStrv) operands = cli_parse(&line, argc, argv);
    unsigned count = g_strv_length(operands);
    if (add + update + rank + (junit_path != NULL) > 1)
        cli_usage_error("--add, --update, --rank and --junit exclude each other");
    if (add && (count < 2 || g_file_test(operands[count - 1], G_FILE_TEST_IS_REGULAR)))
        cli_usage_error("--add takes one or more findings, and then the folder to add them to");

    bool incomplete = false;
    g_autoptr(GPtrArray) paths = collect(operands, add ? count - 1 : count, &incomplete);
    const int status =
        add || update || rank
            ? record_all(paths, add ? operands[count - 1] : NULL, rank ? suite_rank : suite_update)
            : replay_all(paths, cli_jobs(jobs), junit_path, incomplete);
    return status == EXIT_FINE && incomplete ? EXIT_USAGE : status;
}
