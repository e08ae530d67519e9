// Attributes and metadata in decoded form. Each is a promise, such as nonnull or readonly, and to
// break one gives poison or undefined behaviour.
#pragma once

#include "oracles/interpreter/machine/types.h"

enum value_promise {
    PROMISE_NOUNDEF = 1 << 0,
    PROMISE_NONNULL = 1 << 1,
    PROMISE_ALIGN = 1 << 2,
    PROMISE_DEREFERENCEABLE = 1 << 3,
    PROMISE_DEREFERENCEABLE_OR_NULL = 1 << 4,
    PROMISE_RANGE = 1 << 5,
    PROMISE_NOFPCLASS = 1 << 6,
    PROMISE_WRITABLE = 1 << 7,
    PROMISE_RETURNED = 1 << 8,
};

// What a call promises about its use of a pointer argument.
enum argument_promise {
    ARG_NO_READ = 1 << 0, // These three equal enum access.
    ARG_NO_WRITE = 1 << 1,
    ARG_NO_FREE = 1 << 2,
    ARG_NOALIAS = 1 << 3,
    ARG_WRITEONLY = 1 << 4,
    ARG_INITIALIZES = 1 << 5,
    ARG_DEAD_ON_UNWIND = 1 << 6,
    ARG_DEAD_ON_RETURN = 1 << 7,
    ARG_KEEPS_NO_READ = 1 << 8, // What copies that outlive the call may not do.
    ARG_KEEPS_NO_WRITE = 1 << 9,
    ARG_RETURNS_NO_READ = 1 << 10, // Likewise for the copy that it returns.
    ARG_RETURNS_NO_WRITE = 1 << 11,
    ARG_NO_ADDRESS = 1 << 12,
    ARG_RETURNS_NO_ADDRESS = 1 << 13,

    ARG_RETURNS_NOTHING = ARG_RETURNS_NO_READ | ARG_RETURNS_NO_WRITE | ARG_RETURNS_NO_ADDRESS,
    ARG_KEEPS_NOTHING = ARG_KEEPS_NO_READ | ARG_KEEPS_NO_WRITE | ARG_NO_ADDRESS,

    // These need a record of every byte that is accessed.
    ARG_WATCHED =
        ARG_NOALIAS | ARG_WRITEONLY | ARG_INITIALIZES | ARG_DEAD_ON_UNWIND | ARG_DEAD_ON_RETURN,
};

// Attributes on which a call and its callee must agree.
enum abi_attribute {
    ABI_BYVAL = 1 << 0,
    ABI_SRET = 1 << 1,
    ABI_INREG = 1 << 2,
    ABI_ZEROEXT = 1 << 3,
    ABI_SIGNEXT = 1 << 4,
    ABI_NEST = 1 << 5,
    ABI_SWIFTSELF = 1 << 6,
    ABI_SWIFTASYNC = 1 << 7,
    ABI_SWIFTERROR = 1 << 8,
    ABI_BYREF = 1 << 9,

    ABI_EXTENSIONS = ABI_ZEROEXT | ABI_SIGNEXT,
};

enum call_promise {
    CALL_NORETURN = 1 << 0,
    CALL_NOUNWIND = 1 << 1,
    CALL_NORECURSE = 1 << 2,
    CALL_NOFREE = 1 << 3,
    CALL_WILLRETURN = 1 << 4,
    CALL_GC_LEAF = 1 << 5,
    CALL_NOINLINE = 1 << 6,
    CALL_ALLOCATOR = 1 << 7,
    CALL_NOBUILTIN = 1 << 8,
    CALL_NO_TAIL_CALLS = 1 << 9,
    CALL_FLUSHES_DENORMALS = 1 << 10,
    CALL_SAVES_NO_REGISTER = 1 << 12,
    CALL_SAVES_EVERY_REGISTER = 1 << 13,
    CALL_NOCALLBACK = 1 << 14,
    CALL_RETURNS_TWICE = 1 << 15,
};

struct byte_ranges {
    unsigned count;
    int64_t bounds[]; // Pairs: from, and up to.
};

struct value_promises {
    unsigned promises;   // enum value_promise
    unsigned of_pointer; // enum argument_promise
    unsigned abi;        // enum abi_attribute
    unsigned excluded_classes;
    uint64_t alignment, stack_alignment, dereferenceable, dereferenceable_or_null;
    unsigned range_count;
    const cell *ranges;        // Pairs of lanes: from, and up to.
    const cell *further_range; // A call's `range`, where it has !range as well.
    const struct byte_ranges *initializes;
    const struct type *pointee; // Of byval, sret or byref.
};

// The bits of allockind.
enum allocator_kind {
    ALLOCATOR_ALLOCATES = 1 << 0,
    ALLOCATOR_REALLOCATES = 1 << 1,
    ALLOCATOR_FREES = 1 << 2,
    ALLOCATOR_UNINITIALIZED = 1 << 3,
    ALLOCATOR_ZEROED = 1 << 4,
    ALLOCATOR_ALIGNED = 1 << 5,
};

// allockind, then the parameters that allocsize, allocalign and allocptr name, a bit for each.
struct allocator_promises {
    unsigned kind, size, alignment, pointer;
};

struct call_promises {
    unsigned promises; // enum call_promise
    // The accesses that memory(...) denies: through arguments, to the library's own state, and
    // to all else.
    unsigned denied_argument, denied_hidden, denied_other;
    LLVMFastMathFlags fast_math; // That string attributes add to every operation.
    struct allocator_promises allocator;
    bool restricts_parameters;
    struct value_promises result, *parameters;
    const char *unsupported; // Names a promise that cannot be checked.
};

// Reads the attributes of a function or a call, with `count` parameters from `first` on.
void vm_read_attributes(struct machine *vm, LLVMValueRef holder, unsigned first, unsigned count,
                        struct call_promises *out);

// Reads the metadata of an instruction. Returns whether it has !invariant.load.
bool vm_read_metadata(struct machine *vm, LLVMValueRef instruction, struct value_promises *out);

// Makes the lanes that break a promise poison, or stops the run where that is undefined.
void vm_enforce(struct machine *vm, const struct value_promises *promises, const struct type *type,
                cell *value);
