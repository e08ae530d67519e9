#include "harness/regress/suite.h"

#include "harness/regress/reach.h"
#include "harness/triage/reproducer/verdicts.h"
#include "harness/triage/store/store.h"
#include "harness/triage/suspect.h"
#include "ir/case/directives.h"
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
    if (g_str_equal(name, "test.ll") || g_str_equal(name, "original.ll") ||
        g_str_equal(name, NATIVE_STEM ".ll") || g_str_equal(name, WIDER_FILE))
        return !has_neighbour(folder, "repro.sh");
    if (g_str_has_suffix(folder, "/" PENDING) || g_str_has_suffix(folder, "/" GUESSED))
        return !has_neighbour(folder, "../origin");
    return true;
}

void suite_collect(const char *root, GPtrArray *paths) {
    // Of a campaign's folder, only the findings.
    g_autofree char *findings = g_build_filename(root, "findings", NULL);
    const bool is_campaign =
        has_neighbour(findings, "origin") ||
        (has_neighbour(root, "campaign.json") && has_neighbour(root, "corpus"));
    if (!is_campaign || has_neighbour(root, "findings"))
        collect_files(is_campaign ? findings : root, is_reproducer, paths);
}

struct runs {
    file_checker *run;
    unsigned count, failures;
    recheck *telling; // A failure if there was one.
};

static void run_once(struct runs *runs, const char *path) {
    g_autoptr(recheck) checked = runs->run(path, llvm_loaded());
    bool failed = verdict_is_finding(checked->verdict);
    runs->count++;
    runs->failures += failed;
    if (!runs->telling || (failed && runs->failures == 1)) {
        recheck_free(runs->telling);
        runs->telling = g_steal_pointer(&checked);
    }
}

// Runs the file again only where the first run differs from the record.
static enum outcome judge(const char *path, GBytes *source, struct record record,
                          struct runs *runs) {
    const enum verdict recorded = record.verdict;
    bool has_record = record.source != RECORD_NONE;
    bool was_failing = has_record && verdict_is_finding(recorded);
    bool was_right = has_record && recorded == VERDICT_AGREE;
    bool flaky = recorded_as_flaky(source);
    unsigned confirming = flaky ? FLAKY_CONFIRMING_RUNS : CONFIRMING_RUNS;

    run_once(runs, path);
    enum verdict verdict = runs->telling->verdict;
    // This very LLVM once read the file, so it is damaged, and not from a newer one.
    bool damaged = verdict == VERDICT_INVALID_INPUT && record.source == RECORD_OWN &&
                   (was_failing || was_right);
    if (damaged || runs->telling->broken)
        return OUTCOME_ERROR;
    if (!verdict_is_decisive(verdict))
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
    while (verdict == VERDICT_WRONG_CODE && !runs->telling->is_violation &&
           runs->count < confirming)
        run_once(runs, path);
    bool convincing = flaky ? runs->failures == runs->count : 2 * runs->failures > runs->count;
    return convincing ? OUTCOME_REGRESSED : OUTCOME_FLAKY;
}

enum outcome suite_replay(const char *path, file_checker *run, char **detail) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) source = source_read(path, &error);
    if (!source) {
        *detail = one_line(error->message);
        return OUTCOME_ERROR;
    }
    struct runs runs = {.run = run};
    const struct record record = recorded_verdict(source, llvm_major(), loaded_private_build());
    enum outcome outcome = judge(path, source, record, &runs);
    g_autoptr(recheck) checked = runs.telling;

    g_autoptr(GString) line = g_string_new(verdict_name(checked->verdict));
    if (record.source != RECORD_NONE && record.verdict != checked->verdict) {
        g_string_append_printf(line, ", was %s", verdict_name(record.verdict));
        if (record.source != RECORD_OWN)
            g_string_append_printf(line, " on %s LLVM %u",
                                   record.source == RECORD_OF_INSTALLED ? "the installed"
                                                                        : "another build of",
                                   llvm_major());
    }
    if (outcome == OUTCOME_SKIPPED && checked->verdict == VERDICT_INVALID_INPUT)
        g_string_append(line, ", perhaps meant for a newer LLVM");
    if (runs.failures && runs.failures < runs.count)
        g_string_append_printf(line, ", in %u of %u runs", runs.failures, runs.count);
    if (*checked->reason && outcome != OUTCOME_STILL_FAILING)
        g_string_append_printf(line, ": %s", checked->reason);
    *detail = one_line(line->str);
    return outcome;
}

static char *table_summary(const GArray *table) {
    GString *summary = g_string_new(NULL);
    for (unsigned i = 0; i < table->len; i++) {
        const struct version_row *row = &g_array_index(table, struct version_row, i);
        g_string_append_printf(summary, "%s%s%d %s%s", i ? ", " : "",
                               *row->build ? "this build of " : "", (int)row->major,
                               verdict_name(row->verdict), row->flaky ? " (flaky)" : "");
    }
    return g_string_free(summary, false);
}

static bool write_recorded(const char *path, GBytes *source, const GArray *table, bool crlf,
                           GError **error) {
    g_autoptr(GBytes) recorded = record_verdicts(source, table);
    g_autoptr(GString) text =
        g_string_new_len(g_bytes_get_data(recorded, NULL), (gssize)g_bytes_get_size(recorded));
    if (crlf)
        g_string_replace(text, "\n", "\r\n", 0);
    return write_file(path, text->str, (gssize)text->len, error);
}

// NULL where no installed LLVM can judge the case.
static GArray *judged_table(const char *path, GBytes *source, GError **error) {
    g_autoptr(GArray) table = version_table(source, NULL);
    for (unsigned i = 0; i < table->len; i++) {
        if (verdict_is_decisive(g_array_index(table, struct version_row, i).verdict))
            return g_steal_pointer(&table);
    }
    const struct version_row *newest = &g_array_index(table, struct version_row, table->len - 1);
    fail_with(error, "%s: no installed LLVM can judge it (%s: %s)", path,
              verdict_name(newest->verdict), newest->reason);
    return NULL;
}

// A machine without the CPU that a case needs must not wipe out what a better one recorded.
static void keep_better_records(GArray *table, GBytes *source) {
    for (unsigned i = table->len; i-- > 0;) {
        const struct version_row *row = &g_array_index(table, struct version_row, i);
        if (row->verdict == VERDICT_UNSUPPORTED &&
            recorded_verdict(source, (unsigned)row->major, row->build).source == RECORD_OWN)
            g_array_remove_index(table, i);
    }
}

bool is_plain_ir_text(GBytes *source, const char *raw) {
    return !source_is_bitcode(source) && !g_str_has_prefix(raw, "\x1f\x8b") &&
           !g_regex_match_simple("^[ \\t]*(```|~~~)", raw, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

bool suite_update(const char *path, char **summary, GError **error) {
    g_autoptr(GBytes) source = source_read(path, error);
    if (!source)
        return false;
    g_autofree char *raw = NULL;
    if (!g_file_get_contents(path, &raw, NULL, error))
        return false;
    if (!is_plain_ir_text(source, raw))
        return fail_with(
            error, "%s: only plain IR text can hold verdicts; --add makes a copy that is", path);
    g_autoptr(GArray) table = judged_table(path, source, error);
    if (!table)
        return false;
    keep_better_records(table, source);
    *summary = table_summary(table);
    return write_recorded(path, source, table, strstr(raw, "\r\n"), error);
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

// The one among `paths` that has this case's bucket or its text, or NULL.
static char *find_twin(const GPtrArray *paths, GBytes *source) {
    g_autofree char *id = source_directive(source, "bucket");
    g_autoptr(GBytes) bare = without_directives(source, RECORD_KEYS);
    for (unsigned i = 0; i < paths->len; i++) {
        g_autoptr(GBytes) other =
            source_has_ir_extension(paths->pdata[i]) ? source_read(paths->pdata[i], NULL) : NULL;
        if (!other)
            continue;
        g_autofree char *other_id = source_directive(other, "bucket");
        g_autoptr(GBytes) other_bare = without_directives(other, RECORD_KEYS);
        if ((id && g_strcmp0(id, other_id) == 0) || g_bytes_equal(bare, other_bare))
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
    g_autoptr(GPtrArray) neighbours = read_folder(folder, error);
    if (!neighbours)
        return false;
    g_autofree char *twin = find_twin(neighbours, source);
    if (twin) {
        *summary = g_strdup_printf("already there as %s", twin);
        return true;
    }
    g_autoptr(GArray) table = judged_table(path, source, error);
    if (!table)
        return false;

    g_autofree char *name = entry_name(path, source);
    g_autofree char *target = g_strdup_printf("%s/%s.ll", folder, name);
    for (unsigned number = 2; g_file_test(target, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
         number++) {
        g_free(target);
        target = g_strdup_printf("%s/%s-%u.ll", folder, name, number);
    }
    g_autofree char *verdicts = table_summary(table);
    *summary = g_strdup_printf("added as %s (%s)", target, verdicts);
    return write_recorded(target, source, table, false, error) &&
           copy_c_program(path, target, error);
}
