#pragma once

#include <fmt/core.h>

#include <numeric>

#include "backends/cuda/engine/grain_store.hpp"
#include "backends/cuda/engine/model_copy.hpp"
#include "backends/cuda/engine/stored_rows.hpp"
#include "solvers/steps/stored_grains.hpp"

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

  SurfaceLists(const Model& model, GrainStore& grains, ModelCopy& copy, LawTable<FlatLaw> pair_laws)
      : model_(model), grains_(grains), shapes_(copy.shapes()), pair_laws_(pair_laws) {}

  [[nodiscard]] NearGrains near() const { return now_.view(); }
  [[nodiscard]] const SurfaceBody* placements() const { return placements_.data(); }

  void place(const Surfaces& surfaces) { placements_.assign(surfaces.placements()); }

  void rebuild_neighbours(const Surfaces& surfaces, double skin) {
    if (surfaces.empty()) return;
    place(surfaces);
    const FacesNear faces{grains_.columns(), view(), {}, skin, passing_.assign(surfaces.passing())};
    faces_.resize(face_starts_.count(faces, grains_.size()));
    carry_contacts();
    device_.run(ListFaces{faces, chosen_.data(), face_starts_.rows(), faces_.data()}, chosen_.size());
  }

  /// The grains that any surface cuts.
  Particles fetch_cut(const Surfaces& surfaces) {
    place(surfaces);
    cut_starts_.count(FacesNear{grains_.columns(), view(), model_.world.cell, 0, {}}, grains_.size());
    return grains_.fetch_if(HasEntries{cut_starts_.rows()}, chosen_);
  }

  StiffnessRate touch(const StepContext& context) {
    if (now_.near.size() == 0) return {};
    if (std::ranges::any_of(context.surfaces.placements(), &SurfaceBody::moves)) place(context.surfaces);
    const StageSum sum = device_.run(
        TouchSurfaces{grains_.columns(), grains_.loads(), near(), face_starts_.rows(), faces_.data(),
                      touches_.resize(faces_.size()), view(), pair_laws_, context.clock},
        now_.near.size());
    if (sum.faulty != UINT64_MAX) fail_crowded(sum.faulty, context.clock);
    return sum.stiffness_rate;
  }

  /// Returns the power of moving surfaces.
  Ledger resist(const Clock& clock) {
    return device_
        .run(ResistSliding{grains_.columns(), grains_.loads(), near(), placements(), model_.world.gravity,
                           clock},
             now_.near.size())
        .ledger;
  }

  [[nodiscard]] Wrench load_on(std::uint32_t surface) const {
    return device_.run(SumSurfaceLoad{grains_.columns(), near(), placements(), surface}, now_.near.size());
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

  [[noreturn]] void fail_crowded(std::uint64_t id, const Clock& clock) const {
    throw RunError(
        fmt::format("at t = {:.6g} s grain {} has more than {} contacts with surfaces, which a GPU has no "
                    "room for; use the CPU",
                    clock.time(), quoted_text(model_.grain_name(id)), kMostSurfaceContacts));
  }

 private:
  struct List {
    RowStarts marks;
    Buffer<NearGrain> near;
    Buffer<SurfaceContact> contacts;

    explicit List(Device& device) : marks(device), near(device), contacts(device) {}
    [[nodiscard]] NearGrains view() const { return {marks.rows(), near.data(), contacts.data()}; }
  };

  [[nodiscard]] SurfacesView<FlatShape> view() const { return {placements_.span(), shapes_.data()}; }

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
  GrainStore& grains_;
  Device& device_ = grains_.device();
  std::span<const FlatShape> shapes_;
  LawTable<FlatLaw> pair_laws_;
  Buffer<SurfaceBody> placements_{device_};
  Buffer<Passing> passing_{device_};
  RowStarts face_starts_{device_}, room_starts_{device_}, cut_starts_{device_};
  Buffer<Face> faces_{device_};
  Buffer<SurfaceTouch> touches_{device_};
  Buffer<std::uint32_t> chosen_{device_};
  List now_{device_}, before_{device_};
};

}  // namespace trundle::cuda
