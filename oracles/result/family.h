// The families of constructs that diverge generates.
#pragma once

#include <stdbool.h>

#define FAMILIES(X)                                                                                \
    X(ARITH, "arith")                                                                              \
    X(PHI, "phi")                                                                                  \
    X(EH, "eh")                                                                                    \
    X(STATEPOINT, "statepoint")                                                                    \
    X(VARARG, "vararg")                                                                            \
    X(ABI, "abi")

enum family {
#define X(id, name) FAMILY_##id,
    FAMILIES(X)
#undef X
        FAMILY_COUNT
};

// A set of families is an unsigned with these bits.
#define FAMILY_BIT(family) (1U << (family))
#define ALL_FAMILIES (FAMILY_BIT(FAMILY_COUNT) - 1)
#define GENERAL_FAMILIES                                                                           \
    (FAMILY_BIT(FAMILY_ARITH) | FAMILY_BIT(FAMILY_PHI)) // The others are of calls.

// Those whose meeting in one case is counted, and sought.
#define MIXED_FAMILIES                                                                             \
    (FAMILY_BIT(FAMILY_STATEPOINT) | FAMILY_BIT(FAMILY_EH) | FAMILY_BIT(FAMILY_PHI) |              \
     FAMILY_BIT(FAMILY_VARARG))

const char *family_name(enum family family);
bool family_from_name(const char *name, enum family *family);
