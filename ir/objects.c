#include "ir/objects.h"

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

static int add_object(struct dl_phdr_info *found, G_GNUC_UNUSED size_t size, void *opened) {
    if (found->dlpi_addr == ((const struct link_map *)opened)->l_addr ||
        is_component(found->dlpi_name)) {
        const struct llvm_object object = {found->dlpi_name, found->dlpi_addr, found->dlpi_phdr,
                                           found->dlpi_phnum};
        g_array_append_val(objects, object);
    }
    return 0;
}

static int by_name(const void *left, const void *right) {
    return strcmp(file_name(((const struct llvm_object *)left)->path),
                  file_name(((const struct llvm_object *)right)->path));
}

void llvm_objects_find(void *handle) {
    struct link_map *opened = NULL;
    dlinfo(handle, RTLD_DI_LINKMAP, &opened);
    objects = g_array_new(false, false, sizeof(struct llvm_object));
    dl_iterate_phdr(add_object, opened);
    g_array_sort(objects, by_name);
    // A library that only gathers components holds nothing of LLVM.
    for (unsigned i = objects->len; objects->len > 1 && i-- > 0;) {
        if (!is_component(g_array_index(objects, struct llvm_object, i).path))
            g_array_remove_index(objects, i);
    }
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
        const struct llvm_object *object = &g_array_index(objects, struct llvm_object, i);
        for (unsigned j = 0; j < object->segment_count; j++) {
            const Elf64_Phdr *segment = &object->segments[j];
            if (segment->p_type == PT_LOAD &&
                (uintptr_t)address - object->base - segment->p_vaddr < segment->p_memsz)
                return true;
        }
    }
    return false;
}
