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

Integrator::Integrator(Equations equations, double tolerance)
    : equations_(std::move(equations)), tolerance_(tolerance) {}
Integrator::~Integrator() = default;

void Integrator::restart(const Numbers& state) {
  // Odeint sizes its work space once.
  if (state.size() != end_.state.size()) method_ = std::make_unique<Method>(tolerance_);
  end_ = {0, state, Numbers(state.size())};
  equations_(end_.state, end_.rates, 0);
  begin_ = end_;
  last_step_ = 0;
  next_step_ = kFirstStep;
}

bool Integrator::step(double longest) {
  std::swap(begin_, end_);
  const double shortest = std::max(1e-15 * begin_.time, 1e-30);
  next_step_ = std::min(next_step_, std::max(longest, 10 * shortest));
  while (next_step_ >= shortest) {
    // Rounded to what the clock can add, so that the state and its time belong together.
    const double tried = next_step_ = (begin_.time + next_step_) - begin_.time;
    end_.time = begin_.time;
    const auto result = method_->controlled.try_step(std::ref(equations_), begin_.state, begin_.rates,
                                                     end_.time, end_.state, end_.rates, next_step_);
    // Odeint takes an error that is not a number for a small one.
    if (!all_finite(end_.state) || !all_finite(end_.rates)) {
      next_step_ = tried / 4;
    } else if (result == odeint::success) {
      last_step_ = tried;
      return true;
    } else {
      next_step_ = std::min(next_step_, 0.8 * tried);
    }
  }
  return false;
}

// Odeint keeps the stages of a step, which interpolation needs, to itself.
void Integrator::repeat_last_step() {
  method_ = std::make_unique<Method>(tolerance_);
  if (last_step_ == 0) return;
  Knot end = begin_;
  double step = last_step_;
  method_->controlled.try_step(std::ref(equations_), begin_.state, begin_.rates, end.time, end.state,
                               end.rates, step);
}

void Integrator::interpolate(double time, Numbers& state) const {
  state = end_.state;
  if (time >= end_.time) return;
  method_->controlled.stepper().calc_state(time, state, begin_.state, begin_.rates, begin_.time, end_.state,
                                           end_.rates, end_.time);
}

}  // namespace trundle::precise
