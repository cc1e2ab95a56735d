// Makes up captures with packets, labels and calls.
#pragma once

#include <random>
#include <string>
#include <vector>

#include "capture_format/rscap/table_builder.h"
#include "capture_format/rscap/writer.h"

namespace rollscope::test {

inline constexpr const char* kMarkupLabel = "<b>Glass</b> & \"smoke\"";

// Makes up an .rscap of a navi21 with packets, labels, pipelines and calls. Most draws roll, some of
// them redundantly, and each frame has one wait for idle, between its two labels.
class SyntheticScene {
 public:
  static std::string bytes(const std::vector<std::uint32_t>& draws_by_frame, unsigned seed = 1) {
    std::string file;
    rscap::Writer writer([&](Bytes chunk) {
      file.append(reinterpret_cast<const char*>(chunk.data()), chunk.size());
      return Status();
    });
    SyntheticScene scene(seed);
    writer.add(rscap::Info{.gpu = "navi21", .program = "synthetic", .virtual_device = true});
    writer.add(scene.tables_.takeNew());
    for (std::uint32_t frame = 0; frame < draws_by_frame.size(); ++frame) {
      writer.add(scene.makeFrame(frame, draws_by_frame[frame]));
    }
    return writer.finish() ? file : std::string();
  }

 private:
  static constexpr std::uint32_t kMaterials = 4;

  explicit SyntheticScene(unsigned seed) : random_(seed) {
    const rscap::LabelId outer = tables_.label(0, tables_.string("Scene"));
    opaque_ = tables_.label(outer, tables_.string("Opaque"));
    glass_ = tables_.label(outer, tables_.string(kMarkupLabel));
    for (std::uint32_t material = 0; material < kMaterials; ++material) {
      tables_.pipeline({.name = tables_.string("material " + std::to_string(material))});
    }
  }

  void addPacket(std::uint32_t opcode, std::initializer_list<std::uint32_t> body) {
    words_.push_back(0xC0000000U | static_cast<std::uint32_t>(body.size() - 1) << 16 | opcode << 8);
    words_.insert(words_.end(), body);
  }

  void addDraw(rscap::Commands& commands, rscap::LabelId label) {
    const bool rolls = random_() % 8 != 0;
    commands.first_word.push_back(words_.size());
    if (rolls) {
      material_ = random_() % kMaterials;
      addPacket(0x69, {0x200, 0x16 | (material_ & 1) << 5});  // DB_DEPTH_CONTROL
      addPacket(0x69, {0x205, material_ >> 1});               // PA_SU_SC_MODE_CNTL
    }
    addPacket(0x2D, {3U << random_() % 14, 2});  // DRAW_INDEX_AUTO
    commands.end_word.push_back(words_.size());
    commands.kind.push_back(rscap::CommandKind::kDraw);
    commands.name.push_back(draw_name_);
    commands.label.push_back(label);
    commands.pipeline.push_back(material_ + 1);
    commands.calls.push_back(rolls ? calls_ : 0);
  }

  rscap::Batch makeFrame(std::uint32_t frame, std::uint32_t draws) {
    rscap::Batch batch{.frame = frame};
    for (std::uint32_t draw = 0; draw < draws; ++draw) {
      if (draw == draws / 2) {
        addPacket(0x3C, {0x13, 0, 0, 0, 0, 4});  // WAIT_REG_MEM
      }
      addDraw(batch.commands, draw < draws / 2 ? opaque_ : glass_);
    }
    batch.ranges.push_back({.name = buffer_name_, .end_command = draws});
    batch.packets = SharedWords(std::exchange(words_, {}));
    return batch;
  }

  std::mt19937 random_;
  rscap::TableBuilder tables_;
  rscap::StringId draw_name_ = tables_.string("vkCmdDraw");
  rscap::StringId calls_ = tables_.string("vkCmdBindPipeline\nvkCmdSetCullMode");
  rscap::StringId buffer_name_ = tables_.string("main commands");
  rscap::LabelId opaque_;
  rscap::LabelId glass_;
  std::uint32_t material_ = 0;
  std::vector<std::uint32_t> words_;
};

}  // namespace rollscope::test
