// What a checkpoint holds of each part of the Stepper, in order. Any change here is a new version of the
// format, except in the lists: those are only kept to repeat a run to the bit, and a change there takes a new
// heading.
#include <algorithm>

#include "solvers/steps/stepper.hpp"
#include "solvers/steps/stored_grains.hpp"

namespace trundle {

void Stepper::serialise(Archive& archive) {
  archive(clock_, surfaces_);
  surfaces_.set_time(clock_);
  archive(ledger_, power_, impacts_, grains_still_for_, skin_, control_, watchdog_, sources_, outlets_,
          balls_);
  archive.is_reading() ? grains_->restore(context(), archive) : grains_->save(archive);
  archive(ball_pairs_, walkers_);
  forces_.serialise(archive, clock_);

  if (!is_own_part(archive, "lists 1")) return skin_.use_up();
  balls_.serialise_lists(archive);
  walkers_.serialise_lists(archive);
  forces_.serialise_lists(archive);
  if (!grains_->serialise_lists(archive)) skin_.use_up();
}

void Clock::serialise(Archive& archive) {
  archive(tick_, step_, rate_, lag_, since_, count_, ticks_, ticks_since_, ticks_in_step_);
}

void Surfaces::serialise(Archive& archive) {
  for (SurfaceBody& placed : placed_) archive(placed.exists);
  archive(appeared_, passing_, next_change_);
}

void Skin::serialise(Archive& archive) { archive(diameter_, least_share_, width_, used_, closing_); }

void StepControl::serialise(Archive& archive) { archive(longest_, foresight_, held_for_); }

void Watchdog::serialise(Archive& archive) {
  archive(warnings_, at_start_, least_radius_, energy_floor_, longest_stride_, quickest_allowed_,
          warned_of_stride_, warned_of_contact_, warned_of_force_);
}

void Sources::serialise(Archive& archive) {
  for (State& state : states_) {
    archive(state.random.state, state.count, state.amount, state.next_radius, state.waiting, state.next_time,
            state.has_warned);
  }
  archive(next_time_);
}

void Outlets::serialise(Archive& archive) {
  for (OutletTally& tally : tallies_) archive(tally);
  archive(next_look_);
}

void ImpactLog::serialise(Archive& archive) {
  archive(t_touch_, approach_speed_, depth_, peak_depth_, peak_force_, curve_);
}

void serialise(Archive& archive, SurfacePlace& place) {
  archive(place.surface, place.shift, place.normal, place.depth, place.radius, place.offset, place.weight);
}

void serialise(Archive& archive, LoggedContact& contact) {
  archive(static_cast<SurfacePlace&>(contact), contact.rate, contact.age, contact.persistent, contact.seated,
          contact.history);
  archive(contact.force.elastic, contact.force.normal, contact.force.lossy, contact.force.couple);
  archive(contact.limits.sliding, contact.limits.rolling, contact.limits.twisting, contact.limits.patch);
  archive(contact.rigid_force, contact.rigid_couple, contact.log);
}

void BodyImpacts::serialise(Archive& archive) {
  serialise_each(archive, visits_, [&](Visit& visit) { archive(visit.deepest, visit.is_impact, visit.log); });
}

void Balls::serialise(Archive& archive) {
  transfer_balls(archive, balls_);
  std::erase_if(states_, [&](const State& state) {
    return !std::ranges::binary_search(balls_, state.id, {}, &Body::id);
  });
  for (std::size_t i = 0; i < size(); ++i) {
    State& state = states_[i];
    archive(state.load, state.next, state.surfaces.stored_contacts(), state.impacts, state.was_still,
            state.settled, state.rest_since);
    if (archive.is_reading() && state.body) *state.body = RigidBody(balls_[i]);
  }
}

void Balls::serialise_lists(Archive& archive) {
  for (State& state : states_) archive(state.surfaces.faces);
}

void BallPairs::serialise(Archive& archive) {
  std::vector<std::uint64_t> grain_ids;
  serialise_each(archive, pairs_, [&](Pair& pair) {
    archive(pair.ids, pair.with_grain, pair.is_plain, pair.depth, pair.history, pair.force, pair.log);
    serialise_each(archive, pair.points, [&](Point& point) {
      archive(point.offset, point.normal, point.depth, point.weight, point.radius, point.other_radius,
              point.history, point.force);
    });
    if (pair.with_grain) grain_ids.push_back(pair.ids.second);
  });
  if (!archive.is_reading()) return;

  const std::span<const Body> balls = balls_.all();
  const auto index_of = [&](std::uint64_t id) {
    return static_cast<std::uint32_t>(std::ranges::lower_bound(balls, id, {}, &Body::id) - balls.begin());
  };
  const std::vector<std::uint32_t> at_hand = grains_.take_in_hand(grain_ids);
  auto grain = at_hand.begin();
  for (Pair& pair : pairs_) {
    pair.ball = index_of(pair.ids.first);
    pair.other = pair.with_grain ? *grain++ : index_of(pair.ids.second);
    archive.require(pair.ball < balls.size() &&
                    pair.other < (pair.with_grain ? grains_.at_hand().size() : balls.size()));
  }
}

void Walkers::serialise(Archive& archive) {
  if (archive.is_reading()) restart();
  for (Walker& walker : walkers_)
    archive(walker.goal, walker.progress, walker.has_arrived, walker.facing, walker.pace);
  archive(arrivals_);
}

void RouteProgress::serialise(Archive& archive) { archive(next_); }

void Surroundings::serialise(Archive& archive) {
  archive(listed_at_, listed_time_);
  serialise_each(archive, lists_, [&](Lists& lists) { archive(lists.body, lists.bodies, lists.faces); });
}

void ForceStage::serialise(Archive& archive, const Clock& clock) {
  archive(springs_);
  if (!archive.is_reading()) return;
  restart();
  Ledger already_counted;
  review(clock, already_counted);
}

void ForceStage::serialise_lists(Archive& archive) {
  for (PairField& field : pair_fields_) field.serialise_lists(archive);
}

void Springs::serialise(Archive& archive) { archive(broken_); }

void PairField::serialise_lists(Archive& archive) { archive(points_at_listing_, list_); }

}  // namespace trundle
