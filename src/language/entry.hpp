#pragma once

#include <vector>

#include "language/library.hpp"
#include "language/syntax.hpp"
#include "language/tape.hpp"

namespace trundle::lang {

/// A program's void function, compiled for one site. Fields are numbered through all objects in order, and
/// the tape's inputs are their slots.
struct Entry {
  struct Target {
    std::size_t field, slot;
  };
  Tape tape;
  std::vector<Target> targets;  ///< Where each output goes; all are in one lattice.
  std::vector<std::size_t> fields_read;
};

Entry compile_entry(Function function, const std::vector<Object>& objects, const Library& library);

}  // namespace trundle::lang
