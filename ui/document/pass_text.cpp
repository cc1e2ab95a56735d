#include "ui/document/pass_text.h"

#include <string>
#include <vector>

#include "core/analysis/frame/target_words.h"

namespace rollscope::ui {
namespace {

std::vector<Target> targetsOfBar(const Capture& capture, const PassOutline& pass) {
  const EventRef first = capture.locate(pass.first_event);
  const RenderPass* part = first.block != nullptr ? first.block->passOf(first.row) : nullptr;
  return part != nullptr ? part->targets : std::vector<Target>();
}

}  // namespace

QString passTitle(const Capture& capture, const PassOutline& pass) {
  std::string name(capture.names.text(capture.names.label(pass.label.value_or(0)).name));
  if (const std::vector<Target> targets = targetsOfBar(capture, pass); name.empty() && !targets.empty()) {
    name = describeTargets(targets);
  }
  return QString("Pass %1").arg(pass.number) + (name.empty() ? QString() : ": " + toQString(name));
}

QImage passPicture(const Capture& capture, EventIndex event) {
  const EventRef place = capture.locate(event);
  const RenderPass* const own = place.block != nullptr ? place.block->passOf(place.row) : nullptr;
  QImage image;
  // It comes with the last of the pass's draws, which may be in a later block.
  for (const auto& block : own != nullptr ? capture.frame(place.block->frame) : Blocks()) {
    for (const RenderPass& part : block->passes) {
      if (const auto& picture = part.picture; picture && part.number == own->number) {
        image = QImage(reinterpret_cast<const uchar*>(picture->rgb.data()), static_cast<int>(picture->width),
                       static_cast<int>(picture->height), qsizetype{3} * picture->width, QImage::Format_RGB888)
                    .copy();
      }
    }
  }
  return image;
}

RichText passSummary(const Capture& capture, const PassOutline& pass) {
  RichText text;
  text.title(passTitle(capture, pass)).picture(passPicture(capture, pass.first_event));
  for (const Target& target : capture.gpu != nullptr ? targetsOfBar(capture, pass) : std::vector<Target>()) {
    QStringList words{QString("%1 × %2").arg(target.width).arg(target.height),
                      toQString(targetFormat(capture.gpu->family, target))};
    if (target.samples > 1) {
      words << countText(target.samples, "sample");
    }
    const std::string compression = compressionNames(target).value_or("compression unknown");
    words << (compression == "none" ? "uncompressed" : toQString(compression));
    text.row(target.isDepth() ? QString("Depth") : QString("Colour %1").arg(target.slot), words.join(", "));
  }
  return text.row("Draws", countText(pass.draws));
}

}  // namespace rollscope::ui
