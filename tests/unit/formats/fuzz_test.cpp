// Damaged files must give either possible values or an InputError.
#include <algorithm>

#include "../../support/fuzz.hpp"
#include "io/formats/height_file.hpp"
#include "io/formats/obj_file.hpp"
#include "io/formats/sieve_file.hpp"
#include "io/formats/track_file.hpp"
#include "samples.hpp"
#include "scratch.hpp"

namespace trundle {
namespace {

void expect_possible(const SphereFile& file) {
  const std::size_t count = file.position.size();
  EXPECT_EQ(file.line.size(), count);
  for (const std::size_t size :
       {file.velocity.size(), file.spin.size(), file.rotation.size(), file.radius.size(), file.density.size(),
        file.id.size(), file.type.size(), file.fixed.size(), file.material.size()}) {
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
    fuzz(sample, (folder / "in").string(), [&](const std::string& content) { read(saved(content)); });
  }
};

}  // namespace

TEST_F(Fuzz, SphereFiles) {
  for (const std::string& sample : {kTable, utf16(kTable), std::string("1 2 3 0.5\n4 5 6 1\n"),
                                    std::string("n,x,y,z,qw,qx,qy,qz\n#1,1,2,3,1,0,0,0\n"), kData, kDump}) {
    damage_and_read(sample, [](const auto& path) { expect_possible(read_sphere_file(path, 10)); });
  }
}

TEST_F(Fuzz, Tracks) {
  const std::vector<TrackColumn> known{{"x", dim::kLength}, {"effort"}};
  for (const std::string sample :
       {"# Film 3\nt [ms];name;x_mm;effort\n0;a;1,5;2\n40;\"b\";;3\n", "time x\ns cm\n0 1\n0.5 nan\n1 2\n"}) {
    damage_and_read(sample, [&](const auto& path) {
      for (const TrackSeries& series : read_track_file(path, known)) {
        for (const auto [time, value] : series.points) EXPECT_TRUE(time >= 0 && std::isfinite(time + value));
      }
    });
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
  for (const char* sample : {"size;passing\n1;0\n2;30,5\n4;100\n",
                             "Sand\nsieve,opening,passing\n-,[mm],[%]\n#4,4.75,100\n#8,2.36,0%\npan,,0\n"}) {
    damage_and_read(sample, [](const auto& path) {
      for (const SieveRow& row : read_sieve_file(path).rows)
        EXPECT_TRUE(std::isfinite(row.opening) && std::isfinite(row.passing));
    });
  }
}

TEST_F(Fuzz, HeightTables) {
  const std::string sample = "Field 7\n1,5;2;3\n4;5;6 # a ditch\n\n7;8;9;\n";
  EXPECT_EQ(read_height_table(saved(sample)).heights, (std::vector{1.5, 2., 3., 4., 5., 6., 7., 8., 9.}));
  damage_and_read(sample, [](const auto& path) {
    const HeightGrid grid = read_height_table(path);
    EXPECT_EQ(grid.heights.size(), grid.columns * grid.rows());
    for (const double height : grid.heights) EXPECT_TRUE(std::isfinite(height));
  });
}

}  // namespace trundle
