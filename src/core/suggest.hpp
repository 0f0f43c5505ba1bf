#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace trundle {

/// The known word that `word` is most likely a slip for, or an empty string if none is close.
std::string nearest_word(std::string_view word, const std::vector<std::string>& known);

/// The end of a message about an unknown word: "did you mean 'x'?", or else the words to choose from.
std::string suggestion(std::string_view word, const std::vector<std::string>& known);

}  // namespace trundle
