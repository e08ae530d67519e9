// std::exception_ptr and std::uncaught_exceptions. The runtime can neither keep an exception nor
// throw it twice. So in a program that needs that, the library owns each exception and has the
// runtime throw a copy of its bytes, which serves only to find the handler.
#include "library/cxx/exceptions.h"
#include "library/cxx/memory.h"

#define POINTER "NSt15__exception_ptr13exception_ptr"

struct owned {
    size_t references, size;
    const struct type_info *type;
    destructor *destroy;
    _Alignas(16) char object[];
};

struct entry {
    struct entry *next;
    struct owned *owned;
    char *copy;
};

// The first two are stacks.
static struct entry *in_flight, *caught, *copies;

void *__cxa_begin_catch(void *header);
void *__cxa_get_exception_ptr(void *header);
void __cxa_end_catch(void);
_Noreturn void __cxa_rethrow(void);

static struct owned *owner_of(void *object) {
    return (struct owned *)((char *)object - offsetof(struct owned, object));
}

static void push(struct entry **list, struct owned *owned, char *copy) {
    struct entry *entry = malloc(sizeof *entry);
    *entry = (struct entry){*list, owned, copy};
    *list = entry;
}

static void pop(struct entry **list) {
    struct entry *entry = *list;
    *list = entry->next;
    free(entry);
}

static void *allocate_exception(size_t size) {
    struct owned *owned = malloc(sizeof *owned + size);
    owned->references = 0;
    owned->size = size;
    return owned->object;
}
EXPORT_IN(tracking, allocate_exception, "__cxa_allocate_exception");

static void free_exception(void *object) {
    free(owner_of(object));
}
EXPORT_IN(tracking, free_exception, "__cxa_free_exception");

static struct owned *describe_exception(void *object, const struct type_info *type,
                                        destructor *destroy) {
    struct owned *owned = owner_of(object);
    owned->type = type;
    owned->destroy = destroy;
    return owned;
}
EXPORT_IN(tracking, describe_exception, "__cxa_init_primary_exception");

static void release_exception(struct owned *owned) {
    if (--owned->references)
        return;
    if (owned->destroy)
        owned->destroy(owned->object);
    free(owned);
}

static void drop_copy(void *copy) {
    struct entry **link = &copies;
    while ((*link)->copy != copy)
        link = &(*link)->next;
    struct owned *owned = (*link)->owned;
    pop(link);
    release_exception(owned);
}

static void throw_copy(struct owned *owned) {
    char *copy = memcpy(__cxa_allocate_exception(owned->size), owned->object, owned->size);
    owned->references++;
    push(&copies, owned, copy);
    push(&in_flight, owned, copy);
    __cxa_throw(copy, owned->type, drop_copy);
}

static void throw_exception(void *object, const struct type_info *type, destructor *destroy) {
    throw_copy(describe_exception(object, type, destroy));
}
EXPORT_IN(tracking, throw_exception, "__cxa_throw");

static void rethrow_caught(void) {
    if (caught)
        push(&in_flight, caught->owned, caught->copy);
    __cxa_rethrow();
}
EXPORT_IN(tracking, rethrow_caught, "__cxa_rethrow");

// A handler gets a thrown pointer itself, and otherwise a part of the object.
static void *in_original(char *part) {
    const bool is_pointer = *in_flight->owned->type->name == 'P' || !part;
    return is_pointer ? part : in_flight->owned->object + (part - in_flight->copy);
}

static void *peek_at_exception(void *header) {
    return in_original(__cxa_get_exception_ptr(header));
}
EXPORT_IN(tracking, peek_at_exception, "__cxa_get_exception_ptr");

static void *begin_catch(void *header) {
    void *part = in_original(__cxa_begin_catch(header));
    push(&caught, in_flight->owned, in_flight->copy);
    pop(&in_flight);
    return part;
}
EXPORT_IN(tracking, begin_catch, "__cxa_begin_catch");

static void end_catch(void) {
    pop(&caught);
    __cxa_end_catch();
}
EXPORT_IN(tracking, end_catch, "__cxa_end_catch");

static int count_uncaught(void) {
    int count = 0;
    for (const struct entry *entry = in_flight; entry; entry = entry->next)
        count++;
    return count;
}
EXPORT_IN(tracking, count_uncaught, "_ZSt19uncaught_exceptionsv");

static bool has_uncaught(void) {
    return in_flight != NULL;
}
EXPORT_IN(tracking, has_uncaught, "_ZSt18uncaught_exceptionv");

// An exception_ptr holds the address of the object, or null.
static void retain_pointer(void *const *pointer) {
    if (*pointer)
        owner_of(*pointer)->references++;
}
EXPORT_IN(tracking, retain_pointer, "_Z" POINTER "9_M_addrefEv");

static void release_pointer(void **pointer) {
    if (*pointer)
        release_exception(owner_of(*pointer));
    *pointer = NULL;
}
EXPORT_IN(tracking, release_pointer, "_Z" POINTER "10_M_releaseEv");

static void construct_pointer(void **pointer, void *object) {
    *pointer = object;
    retain_pointer(pointer);
}
EXPORT_IN(tracking, construct_pointer, "_Z" POINTER "C1EPv");

static void point_at_caught(void **pointer) {
    construct_pointer(pointer, caught ? caught->owned->object : NULL);
}
EXPORT_IN(tracking, point_at_caught, "_ZSt17current_exceptionv");

static void rethrow_pointer(void *const *pointer) {
    throw_copy(owner_of(*pointer));
}
EXPORT_IN(tracking, rethrow_pointer, "_ZSt17rethrow_exception" POINTER "E");

struct nested {
    const void *table;
    void *pointer;
};

static void destroy_nested(struct nested *nested) {
    release_pointer(&nested->pointer);
}
EXPORT_IN(tracking, destroy_nested, DESTRUCTORS("St16nested_exception"));

static void delete_nested(struct nested *nested) {
    destroy_nested(nested);
    operator_delete(nested);
}

static const struct type_info nested_type = CLASS_TYPE("St16nested_exception");
EXPORT_IN(tracking, nested_type, "_ZTISt16nested_exception");

static const void *const nested_table[] = {NULL, &nested_type, destroy_nested, delete_nested};
EXPORT_IN(tracking, nested_table, "_ZTVSt16nested_exception");
