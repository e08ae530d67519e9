#include "oracles/interpreter/machine/library.h"

#include "ir/instructions.h"
#include "oracles/interpreter/calls/collector.h"
#include "oracles/interpreter/calls/exceptions.h"
#include "oracles/interpreter/decode/decoder.h"
#include "oracles/interpreter/machine/frames.h"
#include "oracles/interpreter/ops/floats.h"
#include "oracles/interpreter/ops/integers.h"
#include "oracles/interpreter/ops/ops.h"

#include <signal.h>

struct external {
    const char *names;
    // The result, a colon and the parameters: v is void, i i32, l i64, p a pointer and . the rest.
    // With r, the real type, the names are also known with the suffixes of float and long double.
    const char *signature;
    op_handler *run;
    uint8_t code;
    bool has_state; // It changes what only the library can reach.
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
    {"printf", "i:p.", op_printf, 0, true},
    {"vprintf", "i:pp", op_printf, PRINT_FROM_LIST, true},
    {"sprintf", "i:pp.", op_printf, PRINT_TO_MEMORY, false},
    {"vsprintf", "i:ppp", op_printf, PRINT_TO_MEMORY | PRINT_FROM_LIST, false},
    {"snprintf", "i:plp.", op_printf, PRINT_TO_MEMORY | PRINT_BOUNDED, false},
    {"vsnprintf", "i:plpp", op_printf, PRINT_TO_MEMORY | PRINT_BOUNDED | PRINT_FROM_LIST, false},
    {"puts", "i:p", op_puts, 0, true},
    {"putchar", "i:i", op_putchar, 0, true},
    {"fprintf", "i:pp.", op_printf, PRINT_TO_STREAM, true},
    {"vfprintf", "i:ppp", op_printf, PRINT_TO_STREAM | PRINT_FROM_LIST, true},
    {"fputs", "i:pp", op_puts, PRINT_TO_STREAM, true},
    {"putc fputc", "i:ip", op_putchar, PRINT_TO_STREAM, true},
    {"fwrite", "l:pllp", op_fwrite, 0, true},
    {"fflush", "i:p", op_fflush, 0, true},
    {"exit", "v:i", op_exit, 0, true},
    {"_exit _Exit", "v:i", op_exit_at_once, 0, false},
    {"atexit", "i:p", op_atexit, 0, true},
    {"__cxa_atexit", "i:ppp", op_atexit, 0, true},
    {"abort _ZSt9terminatev __cxa_pure_virtual", "v:", op_signal, SIGABRT, false},
    {"__cxa_call_unexpected", "v:p", op_call_unexpected, 0, false},

    {"malloc", "p:l", op_malloc, OBJECT_MALLOC, true},
    {"calloc", "p:ll", op_calloc, OBJECT_MALLOC, true},
    {"aligned_alloc", "p:ll", op_aligned_alloc, OBJECT_MALLOC, true},
    {"realloc", "p:pl", op_realloc, OBJECT_MALLOC, true},
    {"free", "v:p", op_free, OBJECT_MALLOC, true},
    {"_Znwm", "p:l", op_malloc, OBJECT_NEW, true},
    {"_Znam", "p:l", op_malloc, OBJECT_NEW_ARRAY, true},
    {"_ZdlPv", "v:p", op_free, OBJECT_NEW, true},
    {"_ZdlPvm", "v:pl", op_free, OBJECT_NEW, true},
    {"_ZdaPv", "v:p", op_free, OBJECT_NEW_ARRAY, true},
    {"_ZdaPvm", "v:pl", op_free, OBJECT_NEW_ARRAY, true},
    {"dv_gc_alloc", "p:l", op_gc_alloc, 0, true},
    {"dv_gc_collect", "v:", op_gc_collect, 0, true},

    {"memcpy", "p:ppl", op_memcpy, 0, false},
    {"mempcpy", "p:ppl", op_mempcpy, 0, false},
    {"memmove", "p:ppl", op_memmove, 0, false},
    {"memset", "p:pil", op_memset, 0, false},
    {"memcmp", "i:ppl", op_strcmp, TEXT_BOUNDED | TEXT_IS_BLOCK, false},
    {"bcmp", "i:ppl", op_strcmp, TEXT_BOUNDED | TEXT_IS_BLOCK | TEXT_NEGATED, false},
    {"memchr", "p:pil", op_strchr, TEXT_BOUNDED | TEXT_IS_BLOCK, false},
    {"memrchr", "p:pil", op_strchr, TEXT_BOUNDED | TEXT_IS_BLOCK | TEXT_BACKWARDS, false},
    {"strlen", "l:p", op_strlen, 0, false},
    {"strnlen", "l:pl", op_strlen, TEXT_BOUNDED, false},
    {"strcmp", "i:pp", op_strcmp, 0, false},
    {"strncmp", "i:ppl", op_strcmp, TEXT_BOUNDED, false},
    {"strcpy", "p:pp", op_strcpy, 0, false},
    {"stpcpy", "p:pp", op_strcpy, TEXT_RETURNS_END, false},
    {"strncpy", "p:ppl", op_strcpy, TEXT_BOUNDED, false},
    {"stpncpy", "p:ppl", op_strcpy, TEXT_BOUNDED | TEXT_RETURNS_END, false},
    {"strcat", "p:pp", op_strcpy, TEXT_APPENDS, false},
    {"strncat", "p:ppl", op_strcpy, TEXT_APPENDS | TEXT_BOUNDED, false},
    {"strchr", "p:pi", op_strchr, 0, false},
    {"strrchr", "p:pi", op_strchr, TEXT_BACKWARDS, false},
    {"strstr", "p:pp", op_strstr, 0, false},
    {"strspn", "l:pp", op_strspn, 0, false},
    {"strcspn", "l:pp", op_strspn, TEXT_NEGATED, false},
    {"strpbrk", "p:pp", op_strspn, TEXT_NEGATED | TEXT_RETURNS_END, false},
    {"strdup", "p:p", op_strdup, 0, true},
    {"strndup", "p:pl", op_strdup, TEXT_BOUNDED, true},
    {"abs", "i:i", op_integer, INT_ABS, false},
    {"labs llabs", "l:l", op_integer, INT_ABS, false},

    {"__cxa_allocate_exception", "p:l", op_allocate_exception, 0, true},
    {"__cxa_free_exception", "v:p", op_free_exception, 0, true},
    {"__cxa_throw", "v:ppp", op_throw, 0, true},
    {"__cxa_rethrow", "v:", op_rethrow, 0, true},
    {"__cxa_begin_catch", "p:p", op_begin_catch, 0, true},
    {"__cxa_get_exception_ptr", "p:p", op_get_exception_ptr, 0, false},
    {"__cxa_end_catch", "v:", op_end_catch, 0, true},
    {"_Unwind_Resume", "v:p", op_resume, 0, true},
    {"__cxa_guard_acquire", "i:p", op_guard_acquire, 0, false},
    {"__cxa_guard_release", "v:p", op_guard_release, 0, false},
    {"__cxa_guard_abort _ZNSt9exceptionD1Ev _ZNSt9exceptionD2Ev", "v:p", op_nothing, 0, false},

    {"fabs", "r:r", op_float, FLOAT_ABS, false},
    {"copysign", "r:rr", op_float, FLOAT_COPYSIGN, false},
    {"fmin", "r:rr", op_float, FLOAT_MINNUM, false},
    {"fmax", "r:rr", op_float, FLOAT_MAXNUM, false},
    {"fmod", "r:rr", op_float, FLOAT_REM, false},
    {"fma", "r:rrr", op_float, FLOAT_FMA, false},
    {"sqrt", "r:r", op_float, FLOAT_SQRT, false},
    {"floor", "r:r", op_float, FLOAT_FLOOR, false},
    {"ceil", "r:r", op_float, FLOAT_CEIL, false},
    {"trunc", "r:r", op_float, FLOAT_TRUNC, false},
    {"round", "r:r", op_float, FLOAT_ROUND, false},
    {"rint nearbyint roundeven", "r:r", op_float, FLOAT_ROUND_EVEN, false},
    {"lround llround", "l:r", op_round_to_integer, FLOAT_ROUND, false},
    {"lrint llrint", "l:r", op_round_to_integer, FLOAT_ROUND_EVEN, false},
    {"ldexp scalbn", "r:ri", op_scale, 0, false},
    {"pow", "r:rr", op_float, FLOAT_POW, false},
    {"exp", "r:r", op_float, FLOAT_EXP, false},
    {"exp2", "r:r", op_float, FLOAT_EXP2, false},
    {"log", "r:r", op_float, FLOAT_LOG, false},
    {"log2", "r:r", op_float, FLOAT_LOG2, false},
    {"sin", "r:r", op_float, FLOAT_SIN, false},
    {"cos", "r:r", op_float, FLOAT_COS, false},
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
    return find_name(name) || vm_knows_type_symbol(name) ||
           g_str_equal(name, "__gxx_personality_v0") || g_str_equal(name, "__dso_handle") ||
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
