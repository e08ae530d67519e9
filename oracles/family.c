#include "oracles/family.h"

#include <string.h>

static const char *const names[] = {
#define X(id, name) name,
    FAMILIES(X)
#undef X
};

const char *family_name(enum family family) {
    return names[family];
}

bool family_from_name(const char *name, enum family *family) {
    for (enum family candidate = 0; candidate < FAMILY_COUNT; candidate++) {
        if (strcmp(names[candidate], name) == 0) {
            *family = candidate;
            return true;
        }
    }
    return false;
}
