#pragma once

#include <set>

#include "app/api/snapshot.hpp"

namespace trundle {

/// A model and its run. Changes are gathered, and the run takes them up only when it is next needed, so
/// that a thousand changes cost one search for contacts.
class __attribute__((visibility("hidden"))) Simulation::Engine {
 public:
  Engine(std::shared_ptr<const Recipe> recipe, Start start, const Hardware& hardware);
  explicit Engine(const Snapshot::Content& snapshot);

  std::shared_ptr<const Snapshot::Content> snapshot();
  void restore(const Snapshot::Content& snapshot);

  [[nodiscard]] const Model& model() const { return model_; }
  /// The same, but its surfaces are where servos and the program have taken them. Valid until the next call.
  const Model& present_model();
  [[nodiscard]] double time() const { return time_of(*run_); }
  [[nodiscard]] const std::filesystem::path& scene_file() const { return recipe_->document.file; }
  [[nodiscard]] Device device() const { return recipe_->device; }

  /// With all changes taken up.
  Run& settled();
  /// Calls `move(run)`. After a RunError the state is unsound, and every later call throws that error
  /// again.
  bool advance(const std::function<bool(Run&)>& move);

  bool run(const std::filesystem::path& folder, bool resumes, EarlierResults earlier,
           const ProgressCallback& on_progress);

  /// As it stands, changes included.
  [[nodiscard]] const State& state() const { return run_->state(); }
  /// As the Run's. It needs no changes to be taken up.
  void order(const std::function<void(State&)>& give);

  Editable& edit();
  [[nodiscard]] bool has_open_changes() const { return editing_.has_value(); }
  /// A checkpoint holds only motion, so a run resumes only after the same additions and removals.
  void note(const std::string& change, const Node& keys = {}) { note_change(change, keys, fingerprint_); }
  Fingerprint& fingerprint() { return fingerprint_; }
  /// Gives it an id.
  BodyId add(Body ball);
  Forces& edit_forces();
  void add_function(ForceFunction function);
  /// As they stand: those of removed bodies are gone.
  const std::vector<Spring>& springs();
  /// As they stand, changes included.
  [[nodiscard]] std::span<const Body> balls() const { return run_->state().bodies.all; }
  [[nodiscard]] std::size_t index_of(BodyId id) const;
  std::uint64_t new_id() { return run_->new_id(); }

 private:
  void take_additions(const Additions& additions);
  void guard_last_function();
  void take_up_changes();
  /// Calls `work`, and remembers a RunError from it.
  bool guarded(const std::function<bool()>& work);

  std::shared_ptr<const Recipe> recipe_;
  Model model_;
  std::optional<Model> present_model_;
  std::vector<ForceFunction> functions_;  // As they were given.
  Fingerprint fingerprint_;
  std::optional<Run> run_;
  std::optional<Editable> editing_;
  std::set<std::filesystem::path> run_folders_;
  std::pair<std::size_t, std::uint64_t>
      bodies_of_springs_;  // Their count and last id when springs were last looked at.
  std::optional<RunError> failure_;
  bool is_busy_ = false;
};

}  // namespace trundle
