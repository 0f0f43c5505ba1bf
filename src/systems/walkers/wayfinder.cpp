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

std::shared_ptr<const Charts::OutletSets> outlet_sets_of(const Model& model) {
  auto sets = std::make_shared<Charts::OutletSets>();
  for (const Gait& gait : model.gaits) {
    const auto* outlets = std::get_if<Gait::ToOutlets>(&gait.goal);
    if (outlets == nullptr) continue;
    std::vector<Bounds>& areas = (*sets)[outlets->indices];
    for (std::size_t i = areas.size(); i < outlets->indices.size(); ++i)
      areas.push_back(model.outlets[outlets->indices[i]].region.bounds());
  }
  return sets;
}

}  // namespace

Wayfinder::Wayfinder(const Model& model, std::shared_ptr<const Charts> known)
    : model_(model),
      charts_(known ? *known : Charts{outlet_sets_of(model)}),
      copy_(std::move(known)),
      areas_(model.gaits.size()),
      floors_of_gaits_(model.gaits.size()) {
  for (std::size_t k = 0; k < model.gaits.size(); ++k) {
    if (const auto* outlets = std::get_if<Gait::ToOutlets>(&model.gaits[k].goal))
      areas_[k] = charts_.outlet_sets->at(outlets->indices);
  }
}

const std::shared_ptr<const Charts>& Wayfinder::charts() {
  if (!copy_) copy_ = std::make_shared<const Charts>(charts_);
  return copy_;
}

void Wayfinder::use(std::span<const Landmark> landmarks, std::span<const Body> bodies) {
  bodies_ = bodies;
  if (std::ranges::equal(landmarks, charts_.landmarks)) return;
  charts_.landmarks.assign(landmarks.begin(), landmarks.end());
  charts_.floors.clear();
  copy_.reset();
  floors_of_gaits_.assign(model_.gaits.size(), {});
}

void Wayfinder::tidy() {
  for (auto& [key, floor] : charts_.floors) {
    if (std::erase_if(floor.ways, [](const auto& entry) { return !entry.second.is_in_use; }) > 0)
      copy_.reset();
    for (auto& [end, known] : floor.ways) known.is_in_use = false;
  }
}

Wayfinder::Floor& Wayfinder::floor_of(std::uint32_t gait, bool only_lasting) {
  Floor*& known = floors_of_gaits_[gait][only_lasting ? 1 : 0];
  if (known != nullptr) return *known;
  const Gait& own = model_.gaits[gait];
  const std::vector<Landmark>& landmarks = charts_.landmarks;
  const auto goal =
      std::ranges::find_if(landmarks, [&](const Landmark& mark) { return is_goal_of(own, mark); });
  const double radius = radius_class(own.largest_radius);
  const std::tuple key(radius, only_lasting && !std::ranges::all_of(landmarks, &Landmark::lasts),
                       goal - landmarks.begin());
  auto found = charts_.floors.find(key);
  if (found == charts_.floors.end()) {
    std::vector<Landmark> walls = landmarks;
    std::erase_if(
        walls, [&](const Landmark& mark) { return is_goal_of(own, mark) || (only_lasting && !mark.lasts); });
    auto plan = std::make_shared<const FloorPlan>(outline_of(model_, bodies_, walls, radius), radius);
    found = charts_.floors.emplace(key, Floor{std::move(plan)}).first;
    copy_.reset();
  }
  known = &found->second;
  return *known;
}

Destination Wayfinder::destination(std::uint32_t gait, std::uint32_t leg, const Vec3& goal) const {
  const Gait& own = model_.gaits[gait];
  if (leg < own.route.size()) return {{}, own.route[leg], 2 * own.largest_radius};
  return areas_[gait].empty() ? Destination{{}, goal, own.law.stand_off} : Destination{areas_[gait]};
}

const Ways& Wayfinder::ways_to(const Destination& destination, Floor& floor) {
  Floor::Known& known =
      floor.ways[{destination.areas.data(), destination.point.x, destination.point.y, destination.reach}];
  if (!known.ways) {
    if (!floor.roadmap) floor.roadmap = std::make_shared<const Roadmap>(*floor.plan);
    known.ways = std::make_shared<const Ways>(*floor.plan, *floor.roadmap, destination);
    copy_.reset();
  }
  known.is_in_use = true;
  return *known.ways;
}

std::optional<Way> Wayfinder::find(std::uint32_t gait, bool only_lasting, const Destination& destination,
                                   const Vec3& from, const Way& before, bool compares) {
  Floor& floor = floor_of(gait, only_lasting);
  const Way straight = destination.straight_from(from);
  if (destination.is_clear(*floor.plan, from, straight.point)) return straight;
  return ways_to(destination, floor).find(from, before, compares);
}

bool Wayfinder::can_ever_reach(std::uint32_t gait, const Destination& destination, const Vec3& from) {
  Floor& floor = floor_of(gait, true);
  return destination.is_clear(*floor.plan, from, destination.straight_from(from).point) ||
         ways_to(destination, floor).lead_from(from);
}

}  // namespace trundle::walking
