#include <fmt/format.h>

#include <algorithm>

#include "io/sdf/links.hpp"

namespace trundle::sdf {
namespace {

// Such a link only stands between two joints, or marks a place.
void lend_mass(Link& link, const std::set<const Link*>& massless, const JointGraph& graph, Report& report) {
  constexpr double kShare = 1e-3;
  const Link* lender = nullptr;
  const auto consider = [&](const Link* other) {
    if (moves(other) && !massless.contains(other) &&
        (lender == nullptr || other->inertial.mass < lender->inertial.mass))
      lender = other;
  };
  for (const Joint* joint : graph.at(&link)) consider(joint->other_end(&link));
  if (lender == nullptr) std::ranges::for_each(graph.side_of(&link), consider);
  if (lender == nullptr) return;
  link.inertial.mass = kShare * lender->inertial.mass;
  link.inertial.inertia = diagonal(kShare * trace(lender->inertial.inertia) / 3);
  if (link.frame->kind == Frame::Kind::kLink) {
    report.warn(link.frame->element,
                "a link without mass or shape gets 1/1000 of the mass and inertia of its lightest neighbour");
  }
}

void mend_inertia(Link& link, Report& report) {
  constexpr double kRounding = 1e-9, kLeastShare = 1e-4, kPointRadius = 0.01;
  Inertial& inertial = link.inertial;
  const auto moments = eigenvalues(inertial.inertia);
  // Two equal moments are found to half the digits only, so the determinant has the last word.
  const bool is_upright = moments[2] > 0 && moments[0] > -1e-6 * moments[2];
  if (is_upright && moments[0] > kRounding * moments[2] && determinant(inertial.inertia) > 0) return;
  const Element source = inertial.element["inertia"];
  if (is_upright) {
    inertial.inertia = inertial.inertia + diagonal(kLeastShare * moments[2]);
    return report.warn(source,
                       "a principal moment of inertia is 0, so 1/10000 of the largest is added to each");
  }
  const Inertial even = inertial_of_collisions(inertial.element, link.collisions);
  if (even.mass > 0) {
    inertial.inertia = (inertial.mass / even.mass) * even.inertia;
    return report.warn(source, "no body has this inertia, so the link gets that of its collisions");
  }
  double radius = kPointRadius;
  for (const Collision& collision : link.collisions) {
    if (!collision.is_ground()) radius = max(radius, part_of(collision).radius);
  }
  inertial.inertia = diagonal(0.4 * inertial.mass * square(radius));
  if (!link.is_point()) {
    report.warn(
        source,
        fmt::format("no body has this inertia, so the link gets that of a ball of radius {:.2g} m", radius));
  }
}

}  // namespace

void complete_inertials(Links& links, Report& report) {
  const JointGraph graph(links.joints);
  std::set<const Link*> massless;
  for (Link& link : links.all) {
    if (link.is_static) continue;
    link.is_jointed = !graph.at(&link).empty();
    if (link.inertial.mass > 0) {
      mend_inertia(link, report);
    } else {
      massless.insert(&link);
    }
  }
  for (Link& link : links.all) {
    if (!massless.contains(&link)) continue;
    if (link.inertial.mass == 0 && link.collisions.empty()) lend_mass(link, massless, graph, report);
    if (!(link.inertial.mass > 0))
      link.reject(report, link.inertial.element["mass"],
                  "a moving link needs an <inertial> with a <mass> above 0");
  }
}

}  // namespace trundle::sdf
