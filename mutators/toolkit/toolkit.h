// Everything that a mutator usually needs.
#pragma once

#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/case/features.h"
#include "ir/cfg.h"
#include "ir/constants.h"
#include "ir/instructions.h"
#include "mutators/core/mutator.h"
#include "mutators/toolkit/observe.h"
#include "mutators/toolkit/operands.h"
#include "mutators/toolkit/place.h"
#include "mutators/toolkit/trace_map.h"
#include "mutators/toolkit/types.h"
#include "mutators/toolkit/values.h"
