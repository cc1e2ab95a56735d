// The names and colours of waves, their groups and their units.
#pragma once

#include "core/base/time_format.h"
#include "core/model/capture.h"
#include "core/timeline/wave_index.h"
#include "ui/theme/text.h"

namespace rollscope::ui {

QString groupName(const trace::WaveIndex& index, trace::Grouping grouping, std::size_t group);
QColor groupColor(trace::Grouping grouping, std::size_t group);

// "WGP 1.3" is the fourth workgroup processor of the second shader array; gfx9 has "CU 3".
QString unitName(const ThreadTrace& trace, std::uint8_t cu);

// An event's waves, their mean time, its occupancy and its instructions. Empty if it has no waves.
RichText eventWavesText(const Capture& capture, EventIndex event, timeline::TimeUnit unit);

RichText waveSummary(const Capture& capture, trace::WaveRef which, const timeline::TimeFormat& format);

}  // namespace rollscope::ui
