/// @file
/// Lesson 16's contract. Pair i is keys[i] and values[i]. Every step writes all n pairs to
/// `out_keys` and `out_values` in a new order, and is *stable*: pairs that tie keep the order that
/// they had.
///
/// n is from 1 to 10^9, and keys and values may be any `unsigned`. All arrays are on the device, do
/// not overlap, and start on a 16-byte boundary. Only `keys` and `values` hold anything but
/// garbage, and they must not change. A step may return while its kernels are still running.
#pragma once

#include <cstdint>

/// How many elements `table` has. It is yours to use, and has room for 256 counts for every 1,024
/// keys, or 2 counts for every 8.
constexpr int table_size(int n) { return n / 4 + 4096; }

/// Step 1: the pairs whose key has a 0 in bit `bit`, and then those with a 1. `bit` is 0 to 31.
void split_by_bit(int n, int bit, const unsigned* keys, const unsigned* values, unsigned* out_keys,
                  unsigned* out_values, unsigned* table);

/// Step 2: the pairs in the order of one digit, (key >> shift) % 256. `shift` is 0, 8, 16 or 24.
void split_by_digit(int n, int shift, const unsigned* keys, const unsigned* values,
                    unsigned* out_keys, unsigned* out_values, unsigned* table);

/// Step 3: the same, with each tile put in order in shared memory before it is stored.
void split_coalesced(int n, int shift, const unsigned* keys, const unsigned* values,
                     unsigned* out_keys, unsigned* out_values, unsigned* table);

/// Step 4: the pairs in the order of their whole keys, smallest first. The spare arrays are yours
/// to use, and have n elements each.
void sort_pairs(int n, const unsigned* keys, const unsigned* values, unsigned* out_keys,
                unsigned* out_values, unsigned* spare_keys, unsigned* spare_values,
                unsigned* table);

/// Step 5, optional: the same, with the keys counted once for all four passes.
void sort_one_sweep(int n, const unsigned* keys, const unsigned* values, unsigned* out_keys,
                    unsigned* out_values, unsigned* spare_keys, unsigned* spare_values,
                    unsigned* table);
