#include "harness/baseline/compiler.h"

#include "harness/baseline/baseline.h"
#include "ir/case/case.h"
#include "ir/case/spelling.h"
#include "ir/modules.h"
#include "ir/probe.h"
#include "oracles/check/check.h"
#include "oracles/check/compiler.h"
#include "oracles/check/crash_handler.h"
#include "oracles/check/effort.h"
#include "oracles/check/options.h"
#include "oracles/check/sandbox.h"
#include "oracles/check/warm.h"
#include "support/child.h"
#include "support/error.h"
#include "support/paths.h"
#include "support/sockets.h"

#include <errno.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>
#include <xxhash.h>

enum { REQUEST_MICROSECONDS = 3000000 };

// Bitcode is several times faster than text, but only its own version is sure to read it.
enum content { TEXT, BITCODE, ASSEMBLY };

// Precedes each message. A request is two: the pipeline, which says what is wanted, and the module.
struct message_header {
    enum content content;
    uint32_t size, microseconds;
};

static bool send_message(struct message_header header, const void *data) {
    return send_all(PEER_FD, &header, sizeof header) && send_all(PEER_FD, data, header.size);
}

// The bytes are followed by a terminator.
static GBytes *receive_message(struct message_header *header) {
    if (!receive_all(PEER_FD, header, sizeof *header))
        return NULL;
    g_autofree char *data = g_malloc(header->size + 1);
    data[header->size] = '\0';
    return receive_all(PEER_FD, data, header->size)
               ? g_bytes_new_take(g_steal_pointer(&data), header->size)
               : NULL;
}

static GBytes *module_bytes(LLVMModuleRef module, enum content content) {
    if (content == BITCODE)
        return buffer_bytes(LLVMWriteBitcodeToMemoryBuffer(module));
    char *text = LLVMPrintModuleToString(module);
    GBytes *bytes = g_bytes_new_take(g_strdup(text), strlen(text));
    LLVMDisposeMessage(text);
    return bytes;
}

static LLVMModuleRef read_module(LLVMContextRef context, GBytes *bytes, enum content content) {
    LLVMModuleRef module = module_parse(context, "batch", bytes, NULL);
    g_autoptr(GBytes) older = module || content == BITCODE ? NULL : in_older_spelling(bytes);
    return older ? module_parse(context, "batch", older, NULL) : module;
}

int baseline_compiler_start(GError **error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) {
        fail_with(error, "cannot start the baseline: %s", g_strerror(errno));
        return -1;
    }
    g_autofree char *program = own_executable();
    const char *arguments[] = {program, "internal", "baseline", baseline_library()->file, NULL};
    const bool started = g_spawn_async_with_pipes_and_fds(
        NULL, arguments, NULL,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
        NULL, ends[1], -1, -1, NULL, NULL, 0, NULL, NULL, NULL, NULL, error);
    close(ends[1]);
    if (!started)
        close(ends[0]);
    return started ? ends[0] : -1;
}

// A message of one byte that carries one descriptor.
struct envelope {
    char byte;
    struct iovec part;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct msghdr message;
};

static void envelope_init(struct envelope *envelope) {
    *envelope = (struct envelope){.part = {&envelope->byte, 1},
                                  .message = {.msg_iov = &envelope->part,
                                              .msg_iovlen = 1,
                                              .msg_control = envelope->control,
                                              .msg_controllen = sizeof envelope->control}};
}

int baseline_compiler_connect(int server) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return -1;
    struct envelope envelope;
    envelope_init(&envelope);
    struct cmsghdr *rights = (struct cmsghdr *)envelope.control;
    *rights = (struct cmsghdr){CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
    memcpy(CMSG_DATA(rights), &ends[1], sizeof(int));
    const bool sent = sendmsg(server, &envelope.message, MSG_NOSIGNAL) == 1;
    close(ends[1]);
    if (!sent)
        close(ends[0]);
    return sent ? ends[0] : -1;
}

void baseline_configure(const struct config *config) {
    send_message((struct message_header){TEXT, sizeof *config, 0}, config);
}

static enum content module_content(void) {
    return baseline_library()->major == llvm_major() ? BITCODE : TEXT;
}

static GBytes *ask(LLVMModuleRef module, const char *pipeline, enum content wanted,
                   uint64_t *microseconds) {
    g_autoptr(GBytes) bytes = module_bytes(module, module_content());
    struct message_header header = {module_content(), g_bytes_get_size(bytes), 0};
    const bool sent =
        send_message((struct message_header){wanted, strlen(pipeline), 0}, pipeline) &&
        send_message(header, g_bytes_get_data(bytes, NULL));
    g_autoptr(GBytes) answer = sent ? receive_message(&header) : NULL;
    *microseconds += header.microseconds;
    return answer && header.size ? g_steal_pointer(&answer) : NULL;
}

LLVMModuleRef baseline_optimized(LLVMModuleRef module, const char *pipeline,
                                 uint64_t *microseconds) {
    g_autoptr(GBytes) answer = ask(module, pipeline, module_content(), microseconds);
    return answer ? read_module(LLVMGetModuleContext(module), answer, module_content()) : NULL;
}

GBytes *baseline_assembly(LLVMModuleRef module, const char *pipeline, uint64_t *microseconds) {
    return ask(module, pipeline, ASSEMBLY, microseconds);
}

// From the end of the function before, so as to take in its constants.
uint64_t hash_of_code(GBytes *assembly, const char *function) {
    static const char end_label[] = "\n.Lfunc_end";
    size_t size;
    const char *text = g_bytes_get_data(assembly, &size);
    g_autofree char *label = g_strdup_printf("\n%s:", function);
    const char *start = memmem(text, size, label, strlen(label));
    const char *end =
        start ? memmem(start, text + size - start, end_label, strlen(end_label)) : NULL;
    if (!end)
        return 0;
    while (start > text && strncmp(start, end_label, strlen(end_label)) != 0)
        start--;
    return XXH3_64bits(start, end - start);
}

static bool is_unknown_pass(const struct pipeline_element *element) {
    return !element->nested && !pipeline_parses(element->name) &&
           !g_str_has_prefix(element->parameters, "<O");
}

// At worst a result then differs needlessly, and is judged.
static char *known_passes(const char *passes) {
    g_autoptr(GPtrArray) pipeline = pipeline_parse(passes);
    pipeline_remove(pipeline, is_unknown_pass);
    return pipeline_print(pipeline);
}

static void keep_known_flags(struct config *config) {
    g_auto(GStrv) flags = g_strsplit(config->flags, " ", -1);
    for (char **flag = flags; *flag; flag++) {
        if (**flag && option_status(*flag, NULL) == OPTION_UNKNOWN)
            **flag = '\0';
    }
    g_autofree char *known = g_strjoinv(" ", flags);
    g_strlcpy(config->flags, known, sizeof config->flags);
}

static GBytes *compile(const struct compiler *compiler, LLVMModuleRef module, const char *pipeline,
                       enum content wanted) {
    compiler_adopt(compiler, module);
    if (*pipeline && !compiler_run_passes(compiler, module, pipeline, false, NULL)) {
        g_autofree char *known = known_passes(pipeline);
        if (*known && !compiler_run_passes(compiler, module, known, false, NULL))
            return NULL;
    }
    if (wanted != ASSEMBLY)
        return module_bytes(module, wanted);
    LLVMMemoryBufferRef assembly = compiler_emit(compiler, module, LLVMAssemblyFile, NULL);
    return assembly ? buffer_bytes(assembly) : NULL;
}

static bool serve_request(const struct compiler *compiler, LLVMContextRef context) {
    struct message_header request, given;
    g_autoptr(GBytes) pipeline = receive_message(&request);
    g_autoptr(GBytes) bytes = pipeline ? receive_message(&given) : NULL;
    if (!bytes)
        return false;
    const uint64_t start = cpu_microseconds();
    set_cpu_timer(REQUEST_MICROSECONDS);
    LLVMModuleRef module = read_module(context, bytes, given.content);
    const char *passes = request.size ? g_bytes_get_data(pipeline, NULL) : "";
    g_autoptr(GBytes) made = module ? compile(compiler, module, passes, request.content) : NULL;
    const bool sent =
        send_message((struct message_header){request.content, made ? g_bytes_get_size(made) : 0,
                                             cpu_microseconds() - start},
                     made ? g_bytes_get_data(made, NULL) : NULL);
    g_clear_pointer(&module, LLVMDisposeModule);
    return sent;
}

static void serve_connection(int connection) {
    warm_heap();
    struct message_header header;
    if (!sandbox_keep_peer(connection) || !sandbox_enter(COMPILER_MEMORY, 0))
        return;
    g_autoptr(GBytes) bytes = receive_message(&header);
    if (!bytes || header.size != sizeof(struct config))
        return;
    struct config config = *(const struct config *)g_bytes_get_data(bytes, NULL);
    keep_known_flags(&config);
    struct compiler compiler;
    LLVMContextRef context = LLVMContextCreate();
    if (compiler_start(&compiler, &config, "", NULL)) {
        while (serve_request(&compiler, context))
            continue;
    }
}

int baseline_compiler_main(int argc, char **argv) {
    if (argc != 2 || !llvm_load(argv[1], NULL))
        return EXIT_FAILURE;
    check_warm_up();
    signal(SIGCHLD, SIG_IGN);
    for (;;) {
        struct envelope envelope;
        envelope_init(&envelope);
        if (recvmsg(STDIN_FILENO, &envelope.message, 0) != 1 || !envelope.message.msg_controllen)
            _exit(EXIT_SUCCESS);
        int connection;
        memcpy(&connection, CMSG_DATA((struct cmsghdr *)envelope.control), sizeof connection);
        if (fork() == 0) {
            serve_connection(connection);
            _exit(EXIT_SUCCESS);
        }
        close(connection);
    }
}
