#include "backends/mpi/start.hpp"

#include <utility>

#include "backends/mpi/halo.hpp"
#include "io/document/serialise.hpp"
#include "setup/overlaps.hpp"
#include "setup/peers.hpp"
#include "setup/setup.hpp"

namespace trundle::mpi {
namespace {

struct Filled {
  Vec3 centre;
  double radius;
  std::uint32_t row;
};

std::vector<Filled> portion_of(const SphereFile& all, Portion portion) {
  std::vector<Filled> spheres;
  for (std::uint32_t row = 0; row < all.count; ++row) {
    if (portion.has(row)) spheres.push_back({all.position[row], all.radius[row], row});
  }
  return spheres;
}

struct Count {
  std::vector<SphereKind> kinds;
  Bounds centres;
  double top_speed, largest_radius, second_largest_radius, largest_particle_radius;
  bool has_grains;

  void serialise(Archive& archive) {
    ship(archive, kinds, centres, top_speed, largest_radius, second_largest_radius, largest_particle_radius,
         has_grains);
  }

  void include(const Count& other) {
    for (std::size_t k = 0; k < kinds.size(); ++k) {
      const SphereKind &a = kinds[k], &b = other.kinds[k];
      kinds[k] = {a.count + b.count,
                  min(a.least_mass, b.least_mass),
                  min(a.least_radius, b.least_radius),
                  min(a.least_hertz_inertia, b.least_hertz_inertia),
                  min(a.least_wave_inertia, b.least_wave_inertia),
                  a.has_grains || b.has_grains,
                  a.has_bodies || b.has_bodies,
                  a.has_shapes || b.has_shapes};
    }
    centres.include(other.centres);
    top_speed = max(top_speed, other.top_speed);
    second_largest_radius = max(min(largest_radius, other.largest_radius),
                                max(second_largest_radius, other.second_largest_radius));
    largest_radius = max(largest_radius, other.largest_radius);
    largest_particle_radius = max(largest_particle_radius, other.largest_particle_radius);
    has_grains = has_grains || other.has_grains;
  }
};

class Readers final : public Peers {
 public:
  explicit Readers(Team& team) : team_(team) {}

  [[nodiscard]] Portion portion() const override {
    return {static_cast<std::uint64_t>(team_.rank()), static_cast<std::uint64_t>(team_.size())};
  }

  // Each sphere's place depends on all before it, so a region cannot be filled in parts to the same result.
  SphereFile fill(const PeriodicCell& cell, const Bounds& region, const Particles& own, Portion wanted,
                  const Filler& filler) override {
    const std::vector<Row> obstacles =
        team_.gather(rows_in(region, cell, own, [](std::size_t) { return true; }));
    SphereFile file;
    std::vector<Filled> spheres;
    if (team_.is_first()) {
      const SphereFile all = filler(columns_of(obstacles));
      for (int rank = 1; rank < team_.size(); ++rank)
        team_.send(rank, pack(all.count, portion_of(all, {rank % wanted.parts, wanted.parts})));
      file.count = all.count;
      spheres = portion_of(all, wanted);
    } else {
      unpack(team_.receive(0), file.count, spheres);
    }
    for (const auto& [centre, radius, row] : spheres) {
      file.position.push_back(centre);
      file.radius.push_back(radius);
      file.row.push_back(row);
    }
    file.line.resize(spheres.size());
    return file;
  }

  void complete(Statistics& statistics) override {
    const auto fields = [](auto& of) {
      return std::tie(of.kinds, of.centres, of.top_speed, of.largest_radius, of.second_largest_radius,
                      of.largest_particle_radius, of.has_grains);
    };
    Count count{};
    fields(count) = fields(statistics);
    count = team_.spread(team_.reduce(std::move(count), std::mem_fn(&Count::include)));
    fields(statistics) = fields(count);
  }

  double highest(double value) override {
    return team_.spread(team_.reduce(value, [](double& all, double more) { all = max(all, more); }));
  }

  void check_overlaps(const Model& model, Start& start, std::vector<std::uint32_t> lines) override {
    const PeriodicCell& cell = model.world.cell;
    Particles& grains = start.grains;
    const Partition partition(team_, grains.size(), [&](std::size_t i) {
      return std::pair(cell.wrap(grains.position[i].xyz), 1U);
    });
    std::map<int, std::vector<Row>> parcels;
    double largest_radius = 0;
    for (std::size_t i = 0; i < grains.size(); ++i) {
      parcels[partition.owner(cell.wrap(grains.position[i].xyz))].emplace_back(row_of(grains, i)).line =
          lines[i];
      largest_radius = max(largest_radius, grains.radius(i));
    }
    grains = {};
    std::vector<Row> rows = joined(team_.deliver(std::move(parcels)));
    const std::size_t own = rows.size();
    extend(rows,
           Halo().connect(team_, partition, cell, highest(largest_radius), 0, [&](const Halo::Offer& offer) {
             for (const Row& row : rows) offer(row, 0);
           }));
    check_rows(model, start, rows);
    grains = columns_of(std::span(rows).first(own));
  }

 private:
  // The deepest overlap of all is reported, by the lowest rank that sees it.
  void check_rows(const Model& model, Start& start, std::span<const Row> rows) {
    std::vector<std::uint32_t> lines(rows.size());
    std::ranges::transform(rows, lines.begin(), &Row::line);
    std::vector<std::string> warnings;
    trundle::check_overlaps(model, 0, start.bodies, columns_of(rows), lines, warnings, [&](double share) {
      const double deepest = highest(share);
      return highest(share == deepest ? -team_.rank() : -team_.size()) == -team_.rank();
    });
    extend(start.warnings, team_.gather(std::move(warnings)));
  }

  Team& team_;
};

void refuse_what_cannot_be_shared(const Model& model) {
  if (model.world.is_precise) {
    model.world.origin.refuse("solver = \"precise\" cannot be shared among ranks; start it without mpirun");
  }
  for (const PairForce& force : model.forces.pairs) {
    if (const GrainSet* set = model.grains_among(force.on)) {
      force.origin.refuse("a [pair_force] cannot act on the grains " + quoted_text(set->name) +
                          " while they are shared among ranks; start the run without mpirun");
    }
  }
}

}  // namespace

void Job::serialise(Archive& archive) { archive(document, threads); }

bool has_clumps(const Document& document) {
  const auto any_in = [&](const std::string& kind) {
    const Node* sets = find(document.root, std::array{kind});
    const auto* table = sets != nullptr ? std::get_if<Node::Table>(&sets->value) : nullptr;
    return table != nullptr && std::ranges::any_of(*table, [](const auto& set) {
             return find(set.second, std::array{std::string("spheres")}) != nullptr;
           });
  };
  return any_in("grains") || any_in("source");
}

Setup read_together(Team& team, const Document& document) {
  Readers readers(team);
  Setup setup = read_setup(document, &readers);
  const Model& model = setup.model;
  refuse_what_cannot_be_shared(model);
  if (readers.highest(static_cast<double>(setup.start.grains.size())) == 0 && model.sources.empty()) {
    setup.start.warnings.emplace_back(
        "only spherical grains are shared among ranks, and this scene has none, so rank 0 does all the work");
  }
  return setup;
}

}  // namespace trundle::mpi
