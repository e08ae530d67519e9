#include "harness/triage/cure/probe.h"

#include "ir/libllvm/symbols.h"

#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { BREAKPOINT = 0xcc, PAGE = 4096, LONGEST_INSTRUCTION = 15, MOST_HITS = 1 << 20 };

struct hit_log {
    uint32_t count;
    uint32_t offsets[MOST_HITS];
};

struct probe {
    const struct check_options *options;
    const struct branch *blocked; // Or else it watches.
    const GArray *watched;
    struct hit_log *log; // Shared with the parent.

    // In the child.
    bool is_inside;
    GHashTable *originals; // From the offset of each breakpoint to the byte that it replaced.
    GHashTable *functions; // Those that have breakpoints.
    struct sigaction on_trap, on_fault;
    uint8_t jump_bytes[LONGEST_INSTRUCTION];
};

static struct probe *active; // For signal handlers and wrappers.

static void protect_all(int protection) {
    const GArray *segments = loaded_image()->segments;
    for (unsigned i = 0; i < segments->len; i++) {
        const struct code_segment *segment = &g_array_index(segments, struct code_segment, i);
        mprotect(segment->code, segment->range.end - segment->range.start, protection);
    }
}

static void arm(const GArray *offsets) {
    for (unsigned i = 0; i < offsets->len; i++) {
        const uint32_t offset = g_array_index(offsets, uint32_t, i);
        uint8_t *code = image_code(loaded_image(), offset);
        if (*code != BREAKPOINT)
            g_hash_table_insert(active->originals, GUINT_TO_POINTER(offset),
                                GUINT_TO_POINTER(*code));
        *code = BREAKPOINT;
    }
}

static void on_trap(int signal_number, G_GNUC_UNUSED siginfo_t *details, void *context) {
    greg_t *next_instruction = &((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    uint32_t offset;
    void *original;
    if (!image_offset(loaded_image(), *next_instruction - 1, &offset) ||
        !g_hash_table_lookup_extended(active->originals, GUINT_TO_POINTER(offset), NULL,
                                      &original)) {
        sigaction(signal_number, &active->on_trap, NULL);
        raise(signal_number);
        return;
    }
    --*next_instruction;
    *image_code(loaded_image(), offset) = GPOINTER_TO_UINT(original);
    if (active->is_inside && active->log->count < MOST_HITS)
        active->log->offsets[active->log->count++] = offset;
}

// A case runs a few percent of LLVM, so a page gets its breakpoints when it is first executed. The
// fault comes from LLVM's code and never from within malloc, so this may allocate.
static void on_fault(int signal_number, siginfo_t *details, G_GNUC_UNUSED void *context) {
    const struct image *image = loaded_image();
    uint32_t page;
    if (!image_offset(image, (uintptr_t)details->si_addr & -PAGE, &page)) {
        sigaction(signal_number, &active->on_fault, NULL); // It will fault again.
        return;
    }
    g_autoptr(GArray) blocks = g_array_new(false, false, sizeof(uint32_t));
    for (unsigned i = image_first_function(image, page); i < image->functions->len; i++) {
        const struct code_range function = g_array_index(image->functions, struct code_range, i);
        if (function.start >= page + PAGE)
            break;
        if (g_hash_table_add(active->functions, GUINT_TO_POINTER(i)))
            append_blocks(blocks, image_code(image, function.start), function);
    }
    arm(blocks);
    mprotect(image_code(image, page), PAGE, PROT_READ | PROT_WRITE | PROT_EXEC);
}

static void start_watching(void) {
    active->originals = g_hash_table_new(NULL, NULL);
    active->functions = g_hash_table_new(NULL, NULL);
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO},
              &active->on_trap);
    protect_all(PROT_READ | PROT_WRITE | PROT_EXEC);
    if (active->watched)
        arm(active->watched);
}

static uint8_t *blocked_jump(void) {
    return image_code(loaded_image(), active->blocked->jump);
}

static void give_up(G_GNUC_UNUSED int signal_number) {
    raise(SIGKILL);
}

// Without a branch LLVM often crashes or loops. Where it does is of no use, and dear to find out.
static void end_quietly_on_crash(void) {
    static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGPROF};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        sigaction(signals[i], &(struct sigaction){.sa_handler = give_up, .sa_flags = SA_ONSTACK},
                  NULL);
}

static void enter_llvm(void) {
    active->is_inside = true;
    if (active->blocked) {
        uint8_t *page = blocked_jump() - (uintptr_t)blocked_jump() % PAGE;
        mprotect(page, blocked_jump() + LONGEST_INSTRUCTION - page,
                 PROT_READ | PROT_WRITE | PROT_EXEC);
        memcpy(active->jump_bytes, blocked_jump(), sizeof active->jump_bytes);
        branch_block(*active->blocked);
        end_quietly_on_crash();
        return;
    }
    if (!active->originals)
        start_watching();
    if (active->watched)
        return;
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO},
              &active->on_fault);
    protect_all(PROT_READ | PROT_WRITE);
}

static void leave_llvm(void) {
    active->is_inside = false;
    if (active->blocked) {
        memcpy(blocked_jump(), active->jump_bytes, sizeof active->jump_bytes);
    } else if (!active->watched) {
        protect_all(PROT_READ | PROT_WRITE | PROT_EXEC);
        sigaction(SIGSEGV, &active->on_fault, NULL);
    }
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

static void on_stage(enum stage stage, LLVMModuleRef module, void *context) {
    if (stage == STAGE_OPTIMIZE) {
        real_run_passes = intercept("LLVMRunPasses", run_passes);
        real_emit = intercept("LLVMTargetMachineEmitToMemoryBuffer", emit);
    }
    if (active->options->on_stage)
        active->options->on_stage(stage, module, context);
}

static check_result *check_probed(GBytes *source, struct probe *probe) {
    struct check_options options = *probe->options;
    if (loaded_image()->size)
        options.on_stage = on_stage;
    active = probe;
    check_result *result = check_source("case", source, &options);
    active = NULL;
    return result;
}

check_result *check_watching(GBytes *source, const struct check_options *options,
                             const GArray *watched, GArray *hits) {
    struct hit_log *log = mmap(NULL, sizeof *log, PROT_READ | PROT_WRITE,
                               MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (log == MAP_FAILED)
        return check_result_new(VERDICT_TOO_LONG, "no memory for a trace");
    check_result *result =
        check_probed(source, &(struct probe){.options = options, .watched = watched, .log = log});
    // Wrong machine code has run in that child, and may have written anywhere.
    for (uint32_t i = 0; i < MIN(log->count, MOST_HITS); i++) {
        if (log->offsets[i] < loaded_image()->size)
            g_array_append_val(hits, log->offsets[i]);
    }
    munmap(log, sizeof *log);
    return result;
}

check_result *check_without_branch(GBytes *source, const struct check_options *options,
                                   struct branch branch) {
    return check_probed(source, &(struct probe){.options = options, .blocked = &branch});
}
