/// @file
/// Programs include this out of habit. What they use of it is in the runtime's header.
#pragma once

#include "cuda_runtime.h"
