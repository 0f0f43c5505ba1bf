#pragma once

#include "language/builder.hpp"
#include "language/syntax.hpp"

namespace trundle::lang {

/// Turns a checked function into Code whose inputs are its parameters' slots. The outputs are its result's
/// slots or, for an entry, what each input has become.
Code lower(const Function& function, Precision precision);

}  // namespace trundle::lang
