#include "app/cli/commands.hpp"
#include "app/cli/view_server.hpp"

namespace trundle::cli {
namespace {

Scene empty_world(const SceneArguments& arguments) {
  Scene scene;
  scene.set("world.duration", "10 s").set("surface.ground.shape", "plane");
  for (const std::string& setting : arguments.settings) scene.assign(setting);
  return scene;
}

}  // namespace

int view_command(const SceneArguments& scene, const ViewArguments& arguments) {
  std::error_code unreadable;
  const bool is_folder = std::filesystem::is_directory(scene.file, unreadable);
  if (is_folder && !scene.settings.empty())
    throw InputError(scene.file + ": --set changes a scene, and this is a folder of results");
  const auto show = is_folder ? view::Show::replay(scene.file)
                              : view::Show::live(scene.file.empty() ? empty_world(scene) : load_scene(scene),
                                                 arguments.threads);
  serve(*show, arguments.port);
  return kDone;
}

}  // namespace trundle::cli
