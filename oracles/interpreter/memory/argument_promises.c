// Checks what calls promise about their pointer arguments. Each such argument gets a provenance of
// its own, so every pointer that is based on it can be told from other pointers to the same object.
#include "oracles/interpreter/machine/machine.h"
#include "oracles/interpreter/machine/outside.h"

// What a watched argument records for each byte.
enum { READ_OWN = 1, WROTE_OWN = 2, READ_OTHER = 4, WROTE_OTHER = 8 };

enum { ALL_ACCESSES = ACCESS_READ | ACCESS_WRITE | ACCESS_FREE };

static struct argument_provenance *as_argument(const struct provenance *provenance) {
    return provenance && provenance->parent ? (struct argument_provenance *)provenance : NULL;
}

// A loop of tail calls would otherwise add a provenance for each call, without end.
static bool renew(struct machine *vm, struct argument_provenance *argument, unsigned promises) {
    if (!argument || argument->provenance.is_expired || argument->depth != vm->depth ||
        argument->call == vm->calls || promises & (~argument->promises | ARG_INITIALIZES))
        return false;
    if (promises & ARG_NOALIAS)
        argument->call = vm->calls;
    return true;
}

static struct argument_provenance *new_argument(struct machine *vm, struct provenance *parent,
                                                unsigned promises) {
    struct object *object = parent->object;
    if (promises & (ARG_NO_READ | ARG_WRITEONLY | ARG_INITIALIZES) && has_body(vm->frame->function))
        vm->result->deviations |= DEVIATION_UNREAD_MEMORY;
    vm_reserve(vm, sizeof(struct argument_provenance));
    struct argument_provenance *argument = g_new(struct argument_provenance, 1);
    *argument = (struct argument_provenance){
        .provenance = {.created_at = vm->next_tag,
                       .hides_address = parent->hides_address || promises & ARG_NO_ADDRESS,
                       .shallowest = UINT32_MAX,
                       .object = object,
                       .parent = parent},
        .promises = promises,
        .next_in_object = object->arguments,
    };
    object->arguments = argument;
    vm_issue_tag(vm, &argument->provenance);
    return argument;
}

void vm_derive_argument(struct machine *vm, cell *pointer, unsigned promises,
                        const struct byte_ranges *initializes, uint64_t writable) {
    struct provenance *parent = pointer->kind == CELL_ADDRESS ? vm_provenance(vm, pointer) : NULL;
    if (!parent || renew(vm, as_argument(parent), promises))
        return;
    struct object *object = parent->object;
    if (object->obstacles & (OBSTACLE_CONSTANT | OBSTACLE_NO_DATA))
        promises &= ~ARG_WATCHED;
    struct argument_provenance *argument = new_argument(vm, parent, promises);
    argument->provenance.denied = vm_denied(vm, parent) | (promises & ALL_ACCESSES);
    argument->depth = vm->depth;
    argument->call = vm->calls;
    argument->origin = (int64_t)pointer->bits;
    argument->initializes = initializes;
    argument->writable = writable;
    argument->next_in_frame = vm->frame->arguments;
    vm->frame->arguments = argument;
    if (promises & ARG_WATCHED) {
        argument->next_watcher = object->watchers;
        object->watchers = argument;
        object->obstacles |= OBSTACLE_WATCHED;
    }
    pointer->tag = argument->provenance.tag;
}

static void drop_log(struct machine *vm, struct argument_provenance *argument) {
    vm->memory_left += argument->log_size;
    argument->log_size = 0;
    g_clear_pointer(&argument->log, g_free);
}

static void free_argument(struct machine *vm, struct argument_provenance *argument) {
    drop_log(vm, argument);
    vm->memory_left += sizeof *argument;
    g_free(argument);
}

void vm_free_arguments(struct machine *vm, struct object *object) {
    for (struct argument_provenance *argument = object->arguments, *next; argument;
         argument = next) {
        next = argument->next_in_object;
        vm_retire_tag(vm, argument->provenance.tag);
        if (!argument->provenance.is_expired) {
            struct argument_provenance **link = &vm->frames[argument->depth].arguments;
            while (*link != argument)
                link = &(*link)->next_in_frame;
            *link = argument->next_in_frame;
        }
        free_argument(vm, argument);
    }
}

// The log of a range. Its window grows by doubling, so small accesses to a large object stay cheap.
static uint8_t *log_of(struct machine *vm, struct argument_provenance *argument, uint64_t offset,
                       uint64_t size) {
    const uint64_t old_end = argument->log_start + argument->log_size;
    if (!argument->log || offset < argument->log_start || offset + size > old_end) {
        const uint64_t slack = MAX(argument->log_size, 32);
        const uint64_t low = argument->log ? MIN(offset, argument->log_start) : offset;
        const uint64_t start = low - MIN(low, slack);
        const uint64_t end =
            MIN(MAX(offset + size, old_end) + slack, argument->provenance.object->size);
        vm_charge(vm, (end - start) / 64);
        vm_reserve(vm, end - start - argument->log_size);
        uint8_t *log = g_malloc0(end - start + 1);
        if (argument->log)
            memcpy(log + (argument->log_start - start), argument->log, argument->log_size);
        g_free(argument->log);
        argument->log = log;
        argument->log_start = start;
        argument->log_size = end - start;
    }
    return argument->log + (offset - argument->log_start);
}

static bool must_initialize(const struct argument_provenance *argument, uint64_t offset) {
    const int64_t position = (int64_t)(offset - (uint64_t)argument->origin);
    for (unsigned i = 0; argument->initializes && i < argument->initializes->count; i++) {
        if (position >= argument->initializes->bounds[2 * i] &&
            position < argument->initializes->bounds[2 * i + 1])
            return true;
    }
    return false;
}

static bool record(struct machine *vm, struct argument_provenance *argument, bool is_own,
                   uint64_t offset, uint64_t size, unsigned access) {
    const bool writes = access & ACCESS_WRITE, reads = access & ACCESS_READ;
    unsigned mark = (writes ? WROTE_OWN : 0) | (reads ? READ_OWN : 0);
    unsigned conflicts = writes ? READ_OTHER | WROTE_OTHER : WROTE_OTHER;
    if (!is_own) {
        mark <<= 2;
        conflicts >>= 2;
        argument->has_other_writer |= writes;
        if (writes && argument->is_lent)
            vm->result->doubt = "a stub may have read, through a `noalias` argument, what another "
                                "pointer then writes";
    }
    const bool needs_first_write = is_own &&
                                   argument->promises & (ARG_WRITEONLY | ARG_INITIALIZES) &&
                                   access & (ACCESS_READ | ACCESS_VOLATILE);
    uint8_t *log = log_of(vm, argument, offset, size);
    bool reads_poison = false;
    for (uint64_t i = 0; i < size; i++) {
        if (log[i] & conflicts && argument->promises & ARG_NOALIAS) {
            // LLVM speculates loads without regard to `noalias`.
            vm_guess_if(vm, !writes || !(log[i] & conflicts & (WROTE_OWN | WROTE_OTHER)));
            vm_surely_undefined(vm, "memory is modified, and reached both through a noalias "
                                    "argument and through another pointer");
        }
        if (needs_first_write && !(log[i] & WROTE_OWN)) {
            const bool is_listed = must_initialize(argument, offset + i);
            if (is_listed && writes && access & ACCESS_VOLATILE)
                vm_undefined(vm, "a volatile or atomic write does the work of `initializes`");
            reads_poison |= reads && (is_listed || argument->promises & ARG_WRITEONLY);
        }
        log[i] |= mark;
    }
    vm->result->has_read_unread |= reads_poison;
    return reads_poison;
}

bool vm_watch(struct machine *vm, const struct provenance *through, uint64_t offset, uint64_t size,
              unsigned access) {
    bool reads_poison = false;
    uint64_t work = 0;
    // Both the watchers and the ancestors are ordered newest first.
    for (struct argument_provenance *argument = through->object->watchers; argument;
         argument = argument->next_watcher) {
        for (; through->parent && through->created_at > argument->provenance.created_at; work++)
            through = through->parent;
        const bool is_own = through == &argument->provenance;
        if (is_own || argument->promises & ARG_NOALIAS)
            reads_poison |= record(vm, argument, is_own, offset, size, access);
        else if (access & ACCESS_WRITE)
            argument->is_overwritten = true;
        work += 1 + size / 8;
    }
    vm_charge(vm, work / 2);
    return reads_poison;
}

bool vm_lend_object(const struct machine *vm, const struct provenance *through) {
    if (vm_denied(vm, through) & ACCESS_READ || through->object->obstacles & OBSTACLE_HIDDEN)
        return false;
    for (struct argument_provenance *argument = through->object->watchers; argument;
         argument = argument->next_watcher) {
        while (through->parent && through->created_at > argument->provenance.created_at)
            through = through->parent;
        const bool is_own = through == &argument->provenance;
        if (argument->has_other_writer ||
            argument->promises & (is_own ? ARG_WRITEONLY | ARG_INITIALIZES : ARG_NOALIAS))
            return false;
        argument->is_lent |= is_own;
    }
    return true;
}

static void forget_uninitialized(struct machine *vm, struct argument_provenance *argument) {
    struct object *object = argument->provenance.object;
    for (unsigned i = 0; i < argument->initializes->count; i++) {
        const int128 start = (int128)argument->origin + argument->initializes->bounds[2 * i];
        const int128 end = (int128)argument->origin + argument->initializes->bounds[2 * i + 1];
        if (start < 0 || end > object->size)
            vm_undefined(vm, "`initializes` names bytes outside the object");
        if (object->obstacles & OBSTACLE_UNLOADED)
            vm_load_initializer(vm, object);
        vm_charge(vm, (end - start) / 8);
        const uint8_t *log = log_of(vm, argument, start, end - start);
        for (uint64_t at = start; at < end; at++) {
            if (log[at - start] & WROTE_OWN)
                continue;
            // LLVM deletes a store that changes nothing, though this then undoes another's write.
            vm_guess_if(vm, argument->is_overwritten);
            object->states[at] = BYTE_UNWRITTEN;
        }
    }
}

static void poison_range(struct machine *vm, const struct argument_provenance *argument,
                         int128 from, int128 to) {
    struct object *object = argument->provenance.object;
    const int128 start = MAX(argument->origin + from, 0);
    const int128 end = MIN(argument->origin + to, (int128)object->size);
    if (start >= end)
        return;
    const struct place place = {object, start, false};
    if (object->obstacles & OBSTACLE_UNLOADED)
        vm_load_initializer(vm, object);
    if (object->input)
        vm->outside->access(vm, place, end - start, 1, ACCESS_WRITE);
    vm_mark_bytes(vm, place, end - start, BYTE_POISON);
}

// For a dead argument, the bytes that are `writable` count as written. LLVM takes those that it
// `initializes` for written too, even where the call unwinds first.
static void poison_unwritten(struct machine *vm, const struct argument_provenance *argument) {
    poison_range(vm, argument, 0, argument->writable);
    for (unsigned i = 0; argument->initializes && i < argument->initializes->count; i++)
        poison_range(vm, argument, argument->initializes->bounds[2 * i],
                     argument->initializes->bounds[2 * i + 1]);
}

static void stop_watching(struct machine *vm, struct argument_provenance *argument, bool unwinds) {
    struct object *object = argument->provenance.object;
    if (argument->initializes && !unwinds)
        forget_uninitialized(vm, argument);
    if (argument->promises & (unwinds ? ARG_DEAD_ON_UNWIND : ARG_DEAD_ON_RETURN)) {
        // A run that chooses keeps the old contents, which is always allowed.
        if (!vm->chooses)
            poison_unwritten(vm, argument);
        for (uint64_t i = 0; i < argument->log_size; i++) {
            if (argument->log[i] & WROTE_OWN)
                vm_mark_bytes(vm, (struct place){object, argument->log_start + i, false}, 1,
                              BYTE_POISON);
        }
    }
    drop_log(vm, argument);
    object->watchers = argument->next_watcher; // The newest ends first.
    if (!object->watchers)
        object->obstacles &= ~OBSTACLE_WATCHED;
}

static unsigned lost_accesses(unsigned promises, unsigned no_read, unsigned no_write) {
    return (promises & no_read ? ACCESS_READ : 0) |
           (promises & no_write ? ACCESS_WRITE | ACCESS_FREE : 0);
}

static void expire(struct argument_provenance *argument) {
    argument->provenance.is_expired = true;
    argument->provenance.denied = ALL_ACCESSES; // Sends every access to vm_denied.
}

void vm_pass_through(struct machine *vm, cell *pointer, unsigned promises) {
    enum { MOST_SEARCHED = 8 };
    struct provenance *parent = pointer->kind == CELL_ADDRESS ? vm_provenance(vm, pointer) : NULL;
    if (!parent)
        return;
    promises |= promises & ARG_RETURNS_NO_ADDRESS ? ARG_NO_ADDRESS : 0;
    // Such a provenance belongs to no frame. A loop uses the same one again.
    struct argument_provenance *argument = parent->object->arguments;
    for (unsigned seen = 1; argument && (argument->depth || argument->provenance.parent != parent ||
                                         argument->promises != promises);
         seen++)
        argument = seen < MOST_SEARCHED ? argument->next_in_object : NULL;
    if (!argument) {
        argument = new_argument(vm, parent, promises);
        argument->lost = lost_accesses(promises, ARG_RETURNS_NO_READ, ARG_RETURNS_NO_WRITE);
        expire(argument);
    }
    pointer->tag = argument->provenance.tag;
}

// Whether `provenance` is the argument's, or an expired one that derives from it.
static bool is_based_on(const struct provenance *provenance,
                        const struct argument_provenance *argument) {
    while (provenance && provenance->is_expired)
        provenance = provenance->parent;
    return provenance == &argument->provenance;
}

// Gives returned pointers the caller's provenance again. Returns whether some keep the argument's.
static bool restore_returned(struct machine *vm, struct argument_provenance *argument, cell *result,
                             uint64_t cells) {
    const unsigned lost =
        lost_accesses(argument->promises, ARG_RETURNS_NO_READ, ARG_RETURNS_NO_WRITE);
    bool stays = false;
    for (uint64_t i = 0; i < cells; i++) {
        const struct provenance *provenance = vm_provenance(vm, &result[i]);
        if (!is_based_on(provenance, argument))
            continue;
        if (argument->promises & ARG_RETURNS_NOTHING || provenance != &argument->provenance) {
            argument->lost |= lost;
            stays = true;
        } else {
            result[i].tag = argument->provenance.parent->tag;
        }
    }
    return stays;
}

// A provenance that memory may still hold, or that such a one derives from, stays until its object
// is freed.
static void end_argument(struct machine *vm, struct argument_provenance *argument, cell *result,
                         uint64_t cells) {
    struct provenance *provenance = &argument->provenance;
    if (argument->promises & ARG_WATCHED)
        stop_watching(vm, argument, !result);
    const bool is_stored = provenance->shallowest < argument->depth;
    const bool is_returned = result && restore_returned(vm, argument, result, cells);
    provenance->parent->shallowest = MIN(provenance->parent->shallowest, provenance->shallowest);
    vm->frame->arguments = argument->next_in_frame;
    if (is_stored || is_returned || provenance->object->arguments != argument) {
        if (is_stored)
            argument->lost |=
                lost_accesses(argument->promises, ARG_KEEPS_NO_READ, ARG_KEEPS_NO_WRITE);
        expire(argument);
        return;
    }
    provenance->object->arguments = argument->next_in_object;
    vm_retire_tag(vm, provenance->tag);
    free_argument(vm, argument);
}

void vm_end_arguments(struct machine *vm, cell *result, uint64_t cells) {
    while (vm->frame->arguments)
        end_argument(vm, vm->frame->arguments, result, cells);
}
