#include "oracles/interpreter/machine/library.h"

#include "ir/instructions.h"
#include "ir/managed/deopt.h"
#include "oracles/interpreter/calls/collector.h"
#include "oracles/interpreter/calls/exceptions.h"
#include "oracles/interpreter/calls/jumps.h"
#include "oracles/interpreter/decode/decoder.h"
#include "oracles/interpreter/machine/frames.h"
#include "oracles/interpreter/ops/floats.h"
#include "oracles/interpreter/ops/integers.h"
#include "oracles/interpreter/ops/ops.h"

#include <signal.h>

// A row of library.def.
struct external {
    const char *names, *signature;
    op_handler *run;
    uint8_t code;
    bool has_state;
};

static void op_check_state(struct machine *vm, G_GNUC_UNUSED const struct op *op) {
    if (vm->frame->restrictions.denied_hidden & ACCESS_WRITE)
        vm_undefined(vm, "it calls @%s against a call's memory attribute",
                     ir_name(vm->frame->function->llvm));
}

static void op_guard_acquire(struct machine *vm, const struct op *op) {
    cell is_done;
    vm_load(vm, vm_in(vm, op, 0), vm_integer_type(vm, 8), 1, &is_done);
    *vm_out(vm, op) = fixed_cell(!vm_fixed(vm, &is_done, "a guard"));
}

static void op_guard_release(struct machine *vm, const struct op *op) {
    vm_store(vm, vm_in(vm, op, 0), vm_integer_type(vm, 8), 1, &(cell){.bits = 1});
}

static const struct external externals[] = {
#define FUNCTION(names, native, ...) {names, __VA_ARGS__},
#define NATIVE_ONLY(names, native)
#include "oracles/runtime/library.def"
#undef NATIVE_ONLY
#undef FUNCTION
};

struct named_external {
    const struct external *external;
    LLVMTypeKind real;
};

static void add_name(GHashTable *table, const char *name, const char *suffix,
                     struct named_external named) {
    g_hash_table_insert(table, g_strconcat(name, suffix, NULL), g_memdup2(&named, sizeof named));
}

static const struct named_external *find_name(const char *wanted) {
    static GHashTable *by_name;
    if (by_name)
        return g_hash_table_lookup(by_name, wanted);
    by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (const struct external *row = externals; row < externals + G_N_ELEMENTS(externals); row++) {
        g_auto(GStrv) names = g_strsplit(row->names, " ", 0);
        for (char **name = names; *name; name++) {
            add_name(by_name, *name, "", (struct named_external){row, LLVMDoubleTypeKind});
            if (!strchr(row->signature, 'r'))
                continue;
            add_name(by_name, *name, "f", (struct named_external){row, LLVMFloatTypeKind});
            add_name(by_name, *name, "l", (struct named_external){row, LLVMX86_FP80TypeKind});
        }
    }
    return g_hash_table_lookup(by_name, wanted);
}

static bool is_type(LLVMTypeRef type, char letter, LLVMTypeKind real) {
    const LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (letter == 'i' || letter == 'l')
        return kind == LLVMIntegerTypeKind &&
               LLVMGetIntTypeWidth(type) == (letter == 'i' ? 32 : 64);
    return kind == (letter == 'p' ? LLVMPointerTypeKind : letter == 'r' ? real : LLVMVoidTypeKind);
}

const struct external *vm_find_external(LLVMValueRef function) {
    const struct named_external *named = find_name(ir_name(function));
    if (!named || LLVMGetFunctionCallConv(function) != LLVMCCallConv)
        return NULL;
    const char *signature = named->external->signature, *parameters = signature + 2;
    LLVMTypeRef type = LLVMGlobalGetValueType(function), result = LLVMGetReturnType(type);
    const unsigned count = strcspn(parameters, ".");
    const bool ignores_result = *signature != 'r' && is_type(result, 'v', named->real);
    bool matches = (ignores_result || is_type(result, *signature, named->real)) &&
                   LLVMCountParams(function) == count &&
                   !LLVMIsFunctionVarArg(type) == !parameters[count];
    for (unsigned i = 0; matches && i < count; i++)
        matches = is_type(LLVMTypeOf(LLVMGetParam(function, i)), parameters[i], named->real);
    return matches ? named->external : NULL;
}

bool vm_is_such_allocator(const struct external *external, const struct call_promises *promises) {
    enum { FIRST = 1, SECOND = 2, FRESH = ALLOCATOR_ALLOCATES | ALLOCATOR_UNINITIALIZED };
    static const struct {
        op_handler *run;
        struct allocator_promises truth;
    } allocators[] = {
        {op_malloc, {FRESH, FIRST, 0, 0}},
        {op_calloc, {ALLOCATOR_ALLOCATES | ALLOCATOR_ZEROED, FIRST | SECOND, 0, 0}},
        {op_aligned_alloc, {FRESH | ALLOCATOR_ALIGNED, SECOND, FIRST, 0}},
        {op_realloc, {ALLOCATOR_REALLOCATES | ALLOCATOR_UNINITIALIZED, SECOND, 0, FIRST}},
        {op_free, {ALLOCATOR_FREES, 0, 0, FIRST}},
        {op_strdup, {ALLOCATOR_ALLOCATES, 0, 0, 0}},
        {op_gc_alloc, {0, FIRST, 0, 0}},
        {op_allocate_exception, {0, FIRST, 0, 0}},
    };
    struct allocator_promises truth = {0};
    for (size_t i = 0; external && i < G_N_ELEMENTS(allocators); i++) {
        if (allocators[i].run == external->run)
            truth = allocators[i].truth;
    }
    const struct allocator_promises *claim = &promises->allocator;
    return !(claim->kind & ~truth.kind) && (!claim->size || claim->size == truth.size) &&
           !(claim->alignment & ~truth.alignment) && !(claim->pointer & ~truth.pointer);
}

bool is_library_declaration(LLVMValueRef function) {
    const struct external *external = vm_find_external(function);
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    return external && (*external->signature == 'v' || LLVMGetTypeKind(result) != LLVMVoidTypeKind);
}

bool interpreter_models(const char *name) {
    return find_name(name) || g_str_equal(name, DEOPTIMIZE_SYMBOL) || vm_knows_type_symbol(name) ||
           vm_knows_personality(name) || g_str_equal(name, "__dso_handle") ||
           g_str_equal(name, "stdout");
}

void decode_external(struct decoder *d) {
    struct function *function = d->function;
    const struct external *external = function->external;
    struct op op = {.run = external->run, .code = external->code, .type = function->result};
    if (!op.type->cells)
        op.type = vm_integer_type(d->vm, *external->signature == 'i' ? 32 : 64);
    op.result = decode_register(d, op.type);
    for (unsigned i = 0; i < function->parameter_count; i++) {
        const struct operand parameter = decode_operand(d, LLVMGetParam(function->llvm, i));
        if (d->unsupported || function->promises.parameters[i].abi & ~ABI_EXTENSIONS)
            vm_unsupported(d->vm, "@%s is not declared as the library has it",
                           ir_name(function->llvm));
        op.in[i] = parameter.slot;
        if (i < 2)
            *(i ? &op.with : &op.from) = parameter.type;
    }
    if (op.run == op_integer)
        op.flags = FLAG_POISON_EDGE;
    function->reads_varargs = function->is_variadic;
    d->block->cost = 4;
    if (external->has_state)
        decode_emit(d, (struct op){.run = op_check_state});
    decode_emit(d, op);
    if (op.run == op_end_catch)
        decode_emit(d, (struct op){.run = op_free_caught, .result = op.result});
    decode_emit(d, (struct op){.run = op_return, .in = {op.result}});
}
