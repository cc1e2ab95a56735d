#include "core/analysis/rolls/api_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <initializer_list>

namespace rollscope {
namespace {

// The registers at a draw, or at the one before. Reading one that is unknown spoils the whole reading.
class StateReader {
 public:
  StateReader(const std::vector<RegisterDetail>& registers, Family family, bool before)
      : registers_(registers), family_(family), before_(before) {}

  bool known() const { return known_; }
  bool isGfx12() const { return family_ >= Family::kGfx12; }

  std::uint32_t word(std::string_view name) {
    const RegisterDetail* const reg = find(name);
    const pm4::RegisterValue value = reg == nullptr ? pm4::kUnknownValue
                                     : before_      ? reg->values.before
                                                    : reg->values.after;
    known_ &= value != pm4::kUnknownValue;
    return static_cast<std::uint32_t>(value);
  }
  float real(std::string_view name) { return std::bit_cast<float>(word(name)); }
  std::uint32_t field(std::string_view name, std::string_view part) {
    if (const RegisterDetail* const reg = find(name)) {
      for (const RegisterField& each : RegisterTable::of(family_)[reg->values.reg].fields) {
        if (each.name == part) {
          return each.of(word(name));
        }
      }
    }
    known_ = false;
    return 0;
  }
  // AMD's name for the value, less its first word.
  std::string valueName(std::string_view name, std::string_view part) {
    field(name, part);
    for (const FieldValue& each : known_ ? find(name)->fields : std::vector<FieldValue>()) {
      if (each.name == part) {
        const std::string& text = before_ ? each.before : each.after;
        return text.substr(text.find('_') + 1);
      }
    }
    return {};
  }

 private:
  const RegisterDetail* find(std::string_view name) const {
    const auto found =
        std::find_if(registers_.begin(), registers_.end(), [&](const RegisterDetail& reg) { return reg.name == name; });
    return found != registers_.end() ? &*found : nullptr;
  }

  const std::vector<RegisterDetail>& registers_;
  Family family_;
  bool before_;
  bool known_ = true;
};

std::string nthName(std::uint32_t value, std::initializer_list<const char*> names) {
  return value < names.size() ? names.begin()[value] : std::to_string(value);
}

std::string truthName(std::uint32_t value) { return value != 0 ? "true" : "false"; }

std::string compareName(std::uint32_t value) {
  return nthName(value,
                 {"NEVER", "LESS", "EQUAL", "LESS_OR_EQUAL", "GREATER", "NOT_EQUAL", "GREATER_OR_EQUAL", "ALWAYS"});
}

std::string bothFaces(const std::string& front, const std::string& back) {
  return front == back ? front : fmt::format("front {}, back {}", front, back);
}

// gfx12 gave each of the three bytes a register of its own.
std::string stencilByte(StateReader& in, int old_shift, const char* gfx12_register) {
  const std::uint32_t front = in.isGfx12() ? in.word(gfx12_register) : in.word("DB_STENCILREFMASK") >> old_shift;
  const std::uint32_t back = in.isGfx12() ? front >> 8 : in.word("DB_STENCILREFMASK_BF") >> old_shift;
  return bothFaces(std::to_string(front & 0xff), std::to_string(back & 0xff));
}

std::string firstViewport(StateReader& in) {
  const float half_width = in.real("PA_CL_VPORT_XSCALE");
  const float half_height = in.real("PA_CL_VPORT_YSCALE");
  return fmt::format("first: {}, {}, {} x {}", in.real("PA_CL_VPORT_XOFFSET") - half_width,
                     in.real("PA_CL_VPORT_YOFFSET") - half_height, 2 * half_width, 2 * half_height);
}

// On gfx12 the far corner lies within the rectangle.
std::string firstScissor(StateReader& in) {
  const auto corner = [&](const char* name, const char* part) { return static_cast<int>(in.field(name, part)); };
  const int left = corner("PA_SC_VPORT_SCISSOR_0_TL", "TL_X");
  const int top = corner("PA_SC_VPORT_SCISSOR_0_TL", "TL_Y");
  const int extra = in.isGfx12() ? 1 : 0;
  return fmt::format("first: {}, {}, {} x {}", left, top, corner("PA_SC_VPORT_SCISSOR_0_BR", "BR_X") + extra - left,
                     corner("PA_SC_VPORT_SCISSOR_0_BR", "BR_Y") + extra - top);
}

std::string firstBlend(StateReader& in) {
  constexpr const char* kControl = "CB_BLEND0_CONTROL";
  return fmt::format(
      "first colour: {}, {}, {}", in.valueName(kControl, "COLOR_SRCBLEND"), in.valueName(kControl, "COLOR_DESTBLEND"),
      nthName(in.field(kControl, "COLOR_COMB_FCN"), {"ADD", "SUBTRACT", "MIN", "MAX", "REVERSE_SUBTRACT"}));
}

std::string writeMasks(StateReader& in) {
  std::string text;
  for (std::uint32_t masks = in.word("CB_TARGET_MASK"); masks != 0; masks >>= 4) {
    text += text.empty() ? "" : ", ";
    for (int channel = 0; channel < 4; ++channel) {
      text += (masks >> channel & 1) != 0 ? "RGBA"[channel] : '-';
    }
  }
  return text.empty() ? "none" : text;
}

struct StateReading {
  std::string_view state;
  std::string (*read)(StateReader& in);
};

constexpr const char* kDepthControl = "DB_DEPTH_CONTROL";
constexpr const char* kRasterMode = "PA_SU_SC_MODE_CNTL";

constexpr StateReading kStateReadings[] = {
    {"depthTestEnable", [](StateReader& in) { return truthName(in.field(kDepthControl, "Z_ENABLE")); }},
    {"depthWriteEnable", [](StateReader& in) { return truthName(in.field(kDepthControl, "Z_WRITE_ENABLE")); }},
    {"depthCompareOp", [](StateReader& in) { return compareName(in.field(kDepthControl, "ZFUNC")); }},
    {"depthBoundsTestEnable",
     [](StateReader& in) { return truthName(in.field(kDepthControl, "DEPTH_BOUNDS_ENABLE")); }},
    {"depthBounds",
     [](StateReader& in) {
       return fmt::format("{} to {}", in.real("DB_DEPTH_BOUNDS_MIN"), in.real("DB_DEPTH_BOUNDS_MAX"));
     }},
    {"stencilTestEnable", [](StateReader& in) { return truthName(in.field(kDepthControl, "STENCIL_ENABLE")); }},
    {"stencilCompareOp",
     [](StateReader& in) {
       const char* const back = in.field(kDepthControl, "BACKFACE_ENABLE") != 0 ? "STENCILFUNC_BF" : "STENCILFUNC";
       return bothFaces(compareName(in.field(kDepthControl, "STENCILFUNC")),
                        compareName(in.field(kDepthControl, back)));
     }},
    {"stencilReference", [](StateReader& in) { return stencilByte(in, 0, "DB_STENCIL_REF"); }},
    {"stencilCompareMask", [](StateReader& in) { return stencilByte(in, 8, "DB_STENCIL_READ_MASK"); }},
    {"stencilWriteMask", [](StateReader& in) { return stencilByte(in, 16, "DB_STENCIL_WRITE_MASK"); }},
    {"blendEnable", [](StateReader& in) { return "first: " + truthName(in.field("CB_BLEND0_CONTROL", "ENABLE")); }},
    {"blendEquation", firstBlend},
    {"colorWriteMask", writeMasks},
    {"blendConstants",
     [](StateReader& in) {
       return fmt::format("{}, {}, {}, {}", in.real("CB_BLEND_RED"), in.real("CB_BLEND_GREEN"),
                          in.real("CB_BLEND_BLUE"), in.real("CB_BLEND_ALPHA"));
     }},
    {"cullMode",
     [](StateReader& in) {
       return nthName(in.field(kRasterMode, "CULL_FRONT") + 2 * in.field(kRasterMode, "CULL_BACK"),
                      {"NONE", "FRONT", "BACK", "FRONT_AND_BACK"});
     }},
    {"frontFace",
     [](StateReader& in) {
       return nthName(in.field(kRasterMode, "FACE"), {"COUNTER_CLOCKWISE", "CLOCKWISE"});
     }},
    {"polygonMode",
     [](StateReader& in) {
       return nthName(in.field(kRasterMode, "POLY_MODE") == 0 ? 2 : in.field(kRasterMode, "POLYMODE_FRONT_PTYPE"),
                      {"POINT", "LINE", "FILL"});
     }},
    {"provokingVertexMode",
     [](StateReader& in) {
       return nthName(in.field(kRasterMode, "PROVOKING_VTX_LAST"), {"FIRST_VERTEX", "LAST_VERTEX"});
     }},
    {"depthBiasEnable", [](StateReader& in) { return truthName(in.field(kRasterMode, "POLY_OFFSET_FRONT_ENABLE")); }},
    {"depthBias",
     [](StateReader& in) {
       return fmt::format("constant {}, clamp {}, slope {}", in.real("PA_SU_POLY_OFFSET_FRONT_OFFSET"),
                          in.real("PA_SU_POLY_OFFSET_CLAMP"), in.real("PA_SU_POLY_OFFSET_FRONT_SCALE") / 16);
     }},
    {"rasterizerDiscardEnable",
     [](StateReader& in) { return truthName(in.field("PA_CL_CLIP_CNTL", "DX_RASTERIZATION_KILL")); }},
    {"depthClipEnable",
     [](StateReader& in) { return truthName(in.field("PA_CL_CLIP_CNTL", "ZCLIP_NEAR_DISABLE") ^ 1U); }},
    {"lineWidth", [](StateReader& in) { return fmt::to_string(in.field("PA_SU_LINE_CNTL", "WIDTH") / 8.0); }},
    {"viewports", firstViewport},
    {"scissors", firstScissor},
    {"rasterizationSamples",
     [](StateReader& in) { return std::to_string(1U << in.field("PA_SC_AA_CONFIG", "MSAA_NUM_SAMPLES")); }},
    {"alphaToCoverageEnable",
     [](StateReader& in) { return truthName(in.field("DB_ALPHA_TO_MASK", "ALPHA_TO_MASK_ENABLE")); }},
};

}  // namespace

std::vector<ApiValue> apiValues(const std::vector<RegisterDetail>& registers, Family family) {
  std::vector<ApiValue> values(apiStates().size());
  for (std::size_t state = 0; state < values.size(); ++state) {
    values[state].state = static_cast<StateId>(state);
  }
  for (const RegisterDetail& reg : registers) {
    for (const FieldValue& field : reg.fields) {
      ApiValue& value = values[field.state];
      value.changed |= field.changed;
      if (field.changed && reg.values.before == pm4::kUnknownValue) {
        value.before = "unknown";
      }
    }
  }
  for (const StateReading& reading : kStateReadings) {
    const auto read = [&](bool before) {
      StateReader in(registers, family, before);
      const std::string text = reading.read(in);
      return in.known() ? text : "";
    };
    ApiValue& value = values.at(std::countr_zero(stateMask(reading.state)));
    value.now = read(false);
    value.before = value.now.empty() ? value.before : read(true);
    if (value.changed && value.before == value.now) {
      value.before.clear();  // what changed is beyond the reading, such as a second viewport
    } else if (value.before.empty() && !value.now.empty()) {
      value.before = "unknown";
    }
  }
  std::erase_if(values, [](const ApiValue& value) { return value.now.empty() && !value.changed; });
  return values;
}

}  // namespace rollscope
