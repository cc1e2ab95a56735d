// What a block tells of its frame's structure: passes and their targets, barriers, and the shaders that are bound.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "capture_format/rscap/records.h"
#include "capture_format/rscap/rendering.h"

namespace rollscope {

enum Compression : std::uint8_t { kDcc = 1, kCmask = 2, kFmask = 4, kHtile = 8, kHiZ = 16 };

// Drivers do not compress a target of this size or less, and what is done to it costs little.
inline constexpr std::uint64_t kSmallTargetPixels = std::uint64_t{512} * 512;

// An image that draws render to, as its registers describe it.
struct Target {
  static constexpr std::uint8_t kDepthSlot = rendering::kDepthSlot;

  std::uint64_t address = 0;
  std::uint32_t width = 0;  // of the bound mip level
  std::uint32_t height = 0;
  std::uint32_t layer = 0;  // the first
  std::uint8_t slot = 0;
  std::uint8_t format = 0;  // in the hardware's numbering, as are the next two
  std::uint8_t number_type = 0;
  std::uint8_t swap = 0;
  std::uint8_t samples = 1;
  std::uint8_t mip = 0;
  bool stencil = false;
  bool linear = false;
  bool has_mips_or_layers = false;
  std::optional<std::uint8_t> compression;  // Compression bits; packets do not tell for colour on gfx12

  // From the layer, or null. The driver's own passes have only the image, and only if the program draws to it too.
  std::shared_ptr<const rendering::Image> image;
  std::shared_ptr<const rendering::Attachment> first_use;  // by the program's render passes within this pass
  std::shared_ptr<const rendering::Attachment> last_use;

  bool isDepth() const { return slot == kDepthSlot; }
  std::uint64_t pixels() const { return std::uint64_t{width} * height; }
};

// With packets, a longest run of draws into the same targets; without, a render pass of the program's. It holds the
// dispatches and barriers between its draws. One that goes on in the next block is there too, under the same number.
struct RenderPass {
  std::uint32_t number = 0;  // in the capture, from 0
  std::uint32_t first_row = 0;
  std::uint32_t end_row = 0;
  bool continued = false;       // it began in an earlier block
  std::vector<Target> targets;  // as at its first draw
  // The program's draws before which the same targets were bound again, with no barrier or other work between.
  std::vector<std::uint32_t> restarts;
  // With `record --pictures`: the first target as the pass left it, or null. Its `rgb` is whole.
  std::shared_ptr<const rendering::Picture> picture;
};

// How a draw of the program's tests depth, or what a draw of the driver's is for.
enum class DrawKind : std::uint8_t {
  kNoDepthTest,  // and every event that is no draw
  kEarlyDepth,
  kDiscards,      // it writes depth, and its shader may discard
  kExportsDepth,  // its shader gives the depth
  kLateForStores,
  kLateOtherwise,

  kColourRectangle,  // a clear, a blit or a copy
  kDepthRectangle,
  kDepthFastClear,
  kEliminateFastClear,
  kResolve,
  kFmaskDecompress,
  kDccDecompress,
  kDepthDecompress,
};
inline constexpr std::size_t kDrawKinds = static_cast<std::size_t>(DrawKind::kDepthDecompress) + 1;
constexpr bool isDrivers(DrawKind kind) { return kind >= DrawKind::kColourRectangle; }
std::string_view drawKindName(DrawKind kind);

// In the order of their names.
enum BarrierAction : std::uint32_t {
  kFlushCb = 1 << 0,
  kFlushCbMeta = 1 << 1,
  kFlushDb = 1 << 2,
  kFlushDbMeta = 1 << 3,
  kInvGl1 = 1 << 4,
  kInvInstruction = 1 << 5,
  kInvL2 = 1 << 6,
  kInvL2Meta = 1 << 7,
  kInvScalar = 1 << 8,
  kInvVector = 1 << 9,
  kSyncPfp = 1 << 10,
  kVgtFlush = 1 << 11,
  kWaitCs = 1 << 12,
  kWaitEop = 1 << 13,
  kWaitPs = 1 << 14,
  kWaitTargets = 1 << 15,
  kWaitVs = 1 << 16,
  kWriteBackL2 = 1 << 17,
};
std::string actionNames(std::uint32_t actions);  // "flush_cb wait_eop"

// What the actions of one sort concern, for people: "colour, depth, L2".
enum class ActionSort : std::uint8_t { kWait, kFlush, kInvalidate };
std::string actionWords(std::uint32_t actions, ActionSort sort);

// All that the packets between two draws or dispatches wait for, flush and invalidate.
struct Barrier {
  std::uint32_t row = 0;  // of the draw or dispatch after it; the block's size if there is none
  std::uint32_t actions = 0;

  // From the layer: the program's barrier commands that this gap may serve, and the draws and dispatches that they
  // brought.
  rscap::StringId call = 0;  // the last
  std::uint32_t calls = 0;
  std::uint32_t driver_work = 0;
  std::shared_ptr<const std::vector<rendering::Dependency>> dependencies;  // of those calls; may be null
};

// Stages that the hardware merges go by the name of the last.
enum class ShaderStage : std::uint8_t {
  kVertex,
  kTessControl,
  kTessEvaluation,
  kGeometry,
  kFragment,
  kCompute,
  kTask,
  kMesh
};
std::string_view shaderStageName(ShaderStage stage);

// A shader as its registers describe it.
struct BoundShader {
  std::uint32_t address = 0;  // bits 39:8
  ShaderStage stage = ShaderStage::kVertex;
  std::uint8_t wave_size = 64;
  std::uint8_t inputs = 0;  // of a fragment shader
  bool uses_scratch = false;
  std::uint16_t vgprs = 0;
  std::uint16_t sgprs = 0;    // 0 from gfx10, where every wave gets the same
  std::uint32_t threads = 0;  // in a compute shader's workgroup
  std::optional<std::uint32_t> lds_bytes;

  bool operator==(const BoundShader&) const = default;
};

// The cycles that a counted draw's shaders keep the whole GPU busy, by the driver's statistics.
struct Shading {
  std::uint32_t cycles = 0;    // 0 if unknown
  std::uint32_t straight = 0;  // of those, in shaders with no branch and so no loop
  std::uint32_t unhidden = 0;  // what those shaders take if no wave's waits are hidden by another's work
};

// What packets tell beyond rolls.
struct FrameColumns {
  std::vector<DrawKind> draw_kind;        // a row per event
  std::vector<std::uint32_t> shader_set;  // likewise: an index into `shader_sets`, whose first is empty
  std::vector<std::vector<BoundShader>> shader_sets;
  std::vector<Barrier> barriers;  // by row

  std::vector<Shading> shading;  // a row per event, or none

  const std::vector<BoundShader>& shadersOf(std::size_t row) const { return shader_sets[shader_set[row]]; }
};

}  // namespace rollscope
