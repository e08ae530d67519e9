#include "harness/cli/cli.h"
#include "harness/cli/examine.h"
#include "harness/import/front_end.h"
#include "harness/reduce/novelty.h"
#include "ir/libllvm/library.h"
#include "oracles/check/explain.h"
#include "support/files.h"
#include "support/pool.h"

#include <stdio.h>

#define INDENT "  "

enum { FILES_WORTH_WARMING_UP = 16, MOST_INPUTS = 100000000 };

struct session {
    GPtrArray *paths;
    char *after;
    GBytes *standard_input;
    GError *input_error;
    struct settings settings;
    gboolean json;
    unsigned counts[KIND_ERROR + 1];
    unsigned novelties[NOVELTY_OLD + 1]; // Of the findings.
};

static GBytes *read_operand(const struct session *session, const char *path, GError **error) {
    if (strcmp(path, "-") != 0)
        return read_as_ir(path, error);
    if (session->input_error)
        g_propagate_error(error, g_error_copy(session->input_error));
    return session->standard_input ? g_bytes_ref(session->standard_input) : NULL;
}

static examination *examine_file(const struct session *session, const char *path) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) source = read_operand(session, path, &error);
    g_autoptr(GBytes) after =
        source && session->after ? read_operand(session, session->after, &error) : NULL;
    if (error)
        return examination_ended(VERDICT_INVALID_INPUT, error->message);
    return after ? examine_after(path, source, session->after, after, &session->settings)
                 : examine(path, source, &session->settings);
}

static void append_json(GString *out, const char *path, const examination *examined) {
    g_autoptr(json_t) object = json_pack("{s:o}", "file", json_text(path, -1));
    json_object_update_new(object, result_to_json(examined->result));
    json_object_set_new(object, "llvm", json_string(llvm_loaded()->version));
    const enum novelty novelty = examined->baseline.novelty;
    if (baseline_library())
        json_object_set_new(object, "new", json_boolean(novelty == NOVELTY_NEW));
    if (novelty != NOVELTY_UNASKED) {
        json_t *answer = answer_to_json(&examined->baseline);
        json_object_set_new(answer, "llvm", json_string(baseline_library()->version));
        json_object_set_new(object, "baseline", answer);
    }
    if (examined->function)
        json_object_set_new(object, "function", json_text(examined->function, -1));
    if (examined->notes->len) {
        json_t *notes = json_array();
        for (unsigned i = 0; i < examined->notes->len; i++)
            json_array_append_new(notes, json_text(examined->notes->pdata[i], -1));
        json_object_set_new(object, "notes", notes);
    }
    g_autofree char *line = json_dumps(object, 0);
    g_string_append_printf(out, "%s\n", line);
}

static void append_text(GString *out, const char *path, const examination *examined) {
    g_string_append_printf(out, "%s: %s\n", path, verdict_name(examined->result->verdict));
    g_autofree char *answer = answer_text(&examined->baseline);
    if (examined->baseline.novelty != NOVELTY_UNASKED)
        g_string_append_printf(out, INDENT "%s\n", answer);
    if (examined->function)
        g_string_append_printf(out, INDENT "function: @%s\n", examined->function);
    g_autofree char *details = explain_result(examined->result, INDENT);
    g_string_append(out, details);
    for (unsigned i = 0; i < examined->notes->len; i++)
        g_string_append_printf(out, INDENT "note: %s\n", (const char *)examined->notes->pdata[i]);
}

// A reply is the verdict and the novelty in a byte each, and then what to print.
static void append_reply(const struct session *session, const char *path,
                         const examination *examined, GString *reply) {
    g_string_append_c(reply, (char)examined->result->verdict);
    g_string_append_c(reply, (char)examined->baseline.novelty);
    (session->json ? append_json : append_text)(reply, path, examined);
}

static void work(void *context, unsigned job, GString *reply) {
    const struct session *session = context;
    g_autoptr(examination) examined = examine_file(session, session->paths->pdata[job]);
    append_reply(session, session->paths->pdata[job], examined, reply);
}

static bool show(void *context, unsigned job, const struct child_result *child) {
    struct session *session = context;
    g_autoptr(GString) reply = g_string_new(NULL);
    if (child->finished) {
        g_string_append_len(reply, child->reply->str, (gssize)child->reply->len);
    } else {
        g_autoptr(examination) lost =
            examination_ended(VERDICT_TOO_LONG, "the check was stopped before it ended");
        append_reply(session, session->paths->pdata[job], lost, reply);
    }
    session->counts[verdict_kind((enum verdict)reply->str[0])]++;
    session->novelties[(enum novelty)reply->str[1]]++;
    fwrite(reply->str + 2, 1, reply->len - 2, stdout);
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

static void prepare_after(struct session *session, GStrv operands) {
    struct config config = config_default();
    if (operands[1] || g_file_test(operands[0], G_FILE_TEST_IS_DIR))
        cli_usage_error("--after goes with one file: diverge check BEFORE --after AFTER");
    if (settings_apply(&session->settings, &config))
        cli_usage_error("--after compiles nothing, so it takes no passes, CPU or LLVM options");
    if (!g_str_equal(session->after, "-"))
        return;
    if (g_str_equal(operands[0], "-"))
        cli_usage_error("only one of the two files can be standard input");
    session->standard_input = source_read("-", &session->input_error);
}

static enum exit_status summarize(const struct session *session) {
    const unsigned *counts = session->counts;
    if (!session->json && session->paths->len > 1)
        printf("\n%u files: %u agree, %u with a finding, %u inconclusive, %u invalid\n",
               session->paths->len, counts[KIND_FINE], counts[KIND_FINDING],
               counts[KIND_INCONCLUSIVE], counts[KIND_ERROR]);
    const unsigned *novelties = session->novelties;
    if (!session->json && session->paths->len > 1 && baseline_library())
        printf("%u new, %u undecided, %u that the baseline has too\n", novelties[NOVELTY_NEW],
               novelties[NOVELTY_UNDECIDED], novelties[NOVELTY_OLD]);
    if (counts[KIND_ERROR])
        return EXIT_USAGE;
    if (baseline_library() ? novelties[NOVELTY_NEW] : counts[KIND_FINDING])
        return EXIT_FINDING;
    return counts[KIND_INCONCLUSIVE] || novelties[NOVELTY_UNDECIDED] ? EXIT_INCONCLUSIVE
                                                                     : EXIT_FINE;
}

int command_check(int argc, char **argv) {
    static struct session session;
    g_autofree char *jobs = NULL, *inputs = NULL, *baseline = NULL;
    const GOptionEntry options[] = {
        SETTINGS_OPTIONS(session.settings),
        {"after", 0, 0, G_OPTION_ARG_FILENAME, &session.after,
         "Compile nothing: check that each function in this file refines its namesake", "FILE"},
        {"inputs", 0, 0, G_OPTION_ARG_FILENAME, &inputs,
         "Inputs to try on a file's functions, in the search for a counterexample", "N"},
        BASELINE_OPTION(baseline),
        {"json", 0, 0, G_OPTION_ARG_NONE, &session.json, "Print one JSON object a file", NULL},
        {"jobs", 'j', 0, G_OPTION_ARG_FILENAME, &jobs, "Files at a time (default: every core)",
         "N"},
        G_OPTION_ENTRY_NULL,
    };
    const struct command_line line = {
        .operands = "FILE...",
        .description =
            "Compiles and runs each case, and compares it with the interpreter. FILE is LLVM IR,\n"
            "a folder of it, C, C++, Rust, or - for standard input. A module without main has its\n"
            "functions called with made-up arguments.\n\n"
            "It is checked under its '; config:' line and each '; RUN:' line of opt or llc, and\n"
            "options replace the same keys in those. With none of these, it is checked\n"
            "unoptimized, at O1, O2 and O3, and without PIC for this machine's CPU.\n\n"
            "What the passes make must also refine what they were given, on searched inputs. A\n"
            "file with @src and @tgt, and nothing that says how to compile it, is held to that "
            "alone.\n\n"
            "Exits 0 if all agree, 1 on a finding, 2 on a usage error or invalid input, and 3 if\n"
            "inconclusive. With --baseline, only a new finding gives 1: one that the baseline has\n"
            "too gives 0, and one that it cannot decide 3.\n\n"
            "  diverge check case.ll --passes 'sroa,gvn' --codegen O0 --llvm 19\n"
            "  opt -passes=instcombine before.ll | diverge check before.ll --after -",
        .options = options,
        .takes_source_code = true,
        .min_operands = 1,
        .max_operands = G_MAXUINT,
    };
    g_auto(GStrv) operands = cli_parse(&line, argc, argv);
    const unsigned parallel = cli_jobs(jobs);
    session.settings.inputs = inputs ? cli_number("--inputs", inputs, 1, MOST_INPUTS) : 0;
    settings_validate(&session.settings);
    if (session.after && baseline)
        cli_usage_error("--after compiles nothing, so it takes no baseline");
    if (session.after)
        prepare_after(&session, operands);
    cli_baseline(baseline);
    baseline_release(); // Each file is checked in a child, which needs its own.

    session.paths = g_ptr_array_new_with_free_func(g_free);
    cli_refuse_newer_campaigns(operands);
    collect_inputs(&session, operands);
    if (session.paths->len >= FILES_WORTH_WARMING_UP)
        check_warm_up();
    pool_run(session.paths->len, parallel, 0, work, show, &session);
    settings_clear(&session.settings);
    return summarize(&session);
}
