#pragma once

#include "core/archive.hpp"
#include "io/document/document.hpp"

namespace trundle {

void serialise(Archive& archive, Location& where);
void serialise(Archive& archive, Document& document);

}  // namespace trundle
