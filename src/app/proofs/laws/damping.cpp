// The damping laws, by the restitution that they give.
#include "app/proofs/collision.hpp"
#include "app/proofs/law.hpp"
#include "core/math/bisect.hpp"

namespace trundle::proofs {
namespace {

struct Damping {
  const char* name;
  double (*obtained)(double asked);
  int order;

  [[nodiscard]] Keys keys(double asked) const { return {{"damping", name}, {"restitution", asked}}; }
};

double as_asked(double asked) { return asked; }

// The first integral of m d'' = -Fe (1 + D d' / v0), between touch and release, whatever Fe is.
double more_than_asked(double asked) {
  if (asked == 1) return 1;
  const double d = 1.5 * (1 - asked);
  return bisect(0, min(1.0, 1 / d), [&](double e) { return std::log((1 + d) / (1 - e * d)) > d * (1 + e); });
}

Evidence restitution(Lab& lab, const Damping& damping) {
  return equal(evenly({"restitution asked for"}, 0.1, 0.9, 9), {"restitution"}, 5e-4, [&](double asked) {
    const Collision collision{.contact = damping.keys(asked)};
    return Reading{collision.restitution(lab, collision.duration() / 4000), damping.obtained(asked)};
  });
}

// The error depends on where in a step the spheres touch and part, so it is averaged over that.
Evidence restitution_converges(Lab& lab, const Damping& damping) {
  constexpr int kDelays = 16;
  Collision collision{.spring = Spring::kLinear, .contact = damping.keys(0.5)};
  return converges(damping.order, collision.duration() / 100, {"mean error of the restitution"},
                   [&](double step) {
                     double sum = 0;
                     for (int i = 0; i < kDelays; ++i) {
                       collision.delay = (i + 0.5) / kDelays;
                       sum += abs(collision.restitution(lab, step) - damping.obtained(0.5));
                     }
                     return sum / kDelays;
                   });
}

Evidence is_scale_free(Lab& lab, const Damping& damping) {
  return equal(cases(24), {"restitution"}, 2e-3, [&](double index) {
    const Spring spring = std::fmod(index, 2) == 0 ? Spring::kHertz : Spring::kLinear;
    const Collision collision = Collision::random(lab, spring, damping.keys(0.6));
    return Reading{collision.restitution(lab, collision.duration() / 1000), damping.obtained(0.6)};
  });
}

Evidence at_the_ends(Lab& lab, const Damping& damping) {
  return equal({{"restitution asked for"}, {0, 0.01, 0.999, 1}}, {"restitution"}, 2e-4, [&](double asked) {
    const Collision collision{.contact = damping.keys(asked)};
    return Reading{collision.restitution(lab, collision.duration() / 4000),
                   damping.obtained(max(asked, 0.01))};
  });
}

Law damping_law(const Damping& damping, std::string closed_form) {
  return {std::string("damping-") + damping.name, shared(std::move(closed_form), restitution, damping),
          shared(damping.order == 1 ? "the restitution is first order in the step"
                                    : "the restitution is second order in the step",
                 restitution_converges, damping),
          shared("the restitution is the same for any size, speed and spring, and for balls and grains",
                 is_scale_free, damping),
          shared("a restitution of 1 loses nothing, and one of 0 runs as 0.01", at_the_ends, damping)};
}

}  // namespace

// A dashpot sees the velocity half a step late, which is an error of first order. Under Hunt and Crossley's
// law that only multiplies Fe by a function of depth, and so drops out of the restitution.
std::vector<Law> damping_laws() {
  const std::string exact = "the restitution is the one asked for";
  return {
      damping_law({"constant", as_asked, 1}, exact), damping_law({"classic", as_asked, 1}, exact),
      damping_law({"hunt-crossley", as_asked, 2}, exact),
      damping_law({"hunt-crossley-1975", more_than_asked, 2},
                  "the restitution e solves D (1 + e) = ln((1 + D) / (1 - e D)), with D = 1.5 (1 - asked)")};
}

}  // namespace trundle::proofs
