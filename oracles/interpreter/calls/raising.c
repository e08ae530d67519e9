// Exceptions that a program lays out and raises itself, as Rust's do, and forced unwinding.
#include "oracles/interpreter/calls/exceptions.h"
#include "oracles/interpreter/calls/unwinder.h"
#include "oracles/interpreter/machine/frames.h"

// The psABI's struct _Unwind_Exception.
enum { CLEANUP_AT = 8, PRIVATE_AT = 16, HEADER_SIZE = 32, HEADER_ALIGNMENT = 8 };

enum { REASON_FOREIGN_EXCEPTION_CAUGHT = 1, REASON_END_OF_STACK = 5 };
enum { ACTION_CLEANUP = 2, ACTION_FORCE = 8, ACTION_END_OF_STACK = 16 };
enum { STOP_PARAMETERS = 6 };

#define CXX_CLASS UINT64_C(0x474e5543432b2b00) // "GNUCC++" and a byte for its kind.

static void *key_of(const struct object *object, uint64_t offset) {
    return GSIZE_TO_POINTER((uint64_t)object->provenance.tag << 32 | offset);
}

struct exception *vm_raised_at(struct machine *vm, const cell *address) {
    const struct object *object = vm->raised ? vm_object(vm, address) : NULL;
    struct exception *exception =
        object ? g_hash_table_lookup(vm->raised, key_of(object, address->bits)) : NULL;
    for (unsigned i = PRIVATE_AT; exception && i < HEADER_SIZE; i++) {
        if (object->obstacles & OBSTACLE_DEAD || object->states[address->bits + i] != BYTE_UNFIXED)
            vm_undefined(vm, "the unwinder's words in an exception were overwritten");
    }
    return exception;
}

static gboolean is_forced(G_GNUC_UNUSED void *key, void *exception, G_GNUC_UNUSED void *context) {
    return ((const struct exception *)exception)->is_forced;
}

bool vm_has_forced_unwinding(const struct machine *vm) {
    return vm->raised && g_hash_table_find(vm->raised, is_forced, NULL);
}

static struct exception *take_header(struct machine *vm, const cell *address) {
    struct place header =
        vm_access(vm, address, HEADER_SIZE, HEADER_ALIGNMENT, ACCESS_READ | ACCESS_WRITE);
    cell class;
    vm_read(vm, header, vm_integer_type(vm, 64), &class);
    if ((vm_fixed(vm, &class, "the class of an exception") & ~UINT64_C(0xff)) == CXX_CLASS)
        vm_unsupported(vm, "it lays out a C++ exception itself");
    if (!vm->raised)
        vm->raised = g_hash_table_new(NULL, NULL);
    void *key = key_of(header.object, header.offset);
    struct exception *exception = g_hash_table_lookup(vm->raised, key);
    if (!exception) {
        vm_reserve(vm, sizeof *exception);
        g_hash_table_insert(vm->raised, key, exception = VM_NEW(vm, struct exception, 1));
    }
    if (exception->handlers)
        vm_unsupported(vm, "it raises an exception that C++ is handling");
    *exception = (struct exception){.address = *address, .class = class, .stop = exception->stop};
    header.offset += PRIVATE_AT;
    const cell open = tainted_cell(0, UINT8_MAX, vm_unfixed_here(vm, (struct taint){0}));
    vm_set_bytes(vm, header, HEADER_SIZE - PRIVATE_AT, &open);
    return exception;
}

void op_raise(struct machine *vm, const struct op *op) {
    struct exception *exception = take_header(vm, vm_in(vm, op, 0));
    if (vm_search(vm, exception)) {
        vm_unwind(vm, exception, false);
        return;
    }
    // LLVM may drop a pad that leads nowhere, and C++'s personality then ends the program.
    if (exception->last_pad_depth != UINT32_MAX)
        vm_unsupported(vm, "an exception passes a landing pad and finds no handler");
    exception->is_in_flight = false;
    *vm_out(vm, op) = fixed_cell(REASON_END_OF_STACK);
}

void vm_delete_raised(struct machine *vm, const cell *address) {
    cell field = *address, cleanup;
    field.bits += CLEANUP_AT;
    vm_load(vm, &field, vm_pointer_type(vm), HEADER_ALIGNMENT, &cleanup);
    const struct callback_arguments given = {
        2, {fixed_cell(REASON_FOREIGN_EXCEPTION_CAUGHT), *address}};
    if (!is_null(&cleanup))
        vm_call_back(vm, vm_function_at(vm, &cleanup), given);
}

void op_delete_exception(struct machine *vm, const struct op *op) {
    vm_delete_raised(vm, vm_in(vm, op, 0));
}

static struct call_site *new_stop_site(struct machine *vm) {
    vm_reserve(vm, sizeof(struct call_site) + STOP_PARAMETERS * sizeof(struct value_promises));
    const struct type *number = vm_integer_type(vm, 32), *pointer = vm_pointer_type(vm);
    const struct type *types[] = {number,  number,  vm_integer_type(vm, 64),
                                  pointer, pointer, pointer};
    LLVMTypeRef parameters[STOP_PARAMETERS];
    struct call_site *site = VM_NEW(vm, struct call_site, 1);
    site->arguments =
        (struct operands){STOP_PARAMETERS, VM_NEW(vm, struct operand, STOP_PARAMETERS)};
    site->promises.parameters = VM_NEW(vm, struct value_promises, STOP_PARAMETERS);
    for (unsigned i = 0; i < STOP_PARAMETERS; i++) {
        site->arguments.at[i].type = types[i];
        parameters[i] = types[i]->llvm;
    }
    site->signature = LLVMFunctionType(number->llvm, parameters, STOP_PARAMETERS, false);
    return site;
}

// The top frame waits at `after`, and goes on with the op that follows.
static void call_stop_function(struct machine *vm, const struct exception *exception,
                               unsigned actions, const struct op *after) {
    vm->op = after;
    struct object *context = vm_new_object(vm, OBJECT_OPAQUE, 1, 1);
    cell arguments[STOP_PARAMETERS] = {
        fixed_cell(1),          fixed_cell(ACTION_FORCE | ACTION_CLEANUP | actions),
        exception->class,       exception->address,
        pointer_to(context, 0), exception->stop_argument,
    };
    vm_enter_from_outside(vm, exception->stop, arguments);
    context->next = vm->frame->objects;
    vm->frame->objects = context;
    vm->frame->promises |= CALL_NOUNWIND;
    vm->frame->restrictions.must_not_collect = true; // Some frames on the real stack are gone here.
}

static void op_after_asking(struct machine *vm, G_GNUC_UNUSED const struct op *op) {
    struct exception *exception = vm->forced;
    if (!is_null(vm->transit))
        vm_undefined(vm, "a stop function fails");
    vm_end_dry_run(vm);
    vm->forced = NULL;
    vm_unwind(vm, exception, exception->is_resumed);
}

// It is called for each frame, and how many there are is the optimizer's choice. That makes no
// difference if, whenever it could be called, it has no effect and lets unwinding go on.
void vm_ask_stop_function(struct machine *vm, struct exception *exception, bool is_resumed) {
    static const struct op ops[] = {{0}, {.run = op_after_asking}};
    exception->is_resumed = is_resumed;
    vm->forced = exception;
    vm_start_dry_run(vm, vm->next_tag);
    call_stop_function(vm, exception, 0, ops);
}

static void op_after_the_end(struct machine *vm, G_GNUC_UNUSED const struct op *op) {
    vm_unsupported(vm, "a stop function returns at the end of the stack");
}

// A frame that has resumed has ended, and so have those that it may be inlined into.
void vm_reach_end_of_stack(struct machine *vm, struct exception *exception, bool has_resumed) {
    static const struct op ops[] = {{0}, {.run = op_after_the_end}};
    while (has_resumed) {
        has_resumed = may_be_inlined(vm->frame);
        vm_unwind_frame(vm);
    }
    // On the real stack that call has not ended, and its caller's frame may be gone.
    const struct call_site *unwound =
        vm->depth && has_body(vm->frame->function) ? waiting_site(vm->frame) : NULL;
    if (unwound && unwound->is_tail)
        vm_unsupported(vm, "forced unwinding ends at a tail call");
    exception->is_in_flight = false;
    call_stop_function(vm, exception, ACTION_END_OF_STACK, ops);
}

void op_force_unwind(struct machine *vm, const struct op *op) {
    if (vm->frame->promises & CALL_NOCALLBACK)
        vm_undefined(vm, "a `nocallback` call leads back to a stop function");
    struct exception *exception = take_header(vm, vm_in(vm, op, 0));
    exception->is_forced = true;
    if (!exception->stop)
        exception->stop = new_stop_site(vm);
    exception->stop->direct = vm_function_at(vm, vm_in(vm, op, 1));
    exception->stop->checked = NULL;
    if (!has_body(exception->stop->direct))
        vm_unsupported(vm, "the module does not define the stop function");
    exception->stop_argument = *vm_in(vm, op, 2);
    vm_search(vm, exception);
    vm_ask_stop_function(vm, exception, false);
}
