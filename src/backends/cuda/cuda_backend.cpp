#include "backends/cuda/cuda_backend.hpp"

#include "backends/cpu/cpu_backend.hpp"
#include "backends/cuda/engine/cell_sort.hpp"
#include "backends/cuda/engine/grain_forces.hpp"
#include "backends/cuda/engine/host_copies.hpp"
#include "backends/cuda/engine/stored_lists.hpp"
#include "backends/probing.hpp"

namespace trundle::cuda {
namespace {

class CudaBackend final : public ParticleBackend {
 public:
  CudaBackend(std::shared_ptr<Device> device, const Model& model, State& state, const Workers& workers)
      : device_(std::move(device)),
        model_(model),
        state_(state),
        copy_(*device_, model),
        grains_(*device_, state.particle_contacts.is_mixed),
        pairs_(model, state.particle_contacts.settings, grains_, copy_),
        surfaces_(model, state, grains_, copy_, pairs_.whole_laws()),
        forces_(model, grains_, copy_),
        host_copies_(model, grains_, workers),
        outlets_(copy_.of_each(model.outlets, [](const Outlet& outlet) { return outlet.region.bounds(); })) {
    grains_.assign(std::exchange(state.particles, {}));
  }

  [[nodiscard]] std::size_t size() const override { return grains_.size(); }

  [[nodiscard]] ParticleSurvey survey() const override { return sum_up().survey; }

  Speeds move(Ledger& ledger) override {
    const MoveSum sum = device_->run(Move{grains_.columns(), kicks(), pairs_.probes()}, size());
    note_change(false);
    host_copies_.refresh();
    ledger.dissipated += sum.dissipated;
    return sum.speeds;
  }

  void rebuild_neighbours(double skin, Ledger& ledger) override {
    take_up_edit();
    host_copies_.let_go();
    unlist();
    note_change(false);
    const World& world = model_.world;
    if (world.cell.repeats())
      ledger.add(device_->run(WrapIntoCell{grains_.columns(), world.cell, world.gravity}, size()).ledger);
    sort_.sort(grains_, skin, world.cell);
    grains_.reorder(sort_.order());
    forces_.reorder(sort_.order());
    pairs_.rebuild_neighbours(sort_.grid(), skin);
    surfaces_.rebuild_neighbours(skin);
    is_listed_ = true;
  }

  StiffnessRate add_contact_forces() override {
    StiffnessRate stiffness_rate = pairs_.add_forces(state_.clock.elapsed());
    host_copies_.hand_over_loads();
    stiffness_rate.include(surfaces_.add_forces());
    return stiffness_rate;
  }

  double solve_velocities(Ledger& power) override {
    const double quickest = forces_.apply(state_.clock, power);
    power.add(surfaces_.resist());
    note_change(true);
    power.add(forces_.review(kicks()));
    return quickest;
  }

  [[nodiscard]] ServoLoad servo_load(std::uint32_t surface, const Vec3& axis) const override {
    return surfaces_.servo_load(surface, axis);
  }

  std::vector<Encounter> find_near(std::span<const Body> balls, double skin) override {
    return host_copies_.find_near(balls, skin);
  }
  std::vector<std::uint32_t> take_in_hand(std::span<const std::uint64_t> ids) override {
    return host_copies_.take_by_id(ids);
  }
  [[nodiscard]] const Particles& at_hand() const override { return host_copies_.grains(); }
  void add_load(std::size_t at_hand, const Load& load) override { host_copies_.add_load(at_hand, load); }

  const Particles& gather(const Bounds& region) override {
    gathered_ =
        grains_.fetch_if(ReachesRegion{grains_.columns().position, model_.world.cell, region}, indices_);
    return gathered_;
  }

  std::vector<Passing> find_passing() override {
    take_up_edit();
    return state_.surfaces.find_passing(model_, surfaces_.fetch_cut());
  }

  OutletScan scan_outlets() override {
    // The device finds the few that are near, and the host those that are in the regions' shapes.
    const Particles near =
        grains_.fetch_if(IsNearOutlet{grains_.columns(), model_.world.cell, outlets_}, leaving_);
    std::vector<std::uint32_t> inside;
    OutletScan found = trundle::scan_outlets(model_, near, state_.clock.lag(), inside);
    if (inside.size() < near.size()) {
      const std::vector<std::uint32_t> indices = leaving_.fetch();
      for (std::uint32_t& i : inside) i = indices[i];
      leaving_.assign(inside);
    }
    const SumLeavingEnergy in_contacts{grains_.columns(),   model_.world.cell,     leaving_.span(),
                                       pairs_.rows(),       surfaces_.near(),      surfaces_.bodies(),
                                       pairs_.whole_laws(), state_.clock.elapsed()};
    found.energy += device_->run(in_contacts, leaving_.size()).ledger.work;
    const GrainSum sum = sum_up();
    found.include({{}, 0, sum.least_moving_radius, sum.top_speed_squared});
    return found;
  }

  void synchronise(Ledger& ledger) override {
    ledger.add(device_->run(Synchronise{grains_.columns(), kicks()}, size()).ledger);
    note_change(false);
    forces_.forget();
  }

  void exchange(const Particles& newcomers) override {
    unlist();
    if (leaving_.size() > 0) {
      indices_.resize(size() - leaving_.size());
      device_->run(ListStaying{leaving_.span(), indices_.data()}, indices_.size());
      grains_.reorder(indices_);
      forces_.reorder(indices_);
      leaving_.resize(0);
    }
    grains_.append(newcomers);
    forces_.append(newcomers);
    note_change(false);
  }

  Particles& edit() override {
    if (!edited_) edited_ = grains_.fetch();
    return *edited_;
  }

  [[nodiscard]] SphereReport report(std::size_t index) const override {
    if (!reported_) reported_ = fetch_now();
    const Particles& grains = *reported_;
    return {{grains.id[index], to_public(model_.world.cell.wrap(grains.position[index].xyz)),
             to_public(grains.velocity[index].xyz), to_public(grains.spin[index].xyz), grains.radius(index),
             grains.mass[index], grains.is_fixed(index)},
            grains.material(index)};
  }

  void add_totals(Totals& totals) const override {
    const SumTotals sum{grains_.columns(),   kicks(),          pairs_.rows(), surfaces_.bodies(),
                        pairs_.whole_laws(), model_.world.cell};
    trundle::add_totals(device_->run(sum, size()).totals, totals);
  }

  [[nodiscard]] LoadSample sample_loads(bool with_spots) const override {
    return surfaces_.sample_loads(with_spots);
  }

  [[nodiscard]] std::vector<ProbedGrain> probed_grains() const override {
    if (!reported_) reported_ = fetch_now();
    const Particles grains = grains_.fetch();
    Probing probing(model_, grains, [&](std::uint32_t i) { return reported_->velocity[i].xyz; });
    pairs_.for_each_contact([&](const PairLists::Contact& pair) {
      if (!probing.has_either(pair.first, pair.second)) return;
      const ContactReport contact = report_of_pair(model_, grains, pair.first, pair.second, pair.history);
      probing.add_contact(pair.first, contact.point, contact.force);
      probing.add_contact(pair.second, contact.point, -contact.force);
    });
    const SurfaceLists::Contacts contacts = surfaces_.fetch();
    for (const NearGrain& near : contacts.near) probing.add_contacts(near.grain, contacts.of(near));
    return probing.take();
  }

  [[nodiscard]] ContactList contact_list() const override {
    std::vector<ContactReport> reports;
    const Particles grains = grains_.fetch();
    pairs_.for_each_contact([&](const PairLists::Contact& pair) {
      reports.push_back(report_of_pair(model_, grains, pair.first, pair.second, pair.history));
    });
    const SurfaceLists::Contacts contacts = surfaces_.fetch();
    for (const NearGrain& near : contacts.near) {
      const Vec3 centre = model_.world.cell.wrap(grains.position[near.grain].xyz);
      for (const SurfaceContact& contact : contacts.of(near))
        reports.push_back(report_of(grains.id[near.grain], centre, contact));
    }
    return list_of(std::move(reports));
  }

  [[nodiscard]] std::optional<Collapse> find_collapse() const override {
    const Particles grains = grains_.fetch();
    const auto name = [&](std::uint32_t i) {
      return "grain " + quoted_text(model_.grain_name(grains.id[i]));
    };
    const SurfaceLists::Contacts contacts = surfaces_.fetch();
    for (const NearGrain& near : contacts.near) {
      for (const SurfaceContact& contact : contacts.of(near)) {
        if (contact.stiffness_rate().collapsed)
          return Collapse{name(near.grain), "surface " + quoted_text(model_.surfaces[contact.surface].name)};
      }
    }
    std::optional<Collapse> collapse;
    double deepest = 0;
    pairs_.for_each_contact([&](const PairLists::Contact& pair) {
      const Sphere a = grains.sphere(pair.first), b = grains.sphere(pair.second);
      const double share = depth_between(model_.world.cell, a, b) / min(a.radius, b.radius);
      if (share <= deepest) return;
      deepest = share;
      collapse = {name(pair.first), name(pair.second)};
    });
    return collapse;
  }

  void save(Archive& archive) const override { save_grains(archive, grains_, pairs_, surfaces_); }

  void restore(Archive& archive) override {
    edited_.reset();
    restore_grains(archive, model_, grains_, pairs_, surfaces_);
    is_listed_ = true;
    note_change(true);
    forces_.review(kicks());
  }

  [[nodiscard]] std::string name_of_lists() const override { return "cuda"; }
  void serialise_lists(Archive& archive) override { archive(pairs_, surfaces_); }

 private:
  [[nodiscard]] Kicks kicks() const {
    return {grains_.loads(), surfaces_.near(), is_planned_, model_.world.gravity, state_.clock};
  }

  [[nodiscard]] GrainSum sum_up() const { return device_->run(SurveyGrains{grains_.columns()}, size()); }

  void note_change(bool is_planned) {
    is_planned_ = is_planned;
    reported_.reset();
  }

  // The grains may then be reordered, removed and added to, any number of times.
  void unlist() {
    if (!std::exchange(is_listed_, false)) return;
    pairs_.pack();
    grains_.note_places();
  }

  void take_up_edit() {
    if (edited_) grains_.assign(*edited_);
    edited_.reset();
  }

  [[nodiscard]] Particles fetch_now() const {
    constexpr std::uint32_t kBatch = 1 << 20;
    Particles grains = grains_.fetch();
    for (std::uint32_t i = 0; i < grains_.size();) {
      motions_.resize(std::min(kBatch, grains_.size() - i));
      device_->run(FetchMotions{grains_.columns(), kicks(), i, motions_.data()}, motions_.size());
      for (const Motion& motion : motions_.fetch()) {
        grains.velocity[i].xyz = motion.velocity;
        grains.spin[i++].xyz = motion.spin;
      }
    }
    return grains;
  }

  const std::shared_ptr<Device> device_;  // First, so that it outlives the buffers.
  const Model& model_;
  const State& state_;
  ModelCopy copy_;
  GrainStore grains_;
  CellSort sort_{*device_};
  mutable PairLists pairs_;  // Looking at the contacts packs them, which changes nothing else.
  SurfaceLists surfaces_;
  GrainForces forces_;
  HostCopies host_copies_;
  std::span<const Bounds> outlets_;
  Buffer<std::uint32_t> leaving_{*device_}, indices_{*device_};
  mutable Buffer<Motion> motions_{*device_};
  bool is_listed_ = false, is_planned_ = false;
  // On the host.
  Particles gathered_;
  std::optional<Particles> edited_;
  mutable std::optional<Particles> reported_;
};

}  // namespace

std::unique_ptr<ParticleBackend> make_cuda_backend(std::shared_ptr<Device> device, const Model& model,
                                                   State& state, const Workers& workers) {
  if (model.clump_shapes.empty())
    return std::make_unique<CudaBackend>(std::move(device), model, state, workers);
  const std::string warning =
      "a GPU moves only spherical grains, and this scene has clumps, so the CPU does all the work";
  if (std::ranges::count(state.warnings, warning) == 0) state.warnings.push_back(warning);
  return std::make_unique<CpuBackend>(model, state, workers);
}

}  // namespace trundle::cuda
