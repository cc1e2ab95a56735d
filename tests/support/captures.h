// Makes captures and reports from text and records.
#pragma once

#include <random>
#include <string>
#include <vector>

#include "core/analysis/analyzer.h"
#include "core/load/load.h"

namespace rollscope::test {

SharedBytes bytesOf(std::string_view contents);

// Loads a file's contents, and throws if that fails.
Capture loadContents(std::string_view contents, const std::string& name = "test.gfx9", const LoadOptions& options = {});
Report reportOn(std::string_view contents, const ModelSettings& settings = {});

// The message with which loading fails, or "loaded".
std::string loadError(std::string_view contents, const std::string& name = "test.gfx9");

std::string repeated(std::string_view text, int times);

// A .rscap file of whatever `write` adds.
std::string nativeFile(const std::function<void(rscap::RecordSink&)>& write);

// What `export --to rscap` makes of a file; empty if it is no capture.
std::string asRscap(const std::filesystem::path& path);

// What `export` writes; it throws on an error.
std::string exported(const Capture& capture, std::string_view format, std::string_view table = {});

// The packets of a listing.
SharedWords packetsOf(std::string_view listing);

// A listing of a few hundred packets of every kind that matters to rolls and stalls.
std::string randomListing(std::mt19937& random);

}  // namespace rollscope::test
