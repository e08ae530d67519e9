// How the library offers its functions and variables to programs. Each offer is an alias whose name
// is a group and a list of symbols, which harness/import/languages/library.c reads.
#pragma once

#define EXPORT_JOIN(first, second) first##second
#define EXPORT_NAME(number) EXPORT_JOIN(export_, number)

// `symbols` are separated by spaces. The groups other than `any` are for some programs only.
#define EXPORT_IN(group, own, symbols)                                                             \
    extern __typeof__(own) EXPORT_NAME(__COUNTER__) __asm__(#group " " symbols)                    \
        __attribute__((alias(#own)))

#define EXPORT(own, symbols) EXPORT_IN(any, own, symbols)

// C++ has a symbol for a complete object, and one for a base.
#define CONSTRUCTORS(class, parameters) "_ZN" class "C1E" parameters " _ZN" class "C2E" parameters
#define DESTRUCTORS(class) "_ZN" class "D1Ev _ZN" class "D2Ev"
