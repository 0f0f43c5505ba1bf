#pragma once

#include <nanobind/ndarray.h>

#include <memory>
#include <vector>

#include "bindings.hpp"
#include "trundle/results.hpp"

namespace trundle::python {

template <class T>
using ColumnView = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using VectorsView = nb::ndarray<const double, nb::shape<-1, 3>, nb::c_contig, nb::device::cpu>;

inline Vector row_of(const VectorsView& vectors, std::size_t row) {
  return {vectors(row, 0), vectors(row, 1), vectors(row, 2)};
}

/// A NumPy array that takes over `values`, read as numbers of the type `Item`.
template <class Item, class Stored>
nb::object to_numpy(std::vector<Stored> values, const std::vector<std::size_t>& shape) {
  auto held = std::make_unique<std::vector<Stored>>(std::move(values));
  const nb::capsule owner(held.get(),
                          [](void* vector) noexcept { delete static_cast<std::vector<Stored>*>(vector); });
  return nb::cast(nb::ndarray<nb::numpy, Item>(held.release()->data(), shape.size(), shape.data(), owner));
}

/// One member of each row, as an array with the shape [rows] or [rows, 3].
template <class Rows, class Row, class Member>
nb::object column(const Rows& rows, Member Row::* member) {
  std::vector<std::conditional_t<std::is_same_v<Member, bool>, std::uint8_t, Member>> values;
  values.reserve(rows.size());
  for (const Row& row : rows) values.push_back(row.*member);
  if constexpr (std::is_same_v<Member, Vector>) {
    return to_numpy<double>(std::move(values), {rows.size(), 3});
  } else {
    return to_numpy<Member>(std::move(values), {rows.size()});
  }
}

}  // namespace trundle::python
