// The runtime's host in a reproducer:
//
//     llc -filetype=obj case.ll && cc -no-pie case.o diverge_runtime.c -l:libstdc++.so.6 -lm
//
// A stack map does not give the types of deopt values, so DV_DEOPT does: one word a value, which
// is its width in bits, "r" for a reference, or "-" to skip it. They go to standard error.
// DV_PATCH lists the sites for dv_set_traps.
#include "oracles/runtime/runtime.h"

#ifdef DIVERGE_STANDALONE

#include <dlfcn.h>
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

static const Elf64_Ehdr *own_file(void) {
    static const Elf64_Ehdr *file;
    if (file)
        return file;
    const int program = open("/proc/self/exe", O_RDONLY);
    file = mmap(NULL, lseek(program, 0, SEEK_END), PROT_READ, MAP_PRIVATE, program, 0);
    if (file == MAP_FAILED)
        dv_host_give_up("cannot read /proc/self/exe");
    close(program);
    return file;
}

static const void *in_own_file(uint64_t offset) {
    return (const char *)own_file() + offset;
}

static void *in_own_memory(uint64_t address) {
    return (void *)(address + (own_file()->e_type == ET_DYN ? (uintptr_t)__executable_start : 0));
}

static const Elf64_Shdr *own_section(const char *name) {
    const Elf64_Shdr *sections = in_own_file(own_file()->e_shoff);
    const char *names = in_own_file(sections[own_file()->e_shstrndx].sh_offset);
    for (unsigned i = 0; i < own_file()->e_shnum; i++) {
        if (strcmp(names + sections[i].sh_name, name) == 0)
            return &sections[i];
    }
    return NULL;
}

// These sections have only local symbols, so this reads the program's own section headers.
const unsigned char *dv_host_section(const char *name, size_t *size) {
    const Elf64_Shdr *section = own_section(name);
    *size = section ? section->sh_size : 0;
    return section ? in_own_memory(section->sh_addr) : NULL;
}

void *dv_host_symbol(const char *name) {
    const Elf64_Shdr *table = own_section(".symtab"), *names = own_section(".strtab");
    for (size_t i = 0; table && names && i < table->sh_size / sizeof(Elf64_Sym); i++) {
        const Elf64_Sym *symbol = in_own_file(table->sh_offset + i * sizeof *symbol);
        if (symbol->st_shndx != SHN_UNDEF &&
            strcmp(in_own_file(names->sh_offset + symbol->st_name), name) == 0)
            return in_own_memory(symbol->st_value);
    }
    return dlsym(RTLD_DEFAULT, name);
}

void dv_host_deopt(const struct dv_deopt *deopt) {
    static const char *widths;
    if (!widths && !(widths = getenv("DV_DEOPT")))
        return;
    const char *word = widths + strspn(widths, " ");
    widths = word + strcspn(word, " ");
    if (*word == '-')
        return;

    fprintf(stderr, "deopt at %s %u: ", dv_occasion_name(deopt->occasion), deopt->number);
    const unsigned long width = strtoul(word, NULL, 10);
    uint64_t number;
    if (*word == 'r' && dv_gc_locate(deopt->value, &number))
        fprintf(stderr, "object %" PRIu64 " + %" PRIu64 "\n", number,
                deopt->value - (uint64_t)dv_gc_object(number)->address);
    else
        fprintf(stderr, "0x%" PRIx64 "\n",
                width && width < 64 ? deopt->value & ((UINT64_C(1) << width) - 1) : deopt->value);
}

__attribute__((constructor(101))) static void start_runtime(void) {
    setvbuf(stdout, NULL, _IONBF, 0); // What was printed before a crash counts.
    dv_set_traps(getenv("DV_PATCH"));
}

#endif
