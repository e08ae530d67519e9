// What a mutator knows while it builds memory operations: a few small objects, pointers into them,
// and which of their bytes are written. That keeps each access defined. Every value loaded is added
// to one sum, which reaches the output.
#pragma once

#include "mutators/toolkit/toolkit.h"

// Names the pointers to memory that holds only numbers, so that later rewrites can find them.
#define OBJECT_NAME "object"

enum { MAX_OBJECT_SIZE = 160, MAX_VIEWS = 8, LAST_INDEX = 3 };

// The bytes behind one pointer.
struct view {
    LLVMValueRef start;
    LLVMValueRef holder; // A global that holds `start`, or NULL.
    LLVMTypeRef layout;  // Or NULL.
    unsigned size, alignment;
    unsigned objects; // A bit for each object that it may lie in.
    bool is_constant;
    bool is_fresh; // The object is new, so `written` is complete.
    unsigned last_offset, last_size;
    bool written[MAX_OBJECT_SIZE];
};

struct memory_model {
    mutation *m;
    struct view views[MAX_VIEWS];
    unsigned count;
    unsigned focus; // The view that was accessed last.
    unsigned objects_made;
    LLVMTypeRef layout;       // That most objects share.
    LLVMValueRef index;       // From 0 to LAST_INDEX, or NULL until it is needed.
    LLVMValueRef sum;         // An i64, or NULL.
    uint64_t statement_kinds; // A bit for each kind of statement that it may use.
    int budget;               // Statements left.
    unsigned depth;
    bool never_runs; // The code never runs, so it need not keep to bounds or alignments.
};

// The bytes of one access. Where the address varies, `offset` is the lowest that it takes.
struct span {
    struct view *view;
    LLVMValueRef pointer;
    unsigned offset, size, alignment;
    bool varies;
};

enum need { READABLE = 1 << 0, WRITABLE = 1 << 1, ALIGNED = 1 << 2 };

struct memory_model memory_model_new(mutation *m, unsigned statements);

// An `applies` for mutators that use a memory model. It refuses `gc` functions, where only the
// statepoint family may add calls and stack objects.
bool suits_memory_model(mutation *m, LLVMValueRef site);

// Copies the view into the memory model; NULL where that is full.
struct view *add_view(struct memory_model *s, const struct view *view);
struct view *pick_view(struct memory_model *s);
struct view view_of(const struct span *span);

// The view of a pointer that may be either of two views of equal size. The caller sets `start`.
struct view either_view(const struct view *first, const struct view *second);

// Picks the bytes for an access, usually at or beside a view's last access. `needs` is a set of
// enum need.
bool pick_span(struct memory_model *s, unsigned size, unsigned needs, struct span *span);
struct span span_at(struct memory_model *s, struct view *view, unsigned offset, unsigned size);
struct span part_of(struct memory_model *s, const struct span *whole, unsigned offset,
                    unsigned size);

// A size for a copy or a fill. It is often that of a whole view.
unsigned pick_size(struct memory_model *s);

bool is_written(const struct view *view, unsigned offset, unsigned size);
void mark_written(const struct span *span);

LLVMValueRef model_index(struct memory_model *s);
LLVMValueRef model_lane(struct memory_model *s,
                        LLVMTypeRef vector); // That index, or a constant one.

// Adds a number to the sum.
void take(struct memory_model *s, LLVMValueRef value);
LLVMValueRef model_sum(const struct memory_model *s);

// Makes the sum reach the output, and starts a new one.
void flush_sum(struct memory_model *s);
