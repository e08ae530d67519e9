#include "harness/cli/cli.h"

#include "harness/import/import.h"
#include "oracles/explain.h"
#include "oracles/native/processor.h"
#include "support/files.h"
#include "support/pool.h"

#include <stdio.h>

#define INDENT "  "

enum key { KEY_PASSES, KEY_CODEGEN, KEY_CPU, KEY_FEATURES, KEY_FLAGS, KEY_COUNT };

static const char *const key_names[KEY_COUNT] = {"passes", "codegen", "cpu", "features", "flags"};

// The module as written comes first: its verdict stands unless a later row has a finding.
static const char *const default_matrix[] = {
    "passes=none codegen=O0",
    "passes=none codegen=O2",
    "passes=default<O1> codegen=O1",
    "passes=default<O2> codegen=O2",
    "passes=default<O3> codegen=O3 cpu=x86-64-v3",
};

struct session {
    GPtrArray *paths;
    GBytes *standard_input;
    GError *input_error;
    char *settings[KEY_COUNT]; // From the command line.
    gboolean json;
    unsigned counts[KIND_ERROR + 1];
};

struct outcome {
    check_result *result; // NULL where nothing could be checked.
    enum verdict verdict; // Only then.
    char *reason;         // Likewise.
    char *function;
    GPtrArray *notes;
};

// Returns whether the command line sets anything.
static bool apply_settings(const struct session *session, struct config *config) {
    bool any = false;
    for (enum key key = 0; key < KEY_COUNT; key++) {
        g_autoptr(GError) error = NULL;
        if (session->settings[key] &&
            !config_set(config, key_names[key], session->settings[key], &error))
            cli_usage_error("%s", error->message);
        any |= session->settings[key] != NULL;
    }
    return any;
}

static bool ends_the_search(const check_result *result) {
    return verdict_is_finding(result->verdict) || result->verdict == VERDICT_INVALID_INPUT;
}

static check_result *check_matrix(const char *name, GBytes *source) {
    struct check_options options = check_defaults();
    g_autoptr(check_result) first = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(default_matrix); i++) {
        struct config config = config_default();
        config_parse(&config, default_matrix[i], NULL);
        g_autofree char *missing = missing_host_feature(config.cpu, "");
        if (missing)
            config_set(&config, "cpu", "", NULL);
        options.config = &config;
        g_autoptr(check_result) result = check_source(name, source, &options);
        if (ends_the_search(result) || result->stage < STAGE_OPTIMIZE)
            return g_steal_pointer(&result);
        if (!first)
            first = g_steal_pointer(&result);
        // The other rows can then only crash the compiler, and need not wait for the interpreter.
        if (first->verdict != VERDICT_AGREE && first->verdict != VERDICT_UNSUPPORTED)
            options.limits.steps = 1;
    }
    return g_steal_pointer(&first);
}

static check_result *check_case(const struct session *session, const char *name, GBytes *source) {
    struct case_header header;
    const bool readable = source_header(name, source, &header, NULL);
    if (!apply_settings(session, &header.config) && readable && !header.has_config)
        return check_matrix(name, source);
    struct check_options options = check_defaults();
    options.config = &header.config;
    check_result *result = check_source(name, source, &options);

    // A mistake in the configuration is one even where the case does not get that far.
    g_autoptr(GError) error = NULL;
    if (result->stage < STAGE_CODEGEN && !ends_the_search(result) &&
        !check_config(&header.config, &error)) {
        g_free(result->reason);
        result->verdict = VERDICT_INVALID_INPUT;
        result->reason = g_strdup(error->message);
    }
    return result;
}

static void check_imported(const struct session *session, const char *name,
                           const import_result *imported, struct outcome *outcome) {
    outcome->verdict = imported->verdict;
    outcome->reason = g_strdup(imported->detail);
    for (unsigned i = 0; i < imported->notes->len; i++)
        g_ptr_array_add(outcome->notes, g_strdup(imported->notes->pdata[i]));
    if (imported->functions_run < imported->functions && imported->runnable)
        g_ptr_array_add(outcome->notes,
                        g_strdup_printf("%u of %u functions can be run; the rest are only compiled",
                                        imported->functions_run, imported->functions));
    for (unsigned i = 0; i < imported->cases->len; i++) {
        const struct imported_case *next = imported->cases->pdata[i];
        g_autoptr(check_result) result = check_case(session, name, next->source);
        const bool final = ends_the_search(result);
        const bool better = !outcome->result || (outcome->result->verdict != VERDICT_AGREE &&
                                                 result->verdict == VERDICT_AGREE);
        if (final || (better && !next->compile_only)) {
            check_result_free(outcome->result);
            g_free(outcome->function);
            outcome->function = g_strdup(result->verdict == VERDICT_AGREE ? NULL : next->function);
            outcome->result = g_steal_pointer(&result);
        }
        if (final)
            return;
    }
}

static void check_file(const struct session *session, const char *path, struct outcome *outcome) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) source = NULL;
    if (strcmp(path, "-") != 0)
        source = source_read(path, &error);
    else if (session->standard_input)
        source = g_bytes_ref(session->standard_input);
    if (!source) {
        outcome->verdict = VERDICT_INVALID_INPUT;
        outcome->reason = g_strdup((error ? error : session->input_error)->message);
        return;
    }
    g_autoptr(import_result) imported = import_source(path, source, IMPORT_TO_CHECK);
    if (imported->unchanged ||
        (!imported->cases->len && imported->verdict == VERDICT_INVALID_INPUT))
        outcome->result = check_case(session, path, source);
    else
        check_imported(session, path, imported, outcome);
}

static void append_json(GString *out, const char *path, const struct outcome *outcome) {
    g_autoptr(json_t) object = json_pack("{s:o}", "file", json_text(path, -1));
    json_object_update_new(object, outcome->result
                                       ? result_to_json(outcome->result)
                                       : json_pack("{s:s, s:o}", "verdict",
                                                   verdict_name(outcome->verdict), "reason",
                                                   json_text(outcome->reason, -1)));
    if (outcome->function)
        json_object_set_new(object, "function", json_text(outcome->function, -1));
    if (outcome->notes && outcome->notes->len) {
        json_t *notes = json_array();
        for (unsigned i = 0; i < outcome->notes->len; i++)
            json_array_append_new(notes, json_text(outcome->notes->pdata[i], -1));
        json_object_set_new(object, "notes", notes);
    }
    g_autofree char *line = json_dumps(object, 0);
    g_string_append_printf(out, "%s\n", line);
}

static void append_text(GString *out, const char *path, const struct outcome *outcome) {
    g_string_append_printf(out, "%s: %s\n", path, verdict_name(outcome->verdict));
    if (outcome->function)
        g_string_append_printf(out, INDENT "function: @%s\n", outcome->function);
    g_autofree char *details = outcome->result ? explain_result(outcome->result, INDENT)
                                               : g_strconcat(INDENT, outcome->reason, "\n", NULL);
    g_string_append(out, details);
    for (unsigned i = 0; outcome->notes && i < outcome->notes->len; i++)
        g_string_append_printf(out, INDENT "note: %s\n", (const char *)outcome->notes->pdata[i]);
}

// A reply is the verdict in one byte, and then what to print.
static void append_reply(const struct session *session, const char *path,
                         const struct outcome *outcome, GString *reply) {
    g_string_append_c(reply, (char)outcome->verdict);
    (session->json ? append_json : append_text)(reply, path, outcome);
}

static void work(void *context, unsigned job, GString *reply) {
    const struct session *session = context;
    struct outcome outcome = {.notes = g_ptr_array_new()};
    check_file(session, session->paths->pdata[job], &outcome);
    if (outcome.result)
        outcome.verdict = outcome.result->verdict;
    append_reply(session, session->paths->pdata[job], &outcome, reply);
}

static bool show(void *context, unsigned job, const struct child_result *child) {
    struct session *session = context;
    g_autoptr(GString) reply = g_string_new(NULL);
    if (child->finished) {
        g_string_append_len(reply, child->reply->str, (gssize)child->reply->len);
    } else {
        const struct outcome lost = {.verdict = VERDICT_TOO_LONG,
                                     .reason = (char *)"the check was stopped before it ended"};
        append_reply(session, session->paths->pdata[job], &lost, reply);
    }
    session->counts[verdict_kind((enum verdict)reply->str[0])]++;
    fwrite(reply->str + 1, 1, reply->len - 1, stdout);
    fflush(stdout);
    return true;
}

static void collect_inputs(struct session *session, GStrv operands) {
    for (char **operand = operands; *operand; operand++) {
        const unsigned before = session->paths->len;
        if (strcmp(*operand, "-") != 0) {
            collect_files(*operand, source_has_ir_extension, session->paths);
        } else {
            g_ptr_array_add(session->paths, g_strdup("-"));
            if (!session->standard_input && !session->input_error)
                session->standard_input = source_read("-", &session->input_error);
        }
        if (session->paths->len == before)
            cli_usage_error("%s holds no .ll or .bc file", *operand);
    }
}

static enum exit_status summarize(const struct session *session) {
    const unsigned *counts = session->counts;
    if (!session->json && session->paths->len > 1)
        printf("\n%u files: %u agree, %u with a finding, %u inconclusive, %u invalid\n",
               session->paths->len, counts[KIND_FINE], counts[KIND_FINDING],
               counts[KIND_INCONCLUSIVE], counts[KIND_ERROR]);
    if (counts[KIND_ERROR])
        return EXIT_USAGE;
    if (counts[KIND_FINDING])
        return EXIT_FINDING;
    return counts[KIND_INCONCLUSIVE] ? EXIT_INCONCLUSIVE : EXIT_FINE;
}

int command_check(int argc, char **argv) {
    static struct session session;
    char **settings = session.settings;
    g_auto(GStrv) flags = NULL;
    g_autofree char *jobs = NULL;
    const GOptionEntry options[] = {
        {"passes", 0, 0, G_OPTION_ARG_FILENAME, &settings[KEY_PASSES],
         "An opt -passes= pipeline, or none", "P"},
        {"codegen", 0, 0, G_OPTION_ARG_FILENAME, &settings[KEY_CODEGEN],
         "The code generator's level, O0 to O3", "On"},
        {"cpu", 0, 0, G_OPTION_ARG_FILENAME, &settings[KEY_CPU], "The CPU to compile for", "C"},
        {"features", 0, 0, G_OPTION_ARG_FILENAME, &settings[KEY_FEATURES],
         "Target features, such as +bmi,-sse4.2", "LIST"},
        {"flag", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags,
         "An LLVM option, such as -global-isel; may be repeated", "F"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &session.json, "Print one JSON object a file", NULL},
        {"jobs", 'j', 0, G_OPTION_ARG_FILENAME, &jobs, "Files at a time (default: every core)", "N"},
        G_OPTION_ENTRY_NULL,
    };
    const struct command_line line = {
        .operands = "FILE...",
        .description =
            "Compiles and runs each case, and compares it with the interpreter. FILE is LLVM IR,\n"
            "a folder of it, or - for standard input. A module without main has its functions\n"
            "called with made-up arguments.\n\n"
            "Options replace the same keys of a file's '; config:' line. With neither, the case\n"
            "is checked unoptimized and at O1, O2 and O3.\n\n"
            "Exits 0 if all agree, 1 on a finding, 2 on a usage error or invalid input, and 3 if\n"
            "inconclusive.\n\n"
            "  diverge check case.ll --passes 'sroa,gvn' --codegen O0 --llvm 19",
        .options = options,
        .min_operands = 1,
        .max_operands = G_MAXUINT,
    };
    g_auto(GStrv) operands = cli_parse(&line, argc, argv);
    const unsigned parallel = cli_jobs(jobs);
    settings[KEY_FLAGS] = flags ? g_strjoinv(" ", flags) : NULL;
    struct config config = config_default();
    g_autoptr(GError) error = NULL;
    if (apply_settings(&session, &config) && !check_config(&config, &error))
        cli_usage_error("%s", error->message);

    session.paths = g_ptr_array_new_with_free_func(g_free);
    collect_inputs(&session, operands);
    check_warm_up();
    pool_run(session.paths->len, parallel, 0, work, show, &session);
    return summarize(&session);
}
