#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace trundle {

/// Where a piece of input came from, for messages.
struct Location {
  std::string file;      ///< A path as the user gave it, "--set", or empty for input from a program.
  std::size_t line = 0;  ///< From 1; 0 if there is none.
};

/// A key and its place, kept for messages that are given after reading.
struct Origin {
  Location where;
  std::string key;

  [[nodiscard]] std::string message(std::string_view cause) const;
  [[noreturn]] void refuse(std::string_view cause) const;
};

/// "file:line: message", leaving out what is not known.
std::string located(const Location& where, std::string_view message);

/// Throws InputError with the located message.
[[noreturn]] void refuse(const Location& where, std::string_view message);

/// A user's text in quotes, shortened and with control characters replaced, so that a message stays one line.
std::string quoted_text(std::string_view text);

}  // namespace trundle
