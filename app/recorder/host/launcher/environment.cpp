#include "app/recorder/host/launcher/environment.h"

#include <unistd.h>

#include "app/recorder/protocol/protocol.h"

namespace rollscope::recorder {

Environment Environment::inherited() {
  Environment environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (const std::size_t equals = text.find('='); equals != std::string_view::npos) {
      environment.set(std::string(text.substr(0, equals)), text.substr(equals + 1));
    }
  }
  for (const char* name : {kStreamFolderVariable, kVirtualGpuVariable, kVirtualTreeVariable, kTimingVariable,
                           kFramesVariable, kTagsVariable, kChecksVariable, kCountWorkVariable, kIsaVariable,
                           kProgressVariable, kPicturesVariable, kTriggerVariable}) {
    environment.unset(name);
  }
  return environment;
}

std::string Environment::get(const std::string& name) const {
  const auto found = variables_.find(name);
  return found != variables_.end() ? found->second : "";
}

std::vector<std::string> Environment::list(const std::string& name, std::string_view fallback) const {
  const std::string value = get(name);
  std::vector<std::string> entries;
  for (std::string_view rest = value.empty() ? fallback : value; !rest.empty();) {
    const std::string_view entry = rest.substr(0, rest.find(':'));
    entries.emplace_back(entry);
    rest.remove_prefix(std::min(entry.size() + 1, rest.size()));
  }
  return entries;
}

void Environment::prepend(const std::string& name, std::string_view entry, std::string_view fallback) {
  std::string value(entry);
  for (const std::string& old : list(name, fallback)) {
    value += ":" + old;
  }
  set(name, value);
}

std::vector<std::string> Environment::assignments() const {
  std::vector<std::string> lines;
  lines.reserve(variables_.size());
  for (const auto& [name, value] : variables_) {
    lines.emplace_back(name).append("=").append(value);
  }
  return lines;
}

}  // namespace rollscope::recorder
