#include "oracles/check/warm.h"

#include "ir/case/case.h"
#include "ir/libllvm/library.h"
#include "ir/libllvm/objects.h"
#include "oracles/interpreter/interpreter.h"
#include "support/child.h"

#include <dlfcn.h>
#include <linux/mman.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    HUGE_PAGE = 2 << 20,
    HEAP_AHEAD = 8 * HUGE_PAGE,
    LARGEST_FILLER = 1 << 16,
    LARGEST_LISTED = 1024,
    SIZE_STEP = 16,
    SAMPLE_SECONDS = 10,
};

static const char sample[] =
    "@format = constant [4 x i8] c\"%d\\0A\\00\", align 4\n"
    "declare i32 @printf(ptr, ...)\n"
    "declare i32 @__gxx_personality_v0(...)\n"
    "declare i32 @llvm.smax.i32(i32, i32)\n"
    "define i32 @sum(ptr %p, i32 %n) personality ptr @__gxx_personality_v0 {\n"
    "entry:\n"
    "  br label %loop\n"
    "loop:\n"
    "  %i = phi i32 [0, %entry], [%next, %loop]\n"
    "  %s = phi i32 [0, %entry], [%t, %loop]\n"
    "  %at = getelementptr i32, ptr %p, i32 %i\n"
    "  %v = load i32, ptr %at\n"
    "  %t = call i32 @llvm.smax.i32(i32 %s, i32 %v)\n"
    "  %next = add nsw i32 %i, 1\n"
    "  %more = icmp slt i32 %next, %n\n"
    "  br i1 %more, label %loop, label %done\n"
    "done:\n"
    "  invoke i32 (ptr, ...) @printf(ptr @format, i32 %t) nobuiltin\n"
    "      to label %fine unwind label %pad\n"
    "fine:\n"
    "  ret i32 %t\n"
    "pad:\n"
    "  %e = landingpad {ptr, i32} catch ptr null\n"
    "  ret i32 0\n"
    "}\n"
    // The back end sorts its tables of memory and broadcast forms when it first needs them.
    "define void @fold(ptr %p, ptr noalias %q, i32 %n) \"target-features\"=\"+avx512vl\" {\n"
    "entry:\n"
    "  br label %loop\n"
    "loop:\n"
    "  %i = phi i32 [1, %entry], [%next, %loop]\n"
    "  %v = load volatile <4 x i32>, ptr %p\n"
    "  %w = xor <4 x i32> %v, <i32 7, i32 7, i32 7, i32 7>\n"
    "  store volatile <4 x i32> %w, ptr %p\n"
    "  %step = load i32, ptr %p\n"
    "  %next = add i32 %i, %step\n"
    "  %more = icmp ult i32 %next, %n\n"
    "  br i1 %more, label %loop, label %done\n"
    "done:\n"
    "  %a = load <4 x i32>, ptr %q\n"
    "  %b = add <4 x i32> %a, <i32 9, i32 9, i32 9, i32 9>\n"
    "  %c = and <4 x i32> %b, <i32 5, i32 5, i32 5, i32 5>\n"
    "  store <4 x i32> %c, ptr %q\n"
    "  ret void\n"
    "}\n"
    "define i32 @main() {\n"
    "  %s = call i32 @sum(ptr @format, i32 1)\n"
    "  ret i32 %s\n"
    "}\n";

// llvm::MachinePassRegistry and its nodes.
struct allocator {
    const struct allocator *next;
    const char *name;
    size_t name_length;
    const char *description;
    size_t description_length;
    void *create;
};

struct allocator_registry {
    const struct allocator *list;
    void *chosen;
};

static struct allocator_registry *warmed_registry;

void warm_choose_allocator(const char *name) {
    for (const struct allocator *known = warmed_registry ? warmed_registry->list : NULL; known;
         known = known->next) {
        if (known->name_length == strlen(name) && memcmp(known->name, name, strlen(name)) == 0)
            warmed_registry->chosen = known->create;
    }
}

static void compile_sample(G_GNUC_UNUSED void *argument, G_GNUC_UNUSED GString *reply) {
    g_autoptr(GBytes) source = g_bytes_new_static(sample, strlen(sample));
    g_autoptr(ir_case) parsed = case_parse("sample", source, NULL);
    execution_free(interpret(parsed->module, &(struct run_options){.limits = CAMPAIGN_LIMITS}));
    LLVMTargetMachineRef machine =
        LLVMCreateTargetMachine(LLVMGetTargetFromName("x86-64"), TARGET_TRIPLE, "x86-64", "",
                                LLVMCodeGenLevelDefault, LLVMRelocPIC, LLVMCodeModelDefault);
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMRunPasses(parsed->module, "default<O2>", machine, options);
    LLVMDisposePassBuilderOptions(options);
    LLVMMemoryBufferRef object;
    char *message;
    if (!LLVMTargetMachineEmitToMemoryBuffer(machine, parsed->module, LLVMObjectFile, &message,
                                             &object))
        LLVMDisposeMemoryBuffer(object);
    LLVMDisposeTargetMachine(machine);
}

void warm_llvm(void) {
    struct allocator_registry *registry = dlsym(
        llvm_loaded()->handle, "_ZN4llvm20RegisterRegAllocBaseINS_16RegisterRegAllocEE8RegistryE");
    static bool has_tried;
    if (!registry || has_tried)
        return;
    has_tried = true;
    // An LLVM under test may fail on the sample too.
    struct child_result rehearsal = child_run(compile_sample, NULL, SAMPLE_SECONDS);
    if (rehearsal.finished) {
        compile_sample(NULL, NULL);
        warmed_registry = registry;
    }
    child_result_clear(&rehearsal);
}

static char *huge_page_above(const void *address) {
    return (char *)address + (-(uintptr_t)address & (HUGE_PAGE - 1));
}

// On small pages a copy would only slow each fork down, so the kernel must confirm the huge ones.
static void move_to_huge_pages(char *start, size_t size, int protection) {
    char *first = huge_page_above(start);
    if (first + HUGE_PAGE > start + size)
        return;
    const size_t length = (size_t)(start + size - first) & -(size_t)HUGE_PAGE;
    char *room =
        mmap(NULL, length + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        return;
    char *copy = huge_page_above(room);
    if (madvise(copy, length, MADV_HUGEPAGE) == 0 &&
        madvise(memcpy(copy, first, length), length, MADV_COLLAPSE) == 0 &&
        mprotect(copy, length, protection) == 0)
        mremap(copy, length, length, MREMAP_MAYMOVE | MREMAP_FIXED, first);
    munmap(room, length + HUGE_PAGE);
}

static void move_segments(const struct llvm_object *object) {
    for (unsigned i = 0; i < object->segment_count; i++) {
        const Elf64_Phdr *segment = &object->segments[i];
        if ((segment->p_type == PT_LOAD && !(segment->p_flags & PF_W)) ||
            segment->p_type == PT_GNU_RELRO)
            move_to_huge_pages((char *)object->base + segment->p_vaddr, segment->p_memsz,
                               PROT_READ | (segment->p_flags & PF_X ? PROT_EXEC : 0));
    }
}

void warm_library_pages(void) {
    struct sigaction on_trap;
    sigaction(SIGTRAP, NULL, &on_trap);
    // A private copy of code that coverage has armed would keep its breakpoints for ever.
    for (unsigned i = 0; on_trap.sa_handler == SIG_DFL && i < llvm_objects()->len; i++)
        move_segments(&g_array_index(llvm_objects(), struct llvm_object, i));
}

static void *kept_blocks; // Each starts with the address of the next.

static void keep(void **block) {
    *block = kept_blocks;
    kept_blocks = (void *)block;
}

// malloc keeps small blocks in a list for each size, and does not split those.
static size_t next_filler(size_t size) {
    return size > LARGEST_LISTED ? size / 2 : size - MIN(size, SIZE_STEP);
}

void warm_fill_holes(void) {
    const struct mallinfo2 heap = mallinfo2();
    const uintptr_t top = (uintptr_t)sbrk(0) - heap.keepcost;
    for (size_t size = LARGEST_FILLER; heap.arena && size >= sizeof kept_blocks;
         size = next_filler(size)) {
        void **block = (void **)malloc(size);
        for (; block && (uintptr_t)block + size < top; block = (void **)malloc(size))
            keep(block);
        free((void *)block);
    }
}

// Takes a large block from the top of the heap, and gives back all from the first huge page that
// the parent never touched.
const void *warm_heap(void) {
    const struct mallinfo2 heap = mallinfo2();
    if (!heap.arena) // Another allocator is in use.
        return NULL;
    char *first = huge_page_above((char *)sbrk(0) + 1);
    mallopt(M_MMAP_THRESHOLD, 2 * HEAP_AHEAD);
    mallopt(M_TRIM_THRESHOLD, 4 * HEAP_AHEAD);
    const size_t size = heap.keepcost + HEAP_AHEAD;
    char *block = malloc(size);
    if (!block || first < block || first > block + size) {
        free(block);
        return NULL;
    }
    madvise(first, HEAP_AHEAD - HUGE_PAGE, MADV_HUGEPAGE);
    keep((void **)realloc(block, first - block));
    return first + getpagesize();
}
