/// @file
/// What nvcc gives a `.cu` file without being asked. Every rewritten file starts with this.
#ifndef LADDER_PRELUDE_H
#define LADDER_PRELUDE_H

// The oldest architecture that the course supports, so code with a fallback takes it.
#define __CUDA_ARCH__ 750
#define __CUDACC__ 1

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <limits>
#include <new>
#include <type_traits>
#include <utility>

#include "cuda_runtime.h"
#include "ladder/arithmetic.h"
#include "ladder/atomics.h"
#include "ladder/intrinsics.h"
#include "ladder/launch.h"
#include "ladder/objects.h"
#include "ladder/sides.h"
#include "ladder/variables.h"
#include "ladder/warp.h"

#endif
