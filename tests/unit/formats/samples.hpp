// One small, valid file of each format.
#pragma once

#include <string>
#include <vector>

namespace trundle {

inline const std::string kTable = R"(Bed 7
id;x [mm];y [mm];z [mm];diameter [mm];material;fixed
1;1,5;2;3;0,5;"glass; soft";no
2;4;5;6;1;steel;1
)";

inline const std::string kData = R"(Two beads

2 atoms  # a comment
2 atom types
0 10 xlo xhi

Masses

1 1
2 1

Atoms # sphere

7 2 0.5 2500 1 2 3 0 -1 0
3 1 1 7800 4 5 6 0 0 0

Velocities

3 1 0 0 0 0 9
7 0 2 0 8 0 0
)";

inline const std::string kDump = R"(ITEM: TIMESTEP
0
ITEM: NUMBER OF ATOMS
1
ITEM: ATOMS id x y z
1 9 9 9
ITEM: TIMESTEP
100
ITEM: NUMBER OF ATOMS
2
ITEM: BOX BOUNDS pp pp ff
-1 3
0 10
0 10
ITEM: ATOMS id type xs y zu vx vy vz radius c_stress[1]
5 1 0.5 2 3 1 0 0 0.25 nan
4 2 1 5 6 0 2 0 0.5 0
)";

inline const std::string kTextStl = R"(solid a ramp
  facet normal 0 0 1
    outer loop
      vertex 0.1 0 0
      vertex 1 0 0
      vertex 0 1 1e-20
    endloop
  endfacet
endsolid a ramp
)";

/// Binary STL whose header starts as a text file would, with the given corners for its one triangle.
inline std::string binary_stl(const std::vector<float>& corners = {0.5, 0, 0, 1, 0, 0, 0, 1, 2}) {
  std::string bytes = "solid part";
  bytes.resize(80, ' ');
  bytes += std::string("\1\0\0\0", 4) + std::string(12, '\0');
  return bytes.append(reinterpret_cast<const char*>(corners.data()), 36) + std::string(2, '\0');
}

}  // namespace trundle
