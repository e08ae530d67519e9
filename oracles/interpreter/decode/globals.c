// Functions and global variables. Each is made when first named, and a variable is filled when
// first accessed, so a large module starts as fast as a small one.
#include "ir/constants.h"
#include "ir/instructions.h"
#include "ir/libllvm/collectors.h"
#include "ir/statepoints.h"
#include "oracles/interpreter/decode/decoder.h"
#include "oracles/interpreter/machine/library.h"
#include "oracles/interpreter/machine/outside.h"
#include "support/words.h"

static bool is_rewritten_for_gc(const struct machine *vm, LLVMValueRef function) {
    const struct collector *collector = llvm_collector(LLVMGetGC(function));
    return collector && collector->is_rewritten && !module_has_statepoints(vm->module);
}

// Why no call of the function can be interpreted, or NULL.
static const char *obstacle_to_calling(struct machine *vm, const struct function *function) {
    LLVMValueRef llvm = function->llvm;
    const unsigned promises = function->promises.promises;
    if (promises & CALL_ALLOCATOR && !vm_is_such_allocator(function->external, &function->promises))
        return vm_format(vm, "a promise that @%s allocates in this way", ir_name(llvm));
    if (ir_is_defined_elsewhere(llvm))
        return !has_body(function) ? NULL : vm_format(vm, "the function @%s", ir_name(llvm));
    if (!(promises & CALL_NOBUILTIN) && vm_find_external(llvm))
        return vm_format(vm, "a definition of the library function @%s", ir_name(llvm));
    if (promises & CALL_FLUSHES_DENORMALS)
        return "a function that flushes denormals";
    return LLVMHasPrologueData(llvm) ? "prologue data" : NULL;
}

static struct function *new_function(struct machine *vm, LLVMValueRef llvm) {
    struct function *function = VM_NEW(vm, struct function, 1);
    function->llvm = llvm;
    function->number = vm->functions->len;
    g_ptr_array_add(vm->functions, function);
    function->signature = LLVMGlobalGetValueType(llvm);
    function->convention = LLVMGetFunctionCallConv(llvm);
    function->is_variadic = LLVMIsFunctionVarArg(function->signature);
    function->parameter_count = LLVMCountParams(llvm);
    function->result = vm_type(vm, LLVMGetReturnType(function->signature));
    function->follows_references = is_rewritten_for_gc(vm, llvm);
    vm_read_attributes(vm, llvm, 0, function->parameter_count, &function->promises);
    if (ir_is_defined_elsewhere(llvm))
        function->external = vm_find_external(llvm);
    if (vm->outside && !function->external && LLVMIsDeclaration(llvm))
        function->stub = vm->outside->stub_for(vm, llvm);
    if (!function->promises.unsupported)
        function->promises.unsupported = obstacle_to_calling(vm, function);
    return function;
}

// These sections are not loaded, not writable, or copied for each thread.
static bool has_special_section(LLVMValueRef global) {
    const char *section = LLVMGetSection(global);
    return section &&
           (word_is_among(section,
                          ".tdata* .tbss* .debug* .note* .comment .eh_frame* .llvm* llvm.*") ||
            (!LLVMIsGlobalConstant(global) &&
             word_is_among(section, ".text* .init .fini .rodata* .lrodata* .data.rel.ro*")));
}

static struct object *new_variable(struct machine *vm, LLVMValueRef global) {
    const struct type *type = vm_type(vm, LLVMGlobalGetValueType(global));
    const unsigned alignment = LLVMGetAlignment(global);
    if (LLVMIsDeclaration(global) && g_str_equal(ir_name(global), "stdout"))
        return vm_new_stdout(vm);
    const bool is_plain = type->is_sized && !has_special_section(global);
    const unsigned input = vm->outside && is_plain ? vm->outside->input_for(vm, global) : 0;
    if (!is_plain ||
        (!input && (ir_is_defined_elsewhere(global) || LLVMIsExternallyInitialized(global))))
        return vm_new_object(vm, OBJECT_EXTERNAL, 1, alignment ? alignment : type->alignment);
    struct object *object = vm_new_object(vm, OBJECT_GLOBAL, type->stride,
                                          alignment ? alignment
                                          : LLVMIsDeclaration(global)
                                              ? type->alignment
                                              : LLVMPreferredAlignmentOfGlobal(vm->layout, global));
    object->input = input;
    object->obstacles |= OBSTACLE_UNLOADED | OBSTACLE_PRISTINE | (input ? OBSTACLE_INPUT : 0);
    if (LLVMIsGlobalConstant(global))
        object->obstacles |= OBSTACLE_CONSTANT;
    return object;
}

struct object *vm_global(struct machine *vm, LLVMValueRef global) {
    struct object *object = g_hash_table_lookup(vm->known, global);
    if (object)
        return object;
    if (LLVMIsAFunction(global)) {
        // Where there is prefix data, that is what gets aligned.
        object = vm_new_object(vm, OBJECT_FUNCTION, 1,
                               LLVMHasPrefixData(global) ? 1 : LLVMGetAlignment(global));
        object->obstacles |= OBSTACLE_CONSTANT;
    } else {
        object = new_variable(vm, global);
    }
    object->llvm = global;
    object->provenance.created_at = 0;
    object->is_mergeable = LLVMGetUnnamedAddress(global) == LLVMGlobalUnnamedAddr;
    g_hash_table_insert(vm->known, global, object);
    return object;
}

struct function *vm_function(struct machine *vm, LLVMValueRef llvm) {
    struct object *object = vm_global(vm, llvm);
    if (!object->function)
        object->function = new_function(vm, llvm);
    return object->function;
}

struct object *vm_block_address(struct machine *vm, LLVMValueRef address) {
    struct object *object = g_hash_table_lookup(vm->known, address);
    if (!object) {
        object = vm_new_object(vm, OBJECT_BLOCK, 1, 1);
        object->llvm = address;
        g_hash_table_insert(vm->known, address, object);
    }
    return object;
}

// The bytes start as fixed zeros, which is what the padding of a global holds.
static void write_initializer(struct machine *vm, struct place to, LLVMValueRef constant,
                              const struct type *type) {
    if (LLVMIsNull(constant))
        return;
    if (LLVMIsUndef(constant)) {
        vm_mark_bytes(vm, to, type->size, LLVMIsPoison(constant) ? BYTE_POISON : BYTE_UNWRITTEN);
    } else if (LLVMIsAConstantDataArray(constant) && LLVMIsConstantString(constant)) {
        size_t length;
        const char *text = LLVMGetAsString(constant, &length);
        vm_write_text(to, text, length);
    } else if (is_aggregate(type)) {
        for (uint64_t i = 0; i < type->count; i++) {
            const struct field field = field_of(type, i);
            write_initializer(vm, (struct place){to.object, to.offset + field.offset, false},
                              ir_constant_element(constant, i), field.type);
        }
    } else {
        struct decoder *d = vm->decoder;
        const slot where = decode_slot(d, constant);
        if (d->unsupported)
            vm_unsupported(vm, "the interpreter does not model %s", d->unsupported);
        vm_write(vm, to, type, constant_cells(d, where));
        // LangRef does not fix what follows the last lane, and LLVM may repeat the lanes there.
        if (type->is_vector)
            vm_mark_bytes(vm, (struct place){to.object, to.offset + type->size, false},
                          type->stride - type->size, BYTE_UNWRITTEN);
    }
}

void vm_load_initializer(struct machine *vm, struct object *object) {
    const struct place start = {object, 0, false};
    vm_give_storage(vm, object);
    object->obstacles &= ~OBSTACLE_UNLOADED;
    vm_mark_bytes(vm, start, object->size, BYTE_FIXED);
    if (object->input) {
        vm->outside->fill(vm, object);
        return;
    }
    LLVMValueRef initializer = LLVMGetInitializer(object->llvm);
    vm_fresh_decoder(vm);
    write_initializer(vm, start, initializer, vm_type_of(vm, initializer));
}
