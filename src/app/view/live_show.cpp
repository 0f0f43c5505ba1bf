#include <fmt/format.h>

#include "app/report/scene_json.hpp"
#include "app/view/body_edits.hpp"
#include "app/view/contact_edits.hpp"
#include "app/view/edit_history.hpp"
#include "app/view/inspection.hpp"
#include "app/view/live_state.hpp"
#include "app/view/saved_scene.hpp"
#include "app/view/shows.hpp"
#include "app/view/start_edits.hpp"
#include "app/view/typed.hpp"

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

// Null stands for a blank box, or for a coordinate that stays.
std::optional<Node> typed_node_if(const Json& typed) {
  return typed.is_null() ? std::nullopt : std::optional(typed_value(typed.get<std::string>()));
}

ContactEdit contact_edit(const Json& request) {
  ContactEdit edit{.material = request.value("material", std::size_t{0})};
  if (request.contains("against")) edit.against = request["against"].get<std::string>();
  for (const auto& [key, typed] : request.at("values").items()) edit.values[key] = typed_node_if(typed);
  return edit;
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
    return std::nullopt;
  }

  std::optional<Reply> post(const std::string& route, const std::string& body) override {
    try {
      const Json request = parse_request(body);
      if (route == "inspect") return json_reply(inspect_body(request.at("name"), run_));
      if (route == "measure") return json_reply({{"metres", size_in_metres(typed_node(request.at("size")))}});
      Json reply = Json::object();
      if (!act(route, request, reply)) return std::nullopt;
      reply.update(live_state(run_, request.value("contacts", false)));
      reply["revision"] = revision_;
      reply["starts"] = run_.starts();
      if (const std::optional<std::string> last = history_.last()) reply["last_edit"] = *last;
      if (request.value("revision", -1) != revision_) {
        reply["scene"] = report::scene_json(run_.model(), run_.run());
        // Sent ahead, so that the edits can be saved even after the server has ended.
        reply["file"] = saved_scene(run_);
      }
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
      run_.drive(request.at("name"), typed_node(request.at("target")));
    } else if (route == "reset") {
      run_.reset();
      history_.forget_runs();
    } else if (route == "undo") {
      history_.undo(run_);
    } else if (route == "insert") {
      reply["inserted"] = insert(request);
    } else if (route == "edit") {
      if (const std::optional<std::string> note = edit(request)) reply["note"] = *note;
    } else if (route == "remove") {
      reply["note"] = remove(request.at("name"));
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
    Node::Table keys;
    for (const char* key : {"force", "torque"}) {
      if (request.contains(key)) keys[key] = typed_node(request[key]);
    }
    run_.push({request.at("name"), {std::move(keys)}, typed_node(request.at("duration"))});
  }

  std::string insert(const Json& request) {
    Newcomer newcomer{request.at("shape") == "box", typed_node(request.at("size")),
                      typed_node(request.at("mass")), typed_node(request.at("position"))};
    if (request.contains("on")) newcomer.surface = request["on"].get<std::string>();
    Document document = run_.document();
    std::string name = insert_body(document.root, newcomer);
    change("inserting", name, std::move(document), true);
    return name;
  }

  std::optional<std::string> edit(const Json& request) {
    const std::string name = request.at("name");
    const Json values = request.value("values", Json::object());
    Document document = run_.document();
    const Path body = path_of_body(document.root, name);
    std::optional<std::string> note;
    // First, while the body's table names only materials that the run knows.
    if (values.contains("position")) {
      const Json& place = values["position"];
      note = move_start(document.root, name,
                        {typed_node_if(place.at(0)), typed_node_if(place.at(1)), typed_node_if(place.at(2))},
                        run_);
    }
    for (const auto& [key, typed] : values.items()) {
      if (key == "position") continue;
      if (key != "mass" && key != "inertia")
        refuse({}, fmt::format("the key {} cannot be edited here", quoted_text(key)));
      erase(document.root, body + key);
      if (typed.is_null()) continue;
      assign(document.root, body + key,
             key == "mass" ? typed_node(typed) : typed_values(typed.get<std::string>()));
    }
    for (const Json& each : request.value("materials", Json::array()))
      edit_contact(document.root, name, contact_edit(each));
    change("changing", name, std::move(document), values.contains("position"));
    return note;
  }

  std::string remove(const std::string& name) {
    Document document = run_.document();
    std::string note = remove_body(document.root, name, run_);
    change("removing", name, std::move(document), false);
    return note;
  }

  void change(const char* verb, const std::string& name, Document document, bool is_placed) {
    LiveRun::Moment before = run_.moment();
    run_.change(std::move(document), name, is_placed);
    history_.add(fmt::format("{} {}", verb, name), std::move(before));
  }

  LiveRun run_;
  EditHistory history_;
  int revision_ = 0;  // Of the scene, which a page is sent whenever it has another.
};

}  // namespace

std::unique_ptr<Show> make_live_show(Document document, unsigned threads) {
  return std::make_unique<LiveShow>(std::move(document), threads);
}

}  // namespace trundle::view
