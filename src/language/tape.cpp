#include "language/tape.hpp"

#include <limits>

namespace trundle::lang {
namespace {

using Register = Tape::Register;
constexpr Register kUnplaced = std::numeric_limits<Register>::max();

// Gives inputs and constants their registers, and lets each computed output be written straight to its own.
std::vector<Register> place_fixed_nodes(const Code& code, Tape& tape) {
  std::vector<Register> place(code.nodes.size(), kUnplaced);
  for (std::size_t id = 0; id < code.nodes.size(); ++id) {
    const Node& node = code.nodes[id];
    if (node.op == Op::kInput) {
      place[id] = tape.used_inputs.emplace_back(static_cast<Register>(node.slot));
    } else if (node.op == Op::kConstant) {
      place[id] = static_cast<Register>(tape.first_constant() + tape.constants.size());
      tape.constants.push_back(node.value);
    }
  }
  for (std::size_t slot = 0; slot < code.outputs.size(); ++slot) {
    Register& output = place[code.outputs[slot]];
    if (output == kUnplaced) output = static_cast<Register>(tape.first_output() + slot);
  }
  return place;
}

std::vector<std::size_t> last_readers(const Code& code) {
  std::vector<std::size_t> last(code.nodes.size());
  for (std::size_t id = 0; id < code.nodes.size(); ++id) {
    if (operand_count(code.nodes[id].op) == 0) continue;
    for (const NodeId operand : code.nodes[id].operands) last[operand] = id;
  }
  return last;
}

}  // namespace

Tape make_tape(const Code& code) {
  Tape tape{code.input_count, code.outputs.size()};
  std::vector<Register> place = place_fixed_nodes(code, tape);
  std::vector<std::size_t> last_reader = last_readers(code);
  const std::size_t first_temporary = tape.first_constant() + tape.constants.size();
  tape.register_count = first_temporary;

  std::vector<Register> spare;
  for (std::size_t id = 0; id < code.nodes.size(); ++id) {
    const Node& node = code.nodes[id];
    if (operand_count(node.op) == 0) continue;
    // Taken before the operands' are released: a uniform operand must outlast the first lanes of the result.
    if (place[id] == kUnplaced) {
      if (spare.empty()) spare.push_back(static_cast<Register>(tape.register_count++));
      place[id] = spare.back();
      spare.pop_back();
    }
    const auto [a, b, c] = node.operands;
    tape.steps.push_back({node.op, place[id], place[a], place[b], place[c]});
    for (const NodeId operand : node.operands) {
      if (last_reader[operand] != id || place[operand] < first_temporary) continue;
      spare.push_back(place[operand]);
      last_reader[operand] = 0;  // So that x * x releases it once.
    }
  }

  for (std::size_t slot = 0; slot < code.outputs.size(); ++slot) {
    const Register from = place[code.outputs[slot]];
    const auto to = static_cast<Register>(tape.first_output() + slot);
    if (from != to) tape.steps.push_back({Op::kCopy, to, from, from, from});
  }
  return tape;
}

}  // namespace trundle::lang
