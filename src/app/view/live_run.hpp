#pragma once

#include "app/view/scene_tables.hpp"
#include "setup/readers.hpp"
#include "solvers/run.hpp"
#include "systems/loads.hpp"

namespace trundle::view {

/// A run with no end, whose scene can be changed under it. Whatever throws InputError leaves it as it was.
class LiveRun {
 public:
  using MaterialPairs = std::vector<std::pair<MaterialIndex, MaterialIndex>>;

  /// A document, and what it makes of time 0.
  struct SceneAtStart {
    Document document;
    std::vector<Body> bodies;
    MaterialPairs pairs;
    std::size_t material_room = 0;
  };
  struct Push {
    std::string body;
    Node keys, duration;  ///< `force` and `torque`, as in a [force] table.
  };
  /// What was asked for at time 0. An edit then starts the run again, and must not lose it.
  struct Orders {
    std::vector<Push> pushes;
    std::map<std::string, Node> targets;
  };
  struct RunCopy {
    SceneAtStart scene;
    Model model;
    State state;
    LoadMark load_mark;
    Orders orders;
  };
  /// To return to. With no copy of the run, it is the scene's start.
  struct Moment {
    Document document;
    std::unique_ptr<const RunCopy> run_copy;
  };

  LiveRun(Document document, unsigned threads);

  [[nodiscard]] const Document& document() const { return scene_.document; }
  [[nodiscard]] const Model& model() const { return *model_; }
  [[nodiscard]] Run& run() { return *run_; }
  /// Where the means of the loads were last taken.
  [[nodiscard]] LoadMark& load_mark() { return load_mark_; }
  /// Why it blew up, if it has. It then stands still, and the next change starts it again.
  [[nodiscard]] const std::optional<std::string>& failure() const { return failure_; }
  /// Counts up whenever what the page has recorded no longer leads up to the run.
  [[nodiscard]] int starts() const { return starts_; }

  /// The pairs of materials that can meet.
  [[nodiscard]] const MaterialPairs& pairs() const { return scene_.pairs; }
  /// A body as the scene starts it.
  [[nodiscard]] const Body& start_of(const std::string& name) const;
  /// How it would start with other keys in its table.
  [[nodiscard]] Body read_start(const Path& path, const Node& table, InputFiles& files) const;

  void reset() { start(scene_.document); }
  /// Goes on by `seconds`, or as far as it gets in a moment.
  void advance(double seconds);
  /// Takes up a scene in which one ball or body is new, changed or gone. Unless it `is_placed` anew, one that
  /// is changed keeps its motion.
  void change(Document document, const std::string& name, bool is_placed);
  /// These two act from now on, and do not become part of the scene.
  void push(const Push& push);
  void drive(const std::string& joint, const Node& target);

  [[nodiscard]] Moment moment() const;
  void return_to(const Moment& moment);

 private:
  void start(Document document);
  void start_with_orders(Document document);
  void take_up(std::unique_ptr<Model> model, std::unique_ptr<Run> run, SceneAtStart scene);
  void put_body(const SceneAtStart& scene, const std::string& name, bool is_placed, std::vector<Body>& balls);
  /// Lets `work` change the balls and the model, and undoes that if the outcome cannot be run.
  void edit(const std::function<void(std::vector<Body>&)>& work);

  SceneAtStart scene_;
  unsigned threads_;
  std::unique_ptr<Model> model_;
  std::unique_ptr<Run> run_;
  LoadMark load_mark_;
  Orders orders_;
  int starts_ = 0;
  double wanted_time_ = 0;
  std::optional<std::string> failure_;
};

}  // namespace trundle::view
