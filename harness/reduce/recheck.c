#include "harness/reduce/recheck.h"

#include "harness/baseline/question.h"
#include "ir/case/case.h"
#include "ir/case/plugin_use.h"
#include "ir/libllvm/plugins.h"
#include "ir/probe.h"
#include "support/child.h"
#include "support/error.h"
#include "support/files.h"
#include "support/paths.h"

#include <errno.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define CASE_NAME "repro.ll"

enum { QUESTIONS_WORTH_WARMING_UP = 16 };

static void follow_parent(G_GNUC_UNUSED void *unused) {
    die_with_parent();
}

// The test programs lie beside diverge, and must not start themselves.
char *diverge_program(void) {
    g_autofree char *own = own_executable();
    g_autofree char *folder = g_path_get_dirname(own);
    return g_str_has_suffix(own, "_test") ? g_build_filename(folder, "diverge", NULL)
                                          : g_steal_pointer(&own);
}

static recheck *recheck_new(enum verdict verdict, bool broken, const char *reason,
                            const char *version) {
    recheck *checked = g_new(recheck, 1);
    *checked = (recheck){verdict, broken, g_utf8_make_valid(reason, -1), g_strdup(version), false};
    return checked;
}

static recheck *broken_check(const char *reason) {
    return recheck_new(VERDICT_INVALID_INPUT, true, *reason ? reason : "the check gave no verdict",
                       "");
}

// In any other LLVM a plugin might load, and then misread LLVM's classes.
static bool takes_plugins(const struct llvm_library *library) {
    return g_str_equal(library->file, llvm_loaded()->file);
}

static bool uses_plugins(GBytes *source) {
    struct case_header header;
    return plugins_loaded()->len && source_header(CASE_NAME, source, &header, NULL) &&
           config_uses_plugins(&header.config);
}

recheck *recheck_file(const char *path, const struct llvm_library *library) {
    g_autofree char *program = diverge_program();
    g_autofree char *file = g_canonicalize_filename(path, NULL); // Never taken for an option.
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, program, "check", "--json", "--llvm", library->file, file,
                            NULL);
    for (unsigned i = 0; takes_plugins(library) && i < plugins_loaded()->len; i++) {
        const struct pass_plugin *plugin = plugins_loaded()->pdata[i];
        g_strv_builder_add_many(command, "--" PLUGIN_OPTION, plugin->path, NULL);
    }
    g_auto(GStrv) arguments = g_strv_builder_end(command);
    g_autofree char *output = NULL;
    g_autofree char *complaint = NULL;
    g_autoptr(GError) error = NULL;
    if (!g_spawn_sync(NULL, arguments, NULL, G_SPAWN_DEFAULT, follow_parent, NULL, &output,
                      &complaint, NULL, &error))
        return broken_check(error->message);

    g_autoptr(json_t) answer = json_loads(output, JSON_ALLOW_NUL, NULL);
    enum verdict verdict;
    if (!verdict_from_name(text_at(answer, "verdict"), &verdict))
        return broken_check(g_strstrip(complaint));
    recheck *checked =
        recheck_new(verdict, false, text_at(answer, "reason"), text_at(answer, "llvm"));
    checked->is_violation = json_object_get(answer, "counterexample");
    return checked;
}

recheck *recheck_source(GBytes *source, const struct llvm_library *library) {
    if (!takes_plugins(library) && uses_plugins(source))
        return recheck_new(VERDICT_UNSUPPORTED, false, "the plugin was built for another LLVM", "");
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_dir_make_tmp("diverge-XXXXXX", &error);
    if (!folder)
        return broken_check(error->message);
    g_autofree char *path = g_build_filename(folder, CASE_NAME, NULL);
    recheck *checked = write_bytes(path, source, &error) ? recheck_file(path, library)
                                                         : broken_check(error->message);
    remove_tree(folder);
    GString *reason = g_string_new(checked->reason); // The folder means nothing to a reader.
    g_string_replace(reason, path, CASE_NAME, 0);
    g_free(checked->reason);
    checked->reason = g_string_free(reason, false);
    return checked;
}

void recheck_free(recheck *checked) {
    if (!checked)
        return;
    g_free(checked->reason);
    g_free(checked->version);
    g_free(checked);
}

// Each message is one line of JSON, on a socket that is the process's standard input.
struct rechecker {
    pid_t pid, owner;
    FILE *socket;
};

static uint64_t rechecker_microseconds;

static bool send_line(FILE *socket, const json_t *message) {
    g_autofree char *line = json_dumps(message, JSON_COMPACT);
    const size_t size = strlen(line) + 1;
    line[size - 1] = '\n';
    for (size_t sent = 0; sent < size;) {
        const ssize_t more = send(fileno(socket), line + sent, size - sent, MSG_NOSIGNAL);
        if (more < 0 && errno != EINTR)
            return false;
        sent += MAX(more, 0);
    }
    return true;
}

static json_t *receive_line(FILE *socket) {
    g_autofree char *line = NULL;
    size_t room;
    return getline(&line, &room, socket) > 0 ? json_loads(line, 0, NULL) : NULL;
}

rechecker *rechecker_start(const struct llvm_library *library, GError **error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        fail_with(error, "cannot start a process: %s", g_strerror(errno));
        return NULL;
    }
    g_autofree char *program = diverge_program();
    const char *arguments[] = {program, "internal", "recheck", library->file, NULL};
    GPid pid;
    const bool started = g_spawn_async_with_fds(
        NULL, (char **)arguments, NULL, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL,
        follow_parent, NULL, &pid, ends[1], -1, -1, error);
    close(ends[1]);
    if (!started) {
        close(ends[0]);
        return NULL;
    }
    rechecker *process = g_new(rechecker, 1);
    *process = (rechecker){pid, getpid(), fdopen(ends[0], "r")};
    return process;
}

json_t *rechecker_ask(rechecker *process, const json_t *question, GError **error) {
    g_autoptr(json_t) reply = process->owner == getpid() && send_line(process->socket, question)
                                  ? receive_line(process->socket)
                                  : NULL;
    rechecker_microseconds += (uint64_t)number_at(reply, "microseconds");
    if (reply && !*text_at(reply, "error"))
        return g_steal_pointer(&reply);
    fail_with(error, "%s", reply ? text_at(reply, "error") : "the process that loads it has died");
    return NULL;
}

void rechecker_free(rechecker *process) {
    if (!process)
        return;
    fclose(process->socket);
    // Forks may hold the socket open.
    if (process->owner == getpid() && waitpid(process->pid, NULL, WNOHANG) == 0) {
        kill(process->pid, SIGKILL);
        while (waitpid(process->pid, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    g_free(process);
}

uint64_t recheckers_take_microseconds(void) {
    const uint64_t taken = rechecker_microseconds;
    rechecker_microseconds = 0;
    return taken;
}

int rechecker_main(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    const bool loaded = llvm_load(argc > 1 ? argv[1] : NULL, &error);
    for (unsigned count = 1;; count++) {
        g_autoptr(json_t) question = receive_line(stdin);
        if (!question)
            return EXIT_SUCCESS;
        const uint64_t start = cpu_microseconds_with_children();
        if (loaded && count == QUESTIONS_WORTH_WARMING_UP)
            check_warm_up();
        g_autoptr(json_t) reply = loaded
                                      ? reply_to_question(question)
                                      : json_pack("{so}", "error", json_text(error->message, -1));
        json_object_set_new(reply, "microseconds",
                            json_integer((json_int_t)(cpu_microseconds_with_children() - start)));
        if (!send_line(stdin, reply))
            return EXIT_FAILURE;
    }
}

GPtrArray *libraries_to_compare(void) {
    GPtrArray *libraries = g_ptr_array_new();
    const GArray *installed = llvm_installed();
    unsigned older = 0;
    for (unsigned i = 0; i < installed->len; i++) {
        struct llvm_library *library = &g_array_index(installed, struct llvm_library, i);
        if (library->major == llvm_major() && llvm_is_installed(llvm_loaded()))
            continue;
        older += library->major <= llvm_major();
        g_ptr_array_add(libraries, library);
    }
    g_ptr_array_insert(libraries, (int)older, (void *)llvm_loaded());
    return libraries;
}
