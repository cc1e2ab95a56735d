#include "core/analysis/events/event_name.h"

namespace rollscope {

std::string eventName(const Capture& capture, const EventRef& event) {
  std::string name(capture.names.text(valueAt(event.block->events.name, event.row)));
  if (name.empty()) {
    name = kindName(event.block->events.kind[event.row]);
    name[0] = static_cast<char>(name[0] - 'a' + 'A');
  }
  return name;
}

}  // namespace rollscope
