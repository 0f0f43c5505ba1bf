// Seeded damage to a sample text. TRUNDLE_FUZZ_ROUNDS asks for a longer run.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <random>
#include <string>
#include <vector>

#include "trundle/errors.hpp"

namespace trundle {

inline std::string damaged(std::string text, std::mt19937& random) {
  // clang-format off
  static const std::vector<std::string> kPieces{
      "\n", "\r", " ", "\t", ",", ";", "\"", "#", "-", "[", ")", ": ", "^", "/", "0", "nan", "e-40", "1e308",
      "4294967296", "\xFF\xFE", "Atoms\n", "Velocities\n", "ITEM: ", "solid "};
  // clang-format on
  for (int changes = 1 + random() % 3; changes > 0 && !text.empty(); --changes) {
    const std::size_t at = random() % text.size();
    const std::size_t digit = text.find_first_of("0123456789", at);
    switch (random() % 7) {
      case 0:
        text[at] = static_cast<char>(random());
        break;
      case 1:
        text.erase(at, random() % 12);
        break;
      case 2:
        text.insert(at, kPieces[random() % kPieces.size()]);
        break;
      case 3:
        text.insert(at, text.substr(random() % text.size(), 30));
        break;
      case 4:
        text.resize(at);
        break;
      default:  // This leaves the syntax whole, and so reaches the checks behind it.
        static const std::vector<std::string> kNumbers{"0", "-1", "7", "1e-40", "1e40", "nan", "inf"};
        if (digit != std::string::npos)
          text.replace(digit, text.find_first_not_of("0123456789.e", digit) - digit,
                       kNumbers[random() % kNumbers.size()]);
    }
  }
  return text;
}

/// `read` must take each damaged text, or throw an InputError whose message starts with `place`.
inline void fuzz(const std::string& sample, const std::string& place,
                 const std::function<void(const std::string&)>& read) {
  const char* asked = std::getenv("TRUNDLE_FUZZ_ROUNDS");
  const int rounds = asked != nullptr ? std::stoi(asked) : 500;
  read(sample);
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < rounds && !testing::Test::HasFailure(); ++round) {
    const std::string content = damaged(sample, random);
    SCOPED_TRACE(content);
    try {
      read(content);
    } catch (const InputError& error) {
      EXPECT_TRUE(std::string(error.what()).starts_with(place)) << error.what();
      ++refused;
    } catch (const std::exception& error) {
      ADD_FAILURE() << error.what();
    }
  }
  EXPECT_TRUE(0 < refused && refused < rounds) << "the damage is too light or too heavy to test much";
}

}  // namespace trundle
