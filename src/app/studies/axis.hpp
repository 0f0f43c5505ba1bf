#pragma once

#include "app/page/data.hpp"
#include "core/units/quantity.hpp"

namespace trundle::studies {

/// How a page shows a quantity: in SI, but an angle in degrees.
struct Axis {
  std::string label;
  std::optional<Quantity> unit;  ///< Any quantity of its kind, if that is known.

  [[nodiscard]] bool is_angle() const {
    return unit && unit->dimension == dim::kNone && unit->angle_power == 1;
  }
  [[nodiscard]] double shown(double si) const { return is_angle() ? si / parse_unit("deg").value : si; }
  [[nodiscard]] std::string unit_shown() const {
    return is_angle() ? "deg" : unit ? unit_text(unit->dimension) : "";
  }
  [[nodiscard]] page::Json json(bool is_logarithmic = false) const {
    return {{"label", label}, {"unit", unit_shown()}, {"log", is_logarithmic}};
  }
};

}  // namespace trundle::studies
