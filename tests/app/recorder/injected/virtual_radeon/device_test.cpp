#include "app/recorder/injected/virtual_radeon/device/device.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <linux/sync_file.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <unistd.h>

#include <thread>

#include "capture_format/pm4/packet.h"
#include "core/hardware/card.h"

namespace rollscope::recorder {
namespace {

template <typename T>
std::uint64_t addressOf(T& value) {
  return reinterpret_cast<std::uintptr_t>(&value);
}

constexpr std::uint32_t kTwoWords = 1 << 16;  // in COPY_DATA

// A navi21 with one buffer, whose first half holds packets and whose second half their results.
class VirtualDeviceTest : public testing::Test {
 protected:
  static constexpr std::uint32_t kBytes = 8192;
  static constexpr std::uint32_t kAddress = 0x400000;
  static constexpr std::uint32_t kResults = kAddress + kBytes / 2;

  void SetUp() override {
    drm_amdgpu_gem_create create{.in = {.bo_size = kBytes}};
    ASSERT_EQ(control(DRM_IOCTL_AMDGPU_GEM_CREATE, create), 0);
    handle_ = create.out.handle;
    drm_amdgpu_gem_va map{.handle = handle_, .operation = AMDGPU_VA_OP_MAP, .va_address = kAddress, .map_size = kBytes};
    drm_amdgpu_gem_mmap locate{.in = {.handle = handle_}};
    ASSERT_EQ(control(DRM_IOCTL_AMDGPU_GEM_VA, map), 0);
    ASSERT_EQ(control(DRM_IOCTL_AMDGPU_GEM_MMAP, locate), 0);
    const int node = device_.open(O_CLOEXEC);
    memory_ = mmap(nullptr, kBytes, PROT_READ | PROT_WRITE, MAP_SHARED, node, static_cast<off_t>(locate.out.addr_ptr));
    close(node);
    ASSERT_NE(memory_, MAP_FAILED);
  }
  void TearDown() override { munmap(memory_, kBytes); }

  template <typename Call>
  int control(unsigned long request, Call& call) {
    return device_.control(_IOC_NR(request), &call);
  }

  void submit(pm4::Opcode opcode, std::initializer_list<std::uint32_t> body, drm_amdgpu_cs_chunk_syncobj signal = {}) {
    std::vector<std::uint32_t> words;
    pm4::appendPacket(words, opcode, body);
    std::copy(words.begin(), words.end(), static_cast<std::uint32_t*>(memory_));
    drm_amdgpu_cs_chunk_ib buffer{.va_start = kAddress, .ib_bytes = static_cast<std::uint32_t>(words.size() * 4)};
    drm_amdgpu_cs_chunk chunks[] = {{AMDGPU_CHUNK_ID_IB, sizeof buffer / 4, addressOf(buffer)},
                                    {AMDGPU_CHUNK_ID_SYNCOBJ_TIMELINE_SIGNAL, sizeof signal / 4, addressOf(signal)}};
    std::uint64_t pointers[] = {addressOf(chunks[0]), addressOf(chunks[1])};
    drm_amdgpu_cs call{.in = {.num_chunks = 2, .chunks = addressOf(pointers)}};
    ASSERT_EQ(control(DRM_IOCTL_AMDGPU_CS, call), 0);
  }

  std::uint64_t result(std::size_t index) const { return static_cast<std::uint64_t*>(memory_)[kBytes / 16 + index]; }

  VirtualDevice device_{*findVirtualGpu("navi21")};
  std::uint32_t handle_ = 0;
  void* memory_ = nullptr;
};

TEST_F(VirtualDeviceTest, PlaysTheWritesThatProgramsWaitFor) {
  submit(pm4::Opcode::kWriteData, {5 << 8, kResults, 0, 42});
  submit(pm4::Opcode::kReleaseMem, {0, 2U << 29, kResults + 8, 0, 1, 2, 0});
  submit(pm4::Opcode::kReleaseMem, {0, 3U << 29, kResults + 16, 0, 0, 0, 0});
  submit(pm4::Opcode::kCopyData, {9 | 5 << 8 | kTwoWords, 0, 0, kResults + 24, 0});
  EXPECT_EQ(result(0), 42U);
  EXPECT_EQ(result(1), 0x200000001U);
  EXPECT_GT(result(2), 0U);
  EXPECT_GE(result(3), result(2));
}

TEST_F(VirtualDeviceTest, SetsAnEventAtTheEndOfAShaderStage) {
  submit(pm4::Opcode::kEventWriteEos, {pm4::kCsDone | 6 << 8, kResults, 2U << 29, 1});
  EXPECT_EQ(result(0), 1U);
}

TEST_F(VirtualDeviceTest, CopiesMarkersFromThePacketAndResultsFromMemory) {
  submit(pm4::Opcode::kCopyData, {5 | 5 << 8, 7, 99, kResults, 0});
  submit(pm4::Opcode::kCopyData, {5 | 5 << 8 | kTwoWords, 1, 2, kResults + 8, 0});
  submit(pm4::Opcode::kCopyData, {1 | 5 << 8 | kTwoWords, kResults + 8, 0, kResults + 16, 0});
  EXPECT_EQ(result(0), 7U);
  EXPECT_EQ(result(2), 0x200000001U);
}

TEST_F(VirtualDeviceTest, OcclusionQueriesFinishAndSeeSamplesOnEveryBackend) {
  submit(pm4::Opcode::kEventWrite, {pm4::kZpassDone, kResults, 0});
  submit(pm4::Opcode::kEventWrite, {pm4::kZpassDone, kResults + 8, 0});
  const std::uint32_t enabled = findVirtualGpu("navi21")->device.enabled_rb_pipes_mask;
  for (std::size_t backend = 0; backend < 16; ++backend) {
    const bool is_enabled = (enabled >> backend & 1) != 0;
    EXPECT_EQ(result(2 * backend) >> 63 != 0, is_enabled);
    EXPECT_EQ(result(2 * backend + 1) > result(2 * backend), is_enabled);
  }
}

TEST_F(VirtualDeviceTest, AWaitLastsUntilAnotherThreadSubmits) {
  drm_syncobj_create object{};
  ASSERT_EQ(control(DRM_IOCTL_SYNCOBJ_CREATE, object), 0);
  std::uint64_t point = 5;
  drm_syncobj_timeline_wait wait{.handles = addressOf(object.handle), .points = addressOf(point), .count_handles = 1};
  submit(pm4::Opcode::kNop, {0}, {.handle = object.handle, .point = 4});
  EXPECT_EQ(control(DRM_IOCTL_SYNCOBJ_TIMELINE_WAIT, wait), EINVAL);
  wait.flags = DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT;
  EXPECT_EQ(control(DRM_IOCTL_SYNCOBJ_TIMELINE_WAIT, wait), ETIME);

  const std::jthread submitter([&] { submit(pm4::Opcode::kNop, {0}, {.handle = object.handle, .point = 5}); });
  wait.timeout_nsec = INT64_MAX;
  EXPECT_EQ(control(DRM_IOCTL_SYNCOBJ_TIMELINE_WAIT, wait), 0);
}

TEST_F(VirtualDeviceTest, OnlySubmittedWorkCanBeExportedOrTransferred) {
  drm_syncobj_create source{};
  drm_syncobj_create target{};
  ASSERT_EQ(control(DRM_IOCTL_SYNCOBJ_CREATE, source) + control(DRM_IOCTL_SYNCOBJ_CREATE, target), 0);
  KernelSyncHandle file{{.handle = source.handle, .flags = DRM_SYNCOBJ_HANDLE_TO_FD_FLAGS_EXPORT_SYNC_FILE}};
  drm_syncobj_transfer transfer{.src_handle = source.handle, .dst_handle = target.handle, .src_point = 2};
  EXPECT_EQ(control(DRM_IOCTL_SYNCOBJ_HANDLE_TO_FD, file), EINVAL);
  EXPECT_EQ(control(DRM_IOCTL_SYNCOBJ_TRANSFER, transfer), EINVAL);
  submit(pm4::Opcode::kNop, {0}, {.handle = source.handle, .point = 2});
  EXPECT_EQ(control(DRM_IOCTL_SYNCOBJ_TRANSFER, transfer), 0);
  ASSERT_EQ(control(DRM_IOCTL_SYNCOBJ_HANDLE_TO_FD, file), 0);

  sync_merge_data merged{.fd2 = file.older.fd};
  sync_file_info info{};
  ASSERT_EQ(controlSyncFile(file.older.fd, SYNC_IOC_MERGE, &merged), 0);
  EXPECT_EQ(controlSyncFile(merged.fence, SYNC_IOC_FILE_INFO, &info), 0);
  EXPECT_EQ(info.status, 1);
  EXPECT_EQ(controlSyncFile(STDERR_FILENO, SYNC_IOC_FILE_INFO, &info), ENOTTY);

  KernelSyncEvent event{.handle = target.handle, .point = 9, .fd = eventfd(0, EFD_NONBLOCK)};
  eventfd_t count = 0;
  ASSERT_EQ(device_.control(KernelSyncEvent::kIoctlNumber, &event), 0);
  EXPECT_NE(eventfd_read(event.fd, &count), 0);
  file = {{target.handle, DRM_SYNCOBJ_FD_TO_HANDLE_FLAGS_IMPORT_SYNC_FILE | KernelSyncHandle::kHasPoint, file.older.fd},
          9};
  EXPECT_EQ(control(DRM_IOCTL_SYNCOBJ_FD_TO_HANDLE, file), 0);
  EXPECT_EQ(eventfd_read(event.fd, &count), 0);
  for (const int descriptor : {file.older.fd, merged.fence, event.fd}) {
    close(descriptor);
  }
}

TEST_F(VirtualDeviceTest, MemoryWithoutCpuAccessCannotBeMapped) {
  drm_amdgpu_gem_create create{.in = {.bo_size = kBytes, .domain_flags = AMDGPU_GEM_CREATE_NO_CPU_ACCESS}};
  ASSERT_EQ(control(DRM_IOCTL_AMDGPU_GEM_CREATE, create), 0);
  drm_amdgpu_gem_mmap locate{.in = {.handle = create.out.handle}};
  EXPECT_EQ(control(DRM_IOCTL_AMDGPU_GEM_MMAP, locate), EPERM);
}

TEST_F(VirtualDeviceTest, AnExportedBufferComesBackAsItself) {
  drm_prime_handle shared{.handle = handle_};
  ASSERT_EQ(control(DRM_IOCTL_PRIME_HANDLE_TO_FD, shared), 0);
  shared.handle = 0;
  EXPECT_EQ(control(DRM_IOCTL_PRIME_FD_TO_HANDLE, shared), 0);
  EXPECT_EQ(shared.handle, handle_);
  close(shared.fd);
}

TEST_F(VirtualDeviceTest, AnAnswerNeverOverrunsAnOlderDriversStructure) {
  std::uint32_t answer[2] = {0, 77};
  drm_amdgpu_info call{.return_pointer = addressOf(answer), .return_size = 4, .query = AMDGPU_INFO_DEV_INFO};
  EXPECT_EQ(control(DRM_IOCTL_AMDGPU_INFO, call), 0);
  EXPECT_THAT(answer, testing::ElementsAre(0x73BF, 77));
}

TEST(VirtualGpus, EachIsModelledWithTheFiguresThatItReports) {
  for (const VirtualGpu& gpu : virtualGpus()) {
    const Gpu& listed = *findGpu(gpu.name).value();
    EXPECT_EQ(describeFigures(gpuOfCard(listed, describeCard(gpu.device, gpu.graphics))), describeFigures(listed));
  }
}

TEST(VirtualGpus, ARealRadeonHasANearestRelative) {
  for (const VirtualGpu& gpu : virtualGpus()) {
    EXPECT_EQ(findNearestVirtualGpu(gpu.device, gpu.graphics).name, gpu.name);
  }
  const KernelEngineInfo gfx10{.hw_ip_version_major = 10};
  EXPECT_EQ(findNearestVirtualGpu({.external_rev = 0x14, .family = 143}, gfx10).name, "navi10");  // Navi 14
  EXPECT_EQ(findNearestVirtualGpu({.external_rev = 0x3C, .family = 143}, gfx10).name, "navi21");  // Navi 23
  EXPECT_EQ(findNearestVirtualGpu({.external_rev = 1, .family = 149}, gfx10).family, "gfx10.3");  // Raphael
}

}  // namespace
}  // namespace rollscope::recorder
