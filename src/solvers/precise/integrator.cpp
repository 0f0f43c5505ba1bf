#include "solvers/precise/integrator.hpp"

#include <algorithm>
#include <boost/numeric/odeint/stepper/controlled_runge_kutta.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta_dopri5.hpp>
#include <cmath>

namespace trundle::precise {
namespace {

namespace odeint = boost::numeric::odeint;

// Steps grow at most fivefold, so from this one on they cannot leap over a contact that has just begun.
constexpr double kFirstStep = 1e-9;

bool all_finite(const Numbers& numbers) {
  return std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); });
}

}  // namespace

struct Integrator::Method {
  using Controlled = odeint::controlled_runge_kutta<odeint::runge_kutta_dopri5<Numbers>>;

  explicit Method(double tolerance) : controlled(Controlled::error_checker_type(tolerance, tolerance)) {}

  Controlled controlled;
};

Integrator::Integrator(Equations equations, double tolerance, Step& step)
    : equations_(std::move(equations)), tolerance_(tolerance), step_(step) {}
Integrator::~Integrator() = default;

void Integrator::restart(const Numbers& state) {
  // Odeint sizes its work space once.
  if (!method_ || state.size() != step_.end.state.size()) method_ = std::make_unique<Method>(tolerance_);
  step_.end = {0, state, Numbers(state.size())};
  equations_(step_.end.state, step_.end.rates, 0);
  step_.begin = step_.end;
  step_.length = 0;
  step_.next_length = kFirstStep;
}

bool Integrator::step(double longest) {
  std::swap(step_.begin, step_.end);
  const double shortest = std::max(1e-15 * step_.begin.time, 1e-30);
  step_.next_length = std::min(step_.next_length, std::max(longest, 10 * shortest));
  while (step_.next_length >= shortest) {
    // Rounded to what the clock can add, so that the state and its time belong together.
    const double tried = step_.next_length = (step_.begin.time + step_.next_length) - step_.begin.time;
    step_.end.time = step_.begin.time;
    const auto result =
        method_->controlled.try_step(std::ref(equations_), step_.begin.state, step_.begin.rates,
                                     step_.end.time, step_.end.state, step_.end.rates, step_.next_length);
    // Odeint takes an error that is not a number for a small one.
    if (!all_finite(step_.end.state) || !all_finite(step_.end.rates)) {
      step_.next_length = tried / 4;
    } else if (result == odeint::success) {
      step_.length = tried;
      return true;
    } else {
      step_.next_length = std::min(step_.next_length, 0.8 * tried);
    }
  }
  return false;
}

// Odeint keeps the stages of a step, which interpolation needs, to itself.
void Integrator::resume() {
  method_ = std::make_unique<Method>(tolerance_);
  if (step_.length == 0) return;
  Step::Knot end = step_.begin;
  double step = step_.length;
  method_->controlled.try_step(std::ref(equations_), step_.begin.state, step_.begin.rates, end.time,
                               end.state, end.rates, step);
}

void Integrator::interpolate(double time, Numbers& state) const {
  state = step_.end.state;
  if (time >= step_.end.time) return;
  method_->controlled.stepper().calc_state(time, state, step_.begin.state, step_.begin.rates,
                                           step_.begin.time, step_.end.state, step_.end.rates,
                                           step_.end.time);
}

}  // namespace trundle::precise
