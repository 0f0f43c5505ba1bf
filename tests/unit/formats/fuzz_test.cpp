// Damaged files must give either possible values or an InputError. TRUNDLE_FUZZ_ROUNDS asks for a longer run.
#include <algorithm>
#include <random>

#include "formats/obj_file.hpp"
#include "formats/sieve_file.hpp"
#include "samples.hpp"
#include "scratch.hpp"

namespace trundle {
namespace {

std::string damaged(std::string text, std::mt19937& random) {
  static const std::vector<std::string> kPieces{"\n",
                                                "\r",
                                                " ",
                                                "\t",
                                                ",",
                                                ";",
                                                "\"",
                                                "#",
                                                "-",
                                                "[",
                                                ")",
                                                ": ",
                                                "0",
                                                "nan",
                                                "1e308",
                                                "4294967296",
                                                "\xFF\xFE",
                                                "Atoms\n",
                                                "Velocities\n",
                                                "ITEM: ",
                                                "solid "};
  for (int changes = 1 + random() % 3; changes > 0 && !text.empty(); --changes) {
    const std::size_t at = random() % text.size();
    switch (random() % 5) {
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
      default:
        text.resize(at);
    }
  }
  return text;
}

void expect_possible(const SphereFile& file) {
  const std::size_t count = file.position.size();
  EXPECT_EQ(file.line.size(), count);
  for (const std::size_t size :
       {file.velocity.size(), file.spin.size(), file.radius.size(), file.density.size(), file.id.size(),
        file.type.size(), file.fixed.size(), file.material.size()}) {
    EXPECT_TRUE(size == 0 || size == count);
  }
  for (const auto* vectors : {&file.position, &file.velocity, &file.spin}) {
    EXPECT_TRUE(std::ranges::all_of(*vectors, is_finite));
  }
  for (const double radius : file.radius) EXPECT_TRUE(radius >= 0 && std::isfinite(radius));
  for (const std::size_t material : file.material) EXPECT_LT(material, file.material_names.size());
}

class Fuzz : public Scratch {
 protected:
  void damage_and_read(const std::string& sample, const auto& read) const {
    const char* asked = std::getenv("TRUNDLE_FUZZ_ROUNDS");
    const int rounds = asked ? std::stoi(asked) : 500;
    std::mt19937 random(1);
    int refused = 0;
    for (int round = 0; round < rounds && !HasFailure(); ++round) {
      const std::string content = damaged(sample, random);
      SCOPED_TRACE(content);
      try {
        read(saved(content));
      } catch (const InputError& error) {
        EXPECT_TRUE(std::string(error.what()).starts_with((folder / "in").string())) << error.what();
        ++refused;
      }
    }
    EXPECT_TRUE(0 < refused && refused < rounds) << "the damage is too light or too heavy to test much";
  }
};

}  // namespace

TEST_F(Fuzz, SphereFiles) {
  for (const std::string& sample :
       {kTable, utf16(kTable), std::string("1 2 3 0.5\n4 5 6 1\n"), kData, kDump}) {
    damage_and_read(sample, [](const auto& path) { expect_possible(read_sphere_file(path, 10)); });
  }
}

TEST_F(Fuzz, Meshes) {
  for (const std::string& sample : {kTextStl, binary_stl()}) {
    damage_and_read(sample, [](const auto& path) {
      for (const auto& triangle : read_mesh_file(path)) EXPECT_TRUE(std::ranges::all_of(triangle, is_finite));
    });
  }
}

TEST_F(Fuzz, ObjFiles) {
  damage_and_read("o part\nv 0 0 0\nv 2 0 0\nv 1 1 0\nv 2 2 0\nv 0 2 0\nf 1/1 2/2 3/3 \\\n4/4 -1\n",
                  [](const auto& path) {
                    for (const auto& triangle : read_obj_file(path, 100))
                      EXPECT_TRUE(std::ranges::all_of(triangle, is_finite));
                  });
}

TEST_F(Fuzz, SieveFiles) {
  damage_and_read("size;passing\n1;0\n2;30,5\n4;100\n", [](const auto& path) {
    for (const SieveRow& row : read_sieve_file(path))
      EXPECT_TRUE(std::isfinite(row.opening) && std::isfinite(row.passing));
  });
}

}  // namespace trundle
