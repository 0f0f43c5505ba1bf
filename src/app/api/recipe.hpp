#pragma once

#include "io/document/fingerprint.hpp"
#include "solvers/run.hpp"
#include "trundle/simulation.hpp"

namespace trundle {

/// What a simulation was made from. Its copies and snapshots share it.
struct Recipe {
  Document document;
  unsigned threads = 0;
  Device device = Device::kCpu;
  Model model;  ///< Before a program has changed its forces.
  Fingerprint fingerprint;
};

/// Checks a document and loads its files.
std::pair<std::shared_ptr<const Recipe>, Start> read_recipe(Document document, unsigned threads,
                                                            Device device, Hardware& hardware);

Hardware hardware_for(unsigned threads, Device device);

}  // namespace trundle
