#include "reference.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <utility>

#include "common/kit/rules.hpp"

namespace ladder::kit {
namespace {

enum class Border { nearest, zeros };

/// Works out a whole row when it is first asked for one of its pixels, which is many times faster.
class Convolution {
 public:
  Convolution(std::vector<float> weights, Input<float> image, Border border = Border::nearest)
      : weights_(std::move(weights)), image_(std::move(image)), border_(border) {
    for (const double weight : weights_) bound_ += std::abs(weight);
    bound_ *= (side_ * side_ + 2) * FLT_EPSILON;
  }

  Near operator()(int64_t index) {
    if (index / width_ != row_) sum_row(index / width_);
    return {sums_[index % width_], bound_};
  }

 private:
  /// A row of the image, with `radius` more pixels at each end.
  std::vector<float> padded_row(int64_t row) const {
    const int64_t nearest_row = std::clamp<int64_t>(row, 0, image_.extents().rows - 1);
    const bool has_zeros = border_ == Border::zeros;
    if (has_zeros && row != nearest_row) return std::vector<float>(width_ + side_ - 1);
    std::vector<float> pixels = image_.sequence().slice(nearest_row * width_, width_);
    pixels.insert(pixels.begin(), side_ / 2, has_zeros ? 0 : pixels.front());
    pixels.insert(pixels.end(), side_ / 2, has_zeros ? 0 : pixels.back());
    return pixels;
  }

  void sum_row(int64_t row) {
    row_ = row;
    sums_.assign(width_, 0);
    for (int i = 0; i < side_; ++i) {
      const std::vector<float> pixels = padded_row(row + i - side_ / 2);
      for (int j = 0; j < side_; ++j) {
        const double weight = weights_[i * side_ + j];
        for (int64_t col = 0; col < width_; ++col) sums_[col] += weight * pixels[col + j];
      }
    }
  }

  std::vector<float> weights_;
  Input<float> image_;
  Border border_;
  int side_ = std::lround(std::sqrt(weights_.size()));
  int64_t width_ = image_.extents().cols;
  double bound_ = 0;
  int64_t row_ = -1;
  std::vector<double> sums_;
};

/// A larger filter that has the effect of `filter` with its centre moved down and right by `shift`.
std::vector<float> moved(const Input<float>& filter, int64_t shift) {
  const int64_t side = filter.extents().cols;
  const int64_t larger_side = side + 2 * std::abs(shift);
  const int64_t corner = std::abs(shift) + shift;
  std::vector<float> weights(larger_side * larger_side);
  for (int64_t i = 0; i < filter.size(); ++i) {
    weights[(corner + i / side) * larger_side + corner + i % side] = filter(i);
  }
  return weights;
}

/// Throws a better finding, if `out` is the right answer to another question.
void name_the_mistake(const Input<float>& filter, const Input<float>& in,
                      const Output<float>& out) {
  const auto rule_out = [&](const Convolution& mistaken, const char* message) {
    require_result(verify::check_elements(out, mistaken).has_value(), message);
  };
  const std::vector<float> weights = filter.sequence().slice(0, filter.size());
  const int64_t side = filter.extents().cols;
  std::vector<float> transposed;
  for (int64_t i = 0; i < filter.size(); ++i) transposed.push_back(filter(i % side, i / side));

  rule_out({weights, in, Border::zeros},
           "The result is that of an image with zeros beyond its edges.\n"
           "What does the contract say lies there?");
  rule_out({{weights.rbegin(), weights.rend()}, in},
           "The filter was turned half round, as a signal-processing book would have it.\n"
           "In the contract, does weight [0][0] lie over the top left neighbour?");
  rule_out({transposed, in},
           "The filter was read as if it were transposed.\n"
           "Which of its two indexes moves down the image?");
  for (const int64_t shift : {side / 2, -side / 2}) {
    rule_out({moved(filter, shift), in},
             "The picture is shifted by the radius, along both rows and columns.\n"
             "Between the image and the sum, how many times is the radius taken off?");
  }
  std::vector<float> first_row = weights;
  std::fill(first_row.begin() + side, first_row.end(), 0.0F);
  rule_out({first_row, in},
           "Only the filter's first row has any effect.\n"
           "Is all of it copied, and how far apart are its rows after the copy?");
}

}  // namespace

void expect_convolution(const Case& c, const Input<float>& filter, const Input<float>& in,
                        const Output<float>& out) {
  Convolution right(filter.sequence().slice(0, filter.size()), in);
  try {
    c.expect(out, std::ref(right));
  } catch (const verify::FaultFound&) {
    name_the_mistake(filter, in, out);
    throw;
  }
}

}  // namespace ladder::kit
