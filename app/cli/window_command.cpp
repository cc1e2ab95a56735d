#include <algorithm>

#include "app/cli/console.h"
#include "app/cli/reading.h"
#include "core/base/process.h"

namespace rollscope::cli {
namespace {

bool isMistypedCommand(const std::string& word) {
  std::error_code unknown;
  return word != "-" && word.find_first_of("./") == std::string::npos && !std::filesystem::exists(word, unknown);
}

}  // namespace

int run(const WindowCommand& command) {
  if (const auto options = loadOptions(command.reading); !options) {
    return printError(options.error());
  }
  const bool shot = !command.picture.empty();
  if (!shot && !command.files.empty() && isMistypedCommand(command.files[0])) {
    return printError({"'" + command.files[0] + "' is neither a command nor a file; see --help"});
  }
  if (!shot && !platform::hasDisplay() && std::getenv("QT_QPA_PLATFORM") == nullptr) {
    return printError(
        {"there is no display for the window; `rollscope report FILE` and `rollscope shot FILE -o PNG` need none"});
  }
  std::vector<std::string> files = command.files;
  std::replace(files.begin(), files.end(), std::string("-"), std::string("/dev/stdin"));
  std::vector<std::string> arguments;
  const auto add_option = [&](const char* name, const std::string& value) {
    if (!value.empty()) {
      arguments.insert(arguments.end(), {name, value});
    }
  };
  add_option("--gpu", command.reading.gpu);
  add_option("--frame", command.reading.frame ? std::to_string(*command.reading.frame) : "");
  for (const std::string& file : command.reading.code_objects) {
    add_option("--code-object", file);
  }
  add_option("--event", command.event ? std::to_string(*command.event) : "");
  const Scope& scope = command.reading.scope;
  add_option("--frames",
             scope.frames ? std::to_string(scope.frames->first) + '-' + std::to_string(scope.frames->last) : "");
  add_option("--pass", scope.pass ? std::to_string(*scope.pass) : "");
  for (const auto& [name, value] : {std::pair("--label", scope.label), std::pair("--pipeline", scope.pipeline)}) {
    if (value) {
      arguments.insert(arguments.end(), {name, *value});
    }
  }
  if (shot) {
    arguments.emplace_back("--shot");
    add_option("--view", command.view);
    add_option("-o", command.picture);
    add_option("--size", command.size);
    add_option("--theme", command.theme);
  }
  arguments.emplace_back("--");
  arguments.insert(arguments.end(), files.begin(), files.end());
  return printError(platform::replaceProcess(platform::programFolder() / "rollscope-gui", std::move(arguments)));
}

}  // namespace rollscope::cli
