// The Radeon Data File: a general container of named chunks that several of AMD's tools write.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "capture_format/support/bytes.h"
#include "capture_format/support/result.h"

namespace rollscope::rgp {

inline constexpr std::uint64_t kMaxRdfChunks = 1 << 22;

struct RdfChunk {
  std::string id;
  std::uint32_t version = 0;
  bool compressed = false;
  std::uint64_t offset = 0;  // of the stored data
  Bytes header;
  Bytes stored;
  std::uint64_t size = 0;  // once unpacked

  std::string place() const;
};

bool isRdf(Bytes file);

// The chunks in the order of the index. An entry that points outside the file is left out and added to `damage`.
Result<std::vector<RdfChunk>> listRdfChunks(Bytes file, std::vector<std::string>& damage);

// Unpacks a compressed chunk. Memory grows with what is really there, whatever size the index claims.
Result<std::vector<std::uint8_t>> unpackRdfChunk(const RdfChunk& chunk);

}  // namespace rollscope::rgp
