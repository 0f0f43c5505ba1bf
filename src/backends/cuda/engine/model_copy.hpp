#pragma once

#include <deque>
#include <map>

#include "backends/cuda/buffer.hpp"
#include "core/overloaded.hpp"

namespace trundle::cuda {

/// Copies parts of a model to a device, and keeps them there. Every span that it returns is the device's.
class ModelCopy {
 public:
  ModelCopy(Device& device, const Model& model) : device_(device), model_(model) {}

  template <class T>
  std::span<const T> of(std::span<const T> items) {
    if (items.empty()) return {};
    Memory& memory = kept_.emplace_back(device_);
    memory.reserve(items.size_bytes());
    device_.upload(memory.data(), items.data(), items.size_bytes());
    return {static_cast<const T*>(memory.data()), items.size()};
  }

  FlatSelection of(const Selection& selection) { return {of(std::span(selection.ranges))}; }

  /// Of `flatten(item)` for each item.
  template <class Item, class Flatten>
  auto of_each(const std::vector<Item>& items, const Flatten& flatten) {
    std::vector<decltype(flatten(items[0]))> flat;
    flat.reserve(items.size());
    for (const Item& item : items) flat.push_back(flatten(item));
    return of(std::span(std::as_const(flat)));
  }

  LawTable<FlatLaw> whole_laws() {
    return table([&](const PairLaw& pair) {
      FlatLaw flat{pair.law, pair.features, false, pair.modulus, {}};
      if (!pair.features.formula) return flat;
      flat.has_own_damping = pair.keys.normal_force->has_own_damping();
      flat.formula = of(pair.keys.normal_force->formula());
      return flat;
    });
  }

  template <class Real>
  LawTable<laws::ContactLaw<Real>> coefficients() {
    return table([](const PairLaw& pair) {
      constexpr std::size_t kNumbers = sizeof pair.law / sizeof(double);
      std::array<Real, kNumbers> numbers{};
      std::ranges::copy(std::bit_cast<std::array<double, kNumbers>>(pair.law), numbers.begin());
      return std::bit_cast<laws::ContactLaw<Real>>(numbers);
    });
  }

  std::span<const FlatShape> shapes() {
    return of_each(model_.surfaces, [&](const Surface& surface) { return of(surface.shape); });
  }

 private:
  template <class Flatten, class Law = std::invoke_result_t<Flatten, PairLaw>>
  LawTable<Law> table(const Flatten& flatten) {
    const Materials& materials = model_.materials;
    std::vector<Law> pairs;
    for (std::size_t a = 0; a < materials.size(); ++a) {
      for (std::size_t b = 0; b < materials.size(); ++b) pairs.push_back(flatten(materials.pair(a, b)));
    }
    return {of<Law>(pairs).data(), static_cast<std::uint32_t>(materials.size())};
  }

  FlatFormula of(const lang::Formula& formula) {
    const auto [entry, is_new] = formulas_.try_emplace(&formula.code());
    if (is_new) {
      const lang::Tape tape = lang::make_tape(formula.code());
      entry->second = {of<double>(tape.constants), of<lang::Tape::Step>(tape.steps)};
    }
    return entry->second;
  }

  MeshView of(const Mesh& mesh) {
    MeshView view = mesh.view();
    view.triangles = of(view.triangles);
    view.normals = of(view.normals);
    view.planes = of(view.planes);
    view.nodes = of(view.nodes);
    return view;
  }

  TerrainView<FlatRelief> of(const Terrain& terrain) {
    const auto view = terrain.view();
    FlatRelief relief{};
    if (const auto* spline = view.relief_at.target<HeightSpline>()) {
      relief.spline = spline->view();
      relief.spline.coefficients = of(relief.spline.coefficients);
    } else {
      relief.formula = of(view.relief_at.target<ReliefFormula>()->formula);
    }
    return {relief, view.extent, view.steepest_slope};
  }

  FlatShape of(const Shape& shape) {
    FlatShape flat = std::visit(
        Overloaded{
            [](const PlaneShape& kind) { return FlatShape{.kind = FlatShape::kPlane, .plane = kind}; },
            [](const BoxShape& kind) { return FlatShape{.kind = FlatShape::kBox, .box = kind}; },
            [](const CylinderShape& kind) {
              return FlatShape{.kind = FlatShape::kCylinder, .cylinder = kind};
            },
            [](const SphereShape& kind) { return FlatShape{.kind = FlatShape::kSphere, .sphere = kind}; },
            [](const CapsuleShape& kind) { return FlatShape{.kind = FlatShape::kCapsule, .capsule = kind}; },
            [](const ConeShape& kind) { return FlatShape{.kind = FlatShape::kCone, .cone = kind}; },
            [](const EllipsoidShape& kind) {
              return FlatShape{.kind = FlatShape::kEllipsoid, .ellipsoid = kind};
            },
            [&](const MeshShape& kind) {
              return FlatShape{.kind = FlatShape::kMesh, .mesh = of(*kind.mesh)};
            },
            [&](const TerrainShape& kind) {
              return FlatShape{.kind = FlatShape::kTerrain, .terrain = of(*kind.terrain)};
            }},
        shape);
    flat.faces = face_count(shape);
    return flat;
  }

  Device& device_;
  const Model& model_;
  std::deque<Memory> kept_;
  std::map<const lang::Code*, FlatFormula> formulas_;
};

}  // namespace trundle::cuda
