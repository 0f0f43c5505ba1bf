// Highway compiles this file once for each instruction set, and picks one at run time.

#include <algorithm>
#include <memory>

#include "language/tape.hpp"

#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "language/run_columns.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace trundle::lang::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Runs each step over a block of points before the next step, so that choosing the operation costs little.
template <class Real>
class BlockRunner {
 public:
  BlockRunner(const Tape& tape, std::span<const Column<Real>> inputs, std::span<Real* const> outputs,
              Scratch<Real>& scratch)
      : tape_(tape), inputs_(inputs), outputs_(outputs) {
    const std::size_t needed = tape.register_count * kBlock + kCacheLine;
    if (scratch.memory.size() < needed) scratch.memory.resize(needed);
    if (scratch.registers.size() < tape.register_count) scratch.registers.resize(tape.register_count);
    void* start = scratch.memory.data();
    std::size_t room = scratch.memory.size() * sizeof(Real);
    memory_ = static_cast<Real*>(std::align(kCacheLine, sizeof(Real), start, room));
    registers_ = scratch.registers.data();
  }

  void run(std::size_t count) {
    const std::size_t whole_vectors = count - count % kLanes;
    set_uniforms();
    for (std::size_t first = 0; first < whole_vectors; first += kBlock) {
      run_block(first, std::min(kBlock, whole_vectors - first));
    }
    for (std::size_t point = whole_vectors; point < count; ++point) run_leftover(point);
  }

 private:
  using Lanes = typename Scratch<Real>::Lanes;
  using Tag = hn::ScalableTag<Real>;
  static constexpr std::size_t kLanes = hn::MaxLanes(Tag());
  static constexpr std::size_t kBlock = 128;
  static constexpr std::size_t kCacheLine = 64;
  static constexpr std::size_t kVarying = ~std::size_t{0};

  Real* storage(std::size_t index) const { return memory_ + index * kBlock; }

  void set_uniform(std::size_t index, Real value) {
    std::fill_n(storage(index), kLanes, value);
    registers_[index] = {storage(index), 0};
  }

  void set_uniforms() {
    for (const std::size_t slot : tape_.used_inputs) {
      if (inputs_[slot].is_uniform) set_uniform(slot, *inputs_[slot].values);
    }
    for (std::size_t i = 0; i < tape_.constants.size(); ++i) {
      set_uniform(tape_.first_constant() + i, static_cast<Real>(tape_.constants[i]));
    }
  }

  void run_block(std::size_t first, std::size_t count) {
    for (const std::size_t slot : tape_.used_inputs) {
      if (!inputs_[slot].is_uniform) registers_[slot] = {inputs_[slot].values + first, kVarying};
    }
    for (const Tape::Step& step : tape_.steps) {
      const Lanes a = registers_[step.a];
      const Lanes b = registers_[step.b];
      const Lanes c = registers_[step.c];
      const std::size_t mask = a.index_mask | b.index_mask | c.index_mask;
      const bool is_output = step.result < tape_.first_constant();
      Real* result = is_output ? outputs_[step.result - tape_.first_output()] + first : storage(step.result);
      if (mask == 0) {
        std::fill_n(result, is_output ? count : kLanes, compute(step.op, *a.values, *b.values, *c.values));
      } else {
        run_step(step.op, a, b, c, result, count);
      }
      registers_[step.result] = {result, mask};
    }
  }

  void run_leftover(std::size_t point) {
    for (const std::size_t slot : tape_.used_inputs) {
      memory_[slot] = inputs_[slot].values[inputs_[slot].is_uniform ? 0 : point];
    }
    run_point(tape_, memory_);
    for (std::size_t slot = 0; slot < outputs_.size(); ++slot) {
      outputs_[slot][point] = memory_[tape_.first_output() + slot];
    }
  }

  // Only operations that IEEE 754 defines to the bit use vector instructions; the rest call libm a point at a
  // time.
  static void run_step(Op op, Lanes a, Lanes b, Lanes c, Real* result, std::size_t count) {
    // clang-format off
    switch (op) {
      case Op::kCopy:      return each_vector<Op::kCopy>(a, b, c, result, count);
      case Op::kNegate:    return each_vector<Op::kNegate>(a, b, c, result, count);
      case Op::kAbs:       return each_vector<Op::kAbs>(a, b, c, result, count);
      case Op::kSqrt:      return each_vector<Op::kSqrt>(a, b, c, result, count);
      case Op::kAdd:       return each_vector<Op::kAdd>(a, b, c, result, count);
      case Op::kSubtract:  return each_vector<Op::kSubtract>(a, b, c, result, count);
      case Op::kMultiply:  return each_vector<Op::kMultiply>(a, b, c, result, count);
      case Op::kDivide:    return each_vector<Op::kDivide>(a, b, c, result, count);
      case Op::kLess:      return each_vector<Op::kLess>(a, b, c, result, count);
      case Op::kLessEqual: return each_vector<Op::kLessEqual>(a, b, c, result, count);
      case Op::kEqual:     return each_vector<Op::kEqual>(a, b, c, result, count);
      case Op::kSelect:    return each_vector<Op::kSelect>(a, b, c, result, count);
      default:             return each_point(op, a, b, result, count);
    }
    // clang-format on
  }

  static void each_point(Op op, Lanes a, Lanes b, Real* result, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      result[i] = compute(op, a.values[i & a.index_mask], b.values[i & b.index_mask], Real{});
    }
  }

  template <Op kOp>
  static void each_vector(Lanes a, Lanes b, Lanes c, Real* result, std::size_t count) {
    for (std::size_t i = 0; i < count; i += kLanes) {
      hn::StoreU(compute_vector<kOp>(load(a, i), load(b, i), load(c, i)), Tag(), result + i);
    }
  }

  static hn::Vec<Tag> load(Lanes lanes, std::size_t i) {
    return hn::LoadU(Tag(), lanes.values + (i & lanes.index_mask));
  }

  template <Op kOp, class Vector>
  static Vector compute_vector(Vector a, Vector b, Vector c) {
    const Vector one = hn::Set(Tag(), 1);
    if constexpr (kOp == Op::kCopy) return a;
    if constexpr (kOp == Op::kNegate) return hn::Neg(a);
    if constexpr (kOp == Op::kAbs) return hn::Abs(a);
    if constexpr (kOp == Op::kSqrt) return hn::Sqrt(a);
    if constexpr (kOp == Op::kAdd) return a + b;
    if constexpr (kOp == Op::kSubtract) return a - b;
    if constexpr (kOp == Op::kMultiply) return a * b;
    if constexpr (kOp == Op::kDivide) return a / b;
    if constexpr (kOp == Op::kLess) return hn::IfThenElseZero(a < b, one);
    if constexpr (kOp == Op::kLessEqual) return hn::IfThenElseZero(a <= b, one);
    if constexpr (kOp == Op::kEqual) return hn::IfThenElseZero(a == b, one);
    if constexpr (kOp == Op::kSelect) return hn::IfThenElse(a == hn::Zero(Tag()), c, b);
  }

  const Tape& tape_;
  std::span<const Column<Real>> inputs_;
  std::span<Real* const> outputs_;
  Real* memory_ = nullptr;
  Lanes* registers_ = nullptr;
};

void run_doubles(const Tape& tape, std::span<const Column<double>> inputs, std::span<double* const> outputs,
                 std::size_t count, Scratch<double>& scratch) {
  BlockRunner<double>(tape, inputs, outputs, scratch).run(count);
}

void run_floats(const Tape& tape, std::span<const Column<float>> inputs, std::span<float* const> outputs,
                std::size_t count, Scratch<float>& scratch) {
  BlockRunner<float>(tape, inputs, outputs, scratch).run(count);
}

}  // namespace trundle::lang::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trundle::lang {

HWY_EXPORT(run_doubles);
HWY_EXPORT(run_floats);

void run_columns(const Tape& tape, std::span<const Column<double>> inputs, std::span<double* const> outputs,
                 std::size_t count, Scratch<double>& scratch) {
  if (count > 0) HWY_DYNAMIC_DISPATCH(run_doubles)(tape, inputs, outputs, count, scratch);
}

void run_columns(const Tape& tape, std::span<const Column<float>> inputs, std::span<float* const> outputs,
                 std::size_t count, Scratch<float>& scratch) {
  if (count > 0) HWY_DYNAMIC_DISPATCH(run_floats)(tape, inputs, outputs, count, scratch);
}

}  // namespace trundle::lang
#endif
