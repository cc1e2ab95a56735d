// Makes one snapshot from another: for other frames in memory, or another scope, run or model. All of it is slow, and
// belongs in a Job.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "core/model/parts.h"
#include "ui/document/document.h"

namespace rollscope::ui {

// Is told how much is done, and cancels by giving false. May be null.
using Progress = std::function<bool(double fraction_done)>;

inline constexpr Scope::Frames kAllFrames{0, Scope::Frames::kToTheEnd};

// These three are quick.
bool isInMemory(const Snapshot& snapshot, Scope::Frames frames);
Scope::Frames framesInMemory(const Snapshot& snapshot);  // of one with a pager
std::optional<std::size_t> placeOfFrame(const Report& report, std::uint32_t number);

// With those frames in memory, however many they are.
Result<Snapshot> holding(Snapshot snapshot, Scope::Frames frames, const Progress& progress = {});
// With all of its scope in memory if that fits, and else the frames around this one.
Result<Snapshot> around(const Snapshot& snapshot, std::uint32_t frame, const Progress& progress = {});
// Gives `visit` a snapshot for each run of the scope's frames in turn, until it gives false.
Status forEachRunOfFrames(const Snapshot& snapshot, const std::function<bool(const Snapshot&)>& visit);

// All of the capture, for an export. `snapshot` must outlive the result.
ReadParts partsOf(const Snapshot& snapshot, const Progress& progress);

// The report on a scope, by the snapshot's settings and run. Frames that are not in memory are read and dropped.
Result<Report> reportOn(const Snapshot& snapshot, const Scope& scope, const Progress& progress = {});

// For the settings, run and scope of `recipe`, and around `frame` or, if the scope lacks that, its worst frame. An
// error if no event lies in the scope.
Result<Snapshot> updated(const Snapshot& old, const Snapshot& recipe, std::optional<std::uint32_t> frame,
                         const Progress& progress = {});

}  // namespace rollscope::ui
