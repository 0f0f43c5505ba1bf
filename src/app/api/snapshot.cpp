#include "app/api/snapshot.hpp"

#include "app/api/engine.hpp"
#include "app/api/stored_shapes.hpp"
#include "io/checkpoint/state_parts.hpp"
#include "io/checkpoint/values.hpp"
#include "io/document/serialise.hpp"
#include "io/formats/checksum.hpp"

namespace trundle {

namespace {

constexpr const char* kWhere = "a stored snapshot";

// A checkpoint takes these from the scene, which lacks those that a program has added.
void serialise_definitions(Archive& archive, std::vector<Body>& bodies, std::vector<Spring>& springs) {
  StoredShapes shapes(archive);
  serialise_each(archive, bodies, [&](Body& body) {
    archive(body.name, body.origin.where, body.origin.key, body.id, body.material, body.fixed, body.radius,
            body.mass);
    archive(body.centre_of_mass, body.inertia, body.load_offset, body.group, body.gait, body.seat);
    archive(body.position, body.velocity, body.spin, body.rotation);
    shapes(body.solid);
    bool has_rail = body.rail.has_value();
    archive(has_rail);
    if (!has_rail) return;
    Rail& rail = body.rail ? *body.rail : body.rail.emplace();
    archive(rail.axis, rail.rest, rail.stiffness, rail.damping);
  });
  serialise_each(archive, springs, [&](Spring& spring) {
    archive(spring.name, spring.origin.where, spring.origin.key, spring.id, spring.ends);
    archive(spring.law.stiffness, spring.law.length, spring.law.damping, spring.breaks_at, spring.anchors);
  });
}

std::uint64_t checksum_of(std::span<const char> bytes) {
  Checksum checksum;
  checksum.add(bytes);
  return checksum.value();
}

}  // namespace

Snapshot::Snapshot(std::shared_ptr<const Content> content) : content_(std::move(content)) {}

double Snapshot::time() const { return max(content_->state.clock.time(), content_->state.shown_at); }

std::vector<char> Snapshot::to_bytes() const {
  const Recipe& recipe = *content_->recipe;
  Model model = recipe.model;
  model.forces.springs = content_->additions.springs;
  model.forces.functions = content_->additions.functions;
  Run run(model, content_->state, hardware_for(1, recipe.device));
  Bytes bytes;
  ChunkWriter writer(appender(bytes));
  Parts parts(writer, kWhere);
  parts("recipe", 1, [&](Archive& archive) {
    archive(Document(recipe.document), unsigned{recipe.threads}, Device{recipe.device},
            Fingerprint(recipe.fingerprint));
  });
  parts("additions", 1, [&](Archive& archive) {
    std::vector<Body> bodies = run.state().bodies.all;
    serialise_definitions(archive, bodies, model.forces.springs);
    archive(content_->additions.functions.size(), Fingerprint(content_->additions.fingerprint));
  });
  serialise_run(parts, run);
  writer.finish();
  std::ranges::copy(std::bit_cast<std::array<char, 8>>(checksum_of(bytes)), std::back_inserter(bytes));
  return bytes;
}

Snapshot Snapshot::from_bytes(std::span<const char> bytes, std::vector<ForceFunction> functions) {
  const std::span<const char> content = bytes.first(bytes.size() - std::min<std::size_t>(8, bytes.size()));
  if (!std::ranges::equal(bytes.subspan(content.size()),
                          std::bit_cast<std::array<char, 8>>(checksum_of(content))))
    refuse({kWhere}, "is damaged");
  ChunkReader reader(Bytes(content.begin(), content.end()));
  Parts parts(reader, kWhere);
  struct {
    Document document;
    unsigned threads = 0;
    Device device = Device::kCpu;
    Fingerprint fingerprint;
  } stored;
  parts("recipe", 1, [&](Archive& archive) {
    archive(stored.document, stored.threads, stored.device, stored.fingerprint);
  });
  Hardware hardware = hardware_for(1, stored.device);
  auto [recipe, start] = read_recipe(std::move(stored.document), stored.threads, stored.device, hardware);
  if (const std::string change = first_difference(stored.fingerprint, recipe->fingerprint); !change.empty())
    refuse({kWhere}, "needs the scene's files as they were: " + change);

  Additions additions{.functions = std::move(functions)};
  std::size_t function_count = 0;
  start.bodies.clear();
  parts("additions", 1, [&, &bodies = start.bodies](Archive& archive) {
    serialise_definitions(archive, bodies, additions.springs);
    archive(function_count, additions.fingerprint);
  });
  if (function_count != additions.functions.size())
    refuse({kWhere}, "needs its " + std::to_string(function_count) +
                         " force functions, in the order in which they were added");
  Model model = recipe->model;
  model.forces.springs = additions.springs;
  model.forces.functions.assign(function_count,
                                [](auto... /*arguments*/) {});  // The State keeps what they need.
  const Run run(model, std::move(start), hardware, [&](Run& blank) { serialise_run(parts, blank); });
  return Snapshot(std::make_shared<const Content>(Content{recipe, std::move(additions), run.snapshot()}));
}

Snapshot Simulation::snapshot() const { return Snapshot(engine_->snapshot()); }

void Simulation::restore(const Snapshot& snapshot) { engine_->restore(*snapshot.content_); }

Simulation::Simulation(const Snapshot& snapshot) : engine_(std::make_unique<Engine>(*snapshot.content_)) {}

Simulation Simulation::copy() const { return Simulation(snapshot()); }

}  // namespace trundle
