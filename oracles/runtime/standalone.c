// The runtime's host in a reproducer:
//
//     llc -filetype=obj case.ll && cc -no-pie case.o diverge_runtime.c -l:libstdc++.so.6 -lm
//
// A stack map does not give the types of deopt values, so DV_DEOPT does: one word a value, which
// is its width in bits, "r" for a reference, or "-" to skip it. They go to standard error.
#include "oracles/runtime/runtime.h"

#ifdef DIVERGE_STANDALONE

#include <elf.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { CANNOT_TELL = 125 };

extern const unsigned char __executable_start[];

void dv_host_give_up(const char *reason) {
    fprintf(stderr, "runtime: %s\n", reason);
    exit(CANNOT_TELL);
}

// The section's only symbol is local, so this reads the program's own section headers.
const unsigned char *dv_host_stack_maps(size_t *size) {
    const int program = open("/proc/self/exe", O_RDONLY);
    const char *file = mmap(NULL, lseek(program, 0, SEEK_END), PROT_READ, MAP_PRIVATE, program, 0);
    if (file == MAP_FAILED)
        dv_host_give_up("cannot read /proc/self/exe");
    close(program);
    const Elf64_Ehdr *header = (const void *)file;
    const Elf64_Shdr *sections = (const void *)(file + header->e_shoff);
    const char *names = file + sections[header->e_shstrndx].sh_offset;
    const uintptr_t base = header->e_type == ET_DYN ? (uintptr_t)__executable_start : 0;
    for (unsigned i = 0; i < header->e_shnum; i++) {
        if (strcmp(names + sections[i].sh_name, ".llvm_stackmaps") == 0) {
            *size = sections[i].sh_size;
            return (const unsigned char *)(base + sections[i].sh_addr);
        }
    }
    return NULL;
}

void dv_host_deopt(const struct dv_deopt *deopt) {
    static const char *widths;
    if (!widths && !(widths = getenv("DV_DEOPT")))
        return;
    const char *word = widths + strspn(widths, " ");
    widths = word + strcspn(word, " ");
    if (*word == '-')
        return;

    fprintf(stderr, "deopt at collection %u: ", deopt->collection);
    const unsigned long width = strtoul(word, NULL, 10);
    uint64_t number;
    if (*word == 'r' && dv_gc_locate(deopt->value, &number))
        fprintf(stderr, "object %" PRIu64 " + %" PRIu64 "\n", number,
                deopt->value - (uint64_t)dv_gc_object(number)->address);
    else
        fprintf(stderr, "0x%" PRIx64 "\n",
                width && width < 64 ? deopt->value & ((UINT64_C(1) << width) - 1) : deopt->value);
}

// What was printed before a crash counts.
__attribute__((constructor(101))) static void unbuffer_output(void) {
    setvbuf(stdout, NULL, _IONBF, 0);
}

#endif
