// What a checkpoint holds of each part of the Stepper, in order. Any change here is a new version of the
// format, except in the lists: those are only kept to repeat a run to the bit, and a change there takes a new
// heading.
#include <algorithm>

#include "solvers/steps/stepper.hpp"
#include "solvers/steps/stored_grains.hpp"

namespace trundle {

void Stepper::transfer(Archive& archive) {
  archive(clock_, surfaces_);
  surfaces_.set_time(clock_);
  archive(ledger_, power_, impacts_, grains_still_for_, skin_, control_, watchdog_, sources_, outlets_,
          balls_);
  archive.is_reading() ? grains_->restore(context(), archive) : grains_->save(archive);
  archive(ball_pairs_, walkers_);
  forces_.transfer(archive, clock_);

  if (!is_own_part(archive, "lists 1")) return skin_.use_up();
  balls_.transfer_lists(archive);
  walkers_.transfer_lists(archive);
  forces_.transfer_lists(archive);
  if (!grains_->transfer_lists(archive)) skin_.use_up();
}

void Clock::transfer(Archive& archive) {
  archive(tick_, step_, rate_, lag_, since_, count_, ticks_, ticks_since_, ticks_in_step_);
}

void Surfaces::transfer(Archive& archive) {
  for (Placement& placed : placed_) archive(placed.exists);
  archive(appeared_, passing_, next_change_);
}

void Skin::transfer(Archive& archive) { archive(diameter_, least_share_, width_, used_, closing_); }

void StepControl::transfer(Archive& archive) { archive(longest_, foresight_, held_for_); }

void Watchdog::transfer(Archive& archive) {
  archive(warnings_, at_start_, least_radius_, energy_floor_, longest_stride_, quickest_allowed_,
          warned_of_stride_, warned_of_contact_, warned_of_force_);
}

void Sources::transfer(Archive& archive) {
  for (State& state : states_) {
    archive(state.random.state, state.count, state.amount, state.next_radius, state.waiting, state.next_time,
            state.has_warned);
  }
  archive(next_time_);
}

void Outlets::transfer(Archive& archive) {
  for (OutletTally& tally : tallies_) archive(tally);
  archive(next_look_);
}

void ImpactLog::transfer(Archive& archive) {
  archive(t_touch_, approach_speed_, depth_, peak_depth_, peak_force_, curve_);
}

void transfer(Archive& archive, SurfacePlace& place) {
  archive(place.surface, place.shift, place.normal, place.depth, place.radius, place.offset, place.weight);
}

void transfer(Archive& archive, SurfaceContact& contact) {
  archive(static_cast<SurfacePlace&>(contact), contact.rate, contact.age, contact.lasting, contact.seated,
          contact.history);
  archive(contact.force.elastic, contact.force.normal, contact.force.lossy, contact.force.couple);
  archive(contact.limits.sliding, contact.limits.rolling, contact.limits.twisting, contact.limits.patch);
  archive(contact.rigid_force, contact.rigid_couple, contact.log);
}

void BodyImpacts::transfer(Archive& archive) {
  transfer_each(archive, visits_, [&](Visit& visit) { archive(visit.deepest, visit.is_impact, visit.log); });
}

void Balls::transfer(Archive& archive) {
  transfer_balls(archive, balls_);
  std::erase_if(states_, [&](const State& state) {
    return !std::ranges::binary_search(balls_, state.id, {}, &Ball::id);
  });
  for (std::size_t i = 0; i < size(); ++i) {
    State& state = states_[i];
    archive(state.load, state.next, state.surfaces.stored_contacts(), state.impacts, state.was_still,
            state.settled, state.rest_since);
    if (archive.is_reading() && state.body) *state.body = RigidBody(balls_[i]);
  }
}

void Balls::transfer_lists(Archive& archive) {
  for (State& state : states_) archive(state.surfaces.faces);
}

void BallPairs::transfer(Archive& archive) {
  std::vector<std::uint64_t> grain_ids;
  transfer_each(archive, pairs_, [&](Pair& pair) {
    archive(pair.ids, pair.with_grain, pair.is_plain, pair.depth, pair.history, pair.force, pair.log);
    transfer_each(archive, pair.points, [&](Point& point) {
      archive(point.offset, point.normal, point.depth, point.weight, point.radius, point.other_radius,
              point.history, point.force);
    });
    if (pair.with_grain) grain_ids.push_back(pair.ids.second);
  });
  if (!archive.is_reading()) return;

  const std::span<const Ball> balls = balls_.all();
  const auto index_of = [&](std::uint64_t id) {
    return static_cast<std::uint32_t>(std::ranges::lower_bound(balls, id, {}, &Ball::id) - balls.begin());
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

void Walkers::transfer(Archive& archive) {
  if (archive.is_reading()) restart();
  for (Walker& walker : walkers_)
    archive(walker.goal, walker.progress, walker.has_arrived, walker.facing, walker.pace);
  archive(arrivals_);
}

void RouteProgress::transfer(Archive& archive) { archive(next_); }

void Surroundings::transfer(Archive& archive) {
  archive(listed_at_, listed_time_);
  transfer_each(archive, lists_, [&](Lists& lists) { archive(lists.body, lists.bodies, lists.faces); });
}

void ForceStage::transfer(Archive& archive, const Clock& clock) {
  archive(springs_);
  if (!archive.is_reading()) return;
  restart();
  Ledger already_counted;
  review(clock, already_counted);
}

void ForceStage::transfer_lists(Archive& archive) {
  for (PairField& field : pair_fields_) field.transfer_lists(archive);
}

void Springs::transfer(Archive& archive) { archive(broken_); }

void PairField::transfer_lists(Archive& archive) { archive(points_at_listing_, list_); }

}  // namespace trundle
