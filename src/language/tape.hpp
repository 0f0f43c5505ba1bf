#pragma once

#include <span>
#include <vector>

#include "language/code.hpp"
#include "language/columns.hpp"

namespace trundle::lang {

/// Code laid out for running. Its registers are the inputs, the outputs, the constants and then temporaries,
/// which are reused so that a block's values stay in the first-level cache.
struct Tape {
  using Register = std::uint32_t;
  struct Step {
    Op op;
    Register result, a, b, c;
  };

  std::size_t input_count = 0, output_count = 0, register_count = 0;
  std::vector<Register> used_inputs;
  std::vector<double> constants;
  std::vector<Step> steps;

  std::size_t first_output() const { return input_count; }
  std::size_t first_constant() const { return input_count + output_count; }
};

Tape make_tape(const Code& code);

/// Runs one point whose inputs are already in `registers`.
template <class Real>
void run_point(const Tape& tape, Real* registers) {
  Real* constant = registers + tape.first_constant();
  for (const double value : tape.constants) *constant++ = static_cast<Real>(value);
  for (const Tape::Step& step : tape.steps) {
    registers[step.result] = compute(step.op, registers[step.a], registers[step.b], registers[step.c]);
  }
}

/// Runs `count` points over SIMD lanes, with the same bits as run_point. No output may overlap another
/// column.
void run_columns(const Tape& tape, std::span<const Column<double>> inputs, std::span<double* const> outputs,
                 std::size_t count, Scratch<double>& scratch);
void run_columns(const Tape& tape, std::span<const Column<float>> inputs, std::span<float* const> outputs,
                 std::size_t count, Scratch<float>& scratch);

}  // namespace trundle::lang
