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
      {replaced(kData, "Two beads", "timestep = 0, units = metal"),
       "in:1: the file is in the LAMMPS units 'metal'"},
      {replaced(kData, "# sphere", "# peri"), "the atom_style is peri"},
      {replaced(kData, "# sphere", "# hybrid sphere dipole"), "the atom_style is hybrid"},
      {replaced(replaced(replaced(kData, "# sphere", ""), "0.5 2500", "2 0.4"), "7800", "0.8"),
       "looks like the atom_style full"},
      {replaced(kData, "xhi", "xhi\n0 0.5 0 xy xz yz"), "in:6: the box is tilted"},
      {replaced(kData, "xhi", "xhi\n1 5 0 bvec"), "in:6: the box is tilted"},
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
      {"ITEM: UNITS\nreal\n" + kDump, "LAMMPS units 'real'"},
      {replaced(replaced(kDump, "-1 3", "-1 3 0.5"), "xs", "x"), "in:12: the box is tilted"},
      {replaced(kDump, "c_stress[1]", "shapex"), "only spheres"},
  });
}

TEST_F(Lammps, ABoxMayHaveZeroTilt) {
  EXPECT_EQ(spheres(replaced(kData, "xhi", "xhi\n0 0.0 -0 xy xz yz")).count, 2);
  const std::string box = "pp pp ff\n-1 3\n0 10\n0 10";
  for (const char* other :
       {"xy xz yz pp pp ff\n-1 3 0\n0 10 0\n0 10 0", "abc origin pp pp ff\n4 0 0 -1\n0 10 0 0\n0 0 10 0"})
    EXPECT_EQ(spheres(replaced(kDump, box, other)).position, spheres(kDump).position) << other;
}

TEST_F(Lammps, TypesMayHaveLabels) {
  const std::string labelled = replaced(kData, "Masses\n\n1 1\n2 1",
                                        "Atom Type Labels\n\n1 steel\n2 Glass\n\nMasses\n\nsteel 1\nGlass 1");
  EXPECT_EQ(spheres(replaced(labelled, "7 2 0.5", "7 Glass 0.5")).type, (std::vector{2, 1}));
  const SphereFile dump = spheres(replaced(replaced(kDump, "5 1 0.5", "5 steel 0.5"), "4 2 1", "4 Glass 1"));
  EXPECT_EQ(dump.position, spheres(kDump).position);
  EXPECT_TRUE(dump.type.empty());
}

TEST_F(Lammps, AStyleGivesAllUnits) {
  const std::string dump =
      "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n1\nITEM: ATOMS x y z vx vy vz omegax omegay omegaz radius "
      "mass\n"
      "1 0 0 2 0 0 3 0 0 1 10\n";
  for (const SphereFile& cgs : {spheres(dump, 0.01), spheres("ITEM: UNITS\ncgs\n" + dump)}) {
    EXPECT_EQ(cgs.radius[0], 0.01);
    EXPECT_EQ(cgs.mass[0], 0.01);
    EXPECT_EQ(cgs.velocity[0].x, 0.02);
  }
  const SphereFile micro = spheres("ITEM: UNITS\nmicro\n" + dump);
  EXPECT_DOUBLE_EQ(micro.velocity[0].x, 2);
  EXPECT_DOUBLE_EQ(micro.spin[0].x, 3e6);
  EXPECT_DOUBLE_EQ(micro.mass[0], 1e-14);
  const std::string data = replaced(replaced(kData, "2500", "2.5"), "7800", "7.8");
  EXPECT_EQ(spheres(data, 0.01).density[0], 2500);
  EXPECT_EQ(spheres(replaced(data, "a comment", "units cgs")).density[0], 2500);
  EXPECT_EQ(spheres(replaced(kData, "Two beads", "units = si"), 0.01).density[0], 2500);
  EXPECT_TRUE(fails([&] { spheres(kData, 0.01); }, "in:14: lengths in cm suggest the units cgs"));
  EXPECT_TRUE(fails([&] { spheres(dump, 1e-6); }, "is in doubt"));
  EXPECT_TRUE(fails([&] { spheres("ITEM: UNITS\ncgs\n" + dump, 0.001); }, "contradicts"));
}

}  // namespace trundle
