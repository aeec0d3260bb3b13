/// @file
/// Of CUDA's pipelines, the CPU device has the primitives.
#pragma once

#include "cuda_pipeline_primitives.h"
