#include "solvers/precise/contacts.hpp"

#include "contact/surface_force.hpp"
#include "laws/evaluate.hpp"
#include "solvers/precise/mover.hpp"

namespace trundle::precise {
namespace {

Pairing::Key key_of(const Contact& contact) { return contact.pairing.key(); }

// The most that a ball's centre travels between two moments.
double travel(const Mover& from, const Mover& to, double time) {
  const auto larger = [](const Vec3& a, const Vec3& b) {
    return sqrt(max(length_squared(a), length_squared(b)));
  };
  return time * (larger(from.velocity, to.velocity) + time * larger(from.acceleration, to.acceleration));
}

void push(Mover& mover, const Vec3& force, const Vec3& arm) {
  mover.force += force;
  mover.torque += cross(arm, force);
}

}  // namespace

template <class Visit>
void Contacts::for_each_pairing(const Visit& visit) const {
  for (std::uint32_t i = 0; i < balls_.size(); ++i) {
    const Body& ball = balls_[i];
    for (std::uint32_t j = i + 1; j < balls_.size(); ++j) {
      const Body& other = balls_[j];
      if (ball.fixed && other.fixed) continue;
      if (ball.radius > 0 && other.radius > 0) visit(Pairing{Pairing::kBall, i, j, 0, ball.id, other.id});
      for (std::uint32_t k = 0; k < model_.forces.pairs.size(); ++k) {
        const PairForce& force = model_.forces.pairs[k];
        if (force.on.has(ball.id) && force.on.has(other.id))
          visit(Pairing{Pairing::kCutoff, i, j, k, ball.id, other.id});
      }
    }
    if (ball.fixed || ball.radius == 0) continue;
    for (std::uint32_t j = 0; j < model_.surfaces.size(); ++j) {
      if (&model_.surfaces[j] == holder_of(ball, model_)) continue;
      for (std::uint32_t face = 0, count = face_count(model_.surfaces[j].shape); face < count; ++face) {
        visit(Pairing{Pairing::kSurface, i, j, face, ball.id, j});
      }
    }
  }
}

const Contact* Contacts::find(const Pairing& pairing) const {
  const auto found = std::ranges::lower_bound(closed_, pairing.key(), {}, key_of);
  return found != closed_.end() && key_of(*found) == pairing.key() ? &*found : nullptr;
}

const PairLaw& Contacts::law_of(const Pairing& pairing) const {
  return model_.materials.pair(balls_[pairing.ball].material, pairing.kind == Pairing::kSurface
                                                                  ? model_.surfaces[pairing.other].material
                                                                  : balls_[pairing.other].material);
}

const std::string& Contacts::other_name(const Pairing& pairing) const {
  return pairing.kind == Pairing::kSurface ? model_.surfaces[pairing.other].name : balls_[pairing.other].name;
}

// The distance of the ball's centre at which the pairing closes.
double Contacts::reach(const Pairing& pairing) const {
  if (pairing.kind == Pairing::kCutoff) return model_.forces.pairs[pairing.part].cutoff;
  return balls_[pairing.ball].radius + (pairing.kind == Pairing::kBall ? balls_[pairing.other].radius : 0);
}

// The length over which its gap bends.
double Contacts::size(const Pairing& pairing) const {
  return pairing.kind == Pairing::kBall ? 2 * min(balls_[pairing.ball].radius, balls_[pairing.other].radius)
                                        : reach(pairing);
}

Gap Contacts::gap(const Pairing& pairing, const StatePoint& point) const {
  const Mover& ball = point.balls[pairing.ball];
  if (pairing.kind == Pairing::kSurface) {
    const Pose& pose = surfaces_.placed[pairing.other].pose;
    const Nearest nearest =
        nearest_on(model_.surfaces[pairing.other].shape, pairing.part, pose.to_local(ball.centre));
    const Vec3 normal = pose.direction_to_world(nearest.normal);
    return {reach(pairing) - nearest.distance, -dot(ball.velocity, normal), normal};
  }
  const Mover& other = point.balls[pairing.other];
  const double distance = length(ball.centre - other.centre);
  const Vec3 normal = distance > 0 ? (ball.centre - other.centre) / distance : Vec3{};
  return {reach(pairing) - distance, dot(other.velocity - ball.velocity, normal), normal};
}

double Contacts::least_clearance(const Pairing& pairing, const StatePoint& point) const {
  const Vec3& centre = point.balls[pairing.ball].centre;
  if (pairing.kind != Pairing::kSurface)
    return length(centre - point.balls[pairing.other].centre) - reach(pairing);
  const Surface& surface = model_.surfaces[pairing.other];
  return least_distance(surface.shape, pairing.part, surfaces_.placed[pairing.other].pose.to_local(centre)) -
         reach(pairing);
}

bool Contacts::list_near(const StatePoint& from, const StatePoint& to, std::vector<Pairing>& near) const {
  std::vector<double> travels(balls_.size());
  for (std::size_t i = 0; i < travels.size(); ++i)
    travels[i] = travel(from.balls[i], to.balls[i], to.time - from.time);
  near.clear();
  bool is_simple = true;
  for_each_pairing([&](const Pairing& pairing) {
    const double way =
        travels[pairing.ball] + (pairing.kind == Pairing::kSurface ? 0 : travels[pairing.other]);
    const double before = least_clearance(pairing, from);
    if (before > way) return;
    const double after = least_clearance(pairing, to);
    if (min(before, after) > 0 && before + after > way) return;
    near.push_back(pairing);
    if (way > 0.25 * size(pairing)) is_simple = false;
  });
  return is_simple;
}

bool Contacts::is_due(const Pairing& pairing, const StatePoint& point) const {
  const double depth = gap(pairing, point).depth;
  if (is_closed(pairing)) return depth < 0;
  // Things that lie exactly side by side must not meet and part with every rounding.
  return depth > 1e-14 * (length(point.balls[pairing.ball].centre) + balls_[pairing.ball].radius);
}

void Contacts::update(const StatePoint& point) {
  std::vector<Pairing> near;
  list_near(point, point, near);
  std::vector<Contact> closed;
  for (const Pairing& pairing : near) {
    const Contact* old = find(pairing);
    if ((old != nullptr) == is_due(pairing, point)) continue;
    closed.push_back({pairing, old != nullptr
                                   ? old->approach_speed
                                   : laws::raised_approach_speed(0.0, gap(pairing, point).closing_speed)});
  }
  std::ranges::sort(closed, {}, key_of);
  closed_ = std::move(closed);
}

void Contacts::add_force(const Contact& contact, const Gap& now, double shared, StatePoint& point) const {
  const Pairing& pairing = contact.pairing;
  const auto side = [&](std::size_t i) {
    const Mover& mover = point.balls[i];
    return laws::Side<double>{mover.velocity, mover.spin, balls_[i].radius,
                              felt_inverse_mass(balls_[i], mover, now.normal)};
  };
  const bool with_ball = pairing.kind == Pairing::kBall;
  const laws::Side<double> own = side(pairing.ball),
                           other = with_ball ? side(pairing.other) : laws::Side<double>{};
  // A trial step may reach beyond the release.
  const double depth = max(0.0, now.depth);
  laws::Touch<double> touch = laws::touch_of_spheres(own, other, now.normal, depth, 0.0);
  if (!with_ball) touch.radius = own.radius;
  touch.mass /= shared;

  const PairLaw& pair = law_of(pairing);
  laws::History<double> history{.approach_speed = contact.approach_speed};
  const auto force =
      laws::evaluate(pair.law, pair.features, touch, pair.spring(touch.radius, depth, touch.closing_speed),
                     {laws::FrictionKind::kNone, 0, 0, 0, 1}, history)
          .force;
  const Vec3 total = force.elastic * now.normal + force.lossy;

  push(point.balls[pairing.ball], total, -laws::arm(own.radius, depth) * now.normal);
  if (with_ball) {
    push(point.balls[pairing.other], -total, laws::arm(other.radius, depth) * now.normal);
  } else {
    point.balls[pairing.ball].surface_force += total;
  }
  point.power.dissipated -= dot(force.lossy, touch.slip - touch.closing_speed * now.normal);
  point.presses.push_back({pairing, now, touch.radius, force.normal, total});
}

// The ball is taken as larger by a margin, which keeps the faces that it is just leaving.
void Contacts::add_forces_across_seams(std::span<const Contact> of_ball, StatePoint& point) const {
  const std::size_t ball = of_ball[0].pairing.ball;
  std::vector<Face> faces;
  double margin = 0;
  for (const Contact& contact : of_ball) {
    faces.push_back({contact.pairing.other, contact.pairing.part, {}});
    margin = max(margin, 1e-12 * balls_[ball].radius - gap(contact.pairing, point).depth);
  }
  Manifold manifold;
  collide(point.balls[ball].centre, balls_[ball].radius + margin, surfaces_.set_of(faces), manifold);
  std::vector<SurfaceContact> shares(manifold.size());
  for (std::size_t k = 0; k < shares.size(); ++k) {
    shares[k].move_to(manifold[k], faces[manifold[k].face]);
    shares[k].inverse_mass = 1;
  }
  share_mass(std::span(shares));
  for (std::size_t k = 0; k < shares.size(); ++k) {
    const Contact& contact = of_ball[manifold[k].face];
    Gap now = gap(contact.pairing, point);
    now.depth = min(now.depth, manifold[k].depth);
    add_force(contact, now, shares[k].inverse_mass, point);
  }
}

void Contacts::add_forces(StatePoint& point) const {
  point.presses.clear();
  for (auto first = closed_.begin(), last = first; first != closed_.end(); first = last) {
    const Pairing& pairing = first->pairing;
    last = std::find_if(first + 1, closed_.end(), [&](const Contact& next) {
      return pairing.kind != Pairing::kSurface || next.pairing.kind != pairing.kind ||
             next.pairing.ball != pairing.ball;
    });
    if (last - first > 1) {
      add_forces_across_seams({first, last}, point);
    } else if (pairing.kind != Pairing::kCutoff) {
      add_force(*first, gap(pairing, point), 1, point);
    }
  }
}

}  // namespace trundle::precise
