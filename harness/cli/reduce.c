#include "harness/cli/cli.h"
#include "harness/cli/examine.h"
#include "harness/import/front_end.h"
#include "harness/triage/cure/probe.h"
#include "harness/triage/reproducer/reproducer.h"
#include "ir/case/directives.h"
#include "oracles/check/explain.h"
#include "support/error.h"
#include "support/files.h"

#include <glib/gstdio.h>
#include <stdio.h>
#include <unistd.h>

// Holds the best case so far, in case the run is killed. The reproducer replaces it.
#define PARTIAL_FILE "partial.ll"
#define PARTIAL_MARK "; The smallest case that diverge reduce has reached so far.\n"

static const double TERMINAL_SECONDS = 0.1, LOG_SECONDS = 5, SAVE_SECONDS = 1;

static volatile sig_atomic_t interrupted;

static void note_interrupt(G_GNUC_UNUSED int signal_number) {
    interrupted = true;
}

// A second signal ends the program at once.
static void catch_interrupts(void) {
    const struct sigaction action = {.sa_handler = note_interrupt,
                                     .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

struct display {
    const char *folder, *partial;
    bool quiet, terminal;
    GTimer *timer;
    double next_line, next_save;
    bool unsaved, started;
};

static void save_partial(struct display *display, GBytes *best) {
    g_autoptr(GError) error = NULL;
    g_autofree char *text = source_text(best);
    g_autofree char *marked = g_strconcat(PARTIAL_MARK, text, NULL);
    if (!write_file(display->partial, marked, -1, &error))
        cli_usage_error("%s", error->message);
    display->unsaved = false;
}

static void show_progress(const struct reduce_progress *progress, void *context) {
    struct display *display = context;
    const double now = g_timer_elapsed(display->timer, NULL);
    display->started |= !interrupted;
    display->unsaved |= progress->improved;
    if (display->unsaved && now >= display->next_save) {
        save_partial(display, progress->best);
        display->next_save = now + SAVE_SECONDS;
    }
    if (display->quiet || now < display->next_line)
        return;
    display->next_line = now + (display->terminal ? TERMINAL_SECONDS : LOG_SECONDS);
    fprintf(stderr, "%s%4.0f s  %u of %u instructions  %s%s", display->terminal ? "\r" : "", now,
            progress->instructions, progress->original_instructions, progress->step,
            display->terminal ? "\033[K" : "\n");
}

// An earlier reduction's files may be replaced, but not a user's own of the same names.
static void refuse_to_overwrite(const char *folder, const char *input) {
    g_autofree char *partial = g_build_filename(folder, PARTIAL_FILE, NULL);
    g_autofree char *foreign = file_lacks(partial, PARTIAL_MARK)
                                   ? g_strdup(partial)
                                   : foreign_reproducer_file(folder, input);
    if (foreign)
        cli_usage_error("%s would be overwritten, and is not from an earlier reduction: name "
                        "another folder",
                        foreign);
}

static int refuse(const char *path, const check_result *result) {
    if (result->verdict == VERDICT_INVALID_INPUT)
        cli_usage_error("%s", result->reason);
    g_autofree char *details = explain_result(result, "  ");
    complain("%s: nothing to reduce: the verdict is %s", path, verdict_name(result->verdict));
    fputs(details, stderr);
    return EXIT_INCONCLUSIVE;
}

static void summarize(const finding *found, const struct display *display) {
    printf("%s\n%u instructions reduced to %u in %.1f s (%u candidates)\n", found->title,
           found->original_instructions, found->instructions, g_timer_elapsed(display->timer, NULL),
           found->candidates);
    g_autofree char *culprit =
        found->culprits && *found->culprits ? one_line(*found->culprits) : NULL;
    if (culprit)
        printf("The likeliest culprit is %s.\n", culprit);
    g_autofree char *answer = answer_text(&found->baseline);
    if (found->baseline.novelty != NOVELTY_UNASKED)
        printf("It is %s.\n", answer);
    if (found->flaky)
        puts("It did not fail on every run.");
    if (found->lost)
        puts("The smallest case did not fail in the same way again, so a larger one was kept.");
    if (found->ending != REDUCE_FINISHED)
        printf("%s: reduce repro.ll to go on.\n",
               found->ending == REDUCE_INTERRUPTED ? "Interrupted" : "Out of time");
    else if (interrupted)
        puts("Interrupted: the report may cover only this version of LLVM.");
    printf("Wrote repro.ll, repro.sh, test.ll and report.md in %s\n", display->folder);
    printf("Its reach is %s%s%s.\n", reach_name(found->reach.rank),
           found->reach.limit ? ": it needs " : "", found->reach.limit ? found->reach.limit : "");
    if (found->reach.in_c)
        puts("clang shows it too: report.md has the C program.");
    if (found->native)
        puts("It also shows at run time: " NATIVE_STEM ".sh needs only stock tools.");
}

int command_reduce(int argc, char **argv) {
    g_autofree char *folder = NULL, *jobs = NULL, *time = NULL, *baseline = NULL;
    gboolean quiet = false;
    struct settings settings = {0};
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &folder, "The folder to write", "DIR"},
        SETTINGS_OPTIONS(settings),
        BASELINE_OPTION(baseline),
        {"jobs", 'j', 0, G_OPTION_ARG_FILENAME, &jobs, "Cores to use (default: all)", "N"},
        {"time", 0, 0, G_OPTION_ARG_FILENAME, &time, "Stop after this long", "90s|10m|1h30m"},
        {"quiet", 'q', 0, G_OPTION_ARG_NONE, &quiet, "Show no progress", NULL},
        G_OPTION_ENTRY_NULL,
    };
    const struct command_line line = {
        .operands = "FILE -o DIR",
        .description =
            "Shrinks a failing case, finds the pass at fault, and writes repro.ll, repro.sh,\n"
            "test.ll and report.md. Ctrl-C stops early and writes the best case so far.\n"
            "Exits 0 once they are written, 2 on bad input, and 3 if the case does not fail,\n"
            "or if the baseline fails too. What the baseline gets right stays so.\n\n"
            "  diverge reduce case.ll -o bug",
        .options = entries,
        .takes_source_code = true,
        .min_operands = 1,
        .max_operands = 1,
    };
    g_auto(GStrv) operands = cli_parse(&line, argc, argv);
    const char *path = operands[0];
    if (!folder)
        cli_usage_error("reduce needs -o DIR");
    refuse_to_overwrite(folder, path);
    settings_validate(&settings);
    cli_baseline(baseline);

    g_autofree char *partial = g_build_filename(folder, PARTIAL_FILE, NULL);
    g_autoptr(GTimer) timer = g_timer_new();
    struct display display = {folder, partial,        quiet, isatty(STDERR_FILENO),
                              timer,  .unsaved = true};
    struct reduce_options options = reduce_defaults();
    options.jobs = cli_jobs(jobs);
    options.wall_seconds = time ? (double)cli_seconds("--time", time) : 0;
    options.interrupted = &interrupted;
    options.compare_versions = true;
    options.on_progress = show_progress;
    options.context = &display;

    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) source = read_as_ir(path, &error);
    if (!source)
        cli_usage_error("%s", error->message);
    check_warm_up();
    g_autoptr(examination) examined = examine(path, source, &settings);
    settings_clear(&settings);
    if (!examined->source &&
        (examined->result->example || examined->result->verdict == VERDICT_AGREE))
        cli_usage_error("%s holds @src and @tgt, which no pass made, so there is nothing to blame: "
                        "compare them with `diverge check`, or name the passes to run on them with "
                        "--passes",
                        path);
    if (!verdict_is_finding(examined->result->verdict))
        return refuse(path, examined->result);

    if (examined->baseline.novelty == NOVELTY_OLD) {
        g_autofree char *answer = answer_text(&examined->baseline);
        complain("%s: this finding is %s. To reduce it all the same, leave out --baseline.", path,
                 answer);
        return EXIT_INCONCLUSIVE;
    }

    options.stays_new = examined->baseline.novelty == NOVELTY_NEW;
    options.check.config = &examined->result->config;
    probe_keep_child();
    catch_interrupts();
    g_autoptr(finding) found = triage(path, examined->source, &options);
    // The signal may have ended the first check, on which all else rests.
    if (interrupted && !display.started) {
        finding_free(found);
        found = triage(path, examined->source, &options);
    }
    if (display.terminal && !quiet)
        fputs("\r\033[K", stderr);
    if (found->ending == REDUCE_NOT_FAILING)
        return refuse(path, found->result);

    save_partial(&display, found->source);
    if (!finding_write(found, folder, &interrupted, &error))
        cli_usage_error("%s; the reduced case is in %s", error->message, partial);
    g_unlink(partial);
    summarize(found, &display);
    return EXIT_FINE;
}
