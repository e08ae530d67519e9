// The forms of operator new and operator delete that take an alignment or std::nothrow.
#include "library/cxx/memory.h"

#include "library/c/process.h"

static const char no_throw;
EXPORT(no_throw, "_ZSt7nothrow");

static void *new_without_throwing(size_t size, UNUSED const void *tag) {
    return operator_new(size);
}
EXPORT(new_without_throwing, "_ZnwmRKSt9nothrow_t");

static void *new_array_without_throwing(size_t size, UNUSED const void *tag) {
    return operator_new_array(size);
}
EXPORT(new_array_without_throwing, "_ZnamRKSt9nothrow_t");

static void delete_without_throwing(void *block, UNUSED const void *tag) {
    operator_delete(block);
}
EXPORT(delete_without_throwing, "_ZdlPvRKSt9nothrow_t");

static void delete_array_without_throwing(void *block, UNUSED const void *tag) {
    operator_delete_array(block);
}
EXPORT(delete_array_without_throwing, "_ZdaPvRKSt9nothrow_t");

static void *new_aligned(size_t size, size_t alignment) {
    return allocate_aligned(size, alignment);
}
EXPORT(new_aligned, "_ZnwmSt11align_val_t _ZnamSt11align_val_t");

static void delete_aligned(void *block, UNUSED size_t alignment) {
    free(block);
}
EXPORT(delete_aligned, "_ZdlPvSt11align_val_t _ZdaPvSt11align_val_t");

static void delete_sized_and_aligned(void *block, UNUSED size_t size, UNUSED size_t alignment) {
    free(block);
}
EXPORT(delete_sized_and_aligned, "_ZdlPvmSt11align_val_t _ZdaPvmSt11align_val_t");

// std::make_shared asks this of a control block, for the sake of older code.
static bool is_make_shared_tag(UNUSED const void *type) {
    return false;
}
EXPORT(is_make_shared_tag, "_ZNSt19_Sp_make_shared_tag5_S_eqERKSt9type_info");
