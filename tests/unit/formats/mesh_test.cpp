#include <cmath>

#include "samples.hpp"
#include "scratch.hpp"

namespace trundle {

using Mesh = Scratch;
using Triangles = std::vector<std::array<Vec3, 3>>;

TEST_F(Mesh, TextKeepsDoublePrecision) {
  const Triangles expected{{{{0.1, 0, 0}, {1, 0, 0}, {0, 1, 1e-20}}}};
  const std::vector<std::string> forms{
      kTextStl, utf16(kTextStl), replaced(kTextStl, "0.1", "0,1"),
      replaced(kTextStl, "facet normal 0 0 1", "FACET NORMAL nan nan -1.#IND"),
      replaced(kTextStl, "ramp\n", "ramp ")};
  for (const std::string& form : forms) EXPECT_EQ(read_mesh_file(saved(form)), expected) << form;
  EXPECT_EQ(read_mesh_file(saved(kTextStl + "\n" + kTextStl)).size(), 2);
}

TEST_F(Mesh, BinaryMayStartWithSolid) {
  EXPECT_EQ(read_mesh_file(saved(binary_stl())), (Triangles{{{{0.5, 0, 0}, {1, 0, 0}, {0, 1, 2}}}}));
}

TEST_F(Mesh, RefusesWhatIsCutOffOrImpossible) {
  const Refusals cases{
      {kTextStl.substr(0, kTextStl.find("endsolid")), "in:8: the file ends before 'endsolid'"},
      {replaced(kTextStl, "1e-20", "nan"), "in:6: a vertex needs three finite numbers"},
      {replaced(kTextStl, "endloop", "vertex 1 1 1"), "in:7: expected 'endloop' but found 'vertex'"},
      {"v 0 0 0\n", "must be an STL file"},
      {"solid\nendsolid\n", "no triangles"},
      {"", "no triangles"},
      {binary_stl().substr(0, 120), "promises 1 triangles but has the size of 0; is it cut off?"},
      {binary_stl().replace(80, 3, "\xFF\xFF\xFF"), "promises 16777215 triangles"},
      {binary_stl({0, 0, 0, 1, 0, 0, 0, 1, NAN}), "triangle 1 has a corner that is not finite"}};
  for (const auto& one : cases)
    EXPECT_TRUE(fails([&] { read_mesh_file(saved(one.first)); }, one.second)) << one.second;
}

}  // namespace trundle
