#pragma once

#include <string>
#include <vector>

// The messages of annotations.proto, for capture_format/rscap/codec.h.
namespace rollscope::annotations {

struct Plot {
  static constexpr const char* kType = "rollscope.annotations.Plot";

  std::string chart;
  std::string series;
  std::string x_title;
  bool is_reference = false;
  double x_first = 0;
  double x_step = 1;
  std::vector<float> values;

  static void fields(auto& self, auto&& field) {
    field(1, self.chart);
    field(2, self.series);
    field(3, self.x_title);
    field(4, self.is_reference);
    field(5, self.x_first);
    field(6, self.x_step);
    field(7, self.values);
  }
};

struct ResultCheck {
  static constexpr const char* kType = "rollscope.annotations.Check";

  std::string name;
  double error = 0;
  double limit = 0;

  bool passed() const { return error <= limit; }

  static void fields(auto& self, auto&& field) {
    field(1, self.name);
    field(2, self.error);
    field(3, self.limit);
  }
};

}  // namespace rollscope::annotations
