// Adds variadic arguments to a function and to all its calls.
#pragma once

#include "mutators/toolkit/calls/group.h"

// Makes a group variadic, if it is not, and puts arguments at the front of its list: up to `moved`
// of its last parameters, then `added` new ones. False where that would be none.
bool extend_list(mutation *m, signature_group *members, unsigned moved, unsigned added);
