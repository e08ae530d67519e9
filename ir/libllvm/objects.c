#include "ir/libllvm/objects.h"

#include <dlfcn.h>

static GArray *objects;

static const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// A component is libLLVMCore.so, say. No whole libLLVM has a letter in that place.
static bool is_component(const char *path) {
    const char *name = file_name(path);
    return g_str_has_prefix(name, "libLLVM") && g_ascii_isalpha(name[strlen("libLLVM")]);
}

static bool holds(const struct llvm_object *object, const void *address) {
    for (unsigned i = 0; i < object->segment_count; i++) {
        const Elf64_Phdr *segment = &object->segments[i];
        if (segment->p_type == PT_LOAD &&
            (uintptr_t)address - object->base - segment->p_vaddr < segment->p_memsz)
            return true;
    }
    return false;
}

static struct llvm_object object_of(const struct dl_phdr_info *found) {
    return (struct llvm_object){found->dlpi_name, found->dlpi_addr, found->dlpi_phdr,
                                found->dlpi_phnum, false};
}

// The library that was opened may only gather others, so it counts only if it holds the C API.
static int add_object(struct dl_phdr_info *found, G_GNUC_UNUSED size_t size, void *api_function) {
    const struct llvm_object object = object_of(found);
    if (holds(&object, api_function) || is_component(object.path))
        g_array_append_val(objects, object);
    return 0;
}

static int by_name(const void *left, const void *right) {
    return strcmp(file_name(((const struct llvm_object *)left)->path),
                  file_name(((const struct llvm_object *)right)->path));
}

void llvm_objects_find(void *handle) {
    objects = g_array_new(false, false, sizeof(struct llvm_object));
    dl_iterate_phdr(add_object, dlsym(handle, "LLVMContextCreate"));
    g_array_sort(objects, by_name);
}

static int add_plugin(struct dl_phdr_info *found, G_GNUC_UNUSED size_t size, void *address) {
    struct llvm_object object = object_of(found);
    object.is_plugin = true;
    if (holds(&object, address))
        g_array_append_val(objects, object);
    return 0;
}

void llvm_objects_add_plugin(void *address) {
    dl_iterate_phdr(add_plugin, address);
}

const GArray *llvm_objects(void) {
    return objects;
}

const void *llvm_object_segment(const struct llvm_object *object, unsigned type) {
    for (unsigned i = 0; i < object->segment_count; i++) {
        if (object->segments[i].p_type == type)
            return (const void *)(object->base + object->segments[i].p_vaddr);
    }
    return NULL;
}

bool llvm_holds_address(const void *address) {
    for (unsigned i = 0; i < objects->len; i++) {
        if (holds(&g_array_index(objects, struct llvm_object, i), address))
            return true;
    }
    return false;
}
