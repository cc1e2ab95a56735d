#include "app/recorder/injected/layer/device.h"

#include <algorithm>
#include <array>
#include <cerrno>

#include "app/recorder/injected/layer/command_buffer.h"
#include "app/recorder/injected/layer/hooks/hooks.h"
#include "app/recorder/injected/layer/pipeline_statistics.h"
#include "app/recorder/injected/layer/queue.h"
#include "app/recorder/injected/layer/session.h"

#define INSTANCE_FUNCTION(name) ROLLSCOPE_INSTANCE_FUNCTION(instance_.get_function, instance_.handle, name)

namespace rollscope::layer {
namespace {

constexpr std::uint32_t kAmdVendor = 0x1002;
constexpr std::uint32_t kNvidiaVendor = 0x10DE;
// The two clocks drift apart by some 15 µs a second.
constexpr std::int64_t kCalibrationPeriodNs = 500'000'000;
constexpr int kCalibrationTries = 4;

std::string distortionOf(const Settings& settings, bool calibrated, bool reads_on_host) {
  if (!settings.timed()) {
    return {};
  }
  std::string text = settings.timing == rscap::Timing::kFull
                         ? "Full timing stamps every command, which stops work from overlapping and can add "
                           "microseconds to each."
                         : "Light timing stamps only at barriers and render passes: the commands between two stamps "
                           "share that time evenly, and a barrier's cost is counted with the work before it.";
  text += " The recorder reads the stamps back after each submission";
  text += reads_on_host ? " of a reusable command buffer" : "";
  text += ", which widens the gap before the next.";
  if (settings.tags) {
    text += " Markers around each draw tie it to its packets, and take time too; --times-only leaves them out.";
  }
  if (!calibrated) {
    text += " This device cannot calibrate its clock, so the offset between GPU and CPU times is estimated.";
  }
  if (settings.checks != 0) {
    text += " Times are distorted: shaders were instrumented to check for races, and run many times slower.";
  }
  return text;
}

// Every device with the extension has the feature.
bool enableHostQueryReset(DeviceRequest& request) {
  if (!request.enableExtension(VK_EXT_HOST_QUERY_RESET_EXTENSION_NAME)) {
    return false;
  }
  VkBool32* const feature = request.promotedFeature(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_QUERY_RESET_FEATURES,
                                                    &VkPhysicalDeviceHostQueryResetFeatures::hostQueryReset,
                                                    &VkPhysicalDeviceVulkan12Features::hostQueryReset);
  if (feature == nullptr) {
    return false;
  }
  *feature = VK_TRUE;
  return true;
}

bool hasSeparateDepthLayouts(const void* chain) {
  const auto* core =
      findInChain<VkPhysicalDeviceVulkan12Features>(chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
  const auto* own = findInChain<VkPhysicalDeviceSeparateDepthStencilLayoutsFeatures>(
      chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SEPARATE_DEPTH_STENCIL_LAYOUTS_FEATURES);
  return (core != nullptr && core->separateDepthStencilLayouts != VK_FALSE) ||
         (own != nullptr && own->separateDepthStencilLayouts != VK_FALSE);
}

}  // namespace

Device::Device(Session* session, const Instance& instance, VkPhysicalDevice physical_device)
    : session_(session), instance_(instance), physical_device_(physical_device) {
  INSTANCE_FUNCTION(vkGetPhysicalDeviceProperties)(physical_device, &properties_);
  const auto list_families = INSTANCE_FUNCTION(vkGetPhysicalDeviceQueueFamilyProperties);
  std::uint32_t count = 0;
  list_families(physical_device, &count, nullptr);
  queue_families_.resize(count);
  list_families(physical_device, &count, queue_families_.data());
  get_surface_capabilities_ = INSTANCE_FUNCTION(vkGetPhysicalDeviceSurfaceCapabilitiesKHR);
  clock_ = GpuClock(properties_.limits.timestampPeriod);
}

// The order matters: each of these holds things that belong to a later one.
Device::~Device() {
  CommandBuffer::forgetAll(*this);
  abandoned_.clear();
  Queue::Map::global().eraseIf([this](const Queue& queue) { return &queue.device() == this; });
  checker_.reset();
  resources_.reset();
}

void Device::beforeCreation(DeviceRequest& request) {
  if (!isRecording()) {
    return;
  }
  settings_ = session_->settings();
  settings_.tags = settings_.tags && properties_.vendorID == kAmdVendor &&
                   request.enableExtension(VK_AMD_BUFFER_MARKER_EXTENSION_NAME);
  settings_.statistics = settings_.tags && enablePipelineStatistics(request);
  if (settings_.isa && !settings_.statistics) {
    recorder::notifyLauncher(recorder::Notice::kWarning, std::string(properties_.deviceName) +
                                                             " gives no ISA; --isa needs a Radeon, real or virtual");
  }
  calibrated_ = settings_.timed() && request.enableExtension(VK_EXT_CALIBRATED_TIMESTAMPS_EXTENSION_NAME);
  if (settings_.count_work && !(request.enableFeature(&VkPhysicalDeviceFeatures::pipelineStatisticsQuery) &&
                                request.enableFeature(&VkPhysicalDeviceFeatures::occlusionQueryPrecise))) {
    settings_.count_work = false;
    recorder::notifyLauncher(recorder::Notice::kWarning,
                             std::string(properties_.deviceName) + " cannot count primitives and fragments");
  }
  settings_.pictures = settings_.pictures && settings_.count_work;
  images.separate_depth_layouts = hasSeparateDepthLayouts(request.info().pNext);
  // lavapipe waits for the whole device to be idle whenever the host asks for a query's result.
  reads_on_host_ = settings_.timed() && !settings_.count_work && settings_.checks == 0 &&
                   properties_.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU && enableHostQueryReset(request);
  if (settings_.checks != 0) {
    device_clock_ = KernelChecker::request(request);
  }
}

void Device::afterCreation(VkDevice handle, PFN_vkGetDeviceProcAddr get_function,
                           PFN_vkSetDeviceLoaderData set_loader_data) {
  driver = Driver(handle, get_function);
  set_loader_data_ = set_loader_data;
  if (!isRecording()) {
    return;
  }
  const std::vector<Hooks::Entry>& hooks = Hooks::all().entries();
  for (std::size_t call = 0; call < hooks.size(); ++call) {
    const Hooks::Entry* inner = settings_.detailed() ? Hooks::all().innerOf(hooks[call]) : nullptr;
    next_.at(call) = inner != nullptr ? inner->hook : get_function(handle, hooks[call].name.c_str());
  }
  VkPhysicalDeviceMemoryProperties memory;
  INSTANCE_FUNCTION(vkGetPhysicalDeviceMemoryProperties)(physical_device_, &memory);
  resources_.emplace(driver, memory, reads_on_host_);
  if (settings_.tags) {
    tag_buffer_ = resources_->makeHostBuffer(recorder::kTagPageBytes).buffer;
    settings_.tags = tag_buffer_ != VK_NULL_HANDLE;
  }
  if (settings_.checks != 0) {
    createChecker();
  }
  calibrated_ = calibrated_ && canCalibrate();
  describe();
}

void Device::createChecker() {
  // Vulkan gives the shader clock no unit. On lavapipe and NVIDIA it is the timestamps' counter.
  const double ns_per_tick = device_clock_.value_or(false) ? properties_.limits.timestampPeriod : 0;
  auto checker = device_clock_ ? KernelChecker::create(driver, *resources_,
                                                       {.ns_per_tick = ns_per_tick, .checks = settings_.checks})
                               : fail(device_clock_.error());
  if (checker) {
    checker_ = std::move(*checker);
  } else {
    no_checker_reason_ = checker.error().message;
    recorder::notifyLauncher(recorder::Notice::kWarning, "kernels are not checked: " + no_checker_reason_);
  }
}

void Device::describe() {
  VkPhysicalDeviceDriverProperties names{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
  VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &names};
  const auto get_properties = INSTANCE_FUNCTION(vkGetPhysicalDeviceProperties2);
  if (get_properties != nullptr && properties_.apiVersion >= VK_API_VERSION_1_2) {
    get_properties(physical_device_, &properties);
  }
  info_.device = properties_.deviceName;
  info_.driver = names.driverName[0] == '\0' ? "" : std::string(names.driverName) + " " + names.driverInfo;
  info_.program = program_invocation_short_name;
  info_.api = translator().api;
  info_.translator = translator().name;
  info_.timing = settings_.timing;
  info_.distortion = distortionOf(settings_, calibrated_, reads_on_host_);
  if (settings_.count_work) {
    info_.fragment_count = rscap::FragmentCount::kOcclusion;
    info_.counting_device = info_.driver.empty() ? info_.device : info_.device + ", " + info_.driver;
  }
}

// On NVIDIA's driver a bottom-of-pipe stamp is a second wait for idle, while a top-of-pipe one simply comes after
// the barrier's wait. Other drivers may put that wait off until the next dispatch.
VkPipelineStageFlagBits Device::stageAfterBarrier() const {
  return properties_.vendorID == kNvidiaVendor ? VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT
                                               : VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT;
}

VkImageUsageFlags Device::surfaceUsage(VkSurfaceKHR surface) const {
  VkSurfaceCapabilitiesKHR capabilities{};
  return get_surface_capabilities_ != nullptr &&
                 get_surface_capabilities_(physical_device_, surface, &capabilities) == VK_SUCCESS
             ? capabilities.supportedUsageFlags
             : 0;
}

bool Device::canCalibrate() const {
  const auto list_domains = INSTANCE_FUNCTION(vkGetPhysicalDeviceCalibrateableTimeDomainsEXT);
  std::array<VkTimeDomainEXT, 8> domains{};
  std::uint32_t count = domains.size();
  if (list_domains == nullptr || driver.vkGetCalibratedTimestampsEXT == nullptr ||
      list_domains(physical_device_, &count, domains.data()) < VK_SUCCESS) {
    return false;
  }
  const auto offers = [&](VkTimeDomainEXT domain) {
    return std::count(domains.begin(), domains.begin() + count, domain) > 0;
  };
  return offers(VK_TIME_DOMAIN_DEVICE_EXT) && offers(VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT);
}

void Device::calibrate() {
  constexpr VkStructureType kType = VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT;
  const std::array<VkCalibratedTimestampInfoEXT, 2> domains{
      {{kType, nullptr, VK_TIME_DOMAIN_DEVICE_EXT}, {kType, nullptr, VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT}}};
  std::uint64_t least_deviation_ns = UINT64_MAX;
  for (int attempt = 0; attempt < kCalibrationTries; ++attempt) {
    std::array<std::uint64_t, 2> times{};
    std::uint64_t deviation_ns = 0;
    if (driver.vkGetCalibratedTimestampsEXT(handle(), 2, domains.data(), times.data(), &deviation_ns) == VK_SUCCESS &&
        deviation_ns < least_deviation_ns) {
      least_deviation_ns = deviation_ns;
      clock_.calibrate(times[0], static_cast<std::int64_t>(times[1]));
    }
  }
}

const GpuClock& Device::clockFor(std::uint64_t first_ticks, std::uint32_t valid_bits, TimeWindow window) {
  if (!calibrated_) {
    clock_.estimate(first_ticks, valid_bits, window);
  } else if (window.finished_ns - calibrated_at_ns_ > kCalibrationPeriodNs) {
    calibrate();
    calibrated_at_ns_ = window.finished_ns;
  }
  return clock_;
}

void Device::abandon(std::shared_ptr<Submission> submission) {
  const std::scoped_lock lock(abandoned_mutex_);
  abandoned_.push_back(std::move(submission));
}

}  // namespace rollscope::layer
