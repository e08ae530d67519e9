#include "oracles/interpreter/machine/machine.h"

#include "ir/statepoints.h"

enum { CHUNK_SIZE = 16 << 10, FIRST_TRANSIT_CELLS = 64 };

static const struct op no_op;

static void set_limits(struct machine *vm, struct run_limits limits) {
    vm->limits = limits;
    vm->steps_left = (int64_t)MIN(limits.steps, INT64_MAX / 2);
    vm->memory_left = MIN(limits.memory, UINT64_C(1) << 40);
}

struct machine *vm_new(LLVMModuleRef module, struct run_limits limits, execution *result) {
    struct machine *vm = g_new0(struct machine, 1);
    vm->module = module;
    vm->context = LLVMGetModuleContext(module);
    vm->layout = LLVMGetModuleDataLayout(module);
    vm->op = &no_op;
    set_limits(vm, limits);
    vm->result = result;
    vm->known = g_hash_table_new(NULL, NULL);
    vm->instructions = g_ptr_array_sized_new(256);
    g_ptr_array_add(vm->instructions, NULL); // Origin 0 is unknown.
    vm->functions = g_ptr_array_new();
    vm->chunks = g_ptr_array_new_with_free_func(g_free);
    vm->text = g_string_new(NULL);
    vm->other_text = g_string_new(NULL);
    vm->printed = g_string_new(NULL);
    vm->roots = g_array_new(false, false, sizeof(struct root));
    vm->ordered_pairs = g_array_new(false, false, sizeof(uint64_t));
    vm->caught = g_ptr_array_new();
    vm->collected = g_ptr_array_new();
    vm->exit_handlers = g_array_new(false, false, sizeof(struct exit_handler));
    for (unsigned i = 0; i < SCRATCH_NUMBERS; i++)
        mpz_init(vm->scratch[i]);
    // Frame 0 stands for the C library, which calls main.
    vm->frame_capacity = 8;
    vm->frame = vm->frames = g_new0(struct frame, vm->frame_capacity);
    vm_grow_transit(vm, FIRST_TRANSIT_CELLS);
    vm_init_memory(vm);
    return vm;
}

static void drop_frames(struct machine *vm) {
    for (; vm->depth; vm->depth--) {
        struct frame *frame = &vm->frames[vm->depth];
        frame->function->active = 0;
        g_free(frame->returned);
        g_clear_pointer(&frame->replaced, g_array_unref);
    }
    vm->frame = vm->frames;
}

void vm_reset(struct machine *vm, uint64_t steps) {
    vm->op = &no_op;
    vm_reset_memory(vm);
    drop_frames(vm);
    set_limits(vm, (struct run_limits){steps, vm->limits.memory});
    vm->ordered_pairs->len = vm->exit_handlers->len = vm->caught->len = vm->collected->len = 0;
    vm->dry_run_depth = vm->collections = vm->setjmps = 0;
    vm->forced = NULL;
    g_clear_pointer(&vm->raised, g_hash_table_unref);
    vm->allocations = 0;
    vm->is_exiting = false;
    struct behaviour behaviour = vm->result->behaviour;
    g_free(vm->result->reason);
    *vm->result = (execution){.behaviour = {.output = behaviour.output, .deopt = behaviour.deopt}};
    behaviour.output->len = behaviour.deopt->len = 0;
}

void vm_free(struct machine *vm) {
    for (unsigned i = 0; i < vm->functions->len; i++) {
        struct function *function = vm->functions->pdata[i];
        g_clear_pointer(&function->caught_types, g_ptr_array_unref);
    }
    for (unsigned i = 0; i < SCRATCH_NUMBERS; i++)
        mpz_clear(vm->scratch[i]);
    vm_free_memory(vm);
    drop_frames(vm);
    vm_free_decoder(vm->decoder);
    g_hash_table_unref(vm->known);
    g_ptr_array_unref(vm->instructions);
    g_ptr_array_unref(vm->functions);
    g_ptr_array_unref(vm->chunks);
    g_string_free(vm->text, true);
    g_string_free(vm->other_text, true);
    g_string_free(vm->printed, true);
    g_array_unref(vm->roots);
    g_array_unref(vm->ordered_pairs);
    g_ptr_array_unref(vm->caught);
    g_clear_pointer(&vm->raised, g_hash_table_unref);
    g_ptr_array_unref(vm->collected);
    g_array_unref(vm->exit_handlers);
    g_free(vm->frames);
    g_free(vm->stack);
    g_free(vm->transit);
    g_free(vm);
}

void *vm_allocate(struct machine *vm, size_t size) {
    size = (MAX(size, 1) + 15) & ~(size_t)15;
    if (size > CHUNK_SIZE / 4) {
        g_ptr_array_add(vm->chunks, g_malloc0(size));
        return vm->chunks->pdata[vm->chunks->len - 1];
    }
    if (size > (size_t)(vm->chunk_end - vm->chunk_next)) {
        vm->chunk_next = g_malloc(CHUNK_SIZE);
        vm->chunk_end = vm->chunk_next + CHUNK_SIZE;
        g_ptr_array_add(vm->chunks, vm->chunk_next);
    }
    vm->chunk_next += size;
    return memset(vm->chunk_next - size, 0, size);
}

const char *vm_format(struct machine *vm, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(vm->chunks, text);
    return text;
}

// Library functions have no instructions, so their call takes the blame.
static LLVMValueRef running_instruction(const struct machine *vm) {
    uint32_t origin = vm->op->origin;
    for (uint32_t depth = vm->depth; !origin && depth > 1; depth--)
        origin = vm->frames[depth - 1].at->origin;
    return vm->instructions->pdata[origin];
}

void vm_stop(struct machine *vm, enum verdict verdict, const char *format, ...) {
    execution *result = vm->result;
    result->culprit = running_instruction(vm);
    if (vm->dry_run_depth && verdict != VERDICT_TOO_LONG) {
        result->verdict = VERDICT_NONDETERMINISTIC;
        result->reason =
            g_strdup(vm->forced ? "a stop function acts before the end of the stack, whose frames "
                                  "inlining may merge"
                                : "inlining may send an exception to a landing pad that it passes "
                                  "by, and the pad does not simply resume it");
    } else {
        va_list arguments;
        va_start(arguments, format);
        result->verdict = verdict;
        result->reason = vm->is_quiet ? NULL : g_strdup_vprintf(format, arguments);
        va_end(arguments);
    }
    _longjmp(vm->stop, STOP_FOR_GOOD);
}

void vm_reject(struct machine *vm, const cell *value, const char *what) {
    const bool is_doubtful = cell_origin(value) & ORIGIN_IS_DOUBTFUL;
    LLVMValueRef origin = vm->instructions->pdata[cell_origin(value) & ~ORIGIN_IS_DOUBTFUL];
    vm->result->origin = origin;
    switch (is_doubtful ? CELL_UNFIXED : value->kind) {
    case CELL_POISON:
        if (origin && ir_is_relocate(origin))
            vm_surely_undefined(
                vm, "%s depends on a reference that was relocated with a wrong base", what);
        vm_surely_undefined(vm, "%s depends on poison", what);
    case CELL_UNDEF:
        vm_stop(vm, VERDICT_NONDETERMINISTIC, "%s depends on undef or unwritten memory", what);
    case CELL_UNFIXED:
    case CELL_NONZERO:
        vm_stop(vm, VERDICT_NONDETERMINISTIC, "%s depends on bits that are not fixed", what);
    case CELL_SELECTOR:
        vm_stop(vm, VERDICT_NONDETERMINISTIC, "%s depends on the number of a type id", what);
    default:
        vm_stop(vm, VERDICT_NONDETERMINISTIC, "%s depends on an address", what);
    }
}

void vm_out_of_steps(struct machine *vm) {
    vm_stop(vm, VERDICT_TOO_LONG, "it runs for more than %" G_GUINT64_FORMAT " steps",
            vm->limits.steps);
}

void vm_check_may_end(struct machine *vm) {
    if (vm->frame->restrictions.must_return || vm->dry_run_depth)
        vm_surely_undefined(vm, "the program ends inside a call that promised `willreturn`");
    // To LLVM, even llvm.trap writes hidden state.
    if (vm->frame->restrictions.denied_hidden & ACCESS_WRITE)
        vm_undefined(vm, "the program ends inside a call whose memory attribute denies effects");
}

void vm_end(struct machine *vm, enum ending ending, int status) {
    vm_check_may_end(vm);
    vm->result->behaviour.ending = ending;
    vm->result->behaviour.status = status;
    _longjmp(vm->stop, STOP_FOR_GOOD);
}

void vm_reserve(struct machine *vm, uint64_t bytes) {
    if (bytes > vm->memory_left)
        vm_stop(vm, VERDICT_TOO_LONG, "it needs more than %" G_GUINT64_FORMAT " KiB of %s",
                vm->limits.memory >> 10, vm->depth > 1000 ? "stack" : "memory");
    vm->memory_left -= bytes;
}

cell *vm_grow_transit(struct machine *vm, uint64_t cells) {
    if (cells > FIRST_TRANSIT_CELLS)
        vm_reserve(vm, (cells - vm->transit_capacity) * sizeof(cell));
    vm->transit_capacity = cells;
    return vm->transit = g_renew(cell, vm->transit, cells);
}
