#include "samples.hpp"
#include "scratch.hpp"

namespace trundle {

using Lammps = Scratch;

TEST_F(Lammps, DataMatchesVelocitiesById) {
  const SphereFile file = spheres(kData, 2);
  EXPECT_EQ(file.id, (std::vector<std::uint64_t>{7, 3}));
  EXPECT_EQ(file.type, (std::vector{2, 1}));
  EXPECT_EQ(file.radius, (std::vector{0.5, 1.0}));
  EXPECT_EQ(file.density, (std::vector{2500.0, 7800.0}));
  EXPECT_EQ(file.position, (std::vector<Vec3>{{2, 4, 6}, {8, 10, 12}}));
  EXPECT_EQ(file.velocity, (std::vector<Vec3>{{0, 4, 0}, {2, 0, 0}}));
  EXPECT_EQ(file.spin, (std::vector<Vec3>{{8, 0, 0}, {0, 0, 9}}));
  EXPECT_EQ(file.line, (std::vector<std::uint32_t>{14, 15}));
}

TEST_F(Lammps, DataNeedsNoTitleBlankLinesOrVelocities) {
  const SphereFile file = spheres("1 atoms\nAtoms\n1\t1\t2\t1000\t1\t2\t3");
  EXPECT_EQ(file.position, (std::vector<Vec3>{{1, 2, 3}}));
  EXPECT_TRUE(file.velocity.empty());
}

TEST_F(Lammps, RefusesBadData) {
  expect_spheres_refused({
      {replaced(kData, "2 atoms", "3 atoms"), "in:17: the Atoms section ends after 2 of 3 rows"},
      {replaced(kData, "2 atoms", "1 atoms"), "in:15: the section has more rows"},
      {replaced(kData, "2 atoms", "400000000 atoms"), "in:3: 400000000 spheres cannot fit"},
      {replaced(kData, "2 atoms", ""), "the number of spheres"},
      {replaced(kData, "0 10 xlo xhi", "4 bonds"), "only free spheres"},
      {replaced(kData, "# sphere", "# full"), "the atom_style is full"},
      {replaced(kData, "Two beads", "timestep = 0, units = cgs"),
       "in:1: the file is in the LAMMPS units 'cgs'"},
      {replaced(kData, "0.5 2500", "0 2500"), "in:14: the diameter is 0"},
      {replaced(kData, "7 0 2", "8 0 2"), "in:20: no atom has the id '8'"},
      {replaced(kData, "7 0 2", "3 0 2"), "atom 3 already has a velocity"},
      {replaced(kData, "7 0 2", "7 0 inf"), "'inf' is not a finite number"},
      {replaced(kData, "Velocities", "Velocity"), "did not expect 'Velocity'"},
      {kData.substr(0, kData.find("7 0 2")), "the Velocities section ends after 1 of 2 rows"},
      {kData.substr(0, kData.find("Atoms")), "ends without an Atoms section"},
  });
}

TEST_F(Lammps, DumpGivesItsLastFrame) {
  const SphereFile file = spheres(kDump, 2);
  EXPECT_EQ(file.id, (std::vector<std::uint64_t>{5, 4}));
  EXPECT_EQ(file.position, (std::vector<Vec3>{{2, 4, 6}, {6, 10, 12}}));
  EXPECT_EQ(file.velocity, (std::vector<Vec3>{{2, 0, 0}, {0, 4, 0}}));
  EXPECT_EQ(file.radius, (std::vector{0.5, 1.0}));
}

TEST_F(Lammps, RefusesBadDumps) {
  expect_spheres_refused({
      {kDump.substr(0, kDump.find("4 2 1")), "in:16: the last frame ends after 1 of 2 atoms"},
      {kDump + "ITEM: TIMESTEP\n200\n", "the last frame is not complete"},
      {kDump + "ITEM: TIM", "is the file cut off?"},
      {replaced(kDump, "-1 3", "-1 3 0.5"), "without tilt"},
      {replaced(kDump, "zu", "q"), "no column gives the position along z"},
      {"ITEM: UNITS\nmicro\n" + kDump, "LAMMPS units 'micro'"},
  });
}

}  // namespace trundle
