// PassBuilder's constructor calls TargetMachine::registerPassBuilderCallbacks, which is virtual.
// Lending the machine another vtable for that one call changes none of LLVM's code, so it costs
// nothing and cannot disturb coverage's breakpoints.
#include "ir/libllvm/pass_builder.h"

enum { MOST_METHODS = 128 };

struct target_machine;
typedef void method(struct target_machine *machine, void *builder);

struct target_machine {
    method *const *vtable;
};

static method *lent_vtable[MOST_METHODS];
static method *const *own_vtable;
static unsigned register_slot;
static pass_builder_callback *pending_callback;
static bool slot_was_called;

static void register_callbacks(struct target_machine *machine, void *builder) {
    machine->vtable = own_vtable;
    own_vtable[register_slot](machine, builder);
    pending_callback(builder);
}

static LLVMErrorRef run_with_lent_vtable(LLVMModuleRef module, const char *passes,
                                         LLVMTargetMachineRef reference,
                                         LLVMPassBuilderOptionsRef options) {
    struct target_machine *machine = (struct target_machine *)reference;
    own_vtable = machine->vtable;
    machine->vtable = lent_vtable;
    LLVMErrorRef failure = LLVMRunPasses(module, passes, reference, options);
    machine->vtable = own_vtable;
    return failure;
}

static void ignore_call(struct target_machine *machine, G_GNUC_UNUSED void *builder) {
    machine->vtable = own_vtable;
}

// A builder's first member is its target machine.
static void note_call(struct target_machine *machine, void *builder) {
    machine->vtable = own_vtable;
    slot_was_called = *(struct target_machine **)builder == machine;
}

static void run_no_pass(void) {
    LLVMTargetMachineRef machine =
        LLVMCreateTargetMachine(LLVMGetTargetFromName("x86-64"), "x86_64-unknown-linux-gnu", "", "",
                                LLVMCodeGenLevelDefault, LLVMRelocDefault, LLVMCodeModelDefault);
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("", context);
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef failure = run_with_lent_vtable(module, "no-op-module", machine, options);
    if (failure)
        LLVMConsumeError(failure);
    LLVMDisposePassBuilderOptions(options);
    LLVMContextDispose(context);
    LLVMDisposeTargetMachine(machine);
}

// The slot differs between versions and the method has no symbol, so each slot is tried.
bool pass_builder_find(void) {
    for (unsigned slot = 0; slot < MOST_METHODS; slot++)
        lent_vtable[slot] = ignore_call;
    for (unsigned slot = 0; slot < MOST_METHODS && !slot_was_called; slot++) {
        register_slot = slot;
        lent_vtable[slot] = note_call;
        run_no_pass();
    }
    lent_vtable[register_slot] = register_callbacks;
    return slot_was_called;
}

void pass_builder_try(pass_builder_callback *callback) {
    pending_callback = callback;
    run_no_pass();
}

LLVMErrorRef run_passes_with_callback(LLVMModuleRef module, const char *passes,
                                      LLVMTargetMachineRef machine,
                                      LLVMPassBuilderOptionsRef options,
                                      pass_builder_callback *callback) {
    pending_callback = callback;
    return run_with_lent_vtable(module, passes, machine, options);
}
