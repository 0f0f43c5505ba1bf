#pragma once

#include "app/studies/fit_files.hpp"
#include "app/studies/standard_errors.hpp"

namespace trundle::studies {

/// The reasons not to trust a fit.
std::vector<std::string> fit_warnings(const FitView& fit, const StandardErrors& errors);

}  // namespace trundle::studies
