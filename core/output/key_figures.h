// The few figures that sum a capture up, in words for people.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/model/report.h"

namespace rollscope {

struct KeyFigure {
  std::string name;
  std::string value;
  std::string remark;  // with its basis
  std::string help;
};

// Of the rolls where there are draws with context state, and else of the work. `time` writes a duration.
std::vector<KeyFigure> keyFigures(const Capture& capture, const Report& report,
                                  const std::function<std::string(Ticks)>& time);

}  // namespace rollscope
