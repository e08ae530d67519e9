// C 7.13.2.1: after a longjmp, the locals of the function that called setjmp are indeterminate if
// they have changed since and are not volatile. In IR, a byte is volatile if both the store and the
// load are.
#include "oracles/interpreter/machine/machine.h"

struct change_log {
    uint32_t started_at; // The time of the last llvm.lifetime.start.
    uint64_t from, to;   // The bytes that have been written lie within these.
    struct change {
        uint32_t time : 30;
        uint32_t is_volatile : 1;
        uint32_t is_doubted : 1; // A longjmp has gone back to before that time.
    } bytes[];
};

static uint64_t log_size(const struct object *object) {
    return sizeof(struct change_log) + object->size * sizeof(struct change);
}

void vm_log_changes(struct machine *vm, struct object *object) {
    vm_reserve(vm, log_size(object));
    vm_charge(vm, object->size / 256);
    object->changes = g_malloc0(log_size(object));
    object->changes->from = object->size;
    object->obstacles |= OBSTACLE_SETJMP;
}

void vm_drop_changes(struct machine *vm, struct object *object) {
    vm->memory_left += log_size(object);
    g_free(object->changes);
}

// An atomic access is not: passes may promote its alloca to a register.
static bool is_really_volatile(const struct machine *vm, unsigned access) {
    LLVMValueRef instruction = vm->instructions->pdata[vm->op->origin];
    return access & ACCESS_VOLATILE && instruction &&
           (LLVMIsACallInst(instruction) || LLVMGetVolatile(instruction));
}

void vm_log_access(struct machine *vm, struct place place, uint64_t size, unsigned access) {
    struct change_log *log = place.object->changes;
    const bool is_volatile = is_really_volatile(vm, access);
    for (struct change *byte = log->bytes + place.offset; byte < log->bytes + place.offset + size;
         byte++) {
        if (access & ACCESS_READ && byte->is_doubted && !(is_volatile && byte->is_volatile))
            vm_stop(
                vm, VERDICT_NONDETERMINISTIC,
                "it reads a local that changed between setjmp and longjmp, and is not volatile");
        if (access & ACCESS_WRITE)
            *byte = (struct change){vm->setjmps, is_volatile, false};
    }
    if (access & ACCESS_WRITE) {
        log->from = MIN(log->from, place.offset);
        log->to = MAX(log->to, place.offset + size);
    }
}

void vm_log_lifetime_start(const struct machine *vm, struct object *object) {
    struct change_log *log = object->changes;
    if (log->from < log->to)
        memset(log->bytes + log->from, 0, (log->to - log->from) * sizeof *log->bytes);
    *log = (struct change_log){.started_at = vm->setjmps, .from = object->size};
}

void vm_doubt_changes(struct machine *vm, struct object *object, uint32_t since) {
    struct change_log *log = object->changes;
    if (log->started_at >= since)
        object->obstacles |= OBSTACLE_DEAD;
    for (uint64_t i = log->from; i < log->to; i++)
        log->bytes[i].is_doubted |= log->bytes[i].time >= since;
    vm_charge(vm, (log->to - MIN(log->from, log->to)) / 16);
}
