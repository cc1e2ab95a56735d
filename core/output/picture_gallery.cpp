#include "core/output/picture_gallery.h"

#include <fmt/format.h>
#include <nettle/base64.h>
#include <png.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "core/analysis/frame/pass_parts.h"
#include "core/analysis/frame/pass_summaries.h"
#include "core/analysis/frame/target_words.h"
#include "core/analysis/frame/vulkan_words.h"
#include "core/analysis/tables.h"
#include "core/base/safe_text.h"

namespace rollscope {
namespace {

constexpr std::size_t kMostPicturesShown = 48;

std::string base64Png(const rendering::Picture& picture) {
  png_image image{
      .version = PNG_IMAGE_VERSION, .width = picture.width, .height = picture.height, .format = PNG_FORMAT_RGB};
  png_alloc_size_t size_bytes = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::vector<std::uint8_t> png(size_bytes);
  if (png_image_write_to_memory(&image, png.data(), &size_bytes, 0, picture.rgb.data(), 0, nullptr) == 0) {
    return {};
  }
  std::string text(BASE64_ENCODE_RAW_LENGTH(size_bytes), '\0');
  base64_encode_raw(text.data(), size_bytes, png.data());
  return text;
}

std::string figureHtml(const Capture& capture, const PassSummary& pass) {
  const std::string label = capture.names.labelPath(pass.label.value_or(0));
  const std::string image = pass.targets.empty() ? "" : imageName(pass.targets.front());
  return fmt::format(
      "<figure><img src=\"data:image/png;base64,{0}\" alt=\"The first target of pass {1}\">"
      "<figcaption>Pass {1}{2}<br><small>{3}</small></figcaption></figure>\n",
      base64Png(*pass.picture), pass.number, escapeHtml(label.empty() ? "" : ": " + label),
      escapeHtml((image.empty() ? "" : image + "; ") + describeTargets(pass.targets)));
}

std::vector<PassSummary> picturedPasses(const Capture& capture, const ExportOptions& options) {
  if (!hasPictures(capture)) {
    return {};
  }
  PassSummarizer summarizer(options.settings, false);
  forEachBlockInScope(
      {.capture = {std::shared_ptr<void>(), &capture}, .settings = options.settings, .scope = options.scope},
      [&](const Block& block) { summarizer.add(capture, block); });
  std::erase_if(summarizer.passes, [](const PassSummary& pass) { return !pass.picture; });
  return std::move(summarizer.passes);
}

}  // namespace

std::optional<std::uint32_t> firstPicturedFrame(const Capture& capture, const ExportOptions& options) {
  const std::vector<PassSummary> passes = picturedPasses(capture, options);
  return passes.empty() ? std::nullopt : std::optional(passes.front().frame);
}

std::string pictureGallery(const Capture& capture, const ExportOptions& options, std::uint32_t frame) {
  std::vector<PassSummary> passes = picturedPasses(capture, options);
  if (passes.empty()) {
    return {};
  }
  if (std::none_of(passes.begin(), passes.end(), [&](const PassSummary& pass) { return pass.frame == frame; })) {
    frame = passes.front().frame;
  }
  std::erase_if(passes, [&](const PassSummary& pass) { return pass.frame != frame; });

  std::string html =
      fmt::format("<section><h2>What the passes of frame {} drew <small>on {}</small></h2>\n<div class=\"pictures\">\n",
                  frame, escapeHtml(capture.info.counting_device));
  for (std::size_t index = 0; index < std::min(passes.size(), kMostPicturesShown); ++index) {
    html += figureHtml(capture, passes[index]);
  }
  html += "</div>";
  if (passes.size() > kMostPicturesShown) {
    html += fmt::format("<p>These are the first {} of {}; --pass or --label picks others.</p>", kMostPicturesShown,
                        passes.size());
  }
  return html + "</section>\n";
}

}  // namespace rollscope
