// The state of one run, which every part of the interpreter shares.
#pragma once

#include <gmp.h>
#include <setjmp.h>

#include "oracles/interpreter/interpreter.h"
#include "oracles/interpreter/machine/code.h"
#include "oracles/interpreter/machine/memory.h"

// What the calls in progress have promised, taken together.
struct restrictions {
    // A provenance created before one of these times may not be used to read, write or free.
    uint32_t read_floor, write_floor, free_floor;
    uint32_t norecurse_depth; // Of the innermost frame that may lie on no cycle of calls; else 0.
    uint8_t denied_hidden;
    bool must_return, must_not_collect;
};

// A call whose frame a tail call took over. Its promises about the result still stand.
struct replaced_call {
    const struct call_site *site;
    const struct function *function;
    uint64_t count;
};

struct frame {
    struct function *function;
    const struct call_site *site; // That its caller waits at; NULL where the library called it.
    const struct op *at;          // The op that it waits at, unless it is the top frame.
    uint64_t base;                // Of its registers.
    uint32_t created_at;
    unsigned promises; // CALL_NORETURN, CALL_NOUNWIND and CALL_NOCALLBACK.
    struct restrictions restrictions;
    struct object *objects;                // Newest first.
    struct argument_provenance *arguments; // Likewise.
    struct object *register_area, *overflow_area;
    uint32_t first_integer, first_vector; // Offsets into the register area.
    uint64_t first_overflow;
    cell *returned;              // What a `returned` argument says the result is.
    GArray *replaced;            // struct replaced_call
    struct exception *exception; // That a token pad received.
    uint64_t stack_bytes;        // In use up to and with this frame.
};

enum { SCRATCH_NUMBERS = 24 };

struct machine {
    // The running op.
    const struct op *op, *next;
    char *registers;
    const char *constants;
    struct frame *frame;
    int64_t steps_left;

    // A provenance sits at its tag modulo the table's size. Tags are never used twice.
    struct provenance **provenances;
    uint32_t provenance_mask, provenance_count, next_tag;
    uint64_t memory_left;

    struct frame *frames;
    uint32_t depth, frame_capacity;
    cell *stack;
    uint64_t stack_capacity;
    cell *transit; // Arguments, results and phi values on their way.
    uint64_t transit_capacity;
    uint64_t calls;

    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMTargetDataRef layout;
    GHashTable *known;       // LLVM's types, globals and attributes, to what was made of them.
    GPtrArray *instructions; // By number.
    GPtrArray *functions;
    struct decoder *decoder;
    GPtrArray *chunks; // The arena.
    char *chunk_next, *chunk_end;
    mpz_t scratch[SCRATCH_NUMBERS];
    GString *text, *other_text, *printed; // Scratch for the library.
    struct object *stream;                // What stdout points to.
    struct object *va_offsets;            // Stands for what is open about the offsets in a va_list.
    GArray *ordered_pairs;

    GPtrArray *caught;      // struct exception, innermost last.
    uint32_t dry_run_depth; // Of a frame that runs a pad only to show that it resumes; else 0.
    struct restrictions before_dry_run;
    struct exception *forced; // While its stop function runs, which is a dry run too.
    GHashTable *raised;       // The exceptions in the program's own memory, by address.
    uint32_t setjmps;         // How many there have been.
    GPtrArray *collected;     // struct object
    GArray *roots;
    uint64_t allocations;
    uint32_t collections;
    GArray *exit_handlers; // struct exit_handler
    bool is_exiting;
    int exit_status;

    struct run_limits limits;
    bool chooses; // As in struct run_options.
    uint64_t choice;
    struct guard_failures failures;
    const struct outside *outside; // NULL for a whole program.
    const struct call_site *last_site;
    bool is_quiet; // Runs end without a reason in words.
    execution *result;
    struct trace *trace;
    jmp_buf stop;
};

// Where the tag of a reference is kept that a collection updates.
struct root {
    uint32_t *tag;
    struct provenance *provenance;
};

struct exit_handler {
    cell function, argument;
    bool takes_argument;
};

enum stop_cause { STOP_FOR_GOOD = 1, STOP_TO_EXIT, STOP_TO_UNWIND };

struct machine *vm_new(LLVMModuleRef module, struct run_limits limits, execution *result);
void vm_free(struct machine *vm);

// Makes ready for another run, with the code that has been decoded and fresh globals.
void vm_reset(struct machine *vm, uint64_t steps);

// decode/decoder.c. A function is decoded at its first call.
void vm_decode(struct machine *vm, struct function *function);
void vm_free_decoder(struct decoder *d);

// Zeroed memory that lasts as long as the machine.
void *vm_allocate(struct machine *vm, size_t size);
#define VM_NEW(vm, type, count) ((type *)vm_allocate(vm, sizeof(type) * (count)))
const char *vm_format(struct machine *vm, const char *format, ...) G_GNUC_PRINTF(2, 3);

// End the run without a result, by a long jump: the caller must own nothing.
_Noreturn void vm_stop(struct machine *vm, enum verdict verdict, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
// The first is for what LangRef plainly forbids. The second is for where it is unclear, where LLVM
// is known to go further, or where the interpreter is stricter than it needs to be.
#define vm_surely_undefined(vm, ...) vm_stop(vm, VERDICT_UNDEFINED, __VA_ARGS__)
#define vm_undefined(vm, ...) (vm_guess_if(vm, true), vm_surely_undefined(vm, __VA_ARGS__))
#define vm_unsupported(vm, ...) vm_stop(vm, VERDICT_UNSUPPORTED, __VA_ARGS__)

// Stops because `what` ("a branch") depends on a value that is not fixed.
_Noreturn void vm_reject(struct machine *vm, const cell *value, const char *what);
_Noreturn void vm_out_of_steps(struct machine *vm);
void vm_check_may_end(struct machine *vm);
_Noreturn void vm_end(struct machine *vm, enum ending ending, int status);

// Counts bytes against the memory limit.
void vm_reserve(struct machine *vm, uint64_t bytes);
cell *vm_grow_transit(struct machine *vm, uint64_t cells);

static inline void vm_guess_if(const struct machine *vm, bool is_unsure) {
    vm->result->has_guessed |= is_unsure;
}

static inline uint64_t vm_choose(const struct machine *vm) {
    vm->result->has_chosen = true;
    return vm->choice;
}

static inline void vm_charge(struct machine *vm, uint64_t steps) {
    if (G_UNLIKELY((vm->steps_left -= (int64_t)steps) < 0))
        vm_out_of_steps(vm);
}

static inline uint64_t vm_fixed(struct machine *vm, const cell *value, const char *what) {
    if (G_UNLIKELY(value->kind != CELL_FIXED))
        vm_reject(vm, value, what);
    return value->bits;
}

static inline cell *vm_transit(struct machine *vm, uint64_t cells) {
    return cells <= vm->transit_capacity ? vm->transit : vm_grow_transit(vm, cells);
}

static inline cell *cells_at(const char *registers, const char *constants, slot where) {
    return (cell *)((where & 1 ? constants : registers) + (where & ~1U));
}

static inline cell *vm_slot(const struct machine *vm, slot where) {
    return cells_at(vm->registers, vm->constants, where);
}

static inline cell *vm_frame_slot(const struct machine *vm, const struct frame *frame, slot where) {
    return cells_at((char *)(vm->stack + frame->base), (const char *)frame->function->constants,
                    where);
}

static inline const cell *vm_in(const struct machine *vm, const struct op *op, unsigned index) {
    return vm_slot(vm, op->in[index]);
}

static inline cell *vm_out(const struct machine *vm, const struct op *op) {
    return vm_slot(vm, op->result);
}

// NULL unless the value is an address in an object that still exists.
static inline struct provenance *vm_provenance(const struct machine *vm, const cell *pointer) {
    struct provenance *provenance = vm->provenances[pointer->tag & vm->provenance_mask];
    return pointer->kind >= CELL_ADDRESS && provenance->tag == pointer->tag ? provenance : NULL;
}

static inline struct object *vm_object(const struct machine *vm, const cell *pointer) {
    const struct provenance *provenance = vm_provenance(vm, pointer);
    return provenance ? provenance->object : NULL;
}

// The taint of a value that the running op leaves open, given that of its operands.
static inline struct taint vm_unfixed_here(const struct machine *vm, struct taint operands) {
    vm->result->deviations |= operands.kind == CELL_UNDEF ? DEVIATION_UNDEF : 0;
    taint_add(&operands, CELL_UNFIXED, 0);
    if (!operands.origin)
        operands.origin = vm->op->origin;
    return operands;
}

static inline cell vm_poison(const struct machine *vm) {
    return poison_cell(vm->op->origin);
}

// For a result that is poison for some choice of the unfixed bits of its operands.
static inline uint32_t vm_doubtful_origin(const struct machine *vm, struct taint operands) {
    vm_guess_if(vm, true);
    return vm_unfixed_here(vm, operands).origin | ORIGIN_IS_DOUBTFUL;
}
