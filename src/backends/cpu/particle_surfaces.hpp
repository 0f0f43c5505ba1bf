#pragma once

#include "backends/cpu/close_faces.hpp"
#include "backends/cpu/foothold.hpp"
#include "backends/cpu/particle_pairs.hpp"
#include "collision/triangle_grid.hpp"

namespace trundle {

/// The contacts of a State's particles with surfaces. A grain in a pile has elastic friction there. One that
/// touches nothing else gets rigid friction once a contact persists, and so stops exactly.
class ParticleSurfaces {
 public:
  ParticleSurfaces(const Model& model, State& state, const Workers& workers)
      : model_(model),
        state_(state),
        grains_(state.particles),
        contacts_(state.particle_contacts),
        workers_(workers) {}

  /// Lists the faces near each particle but the ghosts, and carries the contacts over. `places` holds the new
  /// index of each particle of the last list, or is empty if they have kept theirs.
  void rebuild_neighbours(std::span<const std::uint32_t> places, std::span<const std::uint8_t> is_ghost);

  /// Adds the forces on a block's particles, all but rigid friction. Their other contacts must be in the
  /// loads.
  StiffnessRate add_forces(std::size_t block);
  /// Solves rigid friction, and returns the power of moving surfaces.
  Ledger solve_velocities();

 private:
  /// A particle's contacts, on their way from one list to the next.
  struct Carried {
    std::uint32_t particle;
    std::span<const SurfaceContact> contacts;
  };
  /// What a block keeps beside the State.
  struct Cache {
    laws::Features features;
    const PairLaw* only_pair = nullptr;
    std::vector<Foothold> footholds;
    std::vector<std::uint32_t> foothold_ends;  // For each near particle.
    std::vector<CloseFaces> close;             // For each, if any has many faces.
    SurfaceRows rolling;  // The spherical grains whose only contact in this step is a rigid one.
    std::vector<std::pair<std::uint32_t, std::uint32_t>>
        rigid;  // The other near particles that have one, and their plans.
    Ledger power;
  };

  /// A block's other contacts in one step.
  struct Rows {
    SurfaceRows lone;                    // The elastic ones that are their particle's only one.
    std::array<SurfaceRows, 2> shared;   // The rest, elastic and rigid.
    std::vector<std::uint32_t> sharing;  // The near particles of those.
  };

  void prepare_grids();
  void list_faces(std::uint32_t particle, std::vector<Face>& faces) const;
  void list_block(std::size_t block, std::span<const Carried> carried,
                  std::span<const std::uint8_t> is_ghost);
  void make_cache(std::size_t block);
  bool follow_foothold(SurfaceBlock& block, Cache& cache, std::uint32_t k) const;
  void find_contacts(SurfaceBlock& block, Cache& cache, std::uint32_t k) const;
  void add_rows(SurfaceBlock& block, Cache& cache, std::uint32_t k, Rows& rows) const;
  void resist_clumps();
  void resist_spheres(std::size_t block);
  [[nodiscard]] SurfaceInput input_for(const Cache& cache) const;

  const Model& model_;
  State& state_;
  Particles& grains_;
  ParticleContacts& contacts_;
  const Workers& workers_;
  const SurfaceKernels kernels_ = choose_kernels<SurfaceKernels>();
  std::vector<Cache> caches_;
  std::vector<SurfaceBlock> before_;                // The last list, whose memory serves again.
  std::vector<std::optional<TriangleGrid>> grids_;  // By surface.
  std::size_t grids_made_for_ = 0;                  // So many particles.
  bool any_moves_ = false;
};

}  // namespace trundle
