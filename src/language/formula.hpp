#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/location.hpp"
#include "language/columns.hpp"
#include "language/library.hpp"
#include "language/type.hpp"

namespace trundle::lang {

struct Code;

/// A compiled function from flat input slots to flat output slots, in SI; a vector takes three slots. It
/// never changes, so copies are cheap and any number of threads may evaluate it.
class Formula {
 public:
  /// Has no inputs and no outputs.
  Formula();
  explicit Formula(Code code);

  std::size_t input_count() const;
  std::size_t output_count() const;
  /// A slot that is not used is never read.
  bool uses(std::size_t slot) const;

  /// Each output's derivative with respect to one input.
  Formula derivative(std::size_t slot) const;
  /// The outputs of all `parts` in order, with what they share computed once. They must have the same inputs.
  static Formula join(const std::vector<Formula>& parts);

  /// One point. Allocates nothing, save once a thread for a formula that holds hundreds of values at a time.
  void evaluate(std::span<const double> inputs, std::span<double> outputs) const;
  /// `count` points over SIMD lanes, with the same bits. No output may overlap another column.
  void evaluate(std::span<const Column<double>> inputs, std::span<double* const> outputs, std::size_t count,
                Scratch<double>& scratch) const;

  /// The source of `__device__ inline void NAME(const double* in, double* out)`.
  std::string cuda(std::string_view name) const;

  const Code& code() const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

struct Input {
  std::string name;
  Type type;
};

/// Inputs take slots in the order given. Throws InputError, which names `where` and `key`.
Formula compile_formula(std::string_view text, const Location& where, std::string_view key,
                        const std::vector<Input>& inputs, const Type& result, const Library& library);

}  // namespace trundle::lang
