#include "io/formats/obj_file.hpp"

#include "scratch.hpp"

namespace trundle {

using Obj = Scratch;
using Triangles = std::vector<std::array<Vec3, 3>>;

TEST_F(Obj, ReadsEveryWayToNameACorner) {
  const std::string vertices =
      "# part\nmtllib a.mtl\nv 0.1 0 0 1 0 0\nv 1 0 0\nv 0 1 1e-20\nvn 0 0 1\ns off\n";
  const Triangles expected{{{{0.1, 0, 0}, {1, 0, 0}, {0, 1, 1e-20}}}};
  for (const char* face : {"f 1 2 3", "f 1/1 2/2 3/3", "f 1//1 2//1 3//1\r\n", "f -3 -2 \\\n-1 # last"})
    EXPECT_EQ(read_obj_file(saved(vertices + face), 10), expected) << face;
}

TEST_F(Obj, LeavesTheNotchOfAFaceOpen) {
  const std::string vertices = "v 0 0 0\nv 2 0 0\nv 1 1 0\nv 2 2 0\nv 0 2 0\n";
  for (const char* face : {"f 1 2 3 4 5", "f 2 3 4 5 1", "f 3 4 5 1 2", "f 4 3 2 1 5"}) {
    double area = 0;
    for (const auto& [a, b, c] : read_obj_file(saved(vertices + face), 10))
      area += length(cross(b - a, c - a)) / 2;
    EXPECT_EQ(area, 3) << face;
  }
}

TEST_F(Obj, RefusesWhatIsImpossible) {
  const Refusals cases{{"v 0 abc 0\n", "in:1: a vertex needs three finite numbers, but has 'abc'"},
                       {"v 0 0\n", "in:1: a vertex needs three"},
                       {"v 0 0 0\nf 1 1 2\n", "in:2: '2' is not one of the 1 vertices"},
                       {"v 0 0 0\nf 1 1 0\n", "'0' is not one"},
                       {"v 0 0 0\nf 1 1\n", "a face needs 3"},
                       {"cstype bspline\n", "vertices and flat faces"},
                       {"v 0 0 0\nv 0 0 0\nv 0 0 0\n", "limit of 2"}};
  for (const auto& one : cases)
    EXPECT_TRUE(fails([&] { read_obj_file(saved(one.first), 2); }, one.second)) << one.first;
  const std::string bow_tie = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nf 1 2 3 4\n";
  EXPECT_TRUE(fails([&] { read_obj_file(saved(bow_tie), 9); }, "in:5: this face crosses itself"));
}

}  // namespace trundle
