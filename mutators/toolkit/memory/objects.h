// Allocates and frees objects on the stack, on the heap and in globals.
#pragma once

#include "mutators/toolkit/memory/memory_model.h"

enum storage { STACK, MARKED_STACK, DYNAMIC_STACK, HEAP, GLOBAL, CONSTANT, THREAD_LOCAL };

struct object {
    enum storage storage;
    struct view *view;
    LLVMValueRef saved_stack; // Or NULL.
};

// The memory model must have room for a view. Most objects come out with all or some bytes written.
struct object open_object(struct memory_model *s, enum storage storage);
enum storage random_storage(mutation *m);

// Makes all or some of the view's written bytes reach the output.
void reveal(struct memory_model *s, struct view *view);

void close_object(struct memory_model *s, const struct object *object);

// The view of a global that open_object made. False for any other.
bool view_global(const mutation *m, LLVMValueRef global, struct view *view);
