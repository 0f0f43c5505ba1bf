#pragma once

#include "io/sdf/report.hpp"

namespace trundle::sdf {

/// The attribute that marks a fixed joint whose two links become one.
inline constexpr const char* kMergeMark = "urdf:merge";

/// Translates a file of URDF, with its <gazebo> extensions, into one SDF model. Refuses xacro.
void translate_urdf(File& file, Report& report);

}  // namespace trundle::sdf
