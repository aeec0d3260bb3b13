/// @file
/// Lesson 02's contract. Every step throws random points at the unit square and counts the hits:
/// the points with x² + y² < 1. Pi is about 4 × hits / samples.
///
/// The same seed gives the same count, and different seeds give independent ones. The points are
/// drawn inside your kernel, with any of cuRAND's device generators.
#pragma once

#include <cstdint>

/// Step 1: each of `threads` threads draws `samples_per_thread` points of its own and stores how
/// many hit in `hits[its index]`. `hits` is on the device, and both counts are at least 1.
void count_per_thread(int threads, int samples_per_thread, uint64_t seed, unsigned* hits);

/// Step 2: the hits among exactly `samples` points, from 0 to 10^12, added up on the device.
uint64_t count_hits(int64_t samples, uint64_t seed);

/// Step 3: the same job as step 2, as fast as you can, with one random word for each point.
uint64_t count_hits_fast(int64_t samples, uint64_t seed);
