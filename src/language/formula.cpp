#include "language/formula.hpp"

#include <algorithm>
#include <stdexcept>

#include "language/checker.hpp"
#include "language/cuda_printer.hpp"
#include "language/derivative.hpp"
#include "language/lowering.hpp"
#include "language/parser.hpp"
#include "language/tape.hpp"

namespace trundle::lang {
namespace {

void require_slots(const Tape& tape, std::size_t inputs, std::size_t outputs) {
  if (inputs != tape.input_count || outputs != tape.output_count) {
    throw std::invalid_argument("a formula was given the wrong number of input or output slots");
  }
}

double* registers_of_this_thread(std::size_t count) {
  thread_local std::vector<double> registers;
  if (registers.size() < count) registers.resize(count);
  return registers.data();
}

}  // namespace

struct Formula::Compiled {
  Tape tape;
  Code code;
};

Formula::Formula() : Formula(Code{}) {}

Formula::Formula(Code code) {
  Tape tape = make_tape(code);
  compiled_ = std::make_shared<const Compiled>(Compiled{std::move(tape), std::move(code)});
}

const Code& Formula::code() const { return compiled_->code; }
std::size_t Formula::input_count() const { return code().input_count; }
std::size_t Formula::output_count() const { return code().outputs.size(); }
bool Formula::uses(std::size_t slot) const {
  return std::ranges::count(compiled_->tape.used_inputs, slot) > 0;
}
std::string Formula::cuda(std::string_view name) const { return print_cuda(code(), name); }

Formula Formula::derivative(std::size_t slot) const {
  if (slot >= input_count()) throw std::invalid_argument("a formula has no such input to differentiate by");
  return Formula(differentiate(code(), slot));
}

Formula Formula::join(const std::vector<Formula>& parts) {
  const std::size_t input_count = parts.empty() ? 0 : parts.front().input_count();
  Builder builder(Precision::kBinary64);
  std::vector<Term> outputs;
  for (const Formula& part : parts) {
    if (part.input_count() != input_count)
      throw std::invalid_argument("joined formulas need the same inputs");
    const std::vector<Term> terms = builder.splice(part.code());
    for (const NodeId output : part.code().outputs) outputs.push_back(terms[output]);
  }
  return Formula(builder.finish(outputs, input_count));
}

void Formula::evaluate(std::span<const double> inputs, std::span<double> outputs) const {
  const Tape& tape = compiled_->tape;
  require_slots(tape, inputs.size(), outputs.size());
  std::array<double, 480> on_stack;  // Left unset: every register is written before it is read.
  double* registers = tape.register_count <= on_stack.size() ? on_stack.data()
                                                             : registers_of_this_thread(tape.register_count);
  for (const std::size_t slot : tape.used_inputs) registers[slot] = inputs[slot];
  run_point(tape, registers);
  std::copy_n(registers + tape.first_output(), outputs.size(), outputs.begin());
}

void Formula::evaluate(std::span<const Column<double>> inputs, std::span<double* const> outputs,
                       std::size_t count, Scratch<double>& scratch) const {
  require_slots(compiled_->tape, inputs.size(), outputs.size());
  run_columns(compiled_->tape, inputs, outputs, count, scratch);
}

Formula compile_formula(std::string_view text, const Location& where, std::string_view key,
                        const std::vector<Input>& inputs, const Type& result, const Library& library) {
  const auto source = formula_source(text, where, key);
  TokenStream tokens(*source);
  Expression expression = parse_expression(tokens);
  if (!tokens.at(Token::Kind::kEnd)) tokens.fail_expecting("an operator or the end of the formula");

  Function function{.role = Function::Role::kFormula, .name = expression.span, .result = result};
  function.body = {Statement::Kind::kReturn, function.name, std::move(expression)};
  for (const Input& input : inputs) function.parameters.push_back({input.name, input.type});
  check(function, library);
  return Formula(lower(function, Precision::kBinary64));
}

}  // namespace trundle::lang
