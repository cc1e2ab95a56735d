#include "app/recorder/injected/layer/hazards/hazard_addon.h"

#include <random>

#include "app/recorder/injected/layer/hazards/hooks.h"
#include "app/recorder/protocol/protocol.h"
#include "capture_format/rscap/hazards_codec.h"

namespace rollscope::hazards {
namespace {

class HazardExecution final : public layer::AddonExecution {
 public:
  HazardExecution(Execution execution, std::shared_ptr<const Recording> recording)
      : execution_(std::move(execution)), recording_(std::move(recording)) {}

  void check(RaceChecker& checker, VkQueue queue) {
    readback_ = checker.beforeExecution(queue, recording_);
    nanoseconds_per_tick_ = checker.nanosecondsPerTick();
  }

  void recordReadback(VkCommandBuffer epilogue) override {
    if (readback_) {
      readback_->record(epilogue);
    }
  }

  void complete(rscap::Batch& batch, std::uint32_t first_row) override {
    execution_.commands = recording_->commands();
    if (readback_) {
      execution_.checks = readback_->decode(nanoseconds_per_tick_);
    } else {
      for (const PlannedCheck& unchecked : recording_->checks()) {
        execution_.checks.push_back(unchecked.plan.decode({}, 0));
      }
    }
    batch.extensions.emplace_back(encodeExecution(execution_)).first_command = first_row;
  }

 private:
  Execution execution_;
  std::shared_ptr<const Recording> recording_;
  std::shared_ptr<Readback> readback_;
  double nanoseconds_per_tick_ = 0;
};

class HazardAddon final : public layer::Addon {
 public:
  HazardAddon() { tracker_.checks_races = recorder::switchIsOn(recorder::kCheckRacesVariable); }
  ~HazardAddon() override { Tracker::withdraw(tracker_); }

  void beforeDeviceCreation(layer::DeviceRequest& request) override {
    if (tracker_.checks_races) {
      device_clock_ = RaceChecker::request(request);
    }
  }

  void afterDeviceCreation(const layer::AddonDevice& device) override {
    tracker_.driver = Driver(device);
    tracker_.next = Hooks::all().loadNext(device);
    Tracker::enrol(tracker_);
    if (!tracker_.checks_races) {
      return;
    }
    auto checker =
        device_clock_ ? RaceChecker::create(tracker_.driver, device, *device_clock_) : fail(device_clock_.error());
    if (checker) {
      tracker_.checker = std::move(*checker);
    } else {
      tracker_.no_checker_reason = checker.error().message;
      recorder::notifyLauncher(recorder::Notice::kWarning, "races are not checked: " + tracker_.no_checker_reason);
    }
  }

  std::span<const layer::Intercept> intercepts() const override { return Hooks::all().intercepts(); }

  void onWait(VkQueue queue, std::span<const layer::SemaphoreUse> semaphores) override {
    const std::lock_guard lock(tracker_.mutex);
    for (const layer::SemaphoreUse& use : semaphores) {
      tracker_.timelines.wait(queue, use);
    }
  }

  void onSignal(VkQueue queue, std::span<const layer::SemaphoreUse> semaphores) override {
    const std::lock_guard lock(tracker_.mutex);
    for (const layer::SemaphoreUse& use : semaphores) {
      tracker_.timelines.signal(queue, use);
    }
  }

  std::unique_ptr<layer::AddonExecution> onExecute(VkQueue queue, VkCommandBuffer primary) override {
    std::unique_lock lock(tracker_.mutex);
    std::shared_ptr<const Recording> recording = lookUp(tracker_.recordings, primary);
    // A program that dispatches nothing has nothing to judge. Syncs wait for the next execution that has steps.
    if (!tracker_.timelines.logging() || !recording || recording->commands().steps.empty()) {
      return nullptr;
    }
    if (auto current = recording->withCurrentDescriptors()) {
      recording = std::move(current);
    }
    auto execution = std::make_unique<HazardExecution>(
        Execution{device_id_, executions_++, tracker_.timelines.queueId(queue), tracker_.timelines.takeLog()},
        recording);
    lock.unlock();
    if (tracker_.checker && !recording->checks().empty()) {
      execution->check(*tracker_.checker, queue);
    }
    return execution;
  }

 private:
  Tracker tracker_;
  Result<bool> device_clock_;
  std::uint64_t device_id_ = std::random_device()();
  std::uint64_t executions_ = 0;
};

}  // namespace
}  // namespace rollscope::hazards

std::unique_ptr<rollscope::layer::Addon> rollscope::layer::makeHazardAddon() {
  return std::make_unique<hazards::HazardAddon>();
}
