#include "harness/triage/cure/probe.h"

#include "ir/libllvm/symbols.h"
#include "oracles/check/child_report.h"
#include "support/snapshot.h"

#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { BREAKPOINT = 0xcc, PAGE = 4096, LONGEST_INSTRUCTION = 15 };

enum probe_kind { BLOCK_BRANCH, WATCH_SOME, WATCH_ALL };

struct request {
    enum probe_kind kind;
    struct branch blocked;
    unsigned watched_count;
    uint32_t watched[];
};

// In the child.
static struct {
    const struct request *request;
    bool is_inside;
    GArray *hits;
    GHashTable *originals; // From the offset of each breakpoint to the byte that it replaced.
    GHashTable *functions; // Those that have breakpoints.
    struct sigaction on_trap, on_fault;
    uint8_t jump_bytes[LONGEST_INSTRUCTION];
} probe;

static bool has_kept_child;

void probe_keep_child(void) {
    loaded_image(); // The child's sandbox would keep it from finding that.
    check_warm_up();
    check_keep_child();
    has_kept_child = true;
}

static void protect_all(int protection) {
    const GArray *segments = loaded_image()->segments;
    for (unsigned i = 0; i < segments->len; i++) {
        const struct code_segment *segment = &g_array_index(segments, struct code_segment, i);
        mprotect(segment->code, segment->range.end - segment->range.start, protection);
    }
}

static void arm(const uint32_t *offsets, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        const uint32_t offset = offsets[i];
        uint8_t *code = image_code(loaded_image(), offset);
        if (*code != BREAKPOINT)
            g_hash_table_insert(probe.originals, GUINT_TO_POINTER(offset), GUINT_TO_POINTER(*code));
        *code = BREAKPOINT;
    }
}

static void on_trap(int signal_number, G_GNUC_UNUSED siginfo_t *details, void *context) {
    greg_t *next_instruction = &((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    uint32_t offset;
    void *original;
    if (!image_offset(loaded_image(), *next_instruction - 1, &offset) ||
        !g_hash_table_lookup_extended(probe.originals, GUINT_TO_POINTER(offset), NULL, &original)) {
        sigaction(signal_number, &probe.on_trap, NULL);
        raise(signal_number);
        return;
    }
    --*next_instruction;
    *image_code(loaded_image(), offset) = GPOINTER_TO_UINT(original);
    if (probe.is_inside)
        g_array_append_val(probe.hits, offset);
}

// A case runs a few percent of LLVM, so a page gets its breakpoints when it is first executed. The
// fault comes from LLVM's code and never from within malloc, so this may allocate.
static void on_fault(int signal_number, siginfo_t *details, G_GNUC_UNUSED void *context) {
    const struct image *image = loaded_image();
    uint32_t page;
    if (!image_offset(image, (uintptr_t)details->si_addr & -PAGE, &page)) {
        sigaction(signal_number, &probe.on_fault, NULL); // It will fault again.
        return;
    }
    g_autoptr(GArray) blocks = g_array_new(false, false, sizeof(uint32_t));
    for (unsigned i = image_first_function(image, page); i < image->functions->len; i++) {
        const struct code_range function = g_array_index(image->functions, struct code_range, i);
        if (function.start >= page + PAGE)
            break;
        if (g_hash_table_add(probe.functions, GUINT_TO_POINTER(i)))
            append_blocks(blocks, image_code(image, function.start), function);
    }
    arm((const uint32_t *)(void *)blocks->data, blocks->len);
    mprotect(image_code(image, page), PAGE, PROT_READ | PROT_WRITE | PROT_EXEC);
}

static void start_watching(void) {
    probe.hits = g_array_new(false, false, sizeof(uint32_t));
    probe.originals = g_hash_table_new(NULL, NULL);
    probe.functions = g_hash_table_new(NULL, NULL);
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO},
              &probe.on_trap);
}

static void disarm(void *offset, void *original, G_GNUC_UNUSED void *context) {
    *image_code(loaded_image(), GPOINTER_TO_UINT(offset)) = GPOINTER_TO_UINT(original);
}

static uint8_t *blocked_jump(void) {
    return image_code(loaded_image(), probe.request->blocked.jump);
}

// A kept child rewinds its data and not its code, so each change to the code is undone here.
static void leave_llvm(void) {
    probe.is_inside = false;
    if (probe.request->kind == BLOCK_BRANCH) {
        memcpy(blocked_jump(), probe.jump_bytes, sizeof probe.jump_bytes);
        return;
    }
    if (probe.request->kind == WATCH_SOME) {
        g_hash_table_foreach(probe.originals, disarm, NULL);
    } else {
        protect_all(PROT_READ | PROT_WRITE | PROT_EXEC);
        sigaction(SIGSEGV, &probe.on_fault, NULL);
    }
    child_report_put(FIELD_HOOK, probe.hits->data, probe.hits->len * sizeof(uint32_t));
}

static void give_up(G_GNUC_UNUSED int signal_number) {
    if (!probe.is_inside)
        raise(SIGKILL);
    leave_llvm();
    snapshot_exit(EXIT_FAILURE);
}

// Without a branch LLVM often crashes or loops. Where it does is of no use, and dear to find out.
static void end_quietly_on_crash(void) {
    static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGPROF};
    const struct sigaction action = {.sa_handler = give_up, .sa_flags = SA_ONSTACK};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        sigaction(signals[i], &action, NULL);
}

static void enter_llvm(void) {
    const struct request *request = probe.request;
    protect_all(PROT_READ | PROT_WRITE | PROT_EXEC);
    if (request->kind == BLOCK_BRANCH) {
        memcpy(probe.jump_bytes, blocked_jump(), sizeof probe.jump_bytes);
        branch_block(request->blocked);
        end_quietly_on_crash();
    } else if (!probe.hits) {
        start_watching();
    }
    arm(request->watched, request->watched_count);
    probe.is_inside = true;
    if (request->kind != WATCH_ALL)
        return;
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO},
              &probe.on_fault);
    protect_all(PROT_READ | PROT_WRITE);
}

static __typeof__(LLVMRunPasses) *real_run_passes;
static __typeof__(LLVMTargetMachineEmitToMemoryBuffer) *real_emit;

static LLVMErrorRef run_passes(LLVMModuleRef module, const char *passes,
                               LLVMTargetMachineRef machine, LLVMPassBuilderOptionsRef options) {
    enter_llvm();
    LLVMErrorRef error = real_run_passes(module, passes, machine, options);
    leave_llvm();
    return error;
}

static LLVMBool emit(LLVMTargetMachineRef machine, LLVMModuleRef module, LLVMCodeGenFileType type,
                     char **message, LLVMMemoryBufferRef *object) {
    enter_llvm();
    const LLVMBool failed = real_emit(machine, module, type, message, object);
    leave_llvm();
    return failed;
}

static void *intercept(const char *name, void *wrapper) {
    void **slot = llvm_slot(name);
    void *real = *slot;
    *slot = wrapper;
    return real;
}

static void on_stage(enum stage stage, G_GNUC_UNUSED LLVMModuleRef module, void *request) {
    if (stage != STAGE_OPTIMIZE)
        return;
    probe.request = request;
    real_run_passes = intercept("LLVMRunPasses", run_passes);
    real_emit = intercept("LLVMTargetMachineEmitToMemoryBuffer", emit);
}

// Breakpoints in all blocks stay until they are hit, so they need a child of their own.
static check_result *check_probed(GBytes *source, struct check_options options,
                                  struct request *request) {
    options.is_tentative = true;
    if (loaded_image()->size && !check_has_hooks(&options)) {
        options.on_stage = on_stage;
        options.context = request;
        if (has_kept_child && request->kind != WATCH_ALL)
            options.context_size = sizeof *request + request->watched_count * sizeof(uint32_t);
    }
    return check_source("case", source, &options);
}

check_result *check_watching(GBytes *source, const struct check_options *options,
                             const GArray *watched, GArray *hits) {
    const unsigned count = watched ? watched->len : 0;
    g_autofree struct request *request = g_malloc(sizeof *request + count * sizeof(uint32_t));
    *request = (struct request){watched ? WATCH_SOME : WATCH_ALL, .watched_count = count};
    if (count)
        memcpy(request->watched, watched->data, count * sizeof(uint32_t));
    check_result *result = check_probed(source, *options, request);
    size_t size = 0;
    const void *log = result->hook_report ? g_bytes_get_data(result->hook_report, &size) : NULL;
    g_array_append_vals(hits, log, size / sizeof(uint32_t));
    return result;
}

check_result *check_without_branch(GBytes *source, const struct check_options *options,
                                   struct branch branch) {
    return check_probed(source, *options, &(struct request){BLOCK_BRANCH, branch, 0});
}
