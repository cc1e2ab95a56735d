#include "capture_format/rscap/annotations.h"

#include <algorithm>

#include "app/recorder/injected/layer/session.h"
#include "app/sdk/rollscope.h"
#include "capture_format/rscap/codec.h"

// The recorder's side of rollscope.h.
namespace rollscope::layer {
namespace {

constexpr std::uint32_t kMaxPlotValues = 1 << 22;

std::string textOf(const char* text) { return text != nullptr ? text : ""; }

template <typename Annotation>
void attach(const Annotation& annotation) {
  if (Session* session = Session::get()) {
    session->add(rscap::makeExtension(annotation));
  }
}

void addPlot(const RollscopePlot* given) {
  if (given == nullptr || given->values == nullptr) {
    return;
  }
  annotations::Plot plot{.chart = textOf(given->chart),
                         .series = textOf(given->series),
                         .x_title = textOf(given->x_title),
                         .is_reference = given->is_reference != 0,
                         .x_first = given->x_first,
                         .x_step = given->x_step != 0 ? given->x_step : 1,
                         .values = std::vector<float>(std::min(given->count, kMaxPlotValues))};
  for (std::size_t index = 0; index < plot.values.size(); ++index) {
    plot.values[index] = given->values[index * std::max(given->stride, 1U)];
  }
  attach(plot);
}

void addCheck(const char* name, double error, double limit) {
  attach(annotations::ResultCheck{textOf(name), error, limit});
  if (Session* session = Session::get(); session != nullptr && !(error <= limit)) {
    session->noteFailedCheck();
  }
}

void endDeclaredFrame() {
  if (Session* session = Session::get()) {
    session->endFrame();
  }
}

}  // namespace
}  // namespace rollscope::layer

extern "C" __attribute__((visibility("default"))) const RollscopeRecorder* rollscopeRecorderV1() {
  using namespace rollscope::layer;
  static constexpr RollscopeRecorder kRecorder{addPlot, addCheck, endDeclaredFrame};
  return &kRecorder;
}

extern "C" __attribute__((visibility("default"))) void rollscopeTriggerV1() {
  if (auto* session = rollscope::layer::Session::get()) {
    session->trigger();
  }
}
