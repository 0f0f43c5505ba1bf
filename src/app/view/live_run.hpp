#pragma once

#include "io/document/document.hpp"
#include "solvers/run.hpp"
#include "systems/loads.hpp"

namespace trundle::view {

/// A run with no end, whose scene can be changed under it. Whatever throws InputError leaves it as it was.
class LiveRun {
 public:
  LiveRun(Document document, unsigned threads);

  [[nodiscard]] const Document& document() const { return document_; }
  [[nodiscard]] const Model& model() const { return *model_; }
  [[nodiscard]] Run& run() { return *run_; }
  /// Where the means of the loads were last taken.
  [[nodiscard]] LoadMark& load_mark() { return load_mark_; }
  /// Why it blew up, if it has. It then stands still, and the next change starts it again.
  [[nodiscard]] const std::optional<std::string>& failure() const { return failure_; }

  [[nodiscard]] int starts() const { return starts_; }

  void reset() { start(document_); }
  /// Goes on by `seconds`, or as far as it gets in a moment.
  void advance(double seconds);
  /// Takes up a scene in which one ball or body is new, changed or gone. Unless it `is_placed` anew, one that
  /// is changed keeps its motion.
  void change(Document document, const std::string& name, bool is_placed);
  /// With the keys of a [force] table, from now on for `duration`. It does not become part of the scene.
  void push(Node keys, const Node& duration);

 private:
  void start(Document document);
  void put_body(const Document& document, const std::string& name, bool is_placed, std::vector<Body>& balls);
  /// Lets `work` change the balls and the model, and undoes that if the outcome cannot be run.
  void edit(const std::function<void(std::vector<Body>&)>& work);

  Document document_;
  unsigned threads_;
  std::unique_ptr<Model> model_;
  std::unique_ptr<Run> run_;
  std::size_t material_room_ = 0;
  LoadMark load_mark_;
  int starts_ = 0;
  double wanted_time_ = 0;
  std::optional<std::string> failure_;
};

}  // namespace trundle::view
