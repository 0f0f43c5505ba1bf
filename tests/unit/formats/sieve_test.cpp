#include "io/formats/sieve_file.hpp"
#include "scratch.hpp"

namespace trundle {

using Sieves = Scratch;

TEST_F(Sieves, ALabelMayHoldANumber) {
  const SieveFile file = read_sieve_file(saved("Sieve\tOpening\tPassing\nNo 5\t4\t100\nNo 10\t2\t0\n"));
  EXPECT_EQ(file.rows.at(0).opening, 4);
}

TEST_F(Sieves, AUnitIsUsedOrRefused) {
  for (const std::string name : {"Opening (microns)", "Opening [um] (ASTM)"})
    EXPECT_EQ(read_sieve_file(saved(name + ",Passing\n75,0\n150,100\n"), 0.001).unit, 1e-6) << name;
  const Refusals cases{
      {"Sizes in um\nSand 7\n\nsize,passing\n75,0\n150,100\n", "in:1: 'Sizes in um' names a unit"},
      {"size [\xB5m],passing\n75,0\n150,100\n", "save the file as UTF-8"}};
  for (const auto& one : cases)
    EXPECT_TRUE(fails([&] { read_sieve_file(saved(one.first), 0.001); }, one.second)) << one.first;
}

}  // namespace trundle
