#include "collision/hull.hpp"

#include <libqhull_r/libqhull_r.h>

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <string>

namespace trundle {

std::vector<Vec3> hull_corners(const std::vector<Vec3>& points) {
  constexpr std::size_t kFewPoints = 16;
  if (points.size() <= kFewPoints) return points;
  std::vector<double> numbers;
  for (const Vec3& point : points) {
    const Vec3 offset = point - points[0];
    numbers.insert(numbers.end(), {offset.x, offset.y, offset.z});
  }
  const auto qhull = std::make_unique<qhT>();
  qh_zero(qhull.get(), stderr);
  // Joggling, from a fixed seed, also gets through points that all lie in one plane.
  std::string options = "qhull QJ Pp";
  const int fault = qh_new_qhull(qhull.get(), 3, static_cast<int>(points.size()), numbers.data(), False,
                                 options.data(), nullptr, stderr);
  std::vector<int> indices;
  for (const vertexT* vertex = qhull->vertex_list; fault == 0 && vertex->next != nullptr;
       vertex = vertex->next)
    indices.push_back(qh_pointid(qhull.get(), vertex->point));
  qh_freeqhull(qhull.get(), False);
  int blocks = 0, bytes = 0;
  qh_memfreeshort(qhull.get(), &blocks, &bytes);
  if (fault != 0) throw std::runtime_error("Qhull failed on a mesh, with code " + std::to_string(fault));
  std::ranges::sort(indices);
  std::vector<Vec3> corners(indices.size());
  std::ranges::transform(indices, corners.begin(), [&](int index) { return points[index]; });
  return corners;
}

}  // namespace trundle
