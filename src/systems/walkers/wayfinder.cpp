#include "systems/walkers/wayfinder.hpp"

namespace trundle::walking {
namespace {

// Rounded up by at most 2 %, so that walkers of about one size share a floor plan.
double radius_class(double radius) {
  constexpr double kUsual = 0.2, kClassesInOctave = 32;
  return kUsual *
         std::exp2(std::ceil(kClassesInOctave * std::log2(radius / kUsual) - 1e-9) / kClassesInOctave);
}

bool is_goal_of(const Gait& gait, const Landmark& mark) {
  if (const auto* body = std::get_if<Gait::ToBody>(&gait.goal)) return mark.is_body && mark.which == body->id;
  const auto* surface = std::get_if<Gait::ToSurface>(&gait.goal);
  return surface != nullptr && !mark.is_body && mark.which == surface->index;
}

}  // namespace

Wayfinder::Wayfinder(const Model& model)
    : model_(model), areas_(model.gaits.size()), floors_of_gaits_(model.gaits.size()) {
  for (std::size_t k = 0; k < model.gaits.size(); ++k) {
    const auto* outlets = std::get_if<Gait::ToOutlets>(&model.gaits[k].goal);
    if (outlets == nullptr) continue;
    std::vector<Bounds>& areas = outlet_sets_[outlets->indices];
    for (std::size_t i = areas.size(); i < outlets->indices.size(); ++i)
      areas.push_back(model.outlets[outlets->indices[i]].region.bounds());
    areas_[k] = areas;
  }
}

void Wayfinder::use(std::span<const Landmark> landmarks, std::span<const Body> bodies) {
  bodies_ = bodies;
  if (std::ranges::equal(landmarks, landmarks_)) return;
  landmarks_.assign(landmarks.begin(), landmarks.end());
  floors_.clear();
  floors_of_gaits_.assign(model_.gaits.size(), {});
}

void Wayfinder::tidy() {
  for (auto& [key, floor] : floors_) {
    std::erase_if(floor.ways, [](const auto& entry) { return !entry.second.second; });
    for (auto& [end, ways] : floor.ways) ways.second = false;
  }
}

Wayfinder::Floor& Wayfinder::floor_of(std::uint32_t gait, bool only_lasting) {
  Floor*& known = floors_of_gaits_[gait][only_lasting ? 1 : 0];
  if (known != nullptr) return *known;
  const Gait& own = model_.gaits[gait];
  const auto goal =
      std::ranges::find_if(landmarks_, [&](const Landmark& mark) { return is_goal_of(own, mark); });
  const double radius = radius_class(own.largest_radius);
  const std::tuple key(radius, only_lasting && !std::ranges::all_of(landmarks_, &Landmark::lasts),
                       goal - landmarks_.begin());
  auto found = floors_.find(key);
  if (found == floors_.end()) {
    std::vector<Landmark> walls = landmarks_;
    std::erase_if(
        walls, [&](const Landmark& mark) { return is_goal_of(own, mark) || (only_lasting && !mark.lasts); });
    found = floors_.emplace(key, Floor{{outline_of(model_, bodies_, walls, radius), radius}}).first;
  }
  known = &found->second;
  return *known;
}

Destination Wayfinder::destination(std::uint32_t gait, std::uint32_t leg, const Vec3& goal) const {
  const Gait& own = model_.gaits[gait];
  if (leg < own.route.size()) return {{}, own.route[leg], 2 * own.largest_radius};
  return areas_[gait].empty() ? Destination{{}, goal, own.law.stand_off} : Destination{areas_[gait]};
}

std::optional<Way> Wayfinder::find(std::uint32_t gait, bool only_lasting, const Destination& destination,
                                   const Vec3& from, const Way& before, bool compares) {
  Floor& floor = floor_of(gait, only_lasting);
  if (const Way straight = destination.straight_from(from);
      destination.is_clear(floor.plan, from, straight.point))
    return straight;
  if (!floor.roadmap) floor.roadmap.emplace(floor.plan);
  const std::tuple key(destination.areas.data(), destination.point.x, destination.point.y, destination.reach);
  auto found = floor.ways.find(key);
  if (found == floor.ways.end())
    found = floor.ways.emplace(key, std::pair(Ways(floor.plan, *floor.roadmap, destination), true)).first;
  found->second.second = true;
  return found->second.first.find(from, before, compares);
}

}  // namespace trundle::walking
