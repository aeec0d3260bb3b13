#include "common/products/out_of_core.hpp"

#include <doctest/doctest.h>

namespace ladder::kit {
namespace {

constexpr std::int64_t mebibyte = 1 << 20;
constexpr verify::Shape large{16384, 16384, 16384};
constexpr double matrix_bytes = 2048.0 * mebibyte;

TEST_CASE("cuBLASXt gets the tiles with which it takes the budget") {
  CHECK(cublasxt_block(large, 320 * mebibyte) == 2048);
  CHECK(cublasxt_block(large, 384 * mebibyte) == 2048);
  CHECK(cublasxt_block(large, 1344 * mebibyte) == 4096);
  CHECK(cublasxt_block(large, 5184 * mebibyte) == 8192);
  CHECK(cublasxt_block({4096, 4096, 4096}, 5184 * mebibyte) == 2048);
  CHECK(cublasxt_block({1, 1, 1}, 1024) == 256);
}

TEST_CASE("the lower bound follows the budget until A and B travel only once") {
  CHECK(least_upload_bytes(large, 128 * mebibyte) == 8 * matrix_bytes);
  CHECK(least_upload_bytes(large, 512 * mebibyte) == 4 * matrix_bytes);
  CHECK(least_upload_bytes(large, 8192 * mebibyte) == 2 * matrix_bytes);
}

TEST_CASE("CUSUMMA uploads B once for each strip") {
  CHECK(fewest_strips(large, 384 * mebibyte) == 6);
  CHECK(cusumma_upload_bytes(large, 6) == 7 * matrix_bytes);
  const std::int64_t one_row_bytes = (2 * large.n + 1) * 8;
  CHECK(fewest_strips(large, one_row_bytes) == large.m);
  CHECK(fewest_strips(large, one_row_bytes - 1) == 0);
}

}  // namespace
}  // namespace ladder::kit
