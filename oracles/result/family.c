#include "oracles/result/family.h"

#include <glib.h>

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
        if (g_ascii_strcasecmp(names[candidate], name) == 0) {
            *family = candidate;
            return true;
        }
    }
    return false;
}
