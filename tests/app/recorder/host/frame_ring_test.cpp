#include "app/recorder/host/launcher/frame_ring.h"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include <fstream>
#include <vector>

#include "app/recorder/host/merge/batch_source.h"
#include "capture_format/rscap/writer.h"
#include "tests/support/files.h"

namespace rollscope::recorder {
namespace {

TEST(FrameRing, HoldsNoMoreAfterTenThousandFramesThanAfterAThousand) {
  const test::TempFolder folder;
  const std::filesystem::path path = folder / "stream";
  std::ofstream file(path, std::ios::binary);
  rscap::Writer writer([&](Bytes bytes) {
    file << asText(bytes);
    return Status();
  });
  FrameRing ring(path, folder / "saved", 5);
  std::uint64_t early_bytes = 0;
  for (std::uint32_t frame = 0; frame <= 10'000; ++frame) {
    writer.add(rscap::Batch{.frame = frame});
    // The file's buffer tears chunks, as a process that is still writing does.
    if (frame % 1000 == 0) {
      ASSERT_TRUE(ring.readOn() && ring.passOn());
      early_bytes = frame == 1000 ? ring.bytes() : early_bytes;
      EXPECT_TRUE(frame < 1000 || ring.bytes() == early_bytes) << frame;
    }
  }
  file.flush();
  ASSERT_TRUE(ring.readOn());
  ring.choose({9995, 9999});
  ASSERT_TRUE(ring.passOn());

  struct stat status {};
  ASSERT_EQ(stat(path.c_str(), &status), 0);
  EXPECT_TRUE(status.st_blocks * 512 < status.st_size / 10 || !ring.takeWarning().empty());
  const auto saved = BatchSource::open(folder / "saved", writer).value();
  std::vector<std::uint32_t> frames;
  while (saved->peek() != nullptr) {
    frames.push_back(saved->take().frame);
  }
  EXPECT_THAT(frames, testing::ElementsAre(9993, 9994, 9995, 9996, 9997, 9998, 9999, 10'000));
}

}  // namespace
}  // namespace rollscope::recorder
