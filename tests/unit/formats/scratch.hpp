#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "io/formats/mesh_file.hpp"
#include "io/formats/sphere_file.hpp"
#include "trundle/errors.hpp"

namespace trundle {

/// A test with a folder of its own.
class Scratch : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = testing::TempDir() + "trundle-XXXXXX";
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    folder = name;
  }
  void TearDown() override { std::filesystem::remove_all(folder); }

  /// Saves a file called "in".
  std::filesystem::path saved(const std::string& content) const {
    std::filesystem::remove(folder /
                            "in");  // Some file systems wait for the disk when a file is overwritten.
    std::ofstream(folder / "in", std::ios::binary) << content;
    return folder / "in";
  }

  std::string content_of(const std::string& name) const {
    std::string content(std::filesystem::file_size(folder / name), '\0');
    std::ifstream(folder / name, std::ios::binary).read(content.data(), content.size());
    return content;
  }

  SphereFile spheres(const std::string& content, std::optional<double> length_unit = {}) const {
    return read_sphere_file(saved(content), length_unit);
  }

  /// Whether `action` throws an Error whose message holds `part`.
  template <class Error = InputError>
  static testing::AssertionResult fails(const auto& action, const std::string& part) {
    try {
      action();
    } catch (const Error& error) {
      if (std::strstr(error.what(), part.c_str())) return testing::AssertionSuccess();
      return testing::AssertionFailure() << "the message is: " << error.what();
    }
    return testing::AssertionFailure() << "nothing was thrown";
  }

  /// Pairs of a file's content and a part of the message that it must get.
  using Refusals = std::vector<std::pair<std::string, std::string>>;

  void expect_spheres_refused(const Refusals& cases) const {
    for (const auto& one : cases) EXPECT_TRUE(fails([&] { spheres(one.first); }, one.second)) << one.first;
  }

  std::filesystem::path folder;
};

/// ASCII text as little-endian UTF-16 with a byte-order mark.
inline std::string utf16(const std::string& text) {
  std::string bytes = "\xFF\xFE";
  for (const char c : text) bytes += {c, '\0'};
  return bytes;
}

inline std::string replaced(std::string text, const std::string& old_part, const std::string& new_part) {
  return text.replace(text.find(old_part), old_part.size(), new_part);
}

}  // namespace trundle
