#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "app/recorder/injected/layer/rendering/images.h"
#include "app/recorder/injected/layer/rendering/pixels.h"

namespace rollscope::layer {
namespace {

using testing::ElementsAre;

// Of a target that is one row of these texels.
template <typename Texel>
std::vector<int> shownBytes(VkFormat format, const std::vector<Texel>& texels) {
  const SampledRows rows(format, {static_cast<std::uint32_t>(texels.size()), 1});
  std::vector<std::byte> copied(rows.sizeBytes());
  for (std::size_t row = 0; row < rows.count; ++row) {
    std::memcpy(&copied[row * rows.stride_bytes], texels.data(), texels.size() * sizeof(Texel));
  }
  std::vector<int> bytes;
  for (const char byte : pictureOf(rows, copied.data()).rgb) {
    bytes.push_back(static_cast<std::uint8_t>(byte));
  }
  return bytes;
}

TEST(Pixels, ChannelsAreReadInTheirOrderAndFloatsAsLight) {
  EXPECT_THAT(shownBytes<std::uint32_t>(VK_FORMAT_B8G8R8A8_SRGB, {0xFF102030}), ElementsAre(0x10, 0x20, 0x30));
  EXPECT_THAT(shownBytes<std::uint16_t>(VK_FORMAT_R5G6B5_UNORM_PACK16, {0xF800}), ElementsAre(255, 0, 0));
  // 0.5, -1 and 4; then 1, 0.5 and 0.
  EXPECT_THAT(shownBytes<std::uint64_t>(VK_FORMAT_R16G16B16A16_SFLOAT, {0x4400'BC00'3800}), ElementsAre(186, 0, 255));
  EXPECT_THAT(shownBytes<std::uint32_t>(VK_FORMAT_B10G11R11_UFLOAT_PACK32, {0x3C0 | 0x380 << 11}),
              ElementsAre(255, 186, 0));
}

TEST(Pixels, DepthIsStretchedWithoutItsBackground) {
  EXPECT_THAT(shownBytes<float>(VK_FORMAT_D32_SFLOAT, {0.25F, 0.3125F, 0.5F, 1}),
              ElementsAre(0, 0, 0, 64, 64, 64, 255, 255, 255, 255, 255, 255));
}

TEST(Pixels, APictureIsBoundedAndItsRowsLieInTheTarget) {
  for (const VkExtent2D target : {VkExtent2D{3840, 2160}, VkExtent2D{1, 16384}, VkExtent2D{16384, 1}}) {
    const SampledRows rows(VK_FORMAT_R8_UNORM, target);
    EXPECT_EQ(std::max(rows.picture.width, rows.picture.height), 256U);
    EXPECT_GE(std::min(rows.picture.width, rows.picture.height), 1U);
    EXPECT_LT(rows.targetRow(rows.count - 1), target.height);
  }
}

TEST(PassPlans, SubpassesHandOnTheirTargetsAndAResolveHoldsTheResult) {
  const std::array<VkAttachmentDescription, 2> attachments{
      {{.loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR, .storeOp = VK_ATTACHMENT_STORE_OP_DONT_CARE},
       {.finalLayout = VK_IMAGE_LAYOUT_GENERAL}}};
  const VkAttachmentReference drawn{0};
  const VkAttachmentReference resolved{1};
  const std::array<VkSubpassDescription, 2> subpasses{
      {{.colorAttachmentCount = 1, .pColorAttachments = &drawn},
       {.colorAttachmentCount = 1, .pColorAttachments = &drawn, .pResolveAttachments = &resolved}}};
  const PassPlan plan = planOf(VkRenderPassCreateInfo{
      .attachmentCount = 2, .pAttachments = attachments.data(), .subpassCount = 2, .pSubpasses = subpasses.data()});
  EXPECT_EQ(plan.at(0).at(0).use,
            (rendering::Attachment{{}, 0, VK_ATTACHMENT_LOAD_OP_CLEAR, VK_ATTACHMENT_STORE_OP_STORE}));
  EXPECT_EQ(plan.at(1).at(0).use,
            (rendering::Attachment{{}, 0, VK_ATTACHMENT_LOAD_OP_LOAD, VK_ATTACHMENT_STORE_OP_DONT_CARE}));
  EXPECT_EQ(plan[0][0].result_view, VK_ATTACHMENT_UNUSED);
  EXPECT_EQ(plan[1][0].result_view, 1U);
  EXPECT_EQ(plan[1][0].result_layout, VK_IMAGE_LAYOUT_GENERAL);
}

TEST(PassPlans, ASuspendedPassHasNoResultYet) {
  const VkRenderingAttachmentInfo colour{.imageView = reinterpret_cast<VkImageView>(1)};
  const auto result = [&](VkRenderingFlags flags) {
    return openPassOf({.flags = flags, .colorAttachmentCount = 1, .pColorAttachments = &colour})
        .plan->at(0)
        .at(0)
        .result_view;
  };
  EXPECT_EQ(result(VK_RENDERING_SUSPENDING_BIT), VK_ATTACHMENT_UNUSED);
  EXPECT_EQ(result(VK_RENDERING_RESUMING_BIT), 0U);
}

}  // namespace
}  // namespace rollscope::layer
