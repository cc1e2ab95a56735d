// A fixture that records under the validation layer, and lists the capture's events.
#pragma once

#include "core/load/load.h"
#include "tests/end_to_end/record/recording.h"

namespace rollscope::test {

// One event of a capture, with its ids looked up.
struct Event {
  EventKind kind;
  std::uint32_t frame;
  std::string label;
  std::string pipeline;
  std::uint32_t size;
  std::uint16_t flags;
  std::int64_t start_ns;
  std::int64_t duration_ns;
};

// Records on this machine's Vulkan device, with Khronos's validation layer below Rollscope's.
class ValidatedRecording : public Recording {
 protected:
  Capture recordValidated(const Arguments& options, const Arguments& command, int status = 0) const {
    const Arguments validated{"env", "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation", "VK_LOADER_DEBUG=layer"};
    const CommandResult result =
        runCommand(validated + launcher_ + Arguments{"record", "-o", capture_} + options + Arguments{"--"} + command);
    EXPECT_EQ(result.status, status) << result.out;
    EXPECT_THAT(result.err, HasSubstr("Insert instance layer \"VK_LAYER_KHRONOS_validation\""));
    EXPECT_THAT(result.out, testing::Not(HasSubstr("Validation Error")));
    return loadCapture(capture_).value();
  }

  static std::vector<Event> eventsOf(const Capture& capture, std::optional<EventKind> kind = std::nullopt) {
    std::vector<Event> found;
    for (const auto& block : capture.blocks) {
      const rscap::Commands& events = block->events;
      for (std::size_t row = 0; row < block->size(); ++row) {
        if (!kind || events.kind[row] == kind) {
          found.push_back({events.kind[row], block->frame, capture.names.labelPath(valueAt(events.label, row)),
                           capture.names.pipelineName(valueAt(events.pipeline, row)), valueAt(events.size_x, row),
                           events.flags[row], valueAt(events.start_ns, row), valueAt(events.duration_ns, row)});
        }
      }
    }
    return found;
  }

  // Every event has a time of its own, after the one before.
  static void expectTimedInOrder(const std::vector<Event>& events) {
    std::int64_t last_start_ns = 0;
    for (const Event& event : events) {
      ASSERT_EQ(event.flags & (rscap::kUntimed | rscap::kBadStamp), 0);
      ASSERT_GT(event.start_ns, last_start_ns);
      ASSERT_GT(event.duration_ns, 0);
      last_start_ns = event.start_ns;
    }
  }

  std::vector<std::string> findingIds() const {
    const nlohmann::json json = report();
    std::vector<std::string> ids;
    for (const auto& finding : json["findings"]) {
      ids.push_back(finding["id"]);
    }
    return ids;
  }
};

}  // namespace rollscope::test
