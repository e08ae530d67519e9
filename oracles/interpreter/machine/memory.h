// The interpreter's memory: allocated objects, the state of each of their bytes, and the provenance
// that says which object a pointer may access, and how.
#pragma once

#include "ir/attributes.h"
#include "oracles/interpreter/machine/promises.h"

enum access {
    ACCESS_READ = 1 << 0,
    ACCESS_WRITE = 1 << 1,
    ACCESS_FREE = 1 << 2,
    ACCESS_VOLATILE = 1 << 3, // Or atomic.
    ACCESS_VA_ARG = 1 << 4,
};

enum byte_state {
    BYTE_UNWRITTEN,
    BYTE_FIXED,
    BYTE_POISON,
    BYTE_ABSENT, // Past the last variadic argument.
    // From here on, a byte has a mask of unfixed bits.
    BYTE_UNDEF,
    BYTE_PADDED, // The last byte of a value that does not fill it.
    BYTE_UNFIXED,
    BYTE_NONZERO,      // The first byte of a 32-bit cell of that kind.
    BYTE_SELECTOR,     // Likewise.
    BYTE_WIDE_NONZERO, // Of a 64-bit one.
    BYTE_REST,         // The other bytes of those three.
    BYTE_POINTER,      // Plus 0 to 7: which byte of an address.
};

// The states of eight bytes, as one word.
#define FIXED_STATES UINT64_C(0x0101010101010101)
#define POINTER_STATES (FIXED_STATES * BYTE_POINTER + UINT64_C(0x0706050403020100))

enum object_kind {
    OBJECT_STACK,
    OBJECT_VARARGS,
    OBJECT_GLOBAL,
    OBJECT_EXTERNAL, // A declared variable, of unknown size.
    OBJECT_FUNCTION,
    OBJECT_BLOCK,
    OBJECT_MALLOC,
    OBJECT_NEW,
    OBJECT_NEW_ARRAY,
    OBJECT_THROWN,
    OBJECT_UNWIND_HEADER,
    OBJECT_COLLECTED,
    OBJECT_ARGV,
    OBJECT_OPAQUE,
    OBJECT_JUMP_TARGET, // What a jmp_buf refers to.
    OBJECT_INPUT,       // Memory that the caller of a function passes in.
};

// Why an access to an object needs a closer look.
enum obstacle {
    OBSTACLE_NO_DATA = 1 << 0,
    OBSTACLE_UNLOADED = 1 << 1,  // A global whose initializer has not been written yet.
    OBSTACLE_DEAD = 1 << 2,      // Outside its lifetime markers.
    OBSTACLE_HIDDEN = 1 << 3,    // Its frame is making a tail call.
    OBSTACLE_WATCHED = 1 << 4,   // Promises about an argument need its accesses logged.
    OBSTACLE_UNCERTAIN = 1 << 5, // Variadic arguments whose layout only va_arg hides.
    OBSTACLE_INPUT = 1 << 6,     // The outside is told of each access.
    OBSTACLE_SETJMP = 1 << 7,    // Its frame has called setjmp, so it has a change_log.
    OBSTACLE_CONSTANT = 1 << 8,
    OBSTACLE_PRISTINE = 1 << 9,   // A global or a byval copy that has never been written.
    OBSTACLE_INVARIANT = 1 << 10, // Some part is promised never to change.

    READ_OBSTACLES = OBSTACLE_CONSTANT - 1,
};

// A pointer names its provenance by `tag`. Each object has one, without a parent. Every other is
// the first member of a struct argument_provenance.
struct provenance {
    uint32_t tag;
    uint32_t created_at; // The machine's next_tag at that time, as for a frame.
    uint8_t denied;      // enum access
    bool is_expired;
    bool hides_address;  // It, or an ancestor, may not have its address captured.
    uint32_t shallowest; // The depth of the oldest frame whose memory has held it; 0 off the stack.
    struct object *object;
    struct provenance *parent;
};

// What a callee gets for a pointer argument with promises such as noalias or readonly. Its parent
// is the provenance that the caller passed, and it expires when the call ends.
struct argument_provenance {
    struct provenance provenance;
    unsigned promises; // enum argument_promise
    unsigned lost;     // Once expired: the accesses that captures(...) denies.
    uint32_t depth;
    uint64_t call; // The number of the last call that received it.
    struct argument_provenance *next_in_frame, *next_in_object, *next_watcher;
    int64_t origin; // The offset that the argument pointed to.
    const struct byte_ranges *initializes;
    uint64_t writable;            // How many bytes are promised to be so.
    bool is_lent;                 // See vm_lend_object.
    bool has_other_writer;        // Of any part of the object, if this is `noalias`.
    bool is_overwritten;          // Likewise, if it is not.
    uint64_t log_start, log_size; // The window of the object that `log` covers.
    uint8_t *log;
};

struct object {
    struct provenance provenance;
    uint64_t size;
    uint16_t obstacles;
    uint8_t kind;
    uint8_t input; // Its number among those that the outside supplies, from 1; else 0.
    bool has_markers, is_mergeable, is_reached;
    uint32_t depth;    // Of the frame that owns it; 0 off the stack.
    uint32_t original; // For a byval copy: see original_of.
    uint64_t alignment;
    uint64_t invariant_from, invariant_to; // The bytes that OBSTACLE_INVARIANT is about.
    uint8_t *data, *states, *masks;
    uint32_t *tags, *origins; // One for each eight bytes.
    struct object *next;      // In its frame.
    struct argument_provenance *arguments, *watchers;
    union {
        LLVMValueRef llvm; // Of a global or a block address.
        struct exception *exception;
        struct jump_target *jump_target;
        uint64_t number; // Of a collected object or a saved stack position.
    };
    struct function *function;
    struct change_log *changes;
};

// The inliner leaves out a byval copy that is not written. Returns the tag of the object that may
// then stand in this one's place, which for any other is its own.
static inline uint32_t original_of(const struct object *object) {
    return object->original && object->obstacles & OBSTACLE_PRISTINE ? object->original
                                                                     : object->provenance.tag;
}

struct place {
    struct object *object;
    uint64_t offset;
    bool reads_poison; // A promise says that these bytes are not read.
};

// objects.c
void vm_init_memory(struct machine *vm);
void vm_free_memory(struct machine *vm);
void vm_reset_memory(struct machine *vm); // Frees all but the objects that constants point to.
struct object *vm_new_object(struct machine *vm, enum object_kind kind, uint64_t size,
                             uint64_t alignment);
struct object *vm_new_stack_object(struct machine *vm, uint64_t size, uint64_t alignment);
void vm_give_storage(struct machine *vm, struct object *object);
void vm_free_object(struct machine *vm, struct object *object);
void vm_issue_tag(struct machine *vm, struct provenance *provenance);
void vm_retire_tag(struct machine *vm, uint32_t tag);

// A naked function, whose size and entry points only its assembly knows.
static inline bool is_assembly(const struct object *object) {
    return object->kind == OBJECT_FUNCTION && ir_attribute(object->llvm, FUNCTION_INDEX, "naked");
}

static inline cell pointer_to(const struct object *object, uint64_t offset) {
    return (cell){offset, -object->alignment, object->provenance.tag, CELL_ADDRESS};
}

// decode/globals.c
struct function *vm_function(struct machine *vm, LLVMValueRef llvm);
struct object *vm_block_address(struct machine *vm, LLVMValueRef address);
struct object *vm_global(struct machine *vm, LLVMValueRef global);
void vm_load_initializer(struct machine *vm, struct object *object);

// access.c: stops the run unless the access, a set of enum access, is defined.
struct place vm_access(struct machine *vm, const cell *pointer, uint64_t size, uint64_t alignment,
                       unsigned access);
void vm_load(struct machine *vm, const cell *pointer, const struct type *type, uint64_t alignment,
             cell *out);
void vm_store(struct machine *vm, const cell *pointer, const struct type *type, uint64_t alignment,
              const cell *value);
bool vm_is_dereferenceable(struct machine *vm, const cell *pointer, uint64_t size);
// The accesses that promises deny to a provenance just now.
unsigned vm_denied(const struct machine *vm, const struct provenance *provenance);

// bytes.c
void vm_read(struct machine *vm, struct place from, const struct type *type, cell *out);
void vm_write(struct machine *vm, struct place to, const struct type *type, const cell *value);
void vm_copy_bytes(struct machine *vm, struct place to, struct place from, uint64_t size);
void vm_set_bytes(struct machine *vm, struct place to, uint64_t size, const cell *byte);
void vm_write_text(struct place to, const char *text, uint64_t size);
void vm_mark_bytes(struct machine *vm, struct place to, uint64_t size, enum byte_state state);

// argument_promises.c
// Gives the pointer a new provenance, which holds it to the promises until the top frame ends.
void vm_derive_argument(struct machine *vm, cell *pointer, unsigned promises,
                        const struct byte_ranges *initializes, uint64_t writable);
// Restricts a pointer as if a call with these ARG_RETURNS_ promises had returned it.
void vm_pass_through(struct machine *vm, cell *pointer, unsigned promises);
// Ends the promises about the top frame's arguments. `result` is NULL where it unwinds.
void vm_end_arguments(struct machine *vm, cell *result, uint64_t cells);
void vm_free_arguments(struct machine *vm, struct object *object);
// Records an access to a watched object. Returns whether a read gives poison.
bool vm_watch(struct machine *vm, const struct provenance *through, uint64_t offset, uint64_t size,
              unsigned access);
// Notes that a stub may read any byte of the object through this provenance. Returns false where
// some promise is against that.
bool vm_lend_object(const struct machine *vm, const struct provenance *through);

// changes.c: which bytes of a frame's objects changed between a setjmp and a longjmp. A time is a
// count of setjmps.
void vm_log_changes(struct machine *vm, struct object *object);
void vm_drop_changes(struct machine *vm, struct object *object);
// Records a write. Stops the run at a read of what a longjmp has left indeterminate.
void vm_log_access(struct machine *vm, struct place place, uint64_t size, unsigned access);
void vm_log_lifetime_start(const struct machine *vm, struct object *object);
void vm_doubt_changes(struct machine *vm, struct object *object, uint32_t since);

// captures.c: stops the run if comparing or subtracting shows an address that captures(...) hides.
void vm_check_relating(struct machine *vm, const cell *left, const cell *right);
// What ptrtoint shows of a pointer: if its address is hidden, not even the low bits.
cell vm_visible_address(const struct machine *vm, cell pointer);
