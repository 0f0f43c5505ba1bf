#pragma once

#include "io/document/field.hpp"
#include "language/formula.hpp"

namespace trundle {

/// Compiles the text of a field. Its errors name the field.
inline lang::Formula read_formula(const Field& field, const std::vector<lang::Input>& inputs,
                                  const lang::Type& result, const lang::Library& library) {
  const Origin origin = field.origin();
  return lang::compile_formula(field.text(), origin.where, origin.key, inputs, result, library);
}

}  // namespace trundle
