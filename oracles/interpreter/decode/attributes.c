// Reads the attributes of functions and calls into the structs of promises.h. An attribute that is
// not listed here makes its function or call unsupported, as its meaning cannot be checked.
#include "ir/attributes.h"
#include "oracles/interpreter/ops/integers.h"
#include "support/words.h"

enum meaning {
    MEANS_UNKNOWN,
    MEANS_NOTHING,
    MEANS_VALUE, // The rule's bits are enum value_promise.
    MEANS_ARGUMENT_PROMISE,
    MEANS_ABI,
    MEANS_CALL,
    MEANS_ALLOCATOR, // The rule's bits are enum allocator_attribute.
    MEANS_MEMORY,
    MEANS_CAPTURES,
    MEANS_STACK_ALIGNMENT,
};

enum { CAPTURES_NOTHING = ARG_KEEPS_NOTHING | ARG_RETURNS_NOTHING };

enum allocator_attribute { ALLOCKIND, ALLOCSIZE, ALLOCALIGN, ALLOCPTR };

struct rule {
    const char *name;
    enum meaning meaning;
    unsigned bits;
};

static const struct rule rules[] = {
    {"noundef", MEANS_VALUE, PROMISE_NOUNDEF},
    {"nocreateundeforpoison", MEANS_VALUE, PROMISE_NOUNDEF},
    {"nonnull", MEANS_VALUE, PROMISE_NONNULL},
    {"align", MEANS_VALUE, PROMISE_ALIGN},
    {"dereferenceable", MEANS_VALUE, PROMISE_DEREFERENCEABLE},
    {"dereferenceable_or_null", MEANS_VALUE, PROMISE_DEREFERENCEABLE_OR_NULL},
    {"range", MEANS_VALUE, PROMISE_RANGE},
    {"nofpclass", MEANS_VALUE, PROMISE_NOFPCLASS},
    {"writable", MEANS_VALUE, PROMISE_WRITABLE},
    {"returned", MEANS_VALUE, PROMISE_RETURNED},
    {"readnone", MEANS_ARGUMENT_PROMISE, ARG_NO_READ | ARG_NO_WRITE},
    {"readonly", MEANS_ARGUMENT_PROMISE, ARG_NO_WRITE},
    {"writeonly", MEANS_ARGUMENT_PROMISE, ARG_WRITEONLY},
    {"noalias", MEANS_ARGUMENT_PROMISE, ARG_NOALIAS},
    {"nocapture", MEANS_ARGUMENT_PROMISE, CAPTURES_NOTHING},
    {"initializes", MEANS_ARGUMENT_PROMISE, ARG_INITIALIZES},
    {"dead_on_unwind", MEANS_ARGUMENT_PROMISE, ARG_DEAD_ON_UNWIND},
    {"dead_on_return", MEANS_ARGUMENT_PROMISE, ARG_DEAD_ON_UNWIND | ARG_DEAD_ON_RETURN},
    {"captures", MEANS_CAPTURES, 0},
    {"byval", MEANS_ABI, ABI_BYVAL},
    {"sret", MEANS_ABI, ABI_SRET},
    {"byref", MEANS_ABI, ABI_BYREF},
    {"inreg", MEANS_ABI, ABI_INREG},
    {"zeroext", MEANS_ABI, ABI_ZEROEXT},
    {"signext", MEANS_ABI, ABI_SIGNEXT},
    {"nest", MEANS_ABI, ABI_NEST},
    {"swiftself", MEANS_ABI, ABI_SWIFTSELF},
    {"swiftasync", MEANS_ABI, ABI_SWIFTASYNC},
    {"swifterror", MEANS_ABI, ABI_SWIFTERROR},
    {"alignstack", MEANS_STACK_ALIGNMENT, 0},
    {"memory", MEANS_MEMORY, 0},
    {"noreturn", MEANS_CALL, CALL_NORETURN},
    {"nounwind", MEANS_CALL, CALL_NOUNWIND},
    {"norecurse", MEANS_CALL, CALL_NORECURSE},
    {"nocallback", MEANS_CALL, CALL_NOCALLBACK},
    {"nofree", MEANS_CALL, CALL_NOFREE},
    {"willreturn", MEANS_CALL, CALL_WILLRETURN},
    {"noinline", MEANS_CALL, CALL_NOINLINE},
    {"returns_twice", MEANS_CALL, CALL_RETURNS_TWICE},
    {"nobuiltin", MEANS_CALL, CALL_NOBUILTIN},
    {"allockind", MEANS_ALLOCATOR, ALLOCKIND},
    {"allocsize", MEANS_ALLOCATOR, ALLOCSIZE},
    {"allocalign", MEANS_ALLOCATOR, ALLOCALIGN},
    {"allocptr", MEANS_ALLOCATOR, ALLOCPTR},
};

// Hints, and promises that no finite run of one thread can break. speculatable is checked before
// the run.
static const char harmless[] =
    "alwaysinline builtin cold convergent disable_sanitizer_instrumentation elementtype flatten "
    "fn_ret_thunk_extern hot immarg inlinehint jumptable minsize mustprogress "
    "nocf_check nodivergencesource noduplicate noext noimplicitfloat noipa nomerge nonlazybind "
    "nooutline noprofile noredzone nosanitize_bounds nosanitize_coverage nosync "
    "null_pointer_is_valid optdebug optforfuzzing optnone optsize sanitize_address "
    "sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_thread skipprofile speculatable "
    "speculative_load_hardening ssp sspreq sspstrong strictfp uwtable vscale_range";

// String attributes of functions and calls that steer the optimizer or the code generator, but
// change no result. Some values of those in the last line are limitations
// (oracles/limitations/limitations.h).
static const char harmless_strings[] =
    "target-cpu target-features tune-cpu frame-pointer min-legal-vector-width no-trapping-math "
    "stack-protector-buffer-size prefer-vector-width alloc-family no-builtin-* no-jump-tables "
    "stackrealign stack-probe-size no-stack-arg-probe zero-call-used-regs reciprocal-estimates "
    "statepoint-id deopt-lowering patchable-function patchable-function-entry warn-stack-size "
    "no-inline-line-tables profile-sample-accurate use-sample-profile sample-profile-* nooutline "
    "uniform-work-group-size inline-remark function-inline-* call-inline-cost call-threshold-bonus "
    "instcombine-no-verify-fixpoint dontcall-warn dontcall-error thunk "
    "use-soft-float less-precise-fpmad statepoint-num-patch-bytes split-stack no-realign-stack";

// By attribute id. The loaded library never changes, so this is filled once.
static const struct rule *rule_for(unsigned kind) {
    static struct rule by_kind[256];
    static bool is_filled;
    if (!is_filled) {
        g_auto(GStrv) names = g_strsplit(harmless, " ", 0);
        for (char **name = names; *name; name++)
            by_kind[ir_attribute_kind(*name)].meaning = MEANS_NOTHING;
        for (unsigned i = 0; i < G_N_ELEMENTS(rules); i++)
            by_kind[ir_attribute_kind(rules[i].name)] = rules[i];
        by_kind[0].meaning = MEANS_UNKNOWN;
        is_filled = true;
    }
    return &by_kind[kind < G_N_ELEMENTS(by_kind) ? kind : 0];
}

static const char *text_of(struct machine *vm, LLVMAttributeRef attribute) {
    char *text = g_hash_table_lookup(vm->known, attribute);
    if (!text) {
        text = ir_attribute_text(vm->context, attribute);
        g_ptr_array_add(vm->chunks, text);
        g_hash_table_insert(vm->known, attribute, text);
    }
    return text;
}

// The items between an attribute's parentheses.
static GStrv items_of(const char *text) {
    const char *start = strchr(text, '(') + 1;
    g_autofree char *inside = g_strndup(start, strlen(start) - 1);
    return g_strsplit(inside, ", ", 0);
}

static unsigned denied_by(const char *item) {
    return (strstr(item, "read") ? 0 : ACCESS_READ) | (strstr(item, "write") ? 0 : ACCESS_WRITE);
}

// Packs the accesses denied to arguments, hidden state and the rest into a byte each.
static unsigned parse_memory(const char *text) {
    g_auto(GStrv) items = items_of(text);
    const unsigned other = strchr(items[0], ':') ? ACCESS_READ | ACCESS_WRITE : denied_by(items[0]);
    unsigned argument = other, hidden = other;
    for (char **item = items; *item; item++) {
        if (g_str_has_prefix(*item, "argmem:"))
            argument = denied_by(*item);
        if (g_str_has_prefix(*item, "inaccessiblemem:"))
            hidden = denied_by(*item);
    }
    return argument | hidden << 8 | other << 16;
}

static unsigned parse_captures(const char *text) {
    g_auto(GStrv) items = items_of(text);
    unsigned promises = CAPTURES_NOTHING;
    // What stands before "ret:" covers the result too, unless that has a list of its own.
    unsigned scope = strstr(text, "ret: ") ? ARG_KEEPS_NOTHING : CAPTURES_NOTHING;
    for (char **item = items; *item; item++) {
        const char *component = *item;
        if (g_str_has_prefix(component, "ret: ")) {
            component += strlen("ret: ");
            scope = ARG_RETURNS_NOTHING;
        }
        if (g_str_equal(component, "address"))
            promises &= ~(scope & (ARG_NO_ADDRESS | ARG_RETURNS_NO_ADDRESS));
        else if (g_str_equal(component, "read_provenance"))
            promises &= ~(scope & (ARG_KEEPS_NO_READ | ARG_RETURNS_NO_READ));
        else if (g_str_equal(component, "provenance"))
            promises &= ~(scope & ~(ARG_NO_ADDRESS | ARG_RETURNS_NO_ADDRESS));
    }
    return promises;
}

// The encodings change between versions and printing is slow, so each is parsed once a process.
static unsigned parse_once(struct machine *vm, LLVMAttributeRef attribute,
                           unsigned (*parse)(const char *text)) {
    static GHashTable *parsed;
    if (!parsed)
        parsed = g_hash_table_new(NULL, NULL);
    const void *key = GSIZE_TO_POINTER(LLVMGetEnumAttributeValue(attribute) << 8 |
                                       LLVMGetEnumAttributeKind(attribute));
    void *value;
    if (!g_hash_table_lookup_extended(parsed, key, NULL, &value)) {
        value = GUINT_TO_POINTER(parse(text_of(vm, attribute)));
        g_hash_table_insert(parsed, (void *)key, value);
    }
    return GPOINTER_TO_UINT(value);
}

// "range(i8 -1, 5)"
static void parse_range(struct machine *vm, const char *text, struct value_promises *out) {
    unsigned bits = 0;
    mpz_ptr from = vm->scratch[0], to = vm->scratch[1];
    gmp_sscanf(text, "range(i%u %Zd, %Zd)", &bits, from, to);
    const struct type *type = vm_integer_type(vm, bits);
    cell *bounds = VM_NEW(vm, cell, 2 * type->words);
    vm_put_number(type, from, bounds);
    vm_put_number(type, to, bounds + type->words);
    out->ranges = bounds;
    out->range_count = 1;
}

// "initializes((0, 4), (8, 12))"
static const struct byte_ranges *parse_initializes(struct machine *vm, const char *text) {
    struct byte_ranges *ranges = vm_allocate(vm, sizeof *ranges + strlen(text) * sizeof(int64_t));
    unsigned count = 0;
    for (char *next; (text = strpbrk(text, "-0123456789")); text = next)
        ranges->bounds[count++] = g_ascii_strtoll(text, &next, 10);
    ranges->count = count / 2;
    return ranges;
}

static void read_value_promise(struct machine *vm, LLVMAttributeRef attribute, unsigned promise,
                               struct value_promises *out) {
    out->promises |= promise;
    if (promise == PROMISE_RANGE)
        parse_range(vm, text_of(vm, attribute), out);
    else if (promise == PROMISE_ALIGN)
        out->alignment = LLVMGetEnumAttributeValue(attribute);
    else if (promise == PROMISE_DEREFERENCEABLE)
        out->dereferenceable = MAX(out->dereferenceable, LLVMGetEnumAttributeValue(attribute));
    else if (promise == PROMISE_DEREFERENCEABLE_OR_NULL)
        out->dereferenceable_or_null = LLVMGetEnumAttributeValue(attribute);
    else if (promise == PROMISE_NOFPCLASS)
        out->excluded_classes = LLVMGetEnumAttributeValue(attribute);
}

// Returns whether the attribute is known.
static bool read_string(LLVMAttributeRef attribute, struct call_promises *out) {
    static const struct {
        const char *name;
        LLVMFastMathFlags flags;
    } fast_math[] = {
        {"unsafe-fp-math", LLVMFastMathAll & ~(LLVMFastMathNoNaNs | LLVMFastMathNoInfs)},
        {"no-nans-fp-math", LLVMFastMathNoNaNs},
        {"no-infs-fp-math", LLVMFastMathNoInfs},
        {"no-signed-zeros-fp-math", LLVMFastMathNoSignedZeros},
        {"approx-func-fp-math", LLVMFastMathApproxFunc},
    };
    unsigned length;
    const char *name = LLVMGetStringAttributeKind(attribute, &length);
    const char *value = LLVMGetStringAttributeValue(attribute, &length);
    const bool is_true = length && g_str_equal(value, "true");
    for (unsigned i = 0; i < G_N_ELEMENTS(fast_math); i++) {
        if (g_str_equal(name, fast_math[i].name)) {
            out->fast_math |= is_true ? fast_math[i].flags : 0;
            return true;
        }
    }
    if (g_str_equal(name, "gc-leaf-function"))
        out->promises |= CALL_GC_LEAF;
    else if (g_str_equal(name, "disable-tail-calls"))
        out->promises |= is_true ? CALL_NO_TAIL_CALLS : 0;
    else if (g_str_equal(name, "no_callee_saved_registers"))
        out->promises |= CALL_SAVES_NO_REGISTER;
    else if (g_str_equal(name, "no_caller_saved_registers"))
        out->promises |= CALL_SAVES_EVERY_REGISTER;
    else if (g_str_equal(name, "no-builtins"))
        out->promises |= CALL_NOBUILTIN;
    else if (g_str_has_prefix(name, "denormal-fp-math"))
        out->promises |=
            length && !word_is_among(value, "ieee ieee,ieee") ? CALL_FLUSHES_DENORMALS : 0;
    else if (g_str_equal(name, "probe-stack")) // Any other value names a function to call.
        return length && g_str_equal(value, "inline-asm");
    else
        return word_is_among(name, harmless_strings);
    return true;
}

static void read_pointee(struct machine *vm, LLVMAttributeRef attribute, struct call_promises *call,
                         struct value_promises *value) {
    value->pointee = vm_type(vm, LLVMGetTypeAttributeValue(attribute));
    value->promises |= PROMISE_DEREFERENCEABLE;
    value->dereferenceable = MAX(value->dereferenceable, value->pointee->size);
    if (!value->pointee->is_sized)
        call->unsupported = "an argument in memory whose size is not known";
}

// No library function has as many parameters as there are bits.
static unsigned parameter_bit(uint64_t position) {
    return 1U << MIN(position, 31);
}

static void read_allocator(LLVMAttributeRef attribute, enum allocator_attribute which,
                           struct call_promises *call, const struct value_promises *value) {
    struct allocator_promises *out = &call->allocator;
    const uint64_t number = LLVMGetEnumAttributeValue(attribute);
    call->promises |= CALL_ALLOCATOR;
    if (which == ALLOCKIND) {
        out->kind = number;
    } else if (which == ALLOCSIZE) {
        const uint32_t size = number >> 32, count = number;
        out->size = parameter_bit(size);
        if (count != UINT32_MAX)
            out->size |= parameter_bit(count == size ? UINT32_MAX : count);
    } else {
        *(which == ALLOCALIGN ? &out->alignment : &out->pointer) |=
            parameter_bit(value == &call->result ? UINT32_MAX : value - call->parameters);
    }
}

static void refuse(struct machine *vm, LLVMAttributeRef attribute, struct call_promises *call) {
    call->unsupported = vm_format(vm, "the attribute %s", text_of(vm, attribute));
}

// Function attributes have `value` at the result.
static void read_attribute(struct machine *vm, LLVMAttributeRef attribute,
                           struct call_promises *call, struct value_promises *value) {
    const struct rule *rule = rule_for(LLVMGetEnumAttributeKind(attribute));
    switch (rule->meaning) {
    case MEANS_UNKNOWN:
        refuse(vm, attribute, call);
        break;
    case MEANS_NOTHING:
        break;
    case MEANS_VALUE:
        read_value_promise(vm, attribute, rule->bits, value);
        break;
    case MEANS_ARGUMENT_PROMISE:
        value->of_pointer |= rule->bits;
        if (rule->bits == ARG_INITIALIZES)
            value->initializes = parse_initializes(vm, text_of(vm, attribute));
        break;
    case MEANS_CAPTURES:
        value->of_pointer |= parse_once(vm, attribute, parse_captures);
        break;
    case MEANS_ABI:
        value->abi |= rule->bits;
        if (LLVMIsTypeAttribute(attribute))
            read_pointee(vm, attribute, call, value);
        break;
    case MEANS_STACK_ALIGNMENT:
        value->stack_alignment = LLVMGetEnumAttributeValue(attribute);
        break;
    case MEANS_CALL:
        if (rule->bits == CALL_NOFREE && value != &call->result)
            value->of_pointer |= ARG_NO_FREE;
        else
            call->promises |= rule->bits;
        break;
    case MEANS_ALLOCATOR:
        read_allocator(attribute, rule->bits, call, value);
        break;
    case MEANS_MEMORY: {
        const unsigned denied = parse_once(vm, attribute, parse_memory);
        call->denied_argument = denied & 0xff;
        call->denied_hidden = denied >> 8 & 0xff;
        call->denied_other = denied >> 16;
    }
    }
}

static void read_index(struct machine *vm, LLVMValueRef holder, unsigned index,
                       struct call_promises *call, struct value_promises *value) {
    const bool on_function = LLVMIsAFunction(holder);
    if (!(on_function ? LLVMGetAttributeCountAtIndex : LLVMGetCallSiteAttributeCount)(holder,
                                                                                      index))
        return;
    g_autoptr(GPtrArray) attributes = ir_attributes(holder, index);
    for (unsigned i = 0; i < attributes->len; i++) {
        LLVMAttributeRef attribute = attributes->pdata[i];
        if (!LLVMIsStringAttribute(attribute))
            read_attribute(vm, attribute, call, value);
        else if (index != FUNCTION_INDEX || !read_string(attribute, call))
            refuse(vm, attribute, call);
    }
}

// Without `align`, LLVM assumes the type's own alignment: of an sret pointer, and of the source
// that it copies a byval argument from, where it shows in vector moves.
static void imply_alignment(struct value_promises *parameter, bool is_call) {
    if (!parameter->pointee || parameter->alignment || !parameter->pointee->is_sized)
        return;
    if (parameter->abi & ABI_SRET ||
        (parameter->abi & ABI_BYVAL && is_call && parameter->pointee->alignment > 8)) {
        parameter->promises |= PROMISE_ALIGN;
        parameter->alignment = parameter->pointee->alignment;
    }
}

void vm_read_attributes(struct machine *vm, LLVMValueRef holder, unsigned first, unsigned count,
                        struct call_promises *out) {
    read_index(vm, holder, FUNCTION_INDEX, out, &out->result);
    read_index(vm, holder, LLVMAttributeReturnIndex, out, &out->result);
    out->parameters = VM_NEW(vm, struct value_promises, count);
    out->restricts_parameters = out->denied_argument != out->denied_other;
    for (unsigned i = 0; i < count; i++) {
        struct value_promises *parameter = &out->parameters[i];
        read_index(vm, holder, first + i + 1, out, parameter);
        imply_alignment(parameter, !LLVMIsAFunction(holder));
        out->restricts_parameters |= parameter->promises || parameter->of_pointer;
    }
}
