/// @file
/// The arrays that checked code is handed: fenced on both sides, with seeded inputs and poisoned
/// outputs. They lie in the worker, and these are the judge's handles on them. Copies of a handle
/// share one array. Elements are `float`, `double`, `int`, `unsigned`, `char` or `std::uint8_t`.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "common/device/memory.hpp"
#include "common/verify/fault.hpp"
#include "common/verify/values.hpp"

namespace ladder::worker {
class Fenced;
}

namespace ladder::verify {

/// The length of a vector, or the rows and columns of a row-major matrix.
struct Extents {
  Extents(std::int64_t length) : cols(length) {}
  Extents(std::int64_t row_count, std::int64_t col_count)
      : rows(row_count), cols(col_count), is_matrix(true) {}

  std::int64_t size() const { return rows * cols; }

  std::int64_t rows = 1;
  std::int64_t cols = 0;
  bool is_matrix = false;
};

/// What is the same for every type of element.
class AnyArray {
 public:
  virtual ~AnyArray() = default;

  const std::string& name() const { return name_; }
  Extents extents() const { return extents_; }
  std::int64_t size() const { return extents_.size(); }
  std::int64_t bytes() const { return size() * element_bytes_; }
  device::Space space() const { return space_; }
  void* address() const { return address_; }
  virtual bool is_input() const = 0;
  virtual bool is_scratch() const { return false; }

  /// "C[3][5]" for an element of a matrix, or "y[3]" for one of a vector.
  std::string place_of(std::int64_t index) const;

  /// Makes the array ready for another call.
  virtual void reset() const = 0;

  /// @throws FaultFound if a call has written where it must not.
  virtual void check_intact() const;

  /// Pins a pageable array where it lies, or undoes that.
  void set_pinned(bool is_pinned) const;

 protected:
  AnyArray(std::string name, device::Space space, Extents extents, const std::string& fence);

  void read_into(void* to, std::int64_t first, std::int64_t count) const;
  void fill(std::string_view period) const;

  std::shared_ptr<worker::Fenced> fenced_;

 private:
  std::string name_;
  device::Space space_;
  Extents extents_;
  std::int64_t element_bytes_;
  void* address_;
};

template <typename T>
class Array : public AnyArray {
 public:
  /// Fetches elements from the worker, from whichever space.
  std::vector<T> read(std::int64_t first, std::int64_t count) const {
    std::vector<T> elements(count);
    read_into(elements.data(), first, count);
    return elements;
  }
  std::vector<T> read() const { return read(0, size()); }

 protected:
  using AnyArray::AnyArray;
};

template <typename T>
class Input : public Array<T> {
 public:
  Input(std::string name, device::Space space, Extents extents, Sequence<T> content);

  /// An address in the worker.
  const T* data() const { return static_cast<const T*>(this->address()); }

  /// What the array was filled with.
  const Sequence<T>& sequence() const { return *sequence_; }
  T operator()(std::int64_t i) const { return sequence()[i]; }
  T operator()(std::int64_t row, std::int64_t col) const {
    return sequence()[row * this->extents().cols + col];
  }

  bool is_input() const override { return true; }
  void reset() const override {}

  /// Also finds a write to the array itself: by samples, if it is huge.
  void check_intact() const override;

 private:
  std::shared_ptr<const Sequence<T>> sequence_;
};

template <typename T>
class Output : public Array<T> {
 public:
  /// Starts poisoned.
  Output(std::string name, device::Space space, Extents extents);

  /// An address in the worker.
  T* data() const { return static_cast<T*>(this->address()); }

  bool is_input() const override { return false; }

  /// Fills the array with a value that no right answer has, and marks it uninitialised.
  void reset() const override;

  /// Whether `value` is, bit for bit, the poison or a copy of new device memory. For floating point
  /// the poison is a signalling NaN, which any arithmetic changes: so "never written" differs from
  /// "added to garbage".
  static bool is_unwritten(T value);
};

/// Room that is lent to the step. It is poisoned only once.
template <typename T>
class Scratch : public Output<T> {
 public:
  using Output<T>::Output;

  bool is_scratch() const override { return true; }
  void reset() const override {}
};

}  // namespace ladder::verify
