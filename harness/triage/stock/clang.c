#include "harness/triage/stock/clang.h"

#include "harness/triage/stock/commands.h"
#include "ir/libllvm/library.h"
#include "oracles/check/options.h"
#include "oracles/check/signature.h"
#include "support/files.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    RUNS = 3,           // Wrong code that reads garbage can come out right by luck.
    WALL_SECONDS = 120, // For a program that waits, and so uses no CPU.
    SHOWN_OUTPUT = 60,
};

struct clang_session {
    char *clang, *folder;
};

clang_session *clang_open(void) {
    g_autofree char *clang = llvm_companion_tool("clang");
    char *folder = clang ? g_dir_make_tmp("diverge-XXXXXX", NULL) : NULL;
    if (!folder)
        return NULL;
    clang_session *session = g_new(clang_session, 1);
    *session = (clang_session){g_canonicalize_filename(clang, NULL), folder};
    return session;
}

void clang_close(clang_session *session) {
    remove_tree(session->folder);
    g_free(session->folder);
    g_free(session->clang);
    g_free(session);
}

static void add_word(GString *line, const char *start, const char *end) {
    g_autofree char *whole = g_strconcat(start, end, NULL), *word = shell_word(whole);
    g_string_append_printf(line, " %s", word);
}

static void add_option(GString *line, const char *option) {
    static const char *const spellings[][2] = {
        {"-code-model=", "-mcmodel="},
        {"-mcpu=", "-march="},
        {"-frame-pointer=all", "-fno-omit-frame-pointer"},
        {"-frame-pointer=none", "-fomit-frame-pointer"},
        {"-relocation-model=static", "-fno-pic"},
        {"-relocation-model=pic", "-fPIC"},
        {"-function-sections", "-ffunction-sections"},
        {"-data-sections", "-fdata-sections"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        if (g_str_has_prefix(option, spellings[i][0])) {
            add_word(line, spellings[i][1], option + strlen(spellings[i][0]));
            return;
        }
    }
    g_string_append(line, " -mllvm");
    add_word(line, option, "");
}

char *clang_arguments(const struct config *config, bool needs_c23) {
    GString *line = g_string_new(NULL);
    g_string_printf(line, "-%.2s", strchr(config->passes, '<') + 1);
    if (needs_c23)
        g_string_append(line, " -std=gnu23");
    if (!g_str_equal(config->cpu, config_default().cpu))
        add_word(line, "-march=", config->cpu);
    g_auto(GStrv) features = g_strsplit(config->features, ",", -1);
    for (GStrv feature = features; *feature && **feature; feature++) {
        const char *name = *feature + 1;
        add_word(line, **feature == '+' ? "-m" : "-mno-",
                 g_str_has_prefix(name, "retpoline-indirect") ? "retpoline" : name);
    }
    const struct config as_run = config_as_run(config);
    g_auto(GStrv) options = g_strsplit(as_run.flags, " ", -1);
    for (GStrv option = options; *option; option++) {
        if (**option)
            add_option(line, *option);
    }
    return g_string_free(line, false);
}

typedef struct process_outcome {
    bool started;
    int status; // As from waitpid.
    char *output, *errors;
    gsize output_size;
} process_outcome;

static void process_clear(process_outcome *process) {
    g_free(process->output);
    g_free(process->errors);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(process_outcome, process_clear)

static void set_limits(void *cpu_seconds) {
    const rlim_t seconds = GPOINTER_TO_UINT(cpu_seconds);
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds + 1});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){OUTPUT_LIMIT, OUTPUT_LIMIT});
    alarm(WALL_SECONDS);
}

// Its output goes to files, whose size is limited.
static process_outcome run(const clang_session *session, const char *command, unsigned seconds) {
    g_autofree char *line = g_strconcat("exec ", command, " </dev/null >output 2>errors", NULL);
    const char *arguments[] = {"/bin/sh", "-c", line, NULL};
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "TMPDIR", session->folder, true);
    environment = g_environ_setenv(environment, "LLVM_DISABLE_SYMBOLIZATION", "1", true);
    process_outcome process = {0};
    g_autofree char *output = g_build_filename(session->folder, "output", NULL);
    g_autofree char *errors = g_build_filename(session->folder, "errors", NULL);
    process.started =
        g_spawn_sync(session->folder, (char **)arguments, environment, G_SPAWN_DEFAULT, set_limits,
                     GUINT_TO_POINTER(seconds), NULL, NULL, &process.status, NULL) &&
        g_file_get_contents(output, &process.output, &process.output_size, NULL) &&
        g_file_get_contents(errors, &process.errors, NULL, NULL);
    return process;
}

static process_outcome compile(const clang_session *session, const char *program,
                               const char *arguments, const char *goal) {
    g_autofree char *path = g_build_filename(session->folder, "repro.c", NULL);
    if (!write_file(path, program, -1, NULL))
        return (process_outcome){0};
    g_autofree char *clang = shell_word(session->clang);
    g_autofree char *command =
        g_strdup_printf("%s -w -fno-crash-diagnostics %s repro.c %s", clang, arguments, goal);
    return run(session, command, compile_seconds());
}

static bool succeeded(const process_outcome *process) {
    return process->started && process->status == 0;
}

static bool was_killed_by(const process_outcome *process, int signal_number) {
    return WIFSIGNALED(process->status) && WTERMSIG(process->status) == signal_number;
}

GBytes *clang_front_end(clang_session *session, const char *program, const char *arguments) {
    g_auto(process_outcome) clang =
        compile(session, program, arguments, "-S -emit-llvm -Xclang -disable-llvm-passes -o -");
    return succeeded(&clang) ? g_bytes_new(clang.output, clang.output_size) : NULL;
}

static char *compiler_symptom(const process_outcome *clang, enum verdict verdict) {
    if (!clang->started || succeeded(clang))
        return NULL;
    // clang's handler reports the signal as a crash.
    const bool hung = was_killed_by(clang, SIGXCPU) ||
                      (WIFEXITED(clang->status) && WEXITSTATUS(clang->status) == 128 + SIGXCPU) ||
                      strstr(clang->errors, "exit code 152");
    if (hung || verdict == VERDICT_COMPILER_HANG)
        return hung && verdict == VERDICT_COMPILER_HANG
                   ? g_strdup_printf("clang has not finished after %u s of CPU time.",
                                     compile_seconds())
                   : NULL;
    g_autoptr(GRegex) fatal =
        g_regex_new("error in backend: [ -\\[\\]-~]{0,70}", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (g_regex_match(fatal, clang->errors, 0, &match)) {
        g_autofree char *message = g_match_info_fetch(match, 0);
        g_autofree char *general = general_message(message);
        return g_strdup_printf("clang stops with \"%s\".", general);
    }
    return strstr(clang->errors, "Stack dump:") ? g_strdup("clang crashes.") : NULL;
}

static char *behaviour_line(const struct behaviour *behaviour, size_t skipped) {
    g_autofree char *ending = ending_text(behaviour);
    const GString *output = behaviour->output;
    g_autofree char *part =
        g_strndup(output->str + skipped, MIN(output->len - skipped, SHOWN_OUTPUT));
    g_autofree char *escaped = g_strescape(part, NULL);
    return g_strdup_printf("%s, after printing %s\"%s\"%s", ending, skipped ? "..." : "", escaped,
                           output->len - skipped > SHOWN_OUTPUT ? "..." : "");
}

static char *run_symptom(const clang_session *session, const check_result *result) {
    g_auto(process_outcome) program = run(session, "./repro", run_seconds(result));
    // A program that was interrupted, or that this CPU cannot run, proves nothing.
    if (!program.started || was_killed_by(&program, SIGINT) || was_killed_by(&program, SIGTERM) ||
        was_killed_by(&program, SIGKILL) || was_killed_by(&program, SIGALRM) ||
        (was_killed_by(&program, SIGILL) && result->actual.status != SIGILL))
        return NULL;
    g_autoptr(GString) output = g_string_new_len(program.output, (gssize)program.output_size);
    const struct behaviour *expected = &result->expected;
    const struct behaviour actual = {
        .ending = was_killed_by(&program, SIGXCPU) ? ENDED_BY_HANG
                  : WIFSIGNALED(program.status)    ? ENDED_BY_SIGNAL
                                                   : ENDED_BY_EXIT,
        .status =
            WIFSIGNALED(program.status) ? WTERMSIG(program.status) : WEXITSTATUS(program.status),
        .output = output,
    };
    // A signal loses what stdio has buffered.
    if (actual.ending == expected->ending && actual.status == expected->status &&
        (actual.ending == ENDED_BY_SIGNAL || g_string_equal(output, expected->output)))
        return NULL;
    size_t same = 0;
    while (same < MIN(output->len, expected->output->len) &&
           output->str[same] == expected->output->str[same])
        same++;
    const size_t skipped = same > SHOWN_OUTPUT / 2 ? same - SHOWN_OUTPUT / 2 : 0;
    g_autofree char *right = behaviour_line(expected, skipped);
    g_autofree char *wrong = behaviour_line(&actual, skipped);
    return g_strdup_printf("Expected: %s\nActual:   %s", right, wrong);
}

char *clang_symptom(clang_session *session, const char *program, const char *arguments,
                    const check_result *result) {
    const bool is_run = result->verdict == VERDICT_WRONG_CODE;
    g_auto(process_outcome) clang =
        compile(session, program, arguments, is_run ? "-lm -o repro" : "-c");
    if (!is_run)
        return compiler_symptom(&clang, result->verdict);
    char *symptom = NULL;
    for (unsigned i = 0; i < RUNS && succeeded(&clang) && !symptom; i++)
        symptom = run_symptom(session, result);
    return symptom;
}
