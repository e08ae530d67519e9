#include "harness/triage/stock/script.h"

#include "harness/reduce/recheck.h"
#include "harness/triage/reach/evidence.h"
#include "harness/triage/stock/commands.h"
#include "ir/case/directives.h"
#include "ir/libllvm/library.h"
#include "oracles/check/explain.h"
#include "support/error.h"
#include "support/files.h"
#include "support/paths.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RUNS = 5 }; // Wrong code that reads garbage can come out right by luck.

static const char preamble[] =
    "#\n"
    "# Exits 1 while the bug is there, 0 once it is gone, and 125 if it cannot tell, as\n"
    "# `git bisect run` expects. LLVM_BIN names the folder of opt and llc, and CC the C compiler.\n"
    "[ -n \"$BASH_VERSION\" ] || exec bash \"$0\"\n"
    "here=$(dirname -- \"$(readlink -f -- \"$0\")\")\n"
    "work=$(mktemp -d) || exit 125\n"
    "trap 'rm -rf \"$work\"' EXIT\n"
    "ulimit -c 0\n"
    "\n"
    "conclude() {\n"
    "    echo \"$2\"\n"
    "    exit \"$1\"\n"
    "}\n"
    "\n";

static const char tool_runner[] =
    "# Runs an LLVM tool, and sets $outcome to finished, refused, crashed or hung.\n"
    "llvm() {\n"
    "    local tool=${LLVM_BIN:+$LLVM_BIN/}$1 status\n"
    "    [[ $LLVM_BIN ]] || tool=$(command -v \"$1-$version\" || echo \"$1\")\n"
    "    { (ulimit -t $compile_seconds && exec \"$tool\" \"${@:2}\"); } >\"$work/log\" 2>&1\n"
    "    status=$?\n"
    "    head -n 30 \"$work/log\" >&2\n"
    "    if ((status == 0)); then\n"
    "        outcome=finished\n"
    "    elif ((status == 137 || status == 152)); then\n"
    "        outcome=hung\n"
    "    elif ((status > 128)) || grep -qE '^LLVM ERROR|ran out of registers' \"$work/log\"; then\n"
    "        outcome=crashed\n"
    "    else\n"
    "        outcome=refused\n"
    "    fi\n"
    "}\n"
    "\n";

// Bytes as one shell word that `printf %b` turns back into them.
static void append_bytes(GString *script, const char *bytes, size_t size) {
    g_string_append_c(script, '\'');
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] == '\n')
            g_string_append(script, "\\n");
        else if (g_ascii_isprint(bytes[i]) && !strchr("\\'$`", bytes[i]))
            g_string_append_c(script, bytes[i]);
        else
            g_string_append_printf(script, "\\0%03o", (unsigned char)bytes[i]);
    }
    g_string_append_c(script, '\'');
}

// Ends the script if the tool that just ran shows the bug, or leaves nothing to go on with.
static void append_outcome(GString *script, const char *tool, const char *bug) {
    if (bug)
        g_string_append_printf(script, "[[ $outcome != %s ]] || conclude 1 'bug: %s %s'\n", bug,
                               tool, bug);
    g_string_append_printf(
        script, "[[ $outcome == finished ]] || conclude 125 \"cannot tell: %s $outcome\"\n", tool);
}

static void append_compilation(GString *script, const char *stem,
                               const struct stock_commands *commands, const check_result *result) {
    const char *bug = result->verdict == VERDICT_WRONG_CODE      ? NULL
                      : result->verdict == VERDICT_COMPILER_HANG ? "hung"
                                                                 : "crashed";
    g_autofree char *input = g_strdup_printf("\"$here/%s.ll\"", stem);
    for (unsigned i = 0; i < commands->opt->len; i++) {
        g_autofree char *output = g_strdup_printf("\"$work/%u.bc\"", i + 1);
        g_string_append_printf(script, "llvm opt %s %s -o %s\n",
                               (const char *)commands->opt->pdata[i], input, output);
        append_outcome(script, "opt", commands->llc ? NULL : bug);
        g_free(input);
        input = g_steal_pointer(&output);
    }
    if (commands->llc) {
        g_string_append_printf(script, "llvm llc %s %s -o \"$work/repro.o\"\n", commands->llc,
                               input);
        append_outcome(script, "llc", bug);
    }
}

// Both sides are as this opt prints them, and an LLVM of its version reads them if one is
// installed: another may refuse them, and then there is no answer.
static void append_comparison(GString *script, const struct stock_commands *commands) {
    g_string_append_printf(script,
                           "llvm opt -passes=verify -S \"$work/%u.bc\" -o \"$work/after.ll\"\n",
                           commands->opt->len);
    append_outcome(script, "opt", NULL);
    g_string_append(script,
                    "llvm opt -passes=verify -S \"$here/repro.ll\" -o \"$work/before.ll\"\n");
    append_outcome(script, "opt", NULL);
    g_string_append(
        script, "llvm opt --version 2>/dev/null\n"
                "major=$(sed -n 's/.*LLVM version \\([0-9]*\\).*/\\1/p' \"$work/log\")\n"
                "\n"
                "for reader in ${major:+\"--llvm=$major\"} ${LLVM_BIN:+\"--llvm=$LLVM_BIN\"} "
                "\"--llvm=$version\" ''; do\n"
                "    \"$diverge\" check ${reader:+\"$reader\"} \"$work/before.ll\" --after "
                "\"$work/after.ll\" \\\n"
                "        >\"$work/verdict\" 2>&1\n"
                "    status=$?\n"
                "    ((status == 2)) || break\n"
                "done\n"
                "cat \"$work/verdict\"\n"
                "if ((status == 1)) && grep -q ': wrong-code$' \"$work/verdict\"; then\n"
                "    conclude 1 'bug: the output does not refine the input'\n"
                "elif ((status == 0)) && grep -q ': agree$' \"$work/verdict\"; then\n"
                "    conclude 0 'no bug: the output refines the input'\n"
                "fi\n"
                "conclude 125 'cannot tell: diverge cannot read or judge what this opt made'\n");
}

static void append_verification(GString *script, const struct stock_commands *commands) {
    g_string_append_printf(
        script,
        "llvm opt -passes=verify -disable-output \"$here/repro.ll\"\n"
        "[[ $outcome != crashed && $outcome != hung ]] || conclude 1 \"bug: opt $outcome\"\n"
        "[[ $outcome != finished ]] || conclude %s: opt accepts the module'\n"
        "! grep -q '%s' \"$work/log\" || conclude %s: opt rejects the module'\n"
        "conclude 125 \"cannot tell: opt $outcome\"\n",
        commands->must_reject ? "1 'bug" : "0 'no bug",
        // Newer parsers take over some of the verifier's checks of intrinsics.
        commands->must_reject ? "input module is broken\\|error:.*intrinsic"
                              : "input module is broken",
        commands->must_reject ? "0 'no bug" : "1 'bug");
}

static void append_expectation(GString *script, const struct stock_commands *commands,
                               const check_result *result) {
    const GString *output = result->expected.output;
    g_string_append(script, "printf %b ");
    append_bytes(script, output->str, output->len);
    g_string_append_printf(script,
                           " >\"$work/expected\"\necho 'exit status %d' >>\"$work/expected\"\n",
                           shell_status(&result->expected));
    if (commands->environment) {
        g_autofree char *values = deopt_text(result->expected.deopt);
        g_string_append_printf(script,
                               "# The runtime prints the deopt values that the stack maps give.\n"
                               "export %s\nprintf %%b ",
                               commands->environment);
        append_bytes(script, values, strlen(values));
        g_string_append(script, " >>\"$work/expected\"\n");
    }
}

static void append_run(GString *script, const struct stock_commands *commands,
                       const check_result *result) {
    g_string_append_printf(script,
                           "${CC:-cc} \"$work/repro.o\" %s%s -o \"$work/repro\" ||\n"
                           "    conclude 125 'cannot tell: the program does not link'\n\n",
                           commands->needs_runtime ? "\"$here/" RUNTIME_FILE "\" " : "",
                           commands->link);
    append_expectation(script, commands, result);
    g_string_append_printf(
        script,
        "\n# Wrong code can come out right by luck, so run it several times.\n"
        "for _ in {1..%d}; do\n"
        "    { (ulimit -t %u -f %d && exec timeout -s KILL 120 \"$work/repro\"); } \\\n"
        "        </dev/null >\"$work/actual\" 2>\"$work/errors\"\n"
        "    status=$?\n",
        RUNS, run_seconds(result), 2 * OUTPUT_LIMIT / 1024);
    if (commands->needs_runtime && shell_status(&result->expected) != SCRIPT_CANNOT_TELL)
        g_string_append(
            script,
            "    ((status != 125)) || conclude 125 \"cannot tell: $(<\"$work/errors\")\"\n");
    if (!g_str_equal(result->config.cpu, "x86-64") || *result->config.features)
        g_string_append_printf(
            script, "    ((status != 132)) || %s\n",
            result->actual.ending == ENDED_BY_SIGNAL && result->actual.status == SIGILL
                ? "echo 'note: a CPU without the instructions would fail so too'"
                : "conclude 125 'cannot tell: this CPU may lack an instruction'");
    g_string_append(script, "    echo \"exit status $status\" >>\"$work/actual\"\n");
    if (commands->environment)
        g_string_append(script, "    grep -a '^deopt' \"$work/errors\" >>\"$work/actual\"\n");
    g_string_append(
        script,
        "    if ! cmp -s \"$work/expected\" \"$work/actual\"; then\n"
        "        diff -au --label expected --label actual \"$work/expected\" \"$work/actual\" |\n"
        "            head -n 40 | cut -c 1-200 | cat -v\n"
        "        conclude 1 'bug: the program behaves wrongly'\n"
        "    fi\n"
        "done\n"
        "conclude 0 'no bug: the program behaves as expected'\n");
}

// The folder of the loaded build's opt and llc, or NULL.
static char *tools_folder(void) {
    g_autofree char *llc = llvm_tool("llc");
    g_autofree char *real = llc && !g_str_has_suffix(llc, "/llc") ? realpath(llc, NULL) : NULL;
    return llc ? g_path_get_dirname(real ? real : llc) : NULL;
}

// The tools on the path may be another build of this version, which says nothing of the bug.
static void append_default_tools(GString *script) {
    g_autofree char *llc = llvm_tool("llc");
    g_autofree char *name = g_strdup_printf("llc-%u", llvm_major());
    g_autofree char *on_path = g_find_program_in_path(name);
    if (llc && !(on_path && is_same_file(llc, on_path))) {
        g_autofree char *folder = tools_folder();
        g_autofree char *word = shell_word(folder);
        g_string_append_printf(script,
                               "# The tools of the build on which it was found.\n"
                               "[[ $LLVM_BIN ]] || LLVM_BIN=%s\n",
                               word);
    } else if (!llc && !llvm_is_installed(llvm_loaded())) {
        g_string_append(script,
                        "[[ $LLVM_BIN ]] || conclude 125 'cannot tell: this was found on a "
                        "private build of LLVM; set LLVM_BIN to the folder of its opt and llc'\n");
    }
}

static GBytes *script_text(const char *stem, const struct stock_commands *commands,
                           const check_result *result, const char *title) {
    GString *script = g_string_new(NULL);
    g_autofree char *line = one_line(title);
    g_string_printf(script, SCRIPT_MARK "%s\n%s", line, preamble);
    if (commands->compares)
        g_string_append(script,
                        "# This needs diverge, on the path or named by DIVERGE: no stock tool "
                        "judges refinement.\n"
                        "diverge=$(command -v \"${DIVERGE:-diverge}\") ||\n"
                        "    conclude 125 'cannot tell: this needs diverge, on the path or named "
                        "by DIVERGE'\n");
    append_default_tools(script);
    g_string_append_printf(script, "version=%u compile_seconds=%u\n\n%s", llvm_major(),
                           compile_seconds(), tool_runner);
    if (result->stage < STAGE_OPTIMIZE) {
        append_verification(script, commands);
        return g_string_free_to_bytes(script);
    }
    g_autofree char *plugins = plugin_arguments(&result->config);
    if (*plugins)
        g_string_append_printf(script,
                               "llvm opt %s -passes=verify -disable-output /dev/null\n"
                               "[[ $outcome == finished ]] || conclude 125 'cannot tell: opt "
                               "cannot load the plugin'\n",
                               plugins);
    append_compilation(script, stem, commands, result);
    if (commands->compares)
        append_comparison(script, commands);
    else if (commands->link)
        append_run(script, commands, result);
    else
        g_string_append(script, "conclude 0 'no bug: the module compiles'\n");
    return g_string_free_to_bytes(script);
}

GHashTable *script_files(const char *stem, GBytes *source, const check_result *result,
                         const char *title, GError **error) {
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    struct stock_commands commands = stock_commands_for(source, result);
    g_hash_table_insert(files, g_strconcat(stem, ".ll", NULL), g_bytes_ref(source));
    g_hash_table_insert(files, g_strconcat(stem, ".sh", NULL),
                        script_text(stem, &commands, result, title));
    bool needs_runtime = commands.needs_runtime;
    stock_commands_clear(&commands);

    if (needs_runtime) {
        g_autofree char *path = data_path("runtime/" RUNTIME_FILE);
        GBytes *runtime = source_read(path, error);
        if (!runtime)
            return NULL;
        g_hash_table_insert(files, g_strdup(RUNTIME_FILE), runtime);
    }
    return g_steal_pointer(&files);
}

// Those of an earlier reproducer would not go with the new one.
static void remove_native_files(const char *folder) {
    g_autofree char *script = g_build_filename(folder, NATIVE_STEM ".sh", NULL);
    g_autofree char *program = g_build_filename(folder, NATIVE_STEM ".ll", NULL);
    if (!file_lacks(script, SCRIPT_MARK) && unlink(script) == 0)
        unlink(program);
}

// The same for a file that a user may have had there first, which then stays as it is.
static void clear_place(const char *folder, const char *name, const char *mark, GHashTable *files) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (file_lacks(path, mark))
        g_hash_table_remove(files, name);
    else if (!g_hash_table_contains(files, name))
        unlink(path);
}

bool write_reproducer_files(const char *folder, GHashTable *files, GError **error) {
    if (g_hash_table_contains(files, "repro.sh")) {
        remove_native_files(folder);
        clear_place(folder, C_FILE, C_MARK, files);
        clear_place(folder, WIDER_FILE, WIDER_MARK, files);
    }
    GHashTableIter each;
    void *name, *bytes;
    g_hash_table_iter_init(&each, files);
    while (g_hash_table_iter_next(&each, &name, &bytes)) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        const bool is_new = !g_file_test(path, G_FILE_TEST_EXISTS);
        if (!write_bytes(path, bytes, error))
            return false;
        struct stat status;
        // Whoever may read the script may run it.
        if (is_new && g_str_has_suffix(name, ".sh") &&
            (stat(path, &status) != 0 ||
             chmod(path, status.st_mode | (status.st_mode & 0444) >> 2) != 0))
            return fail_with(error, "cannot make %s executable: %s", path, g_strerror(errno));
    }
    return true;
}

bool copy_reproducer_files(const char *from, const char *to, const char *names, GError **error) {
    g_autoptr(GPtrArray) paths = read_folder(from, error);
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_bytes_unref);
    for (unsigned i = 0; paths && i < paths->len; i++) {
        char *name = strrchr(paths->pdata[i], '/') + 1;
        if (!g_regex_match_simple(names, name, G_REGEX_RAW, 0) ||
            !g_file_test(paths->pdata[i], G_FILE_TEST_IS_REGULAR))
            continue;
        char *data;
        gsize size;
        if (!g_file_get_contents(paths->pdata[i], &data, &size, error))
            return false;
        g_hash_table_insert(files, name, g_bytes_new_take(data, size));
    }
    return paths && write_reproducer_files(to, files, error);
}

static enum script_answer run_script(const char *folder, const char *tools) {
    g_autofree char *script = g_build_filename(folder, "repro.sh", NULL);
    const char *arguments[] = {"bash", script, NULL};
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LLVM_BIN", tools, true);
    environment = g_environ_setenv(environment, "TMPDIR", folder, true);
    g_autofree char *diverge = diverge_program();
    environment = g_environ_setenv(environment, "DIVERGE", diverge, true);
    // Naming the frames of a crash would take longer than all the rest.
    environment = g_environ_setenv(environment, "LLVM_DISABLE_SYMBOLIZATION", "1", true);
    int status;
    if (!g_spawn_sync(NULL, (char **)arguments, environment,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
                      NULL, NULL, NULL, NULL, &status, NULL) ||
        !WIFEXITED(status) || WEXITSTATUS(status) > SCRIPT_BUG_SHOWN)
        return SCRIPT_CANNOT_TELL;
    return WEXITSTATUS(status);
}

enum script_answer script_try(GBytes *source, const check_result *result) {
    g_autofree char *tools = tools_folder();
    g_autoptr(GHashTable) files =
        tools ? script_files(REPRO_STEM, source, result, "a candidate", NULL) : NULL;
    g_autofree char *folder = files ? g_dir_make_tmp("diverge-XXXXXX", NULL) : NULL;
    if (!folder)
        return SCRIPT_CANNOT_TELL;
    enum script_answer answer = write_reproducer_files(folder, files, NULL)
                                    ? run_script(folder, tools)
                                    : SCRIPT_CANNOT_TELL;
    remove_tree(folder);
    return answer;
}
