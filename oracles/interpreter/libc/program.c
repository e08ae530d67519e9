// Runs a whole program: its constructors, main, exit handlers and destructors.
#include "oracles/interpreter/interpreter.h"

#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/constants.h"
#include "ir/instructions.h"
#include "oracles/interpreter/machine/frames.h"
#include "oracles/interpreter/machine/library.h"
#include "oracles/interpreter/machine/recording.h"
#include "support/words.h"

static int exit_status_of(struct machine *vm, const cell *status) {
    if (status->unfixed & UINT8_MAX)
        vm_reject(vm, status, "the exit status");
    return (int)(status->bits & UINT8_MAX);
}

void op_exit(struct machine *vm, const struct op *op) {
    vm_check_may_end(vm);
    if (vm->is_exiting)
        vm_undefined(vm, "it calls exit while it exits");
    vm->exit_status = exit_status_of(vm, vm_in(vm, op, 0));
    _longjmp(vm->stop, STOP_TO_EXIT);
}

void op_exit_at_once(struct machine *vm, const struct op *op) {
    vm_end(vm, ENDED_BY_EXIT, exit_status_of(vm, vm_in(vm, op, 0)));
}

void op_atexit(struct machine *vm, const struct op *op) {
    const struct exit_handler handler = {*vm_in(vm, op, 0), *vm_in(vm, op, 1), op->with != NULL};
    vm_reserve(vm, sizeof handler);
    g_array_append_val(vm->exit_handlers, handler);
    *vm_out(vm, op) = fixed_cell(0);
}

struct listed_function {
    uint64_t priority;
    LLVMValueRef function;
};

static int by_priority(const void *left, const void *right) {
    const uint64_t first = ((const struct listed_function *)left)->priority;
    const uint64_t second = ((const struct listed_function *)right)->priority;
    return (first > second) - (first < second);
}

static void run_list(struct machine *vm, const char *name, bool backwards) {
    LLVMValueRef global = LLVMGetNamedGlobal(vm->module, name);
    LLVMValueRef list = global ? LLVMGetInitializer(global) : NULL;
    const uint64_t count = list ? ir_element_count(LLVMTypeOf(list)) : 0;
    struct listed_function *entries = VM_NEW(vm, struct listed_function, count);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef entry = ir_constant_element(list, i);
        LLVMValueRef priority = ir_constant_element(entry, 0),
                     function = ir_constant_element(entry, 1);
        if (!LLVMIsAConstantInt(priority) || !LLVMIsAFunction(function))
            vm_unsupported(vm, "the interpreter does not model this entry of @%s", name);
        entries[i] = (struct listed_function){LLVMConstIntGetZExtValue(priority), function};
    }
    qsort(entries, count, sizeof *entries, by_priority);
    for (uint64_t i = 1; i < count; i++) {
        if (entries[i - 1].priority == entries[i].priority)
            vm_stop(vm, VERDICT_NONDETERMINISTIC,
                    "two entries of @%s have one priority, and so no order", name);
    }
    for (uint64_t i = 0; i < count; i++)
        vm_run(vm, vm_function(vm, entries[backwards ? count - 1 - i : i].function),
               (struct callback_arguments){0});
}

static void check_markers(struct machine *vm, LLVMValueRef function) {
    if (!g_str_has_prefix(ir_name(function), "llvm.lifetime.start"))
        return;
    FOR_EACH_USE(use, function) {
        if (ir_is_indirect_lifetime_start(LLVMGetUser(use)))
            vm_unsupported(vm, "the interpreter does not model a lifetime marker off its alloca");
    }
}

// What matters even if it never runs.
static void check_module(struct machine *vm) {
    size_t length;
    LLVMGetModuleInlineAsm(vm->module, &length);
    if (length)
        vm_unsupported(vm, "the interpreter does not model module-level assembly");
    if (LLVMByteOrder(vm->layout) != LLVMLittleEndian || LLVMPointerSize(vm->layout) != 8)
        vm_unsupported(vm, "the data layout is not that of x86-64");
    FOR_EACH_GLOBAL(global, vm->module) {
        const char *section = LLVMGetSection(global);
        if (section &&
            word_is_among(section, ".preinit_array* .init_array* .fini_array* .ctors* .dtors*"))
            vm_unsupported(vm, "the interpreter does not run the functions in %s", section);
    }
    const unsigned speculatable = ir_attribute_kind("speculatable");
    FOR_EACH_FUNCTION(function, vm->module) {
        if (!LLVMGetIntrinsicID(function) &&
            LLVMGetEnumAttributeAtIndex(function, FUNCTION_INDEX, speculatable))
            vm_unsupported(vm, "one run cannot show that @%s is `speculatable`", ir_name(function));
        check_markers(vm, function);
    }
}

// The program's name is its only argument. How it is spelled is left open.
static struct callback_arguments command_line(struct machine *vm) {
    const struct type *pointer = vm_pointer_type(vm);
    struct object *name = vm_new_object(vm, OBJECT_ARGV, 1, 1);
    struct object *list = vm_new_object(vm, OBJECT_ARGV, 2 * pointer->size, pointer->alignment);
    const cell entries[] = {pointer_to(name, 0), fixed_cell(0)};
    vm_set_bytes(vm, (struct place){name, 0, false}, 1, &(cell){0, UINT8_MAX, 0, CELL_UNFIXED});
    for (unsigned i = 0; i < G_N_ELEMENTS(entries); i++)
        vm_write(vm, (struct place){list, i * pointer->size, false}, pointer, &entries[i]);
    return (struct callback_arguments){2, {fixed_cell(1), pointer_to(list, 0)}};
}

static void run_entry(struct machine *vm, LLVMValueRef entry) {
    check_module(vm);
    if (!entry || LLVMIsDeclaration(entry))
        vm_unsupported(vm, "the module does not define @main");
    struct function *function = vm_function(vm, entry);
    if (function->result != vm_integer_type(vm, 32) &&
        (function->result->kind != TYPE_VOID || g_str_equal(ir_name(entry), "main")))
        vm_unsupported(vm, "@%s must return i32", ir_name(entry));
    run_list(vm, "llvm.global_ctors", false);
    vm_run(vm, function,
           function->parameter_count ? command_line(vm) : (struct callback_arguments){0});
    if (function->result->cells)
        vm->exit_status = exit_status_of(vm, vm->transit);
}

static void run_exit(struct machine *vm) {
    vm->is_exiting = true;
    while (vm->exit_handlers->len) {
        const unsigned last = vm->exit_handlers->len - 1;
        const struct exit_handler handler =
            g_array_index(vm->exit_handlers, struct exit_handler, last);
        g_array_set_size(vm->exit_handlers, last);
        vm_run(vm, vm_function_at(vm, &handler.function),
               (struct callback_arguments){handler.takes_argument, {handler.argument}});
    }
    run_list(vm, "llvm.global_dtors", true);
    if (vm->exit_handlers->len)
        vm_unsupported(vm, "a destructor registers an exit handler");
    vm_end(vm, ENDED_BY_EXIT, vm->exit_status);
}

static void run_program(struct machine *vm, LLVMValueRef entry) {
    switch (_setjmp(vm->stop)) {
    case 0:
        run_entry(vm, entry);
        run_exit(vm);
        break;
    case STOP_TO_EXIT:
        run_exit(vm);
        break;
    default:
        break;
    }
}

static unsigned families_that_ran(const struct machine *vm) {
    unsigned families = 0;
    for (unsigned i = 0; i < vm->functions->len; i++) {
        const struct function *function = vm->functions->pdata[i];
        for (unsigned k = 0; k < function->block_count; k++)
            families |= function->blocks[k].count ? function->blocks[k].families : 0;
    }
    return families;
}

execution *interpret(LLVMModuleRef module, const struct run_options *options) {
    execution *result = g_new0(execution, 1);
    result->behaviour.output = g_string_new(NULL);
    result->behaviour.deopt = g_array_new(false, false, sizeof(struct deopt_value));
    struct machine *vm = vm_new(module, options->limits, result);
    const int64_t steps = vm->steps_left;
    vm->chooses = options->chooses;
    vm->choice = options->choice;
    vm->failures = options->failures;
    if (options->trace)
        result->trace = vm->trace = trace_new(vm);
    run_program(vm, options->entry ? options->entry : LLVMGetNamedFunction(module, "main"));
    result->steps = steps - MAX(vm->steps_left, 0);
    result->collections = vm->collections;
    result->families |= families_that_ran(vm);
    vm_free(vm);
    return result;
}

void execution_free(execution *run) {
    if (!run)
        return;
    g_free(run->reason);
    g_string_free(run->behaviour.output, true);
    g_array_unref(run->behaviour.deopt);
    g_clear_pointer(&run->trace, trace_free);
    g_free(run);
}
