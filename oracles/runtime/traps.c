// Stands in for a runtime that patches code, and for one that handles null pointers by signals.
// A breakpoint at each site shows every register as the stack map's reader would find it.
#include "oracles/runtime/stack_maps.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

enum {
    BREAKPOINT = 0xcc,
    REPEAT_PREFIX = 0xf3,
    SINGLE_STEP = 0x100, // In RFLAGS.
    CODE_PAGE = 4096,
    FAULT_MAP_VERSION = 1,
    FIRST_XMM = 17, // As DWARF numbers it.
    XMM_COUNT = 16,
};

struct trap {
    unsigned char *address, displaced;
    const struct stack_map_record *record;
    unsigned bytes, actions; // enum dv_patch_action
    void *target;
};

static struct trap *traps;
static size_t trap_count;
static const struct trap *stepping; // Its displaced instruction is running.
static unsigned records_read;

static const int general_registers[] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
                                        REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                        REG_R12, REG_R13, REG_R14, REG_R15};

// NULL for one that a signal's context does not hold in its fixed part.
static void *saved_register(mcontext_t *state, unsigned number) {
    if (number < sizeof general_registers / sizeof *general_registers)
        return &state->gregs[general_registers[number]];
    return number - FIRST_XMM < XMM_COUNT ? &state->fpregs->_xmm[number - FIRST_XMM] : NULL;
}

static void log_locations(mcontext_t *state, const struct trap *trap) {
    const struct stack_map_record *record = trap->record;
    for (unsigned i = trap->actions & DV_RESULT_IN_RECORD ? 1 : 0; i < record->count; i++) {
        const struct location *location = &record->locations[i];
        const void *saved = saved_register(state, location->dwarf_register);
        struct dv_deopt deopt = {.occasion = DV_AT_STACK_MAP, .number = records_read};
        if (saved || location->kind >= LOCATION_CONSTANT) {
            uint64_t base = 0;
            if (saved)
                memcpy(&base, saved, sizeof base);
            deopt.size = dv_readable_size(location);
            deopt.value = dv_read_location(location, base, record->constants, 0);
        }
        dv_host_deopt(&deopt);
    }
}

static bool is_live_out(const struct stack_map_record *record, unsigned number) {
    for (unsigned i = 0; i < record->live_out_count; i++) {
        if (record->live_outs[i].dwarf_register == number)
            return true;
    }
    return false;
}

// The list leaves out callee-saved registers that the function never touches.
static void overwrite_dead_registers(mcontext_t *state, const struct stack_map_record *record) {
    static const unsigned char caller_saved[] = {0, 1, 2, 4, 5, 8, 9, 10, 11};
    for (unsigned i = 0; i < sizeof caller_saved + XMM_COUNT; i++) {
        const bool is_general = i < sizeof caller_saved;
        const unsigned number = is_general ? caller_saved[i] : FIRST_XMM + i - sizeof caller_saved;
        if (!is_live_out(record, number))
            memset(saved_register(state, number), DV_SCRIBBLE, sizeof(uint64_t));
    }
}

static void give_result(mcontext_t *state, const struct trap *trap) {
    unsigned number = trap->actions & DV_RESULT_IN_XMM0 ? FIRST_XMM : 0;
    uint64_t result = dv_patched_result(records_read);
    if (trap->actions & DV_RESULT_IN_RECORD) {
        if (!trap->record->count || trap->record->locations->kind != LOCATION_REGISTER)
            return; // Which will show as a wrong result.
        number = trap->record->locations->dwarf_register;
        // LLVM may count on it that a write to a 32-bit register clears the upper half.
        if (trap->record->locations->size == sizeof(uint32_t))
            result = (uint32_t)result;
    }
    if (!saved_register(state, number))
        dv_host_give_up("a patch point's result is in a register that the runtime cannot set");
    memcpy(saved_register(state, number), &result, sizeof result);
}

// Returns whether the code goes on elsewhere.
static bool run_trap(mcontext_t *state, const struct trap *trap) {
    const greg_t end = (greg_t)(trap->address + trap->bytes);
    if (trap->actions & DV_CALL_TARGET) {
        state->gregs[REG_RSP] -= (greg_t)sizeof end;
        memcpy((void *)state->gregs[REG_RSP], &end, sizeof end);
        state->gregs[REG_RIP] = (greg_t)trap->target;
        return true;
    }
    log_locations(state, trap);
    if (trap->actions & DV_OVERWRITE_DEAD)
        overwrite_dead_registers(state, trap->record);
    if (trap->actions & (DV_RESULT_IN_RECORD | DV_RESULT_IN_RAX | DV_RESULT_IN_XMM0))
        give_result(state, trap);
    records_read++;
    if (trap->actions & DV_SKIP_BYTES)
        state->gregs[REG_RIP] = end;
    return trap->actions & DV_SKIP_BYTES;
}

static const struct trap *first_trap_at(const unsigned char *address) {
    size_t low = 0;
    for (size_t high = trap_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (traps[middle].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low < trap_count && traps[low].address == address ? &traps[low] : NULL;
}

static void end_step(mcontext_t *state) {
    *stepping->address = BREAKPOINT;
    stepping = NULL;
    state->gregs[REG_EFL] &= ~SINGLE_STEP;
}

static void on_trap(int number, siginfo_t *details, void *context) {
    mcontext_t *state = &((ucontext_t *)context)->uc_mcontext;
    unsigned char *const next = (unsigned char *)state->gregs[REG_RIP];
    if (stepping && details->si_code == TRAP_TRACE) {
        if (next == stepping->address && *next == REPEAT_PREFIX) // It traps after each round.
            return;
        end_step(state);
        return;
    }
    const struct trap *const first = stepping ? NULL : first_trap_at(next - 1);
    if (!first) { // The program's own.
        signal(number, SIG_DFL);
        raise(number);
        return;
    }
    for (const struct trap *trap = first; trap < traps + trap_count && trap->address == next - 1;
         trap++) {
        if (run_trap(state, trap))
            return;
    }
    stepping = first;
    *first->address = first->displaced;
    state->gregs[REG_RIP] = (greg_t)first->address;
    state->gregs[REG_EFL] |= SINGLE_STEP;
}

// The call that patch bytes stand for comes after any stack map at the same address.
static int compare_traps(const void *left, const void *right) {
    const struct trap *a = left, *b = right;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    return (a->target != NULL) - (b->target != NULL);
}

static void add_traps(uint64_t id, struct trap trap) {
    size_t count;
    struct stack_map_record *const records = dv_stack_map_records(&count);
    for (struct stack_map_record *record = records; record < records + count; record++) {
        if (record->id != id)
            continue;
        record->is_statepoint &= trap.target != NULL;
        trap.record = record;
        trap.address = (unsigned char *)record->address - (trap.target ? trap.bytes : 0);
        trap.displaced = *trap.address;
        if (trap_count < count)
            traps[trap_count++] = trap;
    }
}

static void *find_target(const char *name, size_t length) {
    char *copy = strndup(name, length);
    void *target = copy ? dv_host_symbol(copy) : NULL;
    free(copy);
    if (!target)
        dv_host_give_up("the runtime cannot find the target of a statepoint with patch bytes");
    return target;
}

static void set_breakpoints(const char *sites) {
    size_t count;
    dv_stack_map_records(&count);
    if (!(traps = calloc(count + 1, sizeof *traps)))
        dv_host_give_up("the runtime is out of memory");
    for (char *next = (char *)sites; *next; next += strspn(next, " ")) {
        const uint64_t id = strtoull(next, &next, 10);
        struct trap trap = {0};
        trap.bytes = *next == ',' ? strtoul(next + 1, &next, 10) : 0;
        trap.actions = *next == ',' ? strtoul(next + 1, &next, 10) : 0;
        const size_t rest = strcspn(next, " ");
        if (trap.actions & DV_CALL_TARGET)
            trap.target = find_target(next + (rest > 0), rest - (rest > 0));
        next += rest;
        add_traps(id, trap);
    }
    qsort(traps, trap_count, sizeof *traps, compare_traps);
    for (const struct trap *trap = traps; trap < traps + trap_count; trap++) {
        void *page = (void *)((uintptr_t)trap->address & -(uintptr_t)CODE_PAGE);
        if (mprotect(page, CODE_PAGE, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
            dv_host_give_up("this system does not let the runtime patch code");
        *trap->address = BREAKPOINT;
    }
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO}, NULL);
}

// The .llvm_faultmaps section (LLVM's FaultMaps document).
struct __attribute__((packed)) fault_header {
    uint8_t version, reserved[3];
    uint32_t functions;
};

struct __attribute__((packed)) fault_function {
    uint64_t address;
    uint32_t count, reserved;
    struct __attribute__((packed)) {
        uint32_t kind, fault, handler;
    } faults[];
};

static const unsigned char *fault_maps;
static size_t fault_maps_size;

// 0 where the map has none.
static uint64_t fault_handler(uint64_t address) {
    for (const unsigned char *next = fault_maps; (size_t)(next - fault_maps) < fault_maps_size;) {
        const struct fault_header *header = (const void *)next;
        next += sizeof *header;
        for (uint32_t i = 0; i < header->functions; i++) {
            const struct fault_function *function = (const void *)next;
            for (uint32_t k = 0; k < function->count; k++) {
                if (function->address + function->faults[k].fault == address)
                    return function->address + function->faults[k].handler;
            }
            next += sizeof *function + function->count * sizeof *function->faults;
        }
    }
    return 0;
}

static void on_fault(int number, siginfo_t *details, void *context) {
    (void)details;
    mcontext_t *state = &((ucontext_t *)context)->uc_mcontext;
    const uint64_t handler = fault_handler(state->gregs[REG_RIP]);
    if (!handler) {
        signal(number, SIG_DFL);
        return;
    }
    if (stepping) // The instruction after a stack map has faulted.
        end_step(state);
    state->gregs[REG_RIP] = (greg_t)handler;
}

void dv_set_traps(const char *sites) {
    if (sites && *sites)
        set_breakpoints(sites);
    fault_maps = dv_host_section(".llvm_faultmaps", &fault_maps_size);
    if (!fault_maps)
        return;
    if (*fault_maps != FAULT_MAP_VERSION)
        dv_host_give_up("the fault map has an unknown version");
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, NULL);
}
