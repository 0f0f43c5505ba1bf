#include "backends/mpi/mpi_backend.hpp"

#include <fmt/format.h>

#include <csignal>
#include <numeric>
#include <utility>

#include "backends/mpi/orders.hpp"
#include "trundle/errors.hpp"

namespace trundle::mpi {
namespace {

// Space is cut anew when the busiest rank has this much more work than the mean, and enough lists have been
// made since the last time to pay for it.
struct Trigger {
  double imbalance;
  std::uint64_t lists;
};
constexpr std::array<Trigger, 2> kTriggers{{{1.05, 16}, {1.25, 2}}};

/// Items that are numbered rank by rank, of which rank 0 has one page at a time.
template <class T>
class Pages {
 public:
  void count(std::span<const std::size_t> of_ranks) {
    starts_.resize(of_ranks.size() + 1);
    std::partial_sum(of_ranks.begin(), of_ranks.end(), starts_.begin() + 1);
    forget();
  }
  void forget() { page_.clear(); }
  [[nodiscard]] std::size_t size() const { return starts_.back(); }

  /// `fetch(rank, first, count)` gives some of a rank's items.
  template <class Fetch>
  const T& at(std::size_t index, const Fetch& fetch) {
    constexpr std::size_t kLength = 8192;
    if (index - first_ >= page_.size()) {
      const auto next = std::upper_bound(starts_.begin(), starts_.end(), index);
      page_ = fetch(static_cast<int>(next - starts_.begin()) - 1, index - next[-1],
                    std::min(kLength, *next - index));
      first_ = index;
    }
    return page_[index - first_];
  }

 private:
  std::vector<std::size_t> starts_{0};
  std::vector<T> page_;
  std::size_t first_ = 0;
};

/// The grains of all ranks, as the Stepper on rank 0 sees them.
class MpiBackend final : public ParticleBackend {
 public:
  MpiBackend(Team& team, Standing& standing, const Model& model, State& state, const Workers& workers)
      : team_(team),
        standing_(standing),
        state_(state),
        share_(team, model, std::exchange(state.particles, {}), workers) {
    standing_.are_busy = false;
    note(order<&Share::holdings>());
  }

  [[nodiscard]] std::size_t size() const override { return size_; }
  [[nodiscard]] ParticleSurvey survey() const override { return order<&Share::survey>(); }

  Speeds move(Ledger& ledger) override {
    const Share::Moved moved = order<&Share::move>();
    ledger.add(moved.ledger);
    at_hand_ = columns_of(moved.at_hand);
    standing_.is_interrupted = moved.is_interrupted;
    return moved.speeds;
  }

  void rebuild_neighbours(double skin, Ledger& ledger) override {
    const bool rebalances = std::ranges::any_of(kTriggers, [&](const Trigger& trigger) {
      return imbalance_ > trigger.imbalance && lists_since_balancing_ >= trigger.lists;
    });
    Share::Rebuilt rebuilt = order<&Share::rebuild_neighbours>(mpi::pack(state_.surfaces), skin, rebalances);
    ledger.add(rebuilt.ledger);
    lists_since_balancing_ = rebalances ? 0 : lists_since_balancing_ + 1;
    balancings_ += rebalances ? 1 : 0;
    std::uint64_t work = 0, most = 0;
    for (const Holding& holding : rebuilt.holdings) {
      work += holding.work;
      most = std::max(most, holding.work);
      crossings_ += lists_ > 0 ? holding.arrivals : 0;
    }
    ++lists_;
    imbalance_ = work > 0 ? static_cast<double>(most * team_.size()) / static_cast<double>(work) : 1;
    at_hand_ = {};
    note(rebuilt.holdings);
  }

  StiffnessRate add_contact_forces() override {
    touched_ = order<&Share::add_forces>(coupling_forces_);
    coupling_forces_.clear();
    return touched_.stiffness_rate;
  }

  // `add_contact_forces` has done the work, which saves a round of messages.
  double solve_velocities(Ledger& power) override {
    if (!touched_.error.empty()) throw RunError(touched_.error);
    power.add(touched_.power);
    return touched_.quickest_formula;
  }

  [[nodiscard]] ServoLoad servo_load(std::uint32_t surface, const Vec3& axis) const override {
    return order<&Share::servo_load>(surface, axis);
  }

  std::vector<Encounter> find_near(std::span<const Body> balls, double skin) override {
    if (balls.empty() || size_ == 0) return {};
    std::vector<Quad<double>> shapes;
    for (const Body& ball : balls) shapes.push_back({ball.position, ball.radius});
    std::vector<Share::Near> near = order<&Share::find_near>(shapes, skin);
    std::sort(near.begin(), near.end(), [](const Share::Near& a, const Share::Near& b) {
      return std::pair(a.ball, a.grain) < std::pair(b.ball, b.grain);
    });
    std::vector<std::uint64_t> ids(near.size());
    std::ranges::transform(near, ids.begin(), &Share::Near::grain);
    std::vector<Encounter> encounters;
    for (const std::uint32_t grain : take_in_hand(ids))
      encounters.push_back({near[encounters.size()].ball, grain});
    return encounters;
  }

  std::vector<std::uint32_t> take_in_hand(std::span<const std::uint64_t> ids) override {
    std::vector<std::uint64_t> wanted(ids.begin(), ids.end());
    std::sort(wanted.begin(), wanted.end());
    if (!ids.empty()) at_hand_ = columns_of(order<&Share::take_in_hand>(wanted));
    std::vector<std::uint32_t> indices;
    for (const std::uint64_t id : ids) {
      const auto found = std::lower_bound(at_hand_.id.begin(), at_hand_.id.end(), id);
      indices.push_back(found != at_hand_.id.end() && *found == id ? found - at_hand_.id.begin() : kGone);
    }
    return indices;
  }

  [[nodiscard]] const Particles& at_hand() const override { return at_hand_; }
  void add_load(std::size_t at_hand, const Load& load) override {
    coupling_forces_.push_back({at_hand_.id[at_hand], load});
  }

  const Particles& gather(const Bounds& region) override {
    return gathered_ = columns_of(order<&Share::gather>(region));
  }
  std::vector<Passing> find_passing() override {
    return order<&Share::find_passing>(mpi::pack(state_.surfaces));
  }
  OutletScan scan_outlets() override { return order<&Share::scan_outlets>(); }

  void synchronise(Ledger& ledger) override { ledger.add(order<&Share::synchronise>()); }

  void exchange(const Particles& newcomers) override {
    std::vector<Row> rows(newcomers.size());
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = row_of(newcomers, i);
    size_ += rows.size() - order<&Share::exchange>(rows);
  }

  Particles& edit() override { throw RunError("a program cannot change grains that are shared among ranks"); }

  [[nodiscard]] SphereReport report(std::size_t index) const override {
    return reports_.at(index, [&](auto... page) { return order<&Share::report>(page...); });
  }

  void visit_by_id(const SphereVisitor& visit) const override { order<&Share::visit_by_id>(&visit); }

  void add_totals(Totals& totals) const override { trundle::add_totals(order<&Share::totals>(), totals); }

  [[nodiscard]] LoadSample sample_loads(bool with_spots) const override {
    return order<&Share::sample_loads>(with_spots);
  }
  [[nodiscard]] std::vector<ProbedGrain> probed_grains() const override {
    return order<&Share::probed_grains>();
  }

  [[nodiscard]] ContactList contact_list() const override {
    contacts_.count(order<&Share::list_contacts>());
    return {contacts_.size(), [this](std::size_t index) {
              return contacts_.at(index,
                                  [&](auto... page) { return order<&Share::report_contacts>(page...); });
            }};
  }

  [[nodiscard]] std::optional<Collapse> find_collapse() const override {
    return order<&Share::find_collapse>();
  }

  void save(Archive& archive) const override { order<&Share::save>(&archive); }

  void restore(Archive& archive) override {
    order<&Share::restore>(mpi::pack(state_.surfaces), &archive);
    at_hand_ = {};
    note(order<&Share::holdings>());
  }

  [[nodiscard]] std::string name_of_lists() const override { return fmt::format("{} ranks", team_.size()); }

  void serialise_lists(Archive& archive) override {
    archive(imbalance_, lists_since_balancing_);
    if (!archive.is_reading()) return order<&Share::save_exactly>(&archive);
    order<&Share::restore_exactly>(&archive);
    take_in_hand(std::vector(at_hand_.id));  // Some are with other ranks than `restore` gave them to.
    note(order<&Share::holdings>());
  }

 private:
  template <auto Function, class... Arguments>
  std::invoke_result_t<decltype(Function), Share&, const Arguments&...> order(
      const Arguments&... arguments) const {
    if (standing_.are_busy) throw RunError("the ranks have stopped after an error");
    standing_.are_busy = true;
    reports_.forget();
    const std::vector<Steering> steerings = state_.surfaces.steerings();
    Bytes message = Orders::write<Function>(state_.clock, steerings, arguments...);
    team_.broadcast(message);
    share_.set_time(state_.clock, steerings);
    if constexpr (std::is_void_v<decltype((share_.*Function)(arguments...))>) {
      (share_.*Function)(arguments...);
      standing_.are_busy = false;
    } else {
      auto result = (share_.*Function)(arguments...);
      standing_.are_busy = false;
      return result;
    }
  }

  void note(std::span<const Holding> holdings) {
    std::vector<std::size_t> counts;
    Holding most;
    std::uint64_t fewest = UINT64_MAX;
    for (const Holding& holding : holdings) {
      counts.push_back(holding.grains);
      fewest = std::min(fewest, holding.grains);
      most = {std::max(most.grains, holding.grains), std::max(most.ghosts, holding.ghosts),
              std::max(most.neighbours, holding.neighbours)};
    }
    reports_.count(counts);
    size_ = reports_.size();
    standing_.description = fmt::format(
        "{} ranks hold {} to {} grains each, and up to {} ghosts; most neighbours: {}\n"
        "Lists made: {}, rebalancings: {}, grains handed over: {}\n",
        holdings.size(), fewest, most.grains, most.ghosts, most.neighbours, lists_, balancings_, crossings_);
  }

  Team& team_;
  Standing& standing_;
  const State& state_;
  mutable Share share_;
  std::size_t size_ = 0;
  Particles at_hand_, gathered_;
  std::vector<Share::CouplingForce> coupling_forces_;
  Share::Touched touched_;
  mutable Pages<SphereReport> reports_;
  mutable Pages<ContactReport> contacts_;
  double imbalance_ = 1;
  std::uint64_t lists_since_balancing_ = kTriggers[0].lists;
  std::uint64_t lists_ = 0, balancings_ = 0, crossings_ = 0;
};

// A second signal ends the rank at once, as it does a single process.
void on_signal(int signal) {
  Share::interrupt();
  std::signal(signal, SIG_DFL);
}

}  // namespace

std::unique_ptr<ParticleBackend> make_backend(Team& team, Standing& standing, const Model& model,
                                              State& state, const Workers& workers) {
  return std::make_unique<MpiBackend>(team, standing, model, state, workers);
}

void serve(Team& team, const Model& model, Particles grains, const Workers& workers) {
  Share share(team, model, std::move(grains), workers);
  std::signal(SIGINT, on_signal);
  std::signal(SIGTERM, on_signal);
  for (Bytes order; team.broadcast(order), !order.empty();) Orders::obey(std::exchange(order, {}), share);
}

}  // namespace trundle::mpi
