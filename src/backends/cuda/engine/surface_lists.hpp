#pragma once

#include <fmt/format.h>

#include <numeric>

#include "backends/cuda/engine/grain_store.hpp"
#include "backends/cuda/engine/model_copy.hpp"
#include "backends/cuda/engine/stored_rows.hpp"
#include "state/particle_records.hpp"
#include "state/state.hpp"

namespace trundle::cuda {

/// The faces near each grain, and its contacts with them.
class SurfaceLists {
 public:
  /// A copy on the host, by ascending grain.
  struct Contacts {
    std::vector<NearGrain> near;
    std::vector<SurfaceContact> all;

    [[nodiscard]] std::span<const SurfaceContact> of(const NearGrain& grain) const {
      return std::span(all).subspan(grain.first_contact, grain.contacts);
    }
  };

  SurfaceLists(const Model& model, const State& state, GrainStore& grains, ModelCopy& copy,
               LawTable<FlatLaw> pair_laws)
      : model_(model),
        surfaces_(state.surfaces),
        clock_(state.clock),
        grains_(grains),
        shapes_(copy.shapes()),
        pair_laws_(pair_laws) {}

  [[nodiscard]] NearGrains near() const { return now_.view(); }
  [[nodiscard]] const SurfaceBody* bodies() const { return bodies_.data(); }

  void place() {
    placed_.assign(surfaces_.placed);
    bodies_.assign(surfaces_.bodies);
  }

  void rebuild_neighbours(double skin) {
    if (surfaces_.empty()) return;
    place();
    const FacesNear faces{grains_.columns(), view(), {}, skin, passing_.assign(surfaces_.passing)};
    faces_.resize(face_starts_.count(faces, grains_.size()));
    carry_contacts();
    device_.run(ListFaces{faces, chosen_.data(), face_starts_.rows(), faces_.data()}, chosen_.size());
  }

  /// The grains that any surface cuts.
  Particles fetch_cut() {
    place();
    cut_starts_.count(FacesNear{grains_.columns(), view(), model_.world.cell, 0, {}}, grains_.size());
    return grains_.fetch_if(HasEntries{cut_starts_.rows()}, chosen_);
  }

  StiffnessRate add_forces() {
    if (now_.near.size() == 0) return {};
    if (surfaces_.any_moves()) place();
    const StageSum sum = device_.run(
        TouchSurfaces{grains_.columns(), grains_.loads(), near(), face_starts_.rows(), faces_.data(),
                      points_.resize(faces_.size()), view(), bodies(), pair_laws_, clock_},
        now_.near.size());
    if (sum.faulty != UINT64_MAX) fail_crowded(sum.faulty);
    return sum.stiffness_rate;
  }

  /// Returns the power of moving surfaces.
  Ledger resist() {
    return device_
        .run(
            ResistSliding{grains_.columns(), grains_.loads(), near(), bodies(), model_.world.gravity, clock_},
            now_.near.size())
        .ledger;
  }

  [[nodiscard]] LoadSample sample_loads(bool with_spots) const {
    LoadSample sample;
    const std::size_t count = now_.near.size();
    if (count == 0) return sample;
    for (std::uint32_t surface = 0; surface < model_.surfaces.size(); ++surface)
      sample.surfaces.push_back(
          device_.run(SumSurfaceLoad{grains_.columns(), near(), bodies(), surface}, count));
    if (!with_spots) return sample;
    spots_.resize(spot_starts_.count(CountSpots{near()}, count));
    device_.run(ListSpots{grains_.columns(), near(), face_starts_.rows(), faces_.data(), view(), bodies(),
                          clock_, spot_starts_.rows(), spots_.data()},
                count);
    sample.spots = spots_.fetch();
    std::erase_if(sample.spots,
                  [&](const Spot& spot) { return model_.measures.map_of(spot.surface) == nullptr; });
    find_triangles(model_.measures, sample.spots);
    return sample;
  }

  [[nodiscard]] ServoLoad servo_load(std::uint32_t surface, const Vec3& axis) const {
    return device_.run(SumServoLoad{near(), surface, axis}, now_.near.size());
  }

  [[nodiscard]] Contacts fetch() const { return {now_.near.fetch(), now_.contacts.fetch()}; }

  /// Makes a list with no faces, which serves for reports and the next kick.
  void assign(const Contacts& contacts) {
    if (model_.surfaces.empty()) return;
    std::vector<std::uint32_t> starts(grains_.size() + 1);
    for (const NearGrain& grain : contacts.near) starts[grain.grain + 1] = 1;
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    now_.marks.assign(starts);
    now_.near.assign(contacts.near);
    now_.contacts.assign(contacts.all);
    face_starts_.assign(std::vector<std::uint32_t>(starts.size()));
    faces_.resize(0);
  }

  /// A reader must have called `assign`, and noted the grains' places.
  void serialise(Archive& archive) {
    if (model_.surfaces.empty()) return;
    serialise_rows(archive, grains_.size(), face_starts_, faces_, [&](const Face& face) {
      return face.surface < model_.surfaces.size() &&
             face.index < face_count(model_.surfaces[face.surface].shape);
    });
    if (archive.is_reading()) carry_contacts();
  }

  [[noreturn]] void fail_crowded(std::uint64_t id) const {
    throw RunError(
        fmt::format("at t = {:.6g} s grain {} has more than {} contacts with surfaces, which a GPU has no "
                    "room for; use the CPU",
                    clock_.time(), quoted_text(model_.grain_name(id)), kMostSurfaceContacts));
  }

 private:
  struct List {
    RowStarts marks;
    Buffer<NearGrain> near;
    Buffer<SurfaceContact> contacts;

    explicit List(Device& device) : marks(device), near(device), contacts(device) {}
    [[nodiscard]] NearGrains view() const { return {marks.rows(), near.data(), contacts.data()}; }
  };

  [[nodiscard]] FlatSurfaces view() const { return {shapes_, placed_.data()}; }

  // Lists the grains that have faces, each with the contacts that it had.
  void carry_contacts() {
    now_.marks.swap(before_.marks);
    now_.near.swap(before_.near);
    now_.contacts.swap(before_.contacts);
    choose(HasEntries{face_starts_.rows()}, grains_.size(), now_.marks, chosen_);
    const ContactRoom room{chosen_.data(), face_starts_.rows(), before_.view(), grains_.former()};
    now_.near.resize(chosen_.size());
    now_.contacts.resize(room_starts_.count(room, chosen_.size()));
    device_.run(CarrySurfaceContacts{room, room_starts_.rows(), near()}, chosen_.size());
  }

  const Model& model_;
  const Surfaces& surfaces_;
  const Clock& clock_;
  GrainStore& grains_;
  Device& device_ = grains_.device();
  std::span<const FlatShape> shapes_;
  LawTable<FlatLaw> pair_laws_;
  Buffer<PlacedSurface> placed_{device_};
  Buffer<SurfaceBody> bodies_{device_};
  Buffer<Passing> passing_{device_};
  RowStarts face_starts_{device_}, room_starts_{device_}, cut_starts_{device_};
  Buffer<Face> faces_{device_};
  Buffer<ContactPoint> points_{device_};
  Buffer<std::uint32_t> chosen_{device_};
  mutable RowStarts spot_starts_{device_};
  mutable Buffer<Spot> spots_{device_};
  List now_{device_}, before_{device_};
};

}  // namespace trundle::cuda
