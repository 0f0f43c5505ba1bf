#include "app/view/live_run.hpp"

#include <fmt/format.h>

#include "app/results/pacer.hpp"
#include "app/view/live_joints.hpp"
#include "setup/describe_pair.hpp"
#include "setup/read_body.hpp"
#include "setup/read_forces.hpp"
#include "setup/setup.hpp"
#include "systems/forces/spring_ends.hpp"

namespace trundle::view {
namespace {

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

LiveRun::SceneAtStart scene_of(Document document, const Setup& setup, std::size_t material_room) {
  return {std::move(document), setup.start.bodies,
          pairs_that_meet(Statistics(setup.model, setup.start.bodies, setup.start.grains)), material_room};
}

Body read_table(const Path& path, const Node& table, const Surroundings& around) {
  const Field field(table, path[1], path[0] + "." + path[1]);
  return path[0] == "ball" ? read_ball(field, around) : read_body(field, around);
}

// Anchors are given in the world's frame, and a spring's length is by default the distance at the start. So
// with another start the body would be held in another way than it is in this run.
bool is_anchored(const Node& root, const std::string& name) {
  const auto depends_on_start = [&](const Path& spring) {
    return table_at(root, spring).contains("anchors") || !table_at(root, spring).contains("length");
  };
  return !tables_naming(root, {"joint"}, "between", name).empty() ||
         std::ranges::any_of(tables_naming(root, {"spring"}, "between", name), depends_on_start);
}

void refuse_idle_push(const LiveRun::Push& push, std::span<const Body> bodies) {
  const auto body = std::ranges::find(bodies, push.body, &Body::name);
  const std::string name = quoted_text(push.body);
  if (body == bodies.end()) refuse({}, fmt::format("{} is not in the run, or has left it", name));
  if (body->fixed) refuse({}, fmt::format("{} is fixed, so no push can move it", name));
  if (value_of(push.keys, "torque") != nullptr && (body->rail || body->gait || body->inertia == Matrix3{}))
    refuse({}, fmt::format("a torque cannot turn {}, which is {}", name,
                           body->rail   ? "on a rail"
                           : body->gait ? "a walker"
                                        : "a point"));
}

}  // namespace

LiveRun::LiveRun(Document document, unsigned threads) : threads_(threads) { start(std::move(document)); }

const Body& LiveRun::start_of(const std::string& name) const {
  const auto body = std::ranges::find(scene_.bodies, name, &Body::name);
  if (body == scene_.bodies.end()) refuse({}, fmt::format("the scene has no body {}", quoted_text(name)));
  return *body;
}

Body LiveRun::read_start(const Path& path, const Node& table, InputFiles& files) const {
  return read_table(path, table, {*model_, files, 0, scene_.bodies});
}

void LiveRun::start(Document document) {
  const std::size_t room = std::min(Materials::kMost, material_count(document) + kSpareMaterials);
  Setup setup = read_setup(with_materials(document, room));
  SceneAtStart scene = scene_of(std::move(document), setup, room);
  auto model = std::make_unique<Model>(std::move(setup.model));
  model->world.until_rest = false;
  auto run = std::make_unique<Run>(*model, std::move(setup.start), Hardware{threads_});
  take_up(std::move(model), std::move(run), std::move(scene));
  ++starts_;
}

void LiveRun::start_with_orders(Document document) {
  const Orders orders = orders_;
  start(std::move(document));
  for (const Push& each : orders.pushes) {
    if (std::ranges::count(scene_.bodies, each.body, &Body::name) > 0) push(each);
  }
  for (const auto& [joint, target] : orders.targets) {
    if (table_at(scene_.document.root, {"joint"}).contains(joint)) drive(joint, target);
  }
}

void LiveRun::take_up(std::unique_ptr<Model> model, std::unique_ptr<Run> run, SceneAtStart scene) {
  run_ = std::move(run);
  model_ = std::move(model);
  scene_ = std::move(scene);
  load_mark_ = {};
  orders_ = {};
  wanted_time_ = time_of(*run_);
  failure_.reset();
}

LiveRun::Moment LiveRun::moment() const {
  if (failure_) return {document()};
  return {document(),
          std::make_unique<const RunCopy>(RunCopy{scene_, *model_, run_->snapshot(), load_mark_, orders_})};
}

void LiveRun::return_to(const Moment& moment) {
  if (!moment.run_copy) return start(moment.document);
  auto model = std::make_unique<Model>(moment.run_copy->model);
  auto run = std::make_unique<Run>(*model, moment.run_copy->state, Hardware{threads_});
  if (failure_ || time_of(*run) != time_of(*run_)) ++starts_;
  take_up(std::move(model), std::move(run), moment.run_copy->scene);
  load_mark_ = moment.run_copy->load_mark;
  orders_ = moment.run_copy->orders;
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
  if (time_of(*run_) == 0) return start_with_orders(std::move(document));
  if (is_placed && is_anchored(document.root, name)) {
    refuse({}, fmt::format("{} has a joint or a spring that is fitted to where it starts, so it cannot be "
                           "moved in mid-run; reset the run first",
                           quoted_text(name)));
  }
  const std::size_t room = scene_.material_room;
  if (material_count(document) > room && room < Materials::kMost)
    refuse({}, fmt::format("a run has room for {} new materials; reset it to make more", kSpareMaterials));
  // The scene must also hold from its start, for a reset and once it is saved.
  const Setup setup = read_setup(with_materials(document, room));
  SceneAtStart scene = scene_of(std::move(document), setup, room);
  edit([&](std::vector<Body>& balls) {
    model_->materials = setup.model.materials;
    put_body(scene, name, is_placed, balls);
    std::erase_if(model_->forces.springs, [&](const Spring& spring) { return !ends_of(spring, balls); });
  });
  scene_ = std::move(scene);
}

void LiveRun::put_body(const SceneAtStart& scene, const std::string& name, bool is_placed,
                       std::vector<Body>& balls) {
  const auto old = std::ranges::find(balls, name, &Body::name);
  const std::optional<Path> path = find_body(scene.document.root, name);
  if (!path) {
    if (old != balls.end()) balls.erase(old);
    return;
  }
  if (is_placed) {
    InputFiles files(scene.document.file);
    Body ball = read_table(*path, *find(scene.document.root, *path), {*model_, files, time_of(*run_), balls});
    ball.id = old == balls.end() ? run_->new_id() : old->id;
    (old == balls.end() ? balls.emplace_back() : *old) = std::move(ball);
  } else if (old != balls.end()) {  // Else it has left through an outlet.
    Body ball = *std::ranges::find(scene.bodies, name, &Body::name);
    std::tie(ball.id, ball.position, ball.rotation, ball.velocity, ball.spin, ball.seat, ball.rail) =
        std::tie(old->id, old->position, old->rotation, old->velocity, old->spin, old->seat, old->rail);
    *old = std::move(ball);
  }
}

void LiveRun::push(const Push& push) {
  if (failure_) refuse({}, "the run has failed; reset it first");
  refuse_idle_push(push, run_->state().bodies.all);
  const double now = time_of(*run_);
  const double duration = Field(push.duration, "duration", "duration").number(dim::kTime, Range::kPositive);
  Node scene;
  const Path table{"force", "push"};
  assign(scene, table, push.keys);
  assign(scene, table + "on", {push.body});
  assign(scene, table + "from", {now});
  assign(scene, table + "until", {now + duration});
  Start start{.bodies = run_->state().bodies.all};
  const Forces forces = read_forces(Table(Field(scene, "", "")), *model_, start);
  edit([&](std::vector<Body>& /*balls*/) {
    std::erase_if(model_->forces.applied, [&](const AppliedForce& force) { return force.until < now; });
    model_->forces.applied.push_back(forces.applied.front());
  });
  if (now == 0) orders_.pushes.push_back(push);
}

void LiveRun::drive(const std::string& joint, const Node& target) {
  if (failure_) refuse({}, "the run has failed; reset it first");
  drive_motor(joint, target, *run_);
  if (time_of(*run_) == 0) orders_.targets[joint] = target;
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
