#include <fmt/format.h>

#include "app/report/scene_json.hpp"
#include "app/view/live_joints.hpp"
#include "app/view/live_state.hpp"
#include "app/view/scene_edits.hpp"
#include "app/view/shows.hpp"
#include "io/document/toml_writer.hpp"
#include "setup/describe_pair.hpp"

namespace trundle::view {
namespace {

using page::Json;

// One text that a user typed, or a list of them.
Node typed_node(const Json& typed) {
  if (!typed.is_array()) return typed_value(typed.get<std::string>());
  Node::List items;
  for (const Json& item : typed) items.push_back(typed_value(item.get<std::string>()));
  return {std::move(items)};
}

Json parse_request(const std::string& body) {
  const auto limit_depth = [](int depth, Json::parse_event_t /*event*/, const Json& /*parsed*/) {
    if (depth > 4) refuse({}, "the request is nested too deeply");
    return true;
  };
  return Json::parse(body, limit_depth);
}

Reply json_reply(const Json& data) { return {"application/json", page::json_text(data)}; }

class LiveShow final : public Show {
 public:
  LiveShow(Document document, unsigned threads) : run_(std::move(document), threads) {}

  std::optional<Reply> get(const std::string& route) override {
    if (route.empty()) return page_reply({{"kind", "live"}});
    if (route == "scene.toml") return Reply{"application/toml", toml_text(run_.document())};
    return std::nullopt;
  }

  std::optional<Reply> post(const std::string& route, const std::string& body) override {
    try {
      const Json request = parse_request(body);
      if (route == "inspect") return json_reply(inspect(request.at("name")));
      if (route == "measure") return json_reply({{"metres", size_in_metres(typed_node(request.at("size")))}});
      Json reply = Json::object();
      if (!act(route, request, reply)) return std::nullopt;
      reply.update(live_state(run_, request.value("contacts", false)));
      reply["revision"] = revision_;
      reply["starts"] = run_.starts();
      if (request.value("revision", -1) != revision_)
        reply["scene"] = report::scene_json(run_.model(), run_.run());
      return json_reply(reply);
    } catch (const Json::exception& error) {
      refuse({}, fmt::format("the request is not understood: {}", error.what()));
    }
  }

 private:
  bool act(const std::string& route, const Json& request, Json& reply) {
    if (route == "advance") {
      advance(request.at("seconds"), request.value("is_step", false));
    } else if (route == "push") {
      push(request);
    } else if (route == "drive") {
      if (run_.failure()) refuse({}, "the run has failed; reset it first");
      drive_motor(request.at("name"), typed_value(request.at("target")), run_.run());
    } else if (route == "reset") {
      run_.reset();
    } else if (route == "insert") {
      reply["inserted"] = insert(request);
    } else if (route == "edit") {
      edit(request.at("name"), request.at("values"));
    } else if (route == "remove") {
      remove(request.at("name"));
    } else {
      return false;
    }
    if (route != "advance" && route != "push" && route != "drive") ++revision_;
    return true;
  }

  void advance(double seconds, bool is_step) {
    if (seconds < 0 || seconds > 1e50) refuse({}, "a run can only be advanced by 0 to 1e50 s");
    run_.advance(is_step ? max(seconds, run_.run().state().stepping.plan.step) : seconds);
  }

  void push(const Json& request) {
    Node::Table keys{{"on", {request.at("name").get<std::string>()}}};
    for (const char* key : {"force", "torque"}) {
      if (request.contains(key)) keys[key] = typed_node(request[key]);
    }
    run_.push({std::move(keys)}, typed_node(request.at("duration")));
  }

  std::string insert(const Json& request) {
    Newcomer newcomer{request.at("shape") == "box", typed_node(request.at("size")),
                      typed_node(request.at("mass")), typed_node(request.at("position"))};
    if (request.contains("on")) newcomer.surface = request["on"].get<std::string>();
    Document document = run_.document();
    std::string name = insert_body(document.root, newcomer);
    run_.change(std::move(document), name, true);
    return name;
  }

  void edit(const std::string& name, const Json& values) {
    Document document = run_.document();
    path_of_body(document.root, name);
    for (const auto& [key, typed] : values.items())
      set_value(document.root, name, key, typed.is_null() ? std::nullopt : std::optional(typed_node(typed)));
    run_.change(std::move(document), name, values.contains("position"));
  }

  void remove(const std::string& name) {
    Document document = run_.document();
    remove_body(document.root, name);
    run_.change(std::move(document), name, false);
  }

  // What the scene gives each key, and what holds: for a contact key, against the first surface.
  Json inspect(const std::string& name) {
    const Model& model = run_.model();
    const std::span<const Body> balls = run_.run().state().bodies.all;
    const auto ball = std::ranges::find(balls, name, &Body::name);
    if (ball == balls.end()) refuse({}, fmt::format("{} has left the run", quoted_text(name)));
    const auto [least, middle, most] = eigenvalues(ball->inertia);
    Json holds{{"mass", si_text(ball->mass, dim::kMass)},
               {"inertia", most - least <= 1e-9 * most
                               ? si_text(most, dim::kInertia)
                               : fmt::format("{:.3g}, {:.3g}, {:.3g} kg m^2", least, middle, most)}};
    const MaterialIndex other = model.surfaces.empty() ? ball->material : model.surfaces[0].material;
    for (const PairRow& row : pair_rows(model.materials, ball->material, other)) holds[row.key] = row.value;
    Json given = Json::object();
    for (const auto* keys : {&kBodyKeys, &kContactKeys}) {
      for (const std::string& key : *keys) {
        const Node* node = given_value(run_.document().root, name, key);
        if (node == nullptr) continue;
        if (const auto* list = std::get_if<Node::List>(&node->value)) {
          for (const Node& item : *list) given[key].push_back(typed_text(item));
        } else {
          given[key] = typed_text(*node);
        }
      }
    }
    return {{"given", given}, {"holds", holds}};
  }

  LiveRun run_;
  int revision_ = 0;  // Of the scene, which a page is sent whenever it has another.
};

}  // namespace

std::unique_ptr<Show> make_live_show(Document document, unsigned threads) {
  return std::make_unique<LiveShow>(std::move(document), threads);
}

}  // namespace trundle::view
