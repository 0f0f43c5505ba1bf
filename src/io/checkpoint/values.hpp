// How checkpoints store the values of a State, field by field. A change here is a new version of each part
// that holds the value, and format_1.cpp then needs the old form.
#pragma once

#include "state/serialise.hpp"
#include "state/state.hpp"

namespace trundle {

inline void serialise(Archive& archive, ImpactPoint& point) { archive(point.t, point.depth, point.force); }
inline void serialise(Archive& archive, ImpactCurve& curve) { archive(curve.points, curve.spacing); }
inline void serialise(Archive& archive, Tally& tally) { archive(tally.count, tally.mass); }
inline void serialise(Archive& archive, Skin& skin) {
  archive(skin.diameter, skin.least_share, skin.width, skin.used, skin.last_closing);
}

inline void serialise(Archive& archive, Impact& impact) {
  archive(impact.t_touch, impact.t_release, impact.a, impact.b, impact.approach_speed,
          impact.separation_speed, impact.peak_depth, impact.peak_force, impact.curve);
}

inline void serialise(Archive& archive, ImpactLog& log) {
  archive(log.t_touch, log.approach_speed, log.last_depth, log.peak_depth, log.peak_force, log.curve);
}

inline void serialise(Archive& archive, SurfaceVisit& visit) {
  archive(visit.deepest, visit.is_impact, visit.log);
}

inline void serialise(Archive& archive, BodyPair::Point& point) {
  archive(point.offset, point.normal, point.depth, point.weight, point.radius, point.other_radius,
          point.history, point.force);
}

inline void serialise(Archive& archive, BodyPair& pair) {
  archive(pair.ids, pair.with_particle, pair.is_plain, pair.depth, pair.history, pair.force, pair.log,
          pair.points);
}

inline void serialise(Archive& archive, Baseline& baseline) {
  Totals& totals = baseline.totals;
  archive(totals.spheres, totals.contacts, totals.kinetic, totals.potential, totals.elastic,
          totals.dissipated, totals.work);
  archive(baseline.least_radius, baseline.energy_floor, baseline.longest_stride, baseline.quickest_allowed,
          baseline.warned_of_stride, baseline.warned_of_contact, baseline.warned_of_force);
}

/// Keeps the scene's bodies that have these ids.
inline void keep_bodies(const Archive& archive, std::span<const std::uint64_t> ids,
                        std::vector<Body>& bodies) {
  std::erase_if(bodies, [&](const Body& body) { return !std::ranges::binary_search(ids, body.id); });
  archive.require(std::ranges::equal(bodies, ids, {}, &Body::id));
}

inline void serialise_motion(Archive& archive, Body& body) {
  archive(body.position, body.velocity, body.spin, body.rotation);
  if (body.rail) archive(body.rail->rest);
}

namespace precise {

inline void serialise(Archive& archive, FrictionMode& mode) { archive(mode.rolling, mode.twisting); }
inline void serialise(Archive& archive, Step::Knot& knot) { archive(knot.time, knot.state, knot.rates); }
inline void serialise(Archive& archive, Step& step) {
  archive(step.begin, step.end, step.length, step.next_length);
}

inline void serialise(Archive& archive, Hold& hold) {
  archive(hold.point, hold.normal, hold.normal_rate, hold.inertia, hold.force, hold.couple,
          hold.rolling_limit, hold.twisting_limit, hold.rolling_demand);
}

inline void serialise(Archive& archive, Mover& mover) {
  archive(mover.place, mover.place_rate, mover.centre, mover.velocity, mover.spin, mover.rotation,
          mover.lever, mover.inertia, mover.mobility, mover.hold, mover.force, mover.torque,
          mover.surface_force, mover.acceleration, mover.spin_rate);
}

inline void serialise(Archive& archive, Pairing& pairing) {
  archive(pairing.kind, pairing.ball, pairing.other, pairing.part, pairing.ball_id, pairing.other_id);
}

inline void serialise(Archive& archive, Contact& contact) {
  archive(contact.pairing, contact.approach_speed);
}

inline void serialise(Archive& archive, Press& press) {
  archive(press.pairing, press.gap.depth, press.gap.closing_speed, press.gap.normal, press.radius,
          press.normal_force, press.force);
}

inline void serialise(Archive& archive, StatePoint& point) {
  archive(point.time, point.balls, point.presses, point.ledger, point.power);
}

inline void serialise(Archive& archive, Stride& stride) {
  archive(stride.origin, stride.behind_at, stride.ahead_at, stride.length, stride.behind, stride.ahead,
          stride.near, stride.knows_ahead, stride.ends_in_event, stride.steps);
}

inline void serialise(Archive& archive, Peak& peak) {
  archive(peak.earlier.time, peak.earlier.value, peak.last.time, peak.last.value, peak.known, peak.top);
}
inline void serialise(Archive& archive, Notes::OfBall& notes) { archive(notes.rest_since, notes.friction); }
inline void serialise(Archive& archive, Notes::OpenImpact& open) {
  archive(open.impact, open.depth, open.force, open.curve, open.is_seat, open.goes_on);
}

}  // namespace precise

}  // namespace trundle
