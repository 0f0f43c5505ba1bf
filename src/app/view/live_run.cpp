#include "app/view/live_run.hpp"

#include <fmt/format.h>

#include "app/results/pacer.hpp"
#include "app/view/live_joints.hpp"
#include "setup/read_body.hpp"
#include "setup/read_forces.hpp"
#include "setup/setup.hpp"
#include "systems/forces/spring_ends.hpp"

namespace trundle::view {
namespace {

using Path = std::vector<std::string>;

constexpr std::size_t kSpareMaterials = 64;

std::size_t material_count(const Document& document) {
  return Table(Field(document.root, "", "")).entries_of("material").size();
}

// A solver counts on the number of materials staying the same, so unused ones hold places for those to come.
Document with_materials(Document document, std::size_t count) {
  for (std::size_t spare = material_count(document); spare < count; ++spare)
    assign(document.root, Path{"material", fmt::format("(spare {})", spare)}, {});
  return document;
}

// Anchors are given in the world's frame, so such a body takes another hold of them if it starts elsewhere.
bool is_anchored(const std::string& name, const Model& model, const Bodies& bodies) {
  const auto body = std::ranges::find(bodies.all, name, &Body::name);
  if (body == bodies.all.end()) return false;
  const auto holds = [&](const Spring& spring) {
    return !spring.is_plain() && std::ranges::count(spring.ends, body->id) > 0;
  };
  return model.joints.hold(body->id) || std::ranges::any_of(model.forces.springs, holds);
}

}  // namespace

LiveRun::LiveRun(Document document, unsigned threads) : threads_(threads) { start(std::move(document)); }

void LiveRun::start(Document document) {
  const std::size_t room = std::min(Materials::kMost, material_count(document) + kSpareMaterials);
  Setup setup = read_setup(with_materials(document, room));
  auto model = std::make_unique<Model>(std::move(setup.model));
  model->world.until_rest = false;
  run_ = std::make_unique<Run>(*model, std::move(setup.start), Hardware{threads_});
  model_ = std::move(model);
  document_ = std::move(document);
  material_room_ = room;
  ++starts_;
  load_mark_ = {};
  wanted_time_ = 0;
  failure_.reset();
}

void LiveRun::advance(double seconds) {
  if (failure_) return;
  // Wishes that are shorter than a step add up.
  wanted_time_ += seconds;
  const ProgressCallback stop_at_once = [](const Progress&) { return false; };
  try {
    if (!Pacer(*run_, wanted_time_, stop_at_once).advance_to(wanted_time_)) wanted_time_ = time_of(*run_);
  } catch (const RunError& error) {
    failure_ = error.what();
  }
}

void LiveRun::change(Document document, const std::string& name, bool is_placed) {
  if (failure_) return start(std::move(document));
  if (is_placed && is_anchored(name, *model_, run_->state().bodies)) {
    if (time_of(*run_) == 0) return start(std::move(document));
    refuse({},
           fmt::format("{} is held by a joint or a spring that is anchored where it starts, so it cannot be "
                       "moved in mid-run; reset the run first",
                       quoted_text(name)));
  }
  if (material_count(document) > material_room_ && material_room_ < Materials::kMost)
    refuse({}, fmt::format("a run has room for {} new materials; reset it to make more", kSpareMaterials));
  // The scene must also hold from its start, for a reset and once it is saved.
  const Setup setup = read_setup(with_materials(document, material_room_));
  edit([&](std::vector<Body>& balls) {
    model_->materials = setup.model.materials;
    put_body(document, name, is_placed || run_->state().clock.count() == 0, balls);
    std::erase_if(model_->forces.springs, [&](const Spring& spring) { return !ends_of(spring, balls); });
  });
  document_ = std::move(document);
}

void LiveRun::put_body(const Document& document, const std::string& name, bool is_placed,
                       std::vector<Body>& balls) {
  const auto old = std::ranges::find(balls, name, &Body::name);
  const Node *as_ball = find(document.root, Path{"ball", name}),
             *as_body = find(document.root, Path{"body", name});
  if (as_ball == nullptr && as_body == nullptr) {
    if (old != balls.end()) balls.erase(old);
    return;
  }
  const double time = is_placed ? time_of(*run_) : 0;
  InputFiles files(document.file);
  const Surroundings around{*model_, files, time, balls};
  Body ball = as_ball != nullptr ? read_ball(Field(*as_ball, name, "ball." + name), around)
                                 : read_body(Field(*as_body, name, "body." + name), around);
  ball.id = old == balls.end() ? run_->new_id() : old->id;
  if (old == balls.end()) return balls.push_back(std::move(ball));
  if (!is_placed) {
    std::tie(ball.position, ball.rotation, ball.velocity, ball.spin, ball.seat) =
        std::tie(old->position, old->rotation, old->velocity, old->spin, old->seat);
  }
  *old = std::move(ball);
}

void LiveRun::push(Node keys, const Node& duration) {
  if (failure_) refuse({}, "the run has failed; reset it first");
  const double now = time_of(*run_);
  assign(keys, Path{"from"}, {now});
  assign(keys, Path{"until"},
         {now + Field(duration, "duration", "duration").number(dim::kTime, Range::kPositive)});
  Node scene;
  assign(scene, Path{"force", "push"}, std::move(keys));
  Start start{.bodies = run_->state().bodies.all};
  const Forces forces = read_forces(Table(Field(scene, "", "")), *model_, start);
  edit([&](std::vector<Body>& /*balls*/) {
    std::erase_if(model_->forces.applied, [&](const AppliedForce& force) { return force.until < now; });
    model_->forces.applied.push_back(forces.applied.front());
  });
}

void LiveRun::edit(const std::function<void(std::vector<Body>&)>& work) {
  const double time = time_of(*run_);
  StepPlan plan = run_->state().stepping.plan;
  const auto [balls, grains] = run_->begin_edit();
  const auto before = std::tuple(balls, model_->materials, model_->forces, model_->joints);
  std::exception_ptr refusal;
  try {
    work(balls);
    plan = check_changes(*model_, time, balls, grains);
  } catch (const InputError&) {
    std::tie(balls, model_->materials, model_->forces, model_->joints) = before;
    refusal = std::current_exception();
  }
  try {
    run_->end_edit(plan);
  } catch (const RunError& error) {
    failure_ = error.what();
  }
  if (refusal) std::rethrow_exception(refusal);
}

}  // namespace trundle::view
