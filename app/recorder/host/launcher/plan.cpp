#include "app/recorder/host/launcher/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <fstream>

#include "app/recorder/host/launcher/environment.h"
#include "app/recorder/host/launcher/wine.h"

namespace rollscope::recorder {
namespace {

Status checkCombination(const RecordOptions& options) {
  const bool is_virtual = !options.virtual_gpu.empty();
  const std::pair<bool, const char*> rules[] = {
      {options.command.empty(), "name the program to record after --, as in: rollscope record -o cube.rscap -- vkcube"},
      {options.output == "-", "the program keeps standard output, so -o needs the name of a file"},
      {is_virtual && !options.timing.empty(),
       "a virtual Radeon has no times to measure; leave out --timing or --virtual"},
      {options.times_only && (is_virtual || options.isa || options.opengl == "radeonsi"),
       "--times-only leaves out the packets, which --virtual, --isa and --opengl radeonsi are for"},
      {is_virtual && options.checks != 0, "a virtual Radeon runs no shader; leave out --virtual to check races"},
      {!is_virtual && options.measure_work, "--measure-work adds to a virtual recording; add --virtual GPU"},
      {options.opengl == "radeonsi" && options.measure_work, "work is counted through Vulkan; use --opengl zink"},
      {options.pictures && !options.measure_work, "pictures are taken in the run that counts work; add --measure-work"},
      {options.trigger != 0 && !options.frames.empty(), "--trigger and --frames both choose frames; give one of them"},
      {options.trigger != 0 && options.measure_work,
       "a second run would not meet the moment of a trigger; for --measure-work, choose with --frames"},
      {options.opengl == "radeonsi" && options.isa, "the ISA is asked for through Vulkan; use --opengl zink"},
  };
  for (const auto& [broken, message] : rules) {
    if (broken) {
      return fail(message);
    }
  }
  return {};
}

Result<const VirtualGpu*> chooseGpu(std::string name) {
  std::transform(name.begin(), name.end(), name.begin(), [](unsigned char c) { return std::tolower(c); });
  const VirtualGpu* gpu = findVirtualGpu(name);
  if (gpu != nullptr || name.empty()) {
    return gpu;
  }
  std::string names;
  for (const VirtualGpu& known : virtualGpus()) {
    names += fmt::format("{}{}", names.empty() ? "" : ", ", known.name);
  }
  return fail(fmt::format("there is no virtual GPU named '{}'; choose one of {} (see `rollscope gpus`)", name, names));
}

bool isGfxReconstructFile(const std::filesystem::path& path) {
  char signature[4] = {};
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) && std::ifstream(path).read(signature, sizeof signature) &&
         std::string_view(signature, sizeof signature) == "GFXR";
}

std::vector<std::filesystem::path> filesNamedBy(const std::vector<std::string>& command) {
  std::vector<std::filesystem::path> files(command.begin(), command.end());
  if (command[0].find('/') == std::string::npos) {
    for (const std::filesystem::path folder : Environment::inherited().list("PATH")) {
      files.push_back(folder / command[0]);
    }
  }
  std::error_code ignored;
  std::erase_if(files, [&](const auto& file) { return !std::filesystem::is_regular_file(file, ignored); });
  return files;
}

}  // namespace

Result<RecordPlan> planRecording(const RecordOptions& options) {
  const auto gpu = checkCombination(options).and_then([&] { return chooseGpu(options.virtual_gpu); });
  if (!gpu) {
    return fail(gpu.error());
  }
  const auto frames = options.frames.empty() ? FrameRange{} : parseFrameRange(options.frames);
  if (!frames) {
    return fail(fmt::format("'{}' is not a range of frames; give the first and the last, as in --frames 100-109",
                            options.frames));
  }
  RecordPlan plan{options,
                  options.command,
                  std::filesystem::path(options.command[0]).filename().string(),
                  *gpu,
                  *frames,
                  isGfxReconstructFile(options.command[0]),
                  filesNamedBy(options.command)};
  for (std::size_t i = 1; i < options.command.size(); ++i) {
    plan.title += " " + options.command[i];
  }
  if (plan.replays) {
    // It was made on another device, with other memory types and extensions.
    plan.command.insert(plan.command.begin(), {"gfxrecon-replay", "-m", "rebind", "--remove-unsupported"});
  }
  startThroughWine(plan);
  return plan;
}

}  // namespace rollscope::recorder
