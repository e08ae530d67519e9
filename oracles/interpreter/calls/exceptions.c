#include "oracles/interpreter/calls/exceptions.h"

#include "ir/instructions.h"
#include "oracles/interpreter/calls/unwinder.h"
#include "oracles/interpreter/machine/frames.h"
#include "oracles/interpreter/ops/integers.h"
#include "oracles/interpreter/ops/ops.h"
#include "support/words.h"

#include <signal.h>

enum { THROWN_ALIGNMENT = 16 };

// A selector's bits hold its function's number above an index into that function's caught types.
enum { INDEX_BITS = 12, CLEANUP_INDEX = 0, FILTER_INDEX = (1 << INDEX_BITS) - 1 };

static cell selector_for(struct machine *vm, const struct function *function, unsigned index) {
    if (function->number >> (31 - INDEX_BITS))
        vm_stop(vm, VERDICT_TOO_LONG, "it runs too many functions");
    const uint64_t sign = index == FILTER_INDEX ? UINT64_C(1) << 31 : 0;
    return (cell){sign | function->number << INDEX_BITS | index, INT32_MAX, 0, CELL_SELECTOR};
}

static unsigned index_of_type(struct machine *vm, struct function *function, const cell *type) {
    if (!function->caught_types)
        function->caught_types = g_ptr_array_new();
    struct object *object = vm_object(vm, type);
    unsigned position = function->caught_types->len;
    if (!g_ptr_array_find(function->caught_types, object, &position))
        g_ptr_array_add(function->caught_types, object);
    if (position + 1 >= FILTER_INDEX)
        vm_stop(vm, VERDICT_TOO_LONG, "a function catches too many types");
    return position + 1;
}

void op_type_id(struct machine *vm, const struct op *op) {
    struct function *function = vm->frame->function;
    *vm_out(vm, op) = selector_for(vm, function, index_of_type(vm, function, vm_in(vm, op, 0)));
}

bool vm_compare_selectors(LLVMIntPredicate predicate, const cell *left, const cell *right,
                          cell *out) {
    const unsigned index = left->bits & FILTER_INDEX;
    if (left->kind != CELL_SELECTOR)
        return right->kind == CELL_SELECTOR && is_null(left) && predicate <= LLVMIntNE &&
               vm_compare_selectors(predicate, right, left, out);
    if (is_null(right) && index != CLEANUP_INDEX && index != FILTER_INDEX) {
        *out = fixed_cell(predicate_holds(predicate, 1));
        return true;
    }
    const bool is_same_function = !((left->bits ^ right->bits) & INT32_MAX & ~FILTER_INDEX);
    const bool is_same = left->bits == right->bits;
    if (right->kind != CELL_SELECTOR || predicate > LLVMIntNE || !is_same_function ||
        (is_same && (index == CLEANUP_INDEX || index == FILTER_INDEX)))
        return false;
    *out = fixed_cell(predicate_holds(predicate, !is_same));
    return true;
}

enum personality { PERSONALITY_CXX, PERSONALITY_RUST, PERSONALITY_C, PERSONALITY_UNKNOWN };

static enum personality personality_named(const char *name) {
    static const char *const names[] = {"__gxx_personality_v0", "rust_eh_personality",
                                        "__gcc_personality_v0"};
    enum personality found = PERSONALITY_CXX;
    while (found < PERSONALITY_UNKNOWN && !g_str_equal(name, names[found]))
        found++;
    return found;
}

bool vm_knows_personality(const char *name) {
    return personality_named(name) != PERSONALITY_UNKNOWN;
}

// For a function that is called from outside, a personality that LLVM knows nothing of may be
// C++'s.
static enum personality personality_of(const struct machine *vm, const struct frame *frame) {
    LLVMValueRef function = LLVMGetPersonalityFn(frame->function->llvm);
    if (!LLVMIsAFunction(function) || !LLVMIsDeclaration(function))
        return PERSONALITY_UNKNOWN;
    const char *name = ir_name(function);
    return vm->outside && !word_is_among(name, "_* rust_eh_* ProcessCLRException")
               ? PERSONALITY_CXX
               : personality_named(name);
}

// The pad of the invoke that a frame waits at; NULL if it waits at a call.
static const struct pad *pad_of(struct machine *vm, const struct frame *frame) {
    const struct call_site *site = waiting_site(frame);
    if (!site || !site->unwind)
        return NULL;
    if (personality_of(vm, frame) == PERSONALITY_UNKNOWN)
        vm_unsupported(vm, "the interpreter models only the personalities of C, C++ and Rust");
    if (!site->unwind->target->pad)
        vm_unsupported(vm, "the interpreter does not model this kind of pad");
    return site->unwind->target->pad;
}

// Rust stops every exception at a pad that has a clause, but lets forced unwinding pass a filter,
// and with it the cleanups that were inlined there.
static unsigned match_for_rust(struct machine *vm, const struct frame *frame, const struct pad *pad,
                               const struct exception *exception) {
    const struct operand *clause = pad->clauses.at;
    const cell *type = vm_frame_slot(vm, frame, clause->slot);
    if (clause->type->kind != TYPE_ARRAY && is_null(type))
        return index_of_type(vm, frame->function, type);
    if (clause->type->cells || exception->is_forced)
        vm_unsupported(vm, "the interpreter does not model this clause of Rust's personality");
    return FILTER_INDEX;
}

// To C++, an exception of another language has no type that a program can define.
static bool catches_raised(struct machine *vm, const struct operand *clause, const cell *type) {
    const struct object *info = clause->type->kind == TYPE_ARRAY ? NULL : vm_object(vm, type);
    if (clause->type->kind == TYPE_ARRAY ||
        (info && g_str_has_prefix(ir_name(info->llvm), "_ZTIN10__cxxabiv1")))
        vm_unsupported(vm, "the interpreter does not model this clause for a foreign exception");
    return is_null(type);
}

// The index of the selector for the first clause that takes the exception, or CLEANUP_INDEX.
static unsigned match_clauses(struct machine *vm, const struct frame *frame, const struct pad *pad,
                              struct exception *exception) {
    const enum personality personality = personality_of(vm, frame);
    if (pad->clauses.count && personality == PERSONALITY_C)
        vm_unsupported(vm, "C's personality has cleanups only");
    if (pad->clauses.count && personality == PERSONALITY_RUST)
        return match_for_rust(vm, frame, pad, exception);
    const cell thrown = exception->thrown ? pointer_to(exception->thrown, 0) : fixed_cell(0);
    for (unsigned i = 0; i < pad->clauses.count; i++) {
        const struct operand *clause = &pad->clauses.at[i];
        const cell *types = vm_frame_slot(vm, frame, clause->slot);
        const bool is_filter = clause->type->kind == TYPE_ARRAY;
        bool is_listed = !exception->thrown && catches_raised(vm, clause, types);
        for (uint64_t k = 0; exception->thrown && k < clause->type->cells && !is_listed; k++) {
            if (is_filter && is_null(&types[k]))
                vm_unsupported(vm, "the interpreter does not model a filter that lists null");
            is_listed =
                exception->is_foreign
                    ? is_null(&types[k]) || types[k].tag == exception->type.tag
                    : vm_catches(vm, &types[k], &exception->type, &thrown, &exception->adjusted);
        }
        if (is_listed != is_filter)
            return is_filter ? FILTER_INDEX : index_of_type(vm, frame->function, types);
    }
    return CLEANUP_INDEX;
}

bool vm_search(struct machine *vm, struct exception *exception) {
    vm->result->families |= FAMILY_BIT(FAMILY_EH);
    vm_charge(vm, 100); // A throw is slow on the real unwinder.
    exception->was_thrown = exception->is_in_flight = true;
    exception->handler_depth = 0;
    exception->handler_at = vm->frames->at;
    exception->last_pad_depth = UINT32_MAX;
    for (uint32_t depth = vm->depth;;) {
        if (vm->frames[depth].promises & CALL_NOUNWIND)
            vm_surely_undefined(vm, "an exception leaves a `nounwind` call");
        const struct frame *frame = &vm->frames[--depth];
        if (!depth && vm->outside) { // The caller has a handler.
            exception->last_pad_depth = 0;
            return true;
        }
        if (vm_waits_in_run(frame))
            return false;
        vm_charge(vm, 8);
        const struct pad *pad = pad_of(vm, frame);
        if (pad)
            exception->last_pad_depth = depth;
        exception->selector_index = pad ? match_clauses(vm, frame, pad, exception) : CLEANUP_INDEX;
        if (exception->selector_index != CLEANUP_INDEX) {
            // Even if a cleanup keeps the exception from getting there, it runs for its sake.
            if (pad->is_dead_end)
                vm_undefined(vm, "an exception's handler only resumes or reaches `unreachable`");
            exception->handler_depth = depth;
            exception->handler_at = frame->at;
            return true;
        }
    }
}

static void enter_landing_pad(struct machine *vm, struct exception *exception, cell selector) {
    struct edge *edge = waiting_site(vm->frame)->unwind;
    const struct operand *result = &edge->target->pad->result;
    vm_take_edge(vm, edge);
    vm->frame->exception = exception;
    if (result->type->cells) {
        vm_slot(vm, result->slot)[0] = exception->address;
        vm_slot(vm, result->slot)[1] =
            personality_of(vm, vm->frame) == PERSONALITY_CXX
                ? selector
                : tainted_cell(0, UINT32_MAX, vm_unfixed_here(vm, (struct taint){0}));
    }
}

void vm_start_dry_run(struct machine *vm, uint32_t floor) {
    vm->dry_run_depth = vm->depth;
    vm->before_dry_run = vm->frame->restrictions;
    vm->frame->restrictions.write_floor = vm->frame->restrictions.free_floor = floor;
    vm->frame->restrictions.denied_hidden = ACCESS_READ | ACCESS_WRITE;
}

void vm_end_dry_run(struct machine *vm) {
    vm->frame->restrictions = vm->before_dry_run;
    vm->dry_run_depth = 0;
}

void vm_unwind(struct machine *vm, struct exception *exception, bool is_resumed) {
    for (bool has_left = false;; has_left = true) {
        if (exception->is_forced && vm->depth <= exception->last_pad_depth) {
            vm_reach_end_of_stack(vm, exception, is_resumed && !has_left);
            return;
        }
        // Inlining turns a `resume` into a branch to the caller's pad, whatever that catches.
        is_resumed &= may_be_inlined(vm->frame);
        if (vm->frame->promises & CALL_NOUNWIND)
            vm_surely_undefined(vm, "an exception leaves a `nounwind` call");
        vm_unwind_frame(vm);
        if (!vm->depth)
            _longjmp(vm->stop, STOP_TO_UNWIND);
        const struct frame *frame = vm->frame;
        const struct pad *pad = pad_of(vm, frame);
        if (vm->depth == exception->handler_depth) {
            exception->is_in_flight = false;
            enter_landing_pad(vm, exception,
                              selector_for(vm, frame->function, exception->selector_index));
            return;
        }
        const bool may_merge = is_resumed || may_be_inlined(frame) || vm->outside ||
                               (pad && !pad->is_cleanup && !pad->calls_at_once);
        if (pad && (pad->is_cleanup || may_merge)) {
            // Inlining adds the caller's clauses to a pad, which then receives exceptions that now
            // pass it by. And whatever its clauses, a pad that has undefined behaviour lets its
            // call become `nounwind`. So such a pad is run too, with every effect denied, and must
            // resume.
            if (!pad->is_cleanup)
                vm_start_dry_run(vm, frame->created_at);
            enter_landing_pad(vm, exception,
                              may_merge ? selector_for(vm, frame->function, CLEANUP_INDEX)
                                        : fixed_cell(0));
            return;
        }
    }
}

// Without a handler the program terminates, and no cleanup runs.
static void raise_exception(struct machine *vm, struct exception *exception) {
    const bool is_handled = vm_search(vm, exception);
    if (exception->is_forced)
        vm_ask_stop_function(vm, exception, false);
    else if (is_handled)
        vm_unwind(vm, exception, false);
    else
        vm_end(vm, ENDED_BY_SIGNAL, SIGABRT);
}

static struct exception *exception_at(struct machine *vm, const cell *pointer,
                                      enum object_kind kind) {
    if (pointer->kind != CELL_ADDRESS)
        vm_fixed(vm, pointer, "the address of an exception");
    struct exception *raised = kind == OBJECT_UNWIND_HEADER ? vm_raised_at(vm, pointer) : NULL;
    if (raised)
        return raised;
    const struct object *object = vm_object(vm, pointer);
    if (!object || object->kind != kind || pointer->bits)
        vm_undefined(vm, "it takes for an exception what is none");
    return object->exception;
}

void op_resume(struct machine *vm, const struct op *op) {
    struct exception *exception = op->from->cells
                                      ? exception_at(vm, vm_in(vm, op, 0), OBJECT_UNWIND_HEADER)
                                      : vm->frame->exception;
    if (!exception || !exception->is_in_flight || vm->depth <= exception->handler_depth ||
        vm->frames[exception->handler_depth].at != exception->handler_at ||
        (vm->dry_run_depth && vm->dry_run_depth != vm->depth))
        vm_undefined(vm, "it resumes an exception that has reached its handler");
    if (vm->dry_run_depth)
        vm_end_dry_run(vm);
    if (exception->is_forced)
        vm_ask_stop_function(vm, exception, true);
    else
        vm_unwind(vm, exception, true);
}

static struct exception *new_exception(struct machine *vm, uint64_t size) {
    vm_reserve(vm, sizeof(struct exception));
    struct exception *exception = VM_NEW(vm, struct exception, 1);
    exception->thrown = vm_new_object(vm, OBJECT_THROWN, size, THROWN_ALIGNMENT);
    exception->header = vm_new_object(vm, OBJECT_UNWIND_HEADER, 1, THROWN_ALIGNMENT);
    exception->thrown->exception = exception->header->exception = exception;
    exception->address = pointer_to(exception->header, 0);
    return exception;
}

void op_allocate_exception(struct machine *vm, const struct op *op) {
    const uint64_t size = vm_fixed(vm, vm_in(vm, op, 0), "the size of an exception");
    *vm_out(vm, op) = pointer_to(new_exception(vm, size)->thrown, 0);
}

void vm_throw_from_outside(struct machine *vm, cell type) {
    struct exception *exception = new_exception(vm, THROWN_ALIGNMENT);
    vm_set_bytes(vm, (struct place){exception->thrown, 0, false}, THROWN_ALIGNMENT, &(cell){0});
    exception->is_foreign = true;
    exception->type = type;
    exception->adjusted = pointer_to(exception->thrown, 0);
    raise_exception(vm, exception);
}

static void free_exception(struct machine *vm, struct exception *exception) {
    exception->is_in_flight = false;
    vm_free_object(vm, exception->thrown);
    vm_free_object(vm, exception->header);
}

static struct exception *unthrown(struct machine *vm, const struct op *op) {
    struct exception *exception = exception_at(vm, vm_in(vm, op, 0), OBJECT_THROWN);
    if (exception->was_thrown)
        vm_undefined(vm, "it throws or frees an exception that has already been thrown");
    return exception;
}

void op_free_exception(struct machine *vm, const struct op *op) {
    free_exception(vm, unthrown(vm, op));
}

void op_throw(struct machine *vm, const struct op *op) {
    struct exception *exception = unthrown(vm, op);
    exception->type = *vm_in(vm, op, 1);
    exception->destructor = *vm_in(vm, op, 2);
    raise_exception(vm, exception);
}

static struct exception *innermost_caught(const struct machine *vm) {
    return vm->caught->len ? vm->caught->pdata[vm->caught->len - 1] : NULL;
}

void op_rethrow(struct machine *vm, G_GNUC_UNUSED const struct op *op) {
    struct exception *exception = innermost_caught(vm);
    if (!exception)
        vm_end(vm, ENDED_BY_SIGNAL, SIGABRT);
    if (exception->handlers < 0)
        vm_unsupported(vm, "it rethrows an exception that is being rethrown");
    exception->handlers = -exception->handlers;
    raise_exception(vm, exception);
}

void op_get_exception_ptr(struct machine *vm, const struct op *op) {
    const struct exception *exception = exception_at(vm, vm_in(vm, op, 0), OBJECT_UNWIND_HEADER);
    *vm_out(vm, op) = exception->selector_index == FILTER_INDEX || !exception->thrown
                          ? tainted_cell(0, UINT64_MAX, vm_unfixed_here(vm, (struct taint){0}))
                          : exception->adjusted;
}

void op_begin_catch(struct machine *vm, const struct op *op) {
    struct exception *exception = exception_at(vm, vm_in(vm, op, 0), OBJECT_UNWIND_HEADER);
    if (!exception->thrown && vm->caught->len)
        vm_unsupported(vm, "it catches a foreign exception inside another handler");
    if (exception != innermost_caught(vm)) {
        if (exception->handlers)
            vm_undefined(vm, "it catches exceptions out of order");
        g_ptr_array_add(vm->caught, exception);
    }
    exception->is_in_flight = false;
    exception->handlers = abs(exception->handlers) + 1;
    op_get_exception_ptr(vm, op);
}

// Leaves in its result the exception to free, or null.
void op_end_catch(struct machine *vm, const struct op *op) {
    struct exception *exception = innermost_caught(vm);
    if (!exception)
        vm_undefined(vm, "it ends a catch that has not begun");
    const bool is_rethrown = exception->handlers < 0;
    *vm_out(vm, op) = fixed_cell(0);
    exception->handlers += is_rethrown ? 1 : -1;
    if (exception->handlers)
        return;
    g_ptr_array_set_size(vm->caught, (int)vm->caught->len - 1);
    if (is_rethrown)
        return;
    if (!exception->thrown) {
        vm_delete_raised(vm, &exception->address);
        return;
    }
    const cell thrown = pointer_to(exception->thrown, 0);
    *vm_out(vm, op) = thrown;
    if (!is_null(&exception->destructor))
        vm_call_back(vm, vm_function_at(vm, &exception->destructor),
                     (struct callback_arguments){1, {thrown}});
}

void op_free_caught(struct machine *vm, const struct op *op) {
    if (!is_null(vm_out(vm, op)))
        free_exception(vm, exception_at(vm, vm_out(vm, op), OBJECT_THROWN));
}

void op_call_unexpected(struct machine *vm, const struct op *op) {
    exception_at(vm, vm_in(vm, op, 0), OBJECT_UNWIND_HEADER);
    vm_end(vm, ENDED_BY_SIGNAL, SIGABRT);
}
