// What a checkpoint holds of each part of the PreciseSolver, in order. Any change here is a new version of
// the format.
#include "solvers/precise/precise_solver.hpp"
#include "solvers/stored_values.hpp"

namespace trundle::precise {

void serialise(Archive& archive, Flow& flow) { archive(flow.dissipated, flow.work); }

void serialise(Archive& archive, FrictionMode& mode) { archive(mode.rolling, mode.twisting); }

void serialise(Archive& archive, Hold& hold) {
  archive(hold.point, hold.normal, hold.normal_rate, hold.inertia, hold.force, hold.couple,
          hold.rolling_limit, hold.twisting_limit, hold.rolling_demand);
}

void serialise(Archive& archive, Mover& mover) {
  archive(mover.place, mover.place_rate, mover.centre, mover.velocity, mover.spin, mover.rotation,
          mover.lever, mover.inertia, mover.mobility, mover.hold, mover.force, mover.torque,
          mover.surface_force, mover.acceleration, mover.spin_rate);
}

void serialise(Archive& archive, Pairing& pairing) {
  archive(pairing.kind, pairing.ball, pairing.other, pairing.part, pairing.ball_id, pairing.other_id);
}

void serialise(Archive& archive, Press& press) {
  archive(press.pairing, press.gap.depth, press.gap.closing_speed, press.gap.normal, press.radius,
          press.normal_force, press.force);
}

void serialise(Archive& archive, StatePoint& point) {
  archive(point.time, point.balls, point.presses, point.ledger, point.power);
}

void PreciseSolver::serialise(Archive& archive) {
  transfer_balls(archive, balls_);
  std::vector<std::uint64_t> warned(warned_of_jump_.begin(), warned_of_jump_.end());
  archive(warnings_, warned, dynamics_, trajectory_, journal_, now_);
  warned_of_jump_ = {warned.begin(), warned.end()};
}

void Dynamics::serialise(Archive& archive) { archive(contacts_, force_terms_, friction_modes_, jumps_); }

void Contacts::serialise(Archive& archive) {
  serialise_each(archive, closed_,
                 [&](Contact& contact) { archive(contact.pairing, contact.approach_speed); });
}

void ForceTerms::serialise(Archive& archive) {
  archive(broken_, next_switch_);
  connect();
  serialise_each(archive, acting_, [&](const AppliedForce*& force) {
    std::size_t index = archive.is_reading() ? 0 : force - forces_.applied.data();
    archive(index);
    archive.require(index < forces_.applied.size());
    force = &forces_.applied[index];
  });
}

void Trajectory::serialise(Archive& archive) {
  archive(origin_, behind_at_, ahead_at_, stride_, behind_, ahead_, near_, knows_ahead_, ends_in_event_,
          steps_, integrator_);
}

void Integrator::serialise(Archive& archive) {
  for (Knot* knot : {&begin_, &end_}) archive(knot->time, knot->state, knot->rates);
  archive(last_step_, next_step_);
  if (archive.is_reading()) repeat_last_step();
}

void Journal::serialise(Archive& archive) {
  serialise_each(archive, open_, [&](OpenImpact& open) {
    archive(open.impact, open.depth, open.force, open.curve, open.is_seat, open.goes_on);
  });
  serialise_each(archive, notes_, [&](BallNotes& notes) { archive(notes.rest_since, notes.friction); });
  archive(ended_, all_rest_);
}

void Peak::serialise(Archive& archive) {
  archive(earlier_.time, earlier_.value, last_.time, last_.value, known_, highest_);
}

}  // namespace trundle::precise
