// Reads a value that may change: a constant, a formula in `t`, or { times = [..], values = [..] }.
#pragma once

#include "io/document/field.hpp"
#include "language/library.hpp"
#include "model/schedule.hpp"

namespace trundle {

/// True for text that is no plain quantity.
bool holds_formula(const Field& field, Dimension dimension);

/// `range` holds for a constant. If it rules out negative values, so it does for a table and a formula's
/// start.
Schedule<double> read_schedule(const Field& field, Dimension dimension, const lang::Library& library,
                               Range range = Range::kAny);

/// Also takes a list of three, each a number or a formula.
Schedule<Vec3> read_vector_schedule(const Field& field, Dimension dimension, const lang::Library& library);

}  // namespace trundle
