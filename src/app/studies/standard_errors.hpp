#pragma once

#include "app/studies/observations.hpp"
#include "app/studies/trials.hpp"

namespace trundle::studies {

struct StandardErrors {
  Numbers errors;                      ///< As shares of each key's range; infinite where there is no telling.
  std::vector<std::size_t> entangled;  ///< The keys of which a change in one can be made up for by others.
};

/// To first order, a change e in the weighted data moves the solution by G e, with G = (J'J)^-1 J'. The
/// variances of the data and the deviations of runs are carried through that.
StandardErrors standard_errors(const Solution& solution, const Trials& trials, const Observations& data);

}  // namespace trundle::studies
