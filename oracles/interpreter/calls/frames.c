#include "oracles/interpreter/machine/frames.h"

#include "ir/instructions.h"
#include "oracles/interpreter/calls/varargs.h"
#include "oracles/interpreter/machine/outside.h"
#include "oracles/interpreter/machine/recording.h"

// For the bound on the native stack: each value may be spilled, and passed on, at its widest.
enum { NATIVE_FRAME_BYTES = 512, NATIVE_BYTES_PER_CELL = 32 };

struct function *vm_function_at(struct machine *vm, const cell *pointer) {
    if (pointer->kind != CELL_ADDRESS)
        vm_fixed(vm, pointer, "the target of a call");
    const struct object *object = vm_object(vm, pointer);
    if (object && pointer->bits && is_assembly(object))
        vm_unsupported(vm, "it calls into a naked function, such as a jump table");
    if (!object || object->kind != OBJECT_FUNCTION || pointer->bits)
        vm_surely_undefined(vm, "it calls what is no function");
    return object->function ? object->function : vm_function(vm, object->llvm);
}

static uint64_t frame_size(const struct function *function) {
    return sizeof(struct frame) + function->register_cells * sizeof(cell);
}

static void make_current(struct machine *vm) {
    vm->frame = &vm->frames[vm->depth];
    vm->registers = (char *)(vm->stack + vm->frame->base);
    vm->constants = vm->depth ? (const char *)vm->frame->function->constants : NULL;
}

// Gives the top frame to a function.
static void enter_function(struct machine *vm, struct function *callee) {
    struct frame *frame = vm->frame;
    frame->function = callee;
    frame->stack_bytes =
        frame[-1].stack_bytes + NATIVE_FRAME_BYTES + callee->register_cells * NATIVE_BYTES_PER_CELL;
    vm->result->stack_bytes = MAX(vm->result->stack_bytes, frame->stack_bytes);
    vm_reserve(vm, frame_size(callee));
    if (frame->base + callee->register_cells >= vm->stack_capacity) {
        const uint64_t old = vm->stack_capacity;
        vm->stack_capacity = 2 * (frame->base + callee->register_cells) + 64;
        vm->stack = g_renew(cell, vm->stack, vm->stack_capacity);
        if (vm->outside) // Which reads registers that may never have been written.
            memset(vm->stack + old, 0, (vm->stack_capacity - old) * sizeof(cell));
    }
    make_current(vm);
    if (!callee->active++)
        callee->first_depth = vm->depth;
    vm->calls++;
}

static void leave_function(struct machine *vm) {
    vm->frame->function->active--;
    vm->memory_left += frame_size(vm->frame->function);
}

static void check_recursion(struct machine *vm, const struct function *callee) {
    if (callee->active && callee->promises.promises & CALL_NORECURSE)
        vm_surely_undefined(vm, "it calls a `norecurse` function that is already running");
    if (callee->active && callee->first_depth < vm->frame->restrictions.norecurse_depth)
        vm_undefined(vm, "a `norecurse` function lies on a cycle of calls through @%s",
                     ir_name(callee->llvm));
}

static void push_frame(struct machine *vm, const struct call_site *site, struct function *callee) {
    vm->frame->at = vm->op;
    if (vm->depth + 1 == vm->frame_capacity) {
        vm->frame_capacity *= 2;
        vm->frames = g_renew(struct frame, vm->frames, vm->frame_capacity);
    }
    const struct frame *caller = &vm->frames[vm->depth++];
    vm->frame = &vm->frames[vm->depth];
    *vm->frame = (struct frame){
        .site = site,
        .base = caller->base + (caller->function ? caller->function->register_cells : 0),
        .created_at = vm->next_tag,
        .restrictions = caller->restrictions,
    };
    enter_function(vm, callee);
}

static void start_function(struct machine *vm, const struct call_site *site,
                           const cell *arguments) {
    const struct function *callee = vm->frame->function;
    if (site)
        vm_restrict(vm, &site->promises);
    vm_restrict(vm, &callee->promises);
    if (callee->external && taint_of(arguments, callee->parameter_cells).kind == CELL_POISON)
        vm->result->deviations |= DEVIATION_UNCLEAR; // The library may branch on it.
    // The collector looks at these before they are written.
    for (unsigned i = 0; i < callee->reference_count; i++)
        *vm_slot(vm, callee->references[i].slot) = fixed_cell(0);
    copy_cells((cell *)vm->registers, arguments, callee->parameter_cells);
    vm_charge(vm, callee->blocks->cost);
    callee->blocks->count++;
    vm->next = callee->blocks->first;
}

// LangRef, call: a tail call does not access its caller's allocas, byval or variadic arguments.
static void set_hidden(struct frame *frame, bool is_hidden) {
    for (struct object *object = frame->objects; object; object = object->next)
        object->obstacles =
            is_hidden ? object->obstacles | OBSTACLE_HIDDEN : object->obstacles & ~OBSTACLE_HIDDEN;
}

void vm_free_stack_objects(struct machine *vm, const struct object *kept) {
    struct frame *frame = vm->frame;
    while (frame->objects != kept) {
        struct object *object = frame->objects;
        frame->objects = object->next;
        vm_free_object(vm, object);
    }
}

static void remember_replaced(struct machine *vm, const struct call_site *site) {
    struct frame *frame = vm->frame;
    if (!frame->replaced)
        frame->replaced = g_array_new(false, false, sizeof(struct replaced_call));
    for (unsigned i = 0; i < frame->replaced->len; i++) {
        struct replaced_call *call = &g_array_index(frame->replaced, struct replaced_call, i);
        if (call->site == site) {
            call->count++;
            return;
        }
    }
    const struct replaced_call call = {site, frame->function, 1};
    g_array_append_val(frame->replaced, call);
}

// The frame keeps its argument promises and restrictions: the call that made it has not ended.
static void replace_frame(struct machine *vm, const struct call_site *site, struct function *callee,
                          cell *arguments) {
    const bool forwards = site->is_musttail && vm->frame->function->is_variadic;
    remember_replaced(vm, site);
    leave_function(vm);
    enter_function(vm, callee);
    struct frame *frame = vm->frame;
    struct object *old = frame->objects;
    frame->objects = NULL;
    vm_accept_arguments(vm, site, arguments, true);
    if (!forwards && callee->reads_varargs)
        vm_lay_out_varargs(vm, site, arguments);
    for (struct object *next; old; old = next) {
        next = old->next;
        if (forwards && old->kind == OBJECT_VARARGS) {
            old->next = frame->objects;
            frame->objects = old;
        } else {
            vm_free_object(vm, old);
        }
    }
}

static void hold(struct machine *vm, const struct held_operand *held, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        copy_cells(vm_slot(vm, held[i].copy), vm_slot(vm, held[i].source.slot),
                   held[i].source.type->cells);
}

static struct function *indirect_callee(struct machine *vm, struct call_site *site,
                                        const struct op *op) {
    const struct object *object = vm->outside ? vm_object(vm, vm_in(vm, op, 0)) : NULL;
    return object && object->kind == OBJECT_INPUT ? vm_stub_at(vm, site, vm_in(vm, op, 0))
                                                  : vm_function_at(vm, vm_in(vm, op, 0));
}

void op_call(struct machine *vm, const struct op *op) {
    struct call_site *site = op->detail;
    struct function *callee = site->direct ? site->direct : indirect_callee(vm, site, op);
    if (callee != site->checked) {
        vm_check_match(vm, site, callee);
        site->checked = callee;
    }
    check_recursion(vm, callee);
    hold(vm, site->live, site->live_count);
    hold(vm, site->deopt, site->deopt_count);
    if (site->is_statepoint)
        *vm_slot(vm, site->epoch) = fixed_cell(vm->collections);
    cell *const arguments = vm_transit(vm, site->argument_cells), *next = arguments;
    for (unsigned i = 0; i < site->arguments.count; i++) {
        const struct operand *argument = &site->arguments.at[i];
        copy_cells(next, vm_slot(vm, argument->slot), argument->type->cells);
        next += argument->type->cells;
    }
    vm->last_site = site;
    if (site->replaces_frame) {
        replace_frame(vm, site, callee, arguments);
    } else {
        push_frame(vm, site, callee);
        vm_accept_arguments(vm, site, arguments, false);
        if (callee->reads_varargs)
            vm_lay_out_varargs(vm, site, arguments);
        if (site->is_tail)
            set_hidden(vm->frame - 1, true);
    }
    start_function(vm, site, arguments);
}

static bool takes_arguments(struct machine *vm, const struct function *callee, unsigned count) {
    if (callee->parameter_count > count || callee->reads_varargs)
        return false;
    for (unsigned i = 0; i < callee->parameter_count; i++) {
        const struct type *type = i + 1 < count ? vm_integer_type(vm, 32) : vm_pointer_type(vm);
        if (vm_type_of(vm, LLVMGetParam(callee->llvm, i)) != type ||
            callee->promises.parameters[i].abi)
            return false;
    }
    return true;
}

void vm_call_back(struct machine *vm, struct function *callee, struct callback_arguments given) {
    vm_check_match(vm, NULL, callee);
    if (vm->frame->promises & CALL_NOCALLBACK && vm->frame->function->external)
        vm_undefined(vm, "a `nocallback` call leads back to @%s", ir_name(callee->llvm));
    check_recursion(vm, callee);
    if (!takes_arguments(vm, callee, given.count))
        vm_unsupported(vm, "the runtime cannot give @%s its parameters", ir_name(callee->llvm));
    push_frame(vm, NULL, callee);
    vm_accept_arguments(vm, NULL, given.values, false);
    start_function(vm, NULL, given.values);
}

void vm_enter_from_outside(struct machine *vm, struct call_site *site, cell *arguments) {
    struct function *callee = site->direct;
    if (!site->checked) {
        vm_check_match(vm, site, callee);
        site->checked = callee;
    }
    push_frame(vm, NULL, callee);
    vm_accept_arguments(vm, site, arguments, false);
    if (callee->reads_varargs)
        vm_lay_out_varargs(vm, site, arguments);
    start_function(vm, NULL, arguments);
}

static void pop_frame(struct machine *vm) {
    struct frame *frame = vm->frame;
    leave_function(vm);
    g_clear_pointer(&frame->returned, g_free);
    g_clear_pointer(&frame->replaced, g_array_unref);
    if (frame->site && frame->site->is_tail)
        set_hidden(frame - 1, false);
    vm->depth--;
    make_current(vm);
}

static void release(struct machine *vm, cell *result, uint64_t cells) {
    if (vm->frame->arguments)
        vm_end_arguments(vm, result, cells);
    vm_free_stack_objects(vm, NULL);
}

static void return_from_replaced(struct machine *vm, const struct type *type, cell *result) {
    const GArray *calls = vm->frame->replaced;
    for (unsigned i = calls->len; i-- > 0;) {
        const struct replaced_call *call = &g_array_index(calls, struct replaced_call, i);
        vm_check_result(vm, &call->site->promises, type, result);
        if (call->site->record)
            trace_observe(vm, call->site->record, result, call->count);
        vm_check_result(vm, &call->function->promises, type, result);
    }
}

void op_return(struct machine *vm, const struct op *op) {
    const struct frame *frame = vm->frame;
    const struct call_site *site = frame->site;
    const struct type *type = frame->function->result;
    if (frame->promises & CALL_NORETURN || vm->depth == vm->dry_run_depth)
        vm_surely_undefined(vm, "a `noreturn` call returns");
    cell *result = vm_transit(vm, type->cells);
    copy_cells(result, vm_in(vm, op, 0), type->cells);
    if (frame->returned)
        vm_check_returned(vm, type, result);
    release(vm, result, type->cells);
    vm_check_result(vm, &frame->function->promises, type, result);
    if (frame->replaced)
        return_from_replaced(vm, type, result);
    if (site) {
        vm->op = frame[-1].at;
        vm_check_result(vm, &site->promises, type, result);
    }
    pop_frame(vm);
    if (site)
        copy_cells(vm_slot(vm, site->result.slot), result, site->result.type->cells);
    vm->next = vm->frame->at + 1;
}

void vm_unwind_frame(struct machine *vm) {
    const struct frame *frame = vm->frame;
    if (frame->site && frame->site->record)
        frame->site->record->facts.ever_unwound = true;
    for (unsigned i = 0; vm->trace && frame->replaced && i < frame->replaced->len; i++)
        g_array_index(frame->replaced, struct replaced_call, i).site->record->facts.ever_unwound =
            true;
    release(vm, NULL, 0);
    pop_frame(vm);
}
