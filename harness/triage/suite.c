#include "harness/triage/suite.h"

#include "harness/triage/directives.h"
#include "harness/triage/entry.h"
#include "harness/triage/replay.h"
#include "harness/triage/store.h"
#include "harness/triage/suspect.h"
#include "harness/triage/verdicts.h"
#include "support/error.h"

#include <string.h>

// A result that differs from the record is run this many times in all before it is believed.
enum { CONFIRMING_RUNS = 7, FLAKY_CONFIRMING_RUNS = 16, NAME_LENGTH = 60 };

const char *outcome_name(enum outcome outcome) {
    static const char *const names[] = {
#define X(id, name) name,
        OUTCOMES(X)
#undef X
    };
    return names[outcome];
}

static bool has_neighbour(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool is_reproducer(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    if (!source_has_ir_extension(path) || name[0] == '.')
        return false;
    if (g_str_equal(name, "test.ll") || g_str_equal(name, "original.ll"))
        return !has_neighbour(folder, "repro.sh");
    if (g_str_has_suffix(folder, "/" PENDING) || g_str_has_suffix(folder, "/" DOUBTS))
        return !has_neighbour(folder, "../origin");
    return true;
}

void suite_collect(const char *root, GPtrArray *paths) {
    // Of a campaign's folder, only the findings.
    g_autofree char *findings = g_build_filename(root, "findings", NULL);
    collect_files(has_neighbour(findings, "origin") ? findings : root, is_reproducer, paths);
}

struct runs {
    replayer *run;
    unsigned count, failures;
    json_t *telling; // A failure if there was one.
};

static void run_once(struct runs *runs, const char *path) {
    json_t *replayed = runs->run(path, llvm_loaded());
    bool failed = verdict_is_finding(replayed_verdict(replayed));
    runs->count++;
    runs->failures += failed;
    if (!runs->telling || (failed && runs->failures == 1)) {
        json_decref(runs->telling);
        runs->telling = json_incref(replayed);
    }
    json_decref(replayed);
}

// Runs the file again only where the first run differs from the record.
static enum outcome judge(const char *path, GBytes *source, struct runs *runs) {
    enum verdict recorded;
    bool has_record = recorded_verdict(source, llvm_major(), &recorded);
    bool was_failing = has_record && verdict_is_finding(recorded);
    bool was_right = has_record && recorded == VERDICT_AGREE;
    bool flaky = recorded_as_flaky(source);
    unsigned confirming = flaky ? FLAKY_CONFIRMING_RUNS : CONFIRMING_RUNS;

    run_once(runs, path);
    enum verdict verdict = replayed_verdict(runs->telling);
    // This very LLVM once read the file, so it is damaged, and not from a newer one.
    bool damaged = verdict == VERDICT_INVALID_INPUT && (was_failing || was_right);
    if (damaged || entry_flag(runs->telling, "broken"))
        return OUTCOME_ERROR;
    if (verdict != VERDICT_AGREE && !verdict_is_finding(verdict))
        return OUTCOME_SKIPPED;
    if (was_failing) {
        while (!runs->failures && runs->count < confirming && recorded == VERDICT_WRONG_CODE)
            run_once(runs, path);
        return runs->failures ? OUTCOME_STILL_FAILING : OUTCOME_FIXED;
    }
    if (verdict == VERDICT_AGREE)
        return OUTCOME_PASSING;
    if (!was_right)
        return OUTCOME_NEW;

    // The record may come from lucky runs. It is unlikely to if most runs fail now; of a file known
    // to be flaky, all must.
    while (verdict == VERDICT_WRONG_CODE && runs->count < confirming)
        run_once(runs, path);
    bool convincing = flaky ? runs->failures == runs->count : 2 * runs->failures > runs->count;
    return convincing ? OUTCOME_REGRESSED : OUTCOME_FLAKY;
}

enum outcome suite_replay(const char *path, replayer *run, char **detail) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) source = source_read(path, &error);
    if (!source) {
        *detail = one_line(error->message);
        return OUTCOME_ERROR;
    }
    struct runs runs = {.run = run};
    enum outcome outcome = judge(path, source, &runs);
    g_autoptr(json_t) replayed = runs.telling;

    g_autoptr(GString) line = g_string_new(entry_text(replayed, "verdict"));
    enum verdict recorded;
    if (recorded_verdict(source, llvm_major(), &recorded) && recorded != replayed_verdict(replayed))
        g_string_append_printf(line, ", was %s", verdict_name(recorded));
    if (outcome == OUTCOME_SKIPPED && replayed_verdict(replayed) == VERDICT_INVALID_INPUT)
        g_string_append(line, ", perhaps meant for a newer LLVM");
    if (runs.failures && runs.failures < runs.count)
        g_string_append_printf(line, ", in %u of %u runs", runs.failures, runs.count);
    if (*entry_text(replayed, "reason") && outcome != OUTCOME_STILL_FAILING)
        g_string_append_printf(line, ": %s", entry_text(replayed, "reason"));
    *detail = one_line(line->str);
    return outcome;
}

static char *table_summary(const json_t *table) {
    GString *summary = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(table); i++) {
        const json_t *row = json_array_get(table, i);
        g_string_append_printf(summary, "%s%d %s%s", i ? ", " : "", (int)entry_number(row, "major"),
                               entry_text(row, "verdict"),
                               entry_flag(row, "flaky") ? " (flaky)" : "");
    }
    return g_string_free(summary, false);
}

static bool write_recorded(const char *path, GBytes *source, const json_t *table, GError **error) {
    g_autoptr(GBytes) recorded = record_verdicts(source, table);
    return write_file(path, g_bytes_get_data(recorded, NULL), (gssize)g_bytes_get_size(recorded),
                      error);
}

// NULL where no installed LLVM can judge the case.
static json_t *judged_table(const char *path, GBytes *source, GError **error) {
    g_autoptr(json_t) table = version_table(source, NULL, error);
    for (size_t i = 0; i < json_array_size(table); i++) {
        enum verdict verdict = replayed_verdict(json_array_get(table, i));
        if (verdict == VERDICT_AGREE || verdict_is_finding(verdict))
            return g_steal_pointer(&table);
    }
    if (table) {
        const json_t *newest = json_array_get(table, json_array_size(table) - 1);
        fail_with(error, "%s: no installed LLVM can judge it (%s: %s)", path,
                  entry_text(newest, "verdict"), entry_text(newest, "reason"));
    }
    return NULL;
}

// A machine without the CPU that a case needs must not wipe out what a better one recorded.
static void keep_better_records(json_t *table, GBytes *source) {
    for (size_t i = json_array_size(table); i-- > 0;) {
        const json_t *row = json_array_get(table, i);
        enum verdict recorded;
        if (replayed_verdict(row) == VERDICT_UNSUPPORTED &&
            recorded_verdict(source, (unsigned)entry_number(row, "major"), &recorded))
            json_array_remove(table, i);
    }
}

bool suite_update(const char *path, char **summary, GError **error) {
    g_autoptr(GBytes) source = source_read(path, error);
    if (!source)
        return false;
    g_autofree char *lowered = g_ascii_strdown(path, -1);
    if (source_is_bitcode(source) || g_str_has_suffix(lowered, ".gz"))
        return fail_with(error, "%s: only plain text can hold verdicts; --add makes a copy that is",
                         path);
    g_autoptr(json_t) table = judged_table(path, source, error);
    if (!table)
        return false;
    keep_better_records(table, source);
    *summary = table_summary(table);
    return write_recorded(path, source, table, error);
}

// From the title, or else from the file's name or its folder's.
static char *entry_name(const char *path, GBytes *source) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *words = source_directive(source, "title");
    if (!words) {
        g_autofree char *folder = g_path_get_dirname(absolute);
        words = g_path_get_basename(g_str_has_suffix(absolute, "/repro.ll") ? folder : absolute);
    }
    g_autofree char *lowered = g_ascii_strdown(words, -1);
    g_auto(GStrv) parts =
        g_regex_split_simple("\\.(?:ll|bc)(?:\\.gz)?$|[^a-z0-9_]+", lowered, G_REGEX_RAW, 0);
    GString *name = g_string_new(NULL);
    for (GStrv part = parts; *part && name->len < NAME_LENGTH; part++) {
        if (**part)
            g_string_append_printf(name, "%s%.*s", name->len ? "-" : "", NAME_LENGTH, *part);
    }
    return g_string_free(name->len ? name : g_string_assign(name, "case"), false);
}

// The file in `folder` that has this case's bucket or its text, or NULL.
static char *find_twin(const char *folder, GBytes *source) {
    g_autofree char *bucket = source_directive(source, "bucket");
    g_autoptr(GBytes) bare = without_directives(source, "llvm-\\d+");
    g_autoptr(GPtrArray) paths = list_folder(folder);
    for (unsigned i = 0; i < paths->len; i++) {
        g_autoptr(GBytes) other =
            source_has_ir_extension(paths->pdata[i]) ? source_read(paths->pdata[i], NULL) : NULL;
        if (!other)
            continue;
        g_autofree char *other_bucket = source_directive(other, "bucket");
        g_autoptr(GBytes) other_bare = without_directives(other, "llvm-\\d+");
        if ((bucket && g_strcmp0(bucket, other_bucket) == 0) || g_bytes_equal(bare, other_bare))
            return g_strdup(paths->pdata[i]);
    }
    return NULL;
}

bool suite_add(const char *path, const char *folder, char **summary, GError **error) {
    g_autoptr(GBytes) read = source_read(path, error);
    if (!read)
        return false;
    g_autoptr(GBytes) source = source_is_bitcode(read) ? printed_case(read) : g_bytes_ref(read);
    if (!source)
        return fail_with(error, "%s: LLVM %u cannot read this bitcode", path, llvm_major());
    g_autofree char *twin = find_twin(folder, source);
    if (twin) {
        *summary = g_strdup_printf("already there as %s", twin);
        return true;
    }
    g_autoptr(json_t) table = judged_table(path, source, error);
    if (!table)
        return false;

    g_autofree char *name = entry_name(path, source);
    g_autofree char *target = g_strdup_printf("%s/%s.ll", folder, name);
    for (unsigned number = 2; g_file_test(target, G_FILE_TEST_EXISTS); number++) {
        g_free(target);
        target = g_strdup_printf("%s/%s-%u.ll", folder, name, number);
    }
    g_autofree char *verdicts = table_summary(table);
    *summary = g_strdup_printf("added as %s (%s)", target, verdicts);
    return write_recorded(target, source, table, error);
}
