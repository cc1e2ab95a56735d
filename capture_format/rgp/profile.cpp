#include "capture_format/rgp/profile.h"

#include "capture_format/rgp/fields.h"
#include "capture_format/rgp/legacy_reader.h"
#include "capture_format/rgp/rdf.h"
#include "capture_format/rgp/rdf_reader.h"

namespace rollscope::rgp {

bool looksLikeProfile(Bytes file) { return isLegacy(file) || isRdf(file); }

Result<Profile> readProfile(Bytes file) {
  if (!looksLikeProfile(file)) {
    return fail("it has the signature of neither .rgp container");
  }
  auto profile = isLegacy(file) ? readLegacyProfile(file) : readRdfProfile(file);
  if (profile && profile->device && profile->device->ip_major == 8) {
    addMessage(
        profile->damage,
        "gfx8's thread traces cannot be decoded, so draws, dispatches, barriers, rolls, waves and times are missing; "
        "only the GPU, the host and the file are described");
    for (Stream& stream : profile->streams) {
      stream.tokens = {};
    }
  }
  return profile;
}

sqtt::StreamHint hintFor(const Profile& profile, const Stream& stream) {
  // Any RDNA stream names its own generation; what matters here is to tell gfx9 from the rest.
  using enum sqtt::Generation;
  const std::uint32_t major = profile.device ? profile.device->ip_major : 0;
  constexpr auto kFromGfx8 = std::to_array({kGfx8, kGfx9, kGfx10, kGfx11, kGfx12});
  return {major - 8 < kFromGfx8.size() ? kFromGfx8[major - 8] : kUnknown, stream.traced_cu, !profile.code.empty()};
}

std::string_view apiName(Api api) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"", "Vulkan", "Direct3D 9", "Direct3D 11", "Direct3D 12", "OpenGL", "OpenCL", "HIP"});
  return kNames[static_cast<std::size_t>(api)];
}

std::string_view queueName(Queue::Type type) {
  constexpr auto kNames = std::to_array<std::string_view>({"Queue", "Graphics queue", "Compute queue", "Copy queue"});
  return kNames[static_cast<std::size_t>(type)];
}

}  // namespace rollscope::rgp
