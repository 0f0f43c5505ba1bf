#pragma once

#include <vector>

#include "language/library.hpp"
#include "language/syntax.hpp"

namespace trundle::lang {

/// Says what each name in `function` means, and checks its dimensions, its paths and the limits. It can call
/// only what `library` already holds, which rules out recursion; `siblings`, its file's laws, serve to
/// explain that.
void check(Function& function, const Library& library, const std::vector<Function>& siblings = {});

}  // namespace trundle::lang
