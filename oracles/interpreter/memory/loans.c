// Checks what calls promise about their pointer arguments. Each such argument gets a grant of its
// own, so every pointer that is based on it can be told from other pointers to the same object.
#include "oracles/interpreter/machine/machine.h"

// What a watched loan records for each byte.
enum { READ_OWN = 1, WROTE_OWN = 2, READ_OTHER = 4, WROTE_OTHER = 8 };

enum { ALL_ACCESSES = ACCESS_READ | ACCESS_WRITE | ACCESS_FREE };

static struct loan *as_loan(const struct grant *grant) {
    return grant && grant->parent ? (struct loan *)grant : NULL;
}

// A loop of tail calls would otherwise pile up loans without end.
static bool renew(struct machine *vm, struct loan *loan, unsigned terms) {
    if (!loan || loan->grant.is_expired || loan->depth != vm->depth || loan->call == vm->calls ||
        terms & (~loan->terms | LOAN_INITIALIZES))
        return false;
    if (terms & LOAN_NOALIAS)
        loan->call = vm->calls;
    return true;
}

static struct loan *new_loan(struct machine *vm, struct grant *parent, unsigned terms) {
    struct object *object = parent->object;
    if (terms & (LOAN_NO_READ | LOAN_WRITEONLY | LOAN_INITIALIZES) && has_body(vm->frame->function))
        vm->result->liberties |= LIBERTY_UNREAD_MEMORY;
    vm_reserve(vm, sizeof(struct loan));
    struct loan *loan = g_new(struct loan, 1);
    *loan = (struct loan){
        .grant = {.birth = vm->next_tag,
                  .hides_address = parent->hides_address || terms & LOAN_NO_ADDRESS,
                  .shallowest = UINT32_MAX,
                  .object = object,
                  .parent = parent},
        .terms = terms,
        .next_in_object = object->loans,
    };
    object->loans = loan;
    vm_issue_tag(vm, &loan->grant);
    return loan;
}

void vm_lend(struct machine *vm, cell *pointer, unsigned terms,
             const struct byte_ranges *initializes) {
    struct grant *parent = pointer->kind == CELL_ADDRESS ? vm_grant(vm, pointer) : NULL;
    if (!parent || renew(vm, as_loan(parent), terms))
        return;
    struct object *object = parent->object;
    if (object->obstacles & (OBSTACLE_CONSTANT | OBSTACLE_NO_DATA))
        terms &= ~LOAN_WATCHED;
    struct loan *loan = new_loan(vm, parent, terms);
    loan->grant.denied = vm_denied(vm, parent) | (terms & ALL_ACCESSES);
    loan->depth = vm->depth;
    loan->call = vm->calls;
    loan->origin = (int64_t)pointer->bits;
    loan->initializes = initializes;
    loan->next_in_frame = vm->frame->loans;
    vm->frame->loans = loan;
    if (terms & LOAN_WATCHED) {
        loan->next_watcher = object->watchers;
        object->watchers = loan;
        object->obstacles |= OBSTACLE_WATCHED;
    }
    pointer->tag = loan->grant.tag;
}

static void drop_log(struct machine *vm, struct loan *loan) {
    vm->memory_left += loan->log_size;
    loan->log_size = 0;
    g_clear_pointer(&loan->log, g_free);
}

static void free_loan(struct machine *vm, struct loan *loan) {
    drop_log(vm, loan);
    vm->memory_left += sizeof *loan;
    g_free(loan);
}

void vm_free_loans(struct machine *vm, struct object *object) {
    for (struct loan *loan = object->loans, *next; loan; loan = next) {
        next = loan->next_in_object;
        vm_retire_tag(vm, loan->grant.tag);
        if (!loan->grant.is_expired) {
            struct loan **link = &vm->frames[loan->depth].loans;
            while (*link != loan)
                link = &(*link)->next_in_frame;
            *link = loan->next_in_frame;
        }
        free_loan(vm, loan);
    }
}

// The log of a range. Its window grows by doubling, so small accesses to a large object stay cheap.
static uint8_t *log_of(struct machine *vm, struct loan *loan, uint64_t offset, uint64_t size) {
    const uint64_t old_end = loan->log_start + loan->log_size;
    if (!loan->log || offset < loan->log_start || offset + size > old_end) {
        const uint64_t slack = MAX(loan->log_size, 32);
        const uint64_t low = loan->log ? MIN(offset, loan->log_start) : offset;
        const uint64_t start = low - MIN(low, slack);
        const uint64_t end = MIN(MAX(offset + size, old_end) + slack, loan->grant.object->size);
        vm_charge(vm, (end - start) / 64);
        vm_reserve(vm, end - start - loan->log_size);
        uint8_t *log = g_malloc0(end - start + 1);
        if (loan->log)
            memcpy(log + (loan->log_start - start), loan->log, loan->log_size);
        g_free(loan->log);
        loan->log = log;
        loan->log_start = start;
        loan->log_size = end - start;
    }
    return loan->log + (offset - loan->log_start);
}

static bool must_initialize(const struct loan *loan, uint64_t offset) {
    const int64_t position = (int64_t)(offset - (uint64_t)loan->origin);
    for (unsigned i = 0; loan->initializes && i < loan->initializes->count; i++) {
        if (position >= loan->initializes->bounds[2 * i] &&
            position < loan->initializes->bounds[2 * i + 1])
            return true;
    }
    return false;
}

static bool record(struct machine *vm, struct loan *loan, bool is_own, uint64_t offset,
                   uint64_t size, unsigned access) {
    const bool writes = access & ACCESS_WRITE, reads = access & ACCESS_READ;
    unsigned mark = (writes ? WROTE_OWN : 0) | (reads ? READ_OWN : 0);
    unsigned conflicts = writes ? READ_OTHER | WROTE_OTHER : WROTE_OTHER;
    if (!is_own) {
        mark <<= 2;
        conflicts >>= 2;
    }
    const bool needs_first_write = is_own && loan->terms & (LOAN_WRITEONLY | LOAN_INITIALIZES) &&
                                   access & (ACCESS_READ | ACCESS_VOLATILE);
    uint8_t *log = log_of(vm, loan, offset, size);
    bool reads_poison = false;
    for (uint64_t i = 0; i < size; i++) {
        if (log[i] & conflicts && loan->terms & LOAN_NOALIAS)
            vm_undefined(vm, "memory is modified, and reached both through a noalias argument and "
                             "through another pointer");
        if (needs_first_write && !(log[i] & WROTE_OWN)) {
            const bool is_listed = must_initialize(loan, offset + i);
            if (is_listed && writes && access & ACCESS_VOLATILE)
                vm_undefined(vm, "a volatile or atomic write does the work of `initializes`");
            reads_poison |= reads && (is_listed || loan->terms & LOAN_WRITEONLY);
        }
        log[i] |= mark;
    }
    vm->result->has_read_unread |= reads_poison;
    return reads_poison;
}

bool vm_watch(struct machine *vm, const struct grant *through, uint64_t offset, uint64_t size,
              unsigned access) {
    bool reads_poison = false;
    uint64_t work = 0;
    // Watchers and a grant's ancestors both run from young to old.
    for (struct loan *loan = through->object->watchers; loan; loan = loan->next_watcher) {
        for (; through->parent && through->birth > loan->grant.birth; work++)
            through = through->parent;
        const bool is_own = through == &loan->grant;
        if (is_own || loan->terms & LOAN_NOALIAS)
            reads_poison |= record(vm, loan, is_own, offset, size, access);
        work += 1 + size / 8;
    }
    vm_charge(vm, work / 2);
    return reads_poison;
}

static void forget_uninitialized(struct machine *vm, struct loan *loan) {
    struct object *object = loan->grant.object;
    for (unsigned i = 0; i < loan->initializes->count; i++) {
        const int128 start = (int128)loan->origin + loan->initializes->bounds[2 * i];
        const int128 end = (int128)loan->origin + loan->initializes->bounds[2 * i + 1];
        if (start < 0 || end > object->size)
            vm_undefined(vm, "`initializes` names bytes outside the object");
        if (object->obstacles & OBSTACLE_UNLOADED)
            vm_load_initializer(vm, object);
        vm_charge(vm, (end - start) / 8);
        const uint8_t *log = log_of(vm, loan, start, end - start);
        for (uint64_t at = start; at < end; at++) {
            if (!(log[at - start] & WROTE_OWN))
                object->states[at] = BYTE_UNWRITTEN;
        }
    }
}

static void stop_watching(struct machine *vm, struct loan *loan, bool unwinds) {
    struct object *object = loan->grant.object;
    if (loan->initializes && !unwinds)
        forget_uninitialized(vm, loan);
    if (loan->terms & (unwinds ? LOAN_DEAD_ON_UNWIND : LOAN_DEAD_ON_RETURN)) {
        for (uint64_t i = 0; i < loan->log_size; i++) {
            if (loan->log[i] & WROTE_OWN)
                vm_mark_bytes(vm, (struct place){object, loan->log_start + i, false}, 1,
                              BYTE_POISON);
        }
    }
    drop_log(vm, loan);
    object->watchers = loan->next_watcher; // Loans end in the reverse order of their making.
    if (!object->watchers)
        object->obstacles &= ~OBSTACLE_WATCHED;
}

static unsigned lost_accesses(unsigned terms, unsigned no_read, unsigned no_write) {
    return (terms & no_read ? ACCESS_READ : 0) |
           (terms & no_write ? ACCESS_WRITE | ACCESS_FREE : 0);
}

static void expire(struct loan *loan) {
    loan->grant.is_expired = true;
    loan->grant.denied = ALL_ACCESSES; // Sends every access to vm_denied.
}

void vm_pass_through(struct machine *vm, cell *pointer, unsigned terms) {
    enum { RECENT_LOANS = 8 };
    struct grant *parent = pointer->kind == CELL_ADDRESS ? vm_grant(vm, pointer) : NULL;
    if (!parent)
        return;
    terms |= terms & LOAN_RETURNS_NO_ADDRESS ? LOAN_NO_ADDRESS : 0;
    // Such a loan belongs to no frame. A loop uses the same one again.
    struct loan *loan = parent->object->loans;
    for (unsigned seen = 1;
         loan && (loan->depth || loan->grant.parent != parent || loan->terms != terms); seen++)
        loan = seen < RECENT_LOANS ? loan->next_in_object : NULL;
    if (!loan) {
        loan = new_loan(vm, parent, terms);
        loan->lost = lost_accesses(terms, LOAN_RETURNS_NO_READ, LOAN_RETURNS_NO_WRITE);
        expire(loan);
    }
    pointer->tag = loan->grant.tag;
}

// Whether `grant` is the loan, or an expired one that derives from it.
static bool stands_for(const struct grant *grant, const struct loan *loan) {
    while (grant && grant->is_expired)
        grant = grant->parent;
    return grant == &loan->grant;
}

// Hands returned copies back to the lender. Returns whether some must stay with the loan instead.
static bool hand_back(struct machine *vm, struct loan *loan, cell *result, uint64_t cells) {
    const unsigned lost = lost_accesses(loan->terms, LOAN_RETURNS_NO_READ, LOAN_RETURNS_NO_WRITE);
    bool stays = false;
    for (uint64_t i = 0; i < cells; i++) {
        const struct grant *grant = vm_grant(vm, &result[i]);
        if (!stands_for(grant, loan))
            continue;
        if (loan->terms & LOAN_RETURNS_NOTHING || grant != &loan->grant) {
            loan->lost |= lost;
            stays = true;
        } else {
            result[i].tag = loan->grant.parent->tag;
        }
    }
    return stays;
}

// A loan that memory may still hold, or that a lasting one derives from, lasts as its object does.
static void end_loan(struct machine *vm, struct loan *loan, cell *result, uint64_t cells) {
    struct grant *grant = &loan->grant;
    if (loan->terms & LOAN_WATCHED)
        stop_watching(vm, loan, !result);
    const bool is_stored = grant->shallowest < loan->depth;
    const bool is_returned = result && hand_back(vm, loan, result, cells);
    grant->parent->shallowest = MIN(grant->parent->shallowest, grant->shallowest);
    vm->frame->loans = loan->next_in_frame;
    if (is_stored || is_returned || grant->object->loans != loan) {
        if (is_stored)
            loan->lost |= lost_accesses(loan->terms, LOAN_KEEPS_NO_READ, LOAN_KEEPS_NO_WRITE);
        expire(loan);
        return;
    }
    grant->object->loans = loan->next_in_object;
    vm_retire_tag(vm, grant->tag);
    free_loan(vm, loan);
}

void vm_end_loans(struct machine *vm, cell *result, uint64_t cells) {
    while (vm->frame->loans)
        end_loan(vm, vm->frame->loans, result, cells);
}
