// Spheres and contacts as recorders see them.
#pragma once

#include <functional>

#include "state/surface_contact.hpp"

namespace trundle {

struct SphereReport : SphereState {
  MaterialIndex material = 0;
  bool is_part = false;  ///< One of a clump's spheres, with the clump's id, mass and spin.
};

using SphereVisitor = std::function<void(const SphereReport&)>;

/// One point of contact. Its line runs from a sphere's or body's centre to the other's centre, across a
/// periodic face if need be, or to the place that it touches on a surface.
struct ContactReport {
  Vec3 start, end;
  Vec3 point;  ///< Where it acts.
  Vec3 force;  ///< On the side at `start`.
  Vec3 normal;
  std::uint64_t id, other_id;  ///< `other_id` counts surfaces from 1 if it is one.
  bool with_surface = false;
};

inline ContactReport report_of(std::uint64_t id, const Vec3& centre, const SurfaceContact& contact) {
  const Vec3 point = centre + contact.lever();
  return {centre, point, point, contact.total_force(), contact.normal, grain_id(id), contact.surface + 1,
          true};
}

/// Contacts that need not all be in this process at once. They are best read in order, and before the next
/// step.
struct ContactList {
  std::size_t size = 0;
  std::function<ContactReport(std::size_t)> at;
};

inline ContactList list_of(std::vector<ContactReport> reports) {
  return {reports.size(), [all = std::move(reports)](std::size_t i) { return all[i]; }};
}

}  // namespace trundle
