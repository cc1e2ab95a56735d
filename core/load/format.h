// What an input format is, and the one function that reads inputs of any. To add one, define it in a file in
// formats/ and list it in format.cpp.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/load/inputs.h"
#include "core/load/load.h"
#include "core/load/load_sink.h"

namespace rollscope {

struct Format {
  std::string_view name;   // `source.format` in reports
  std::string_view title;  // such as "PM4 streams"; empty if it is known only so as to say why it is of no use
  bool (*sniff)(Bytes bytes) = nullptr;
  // Damage becomes a Note, or the error if nothing can be shown. The error does not name the file.
  Status (*read)(const Input& input, const LoadOptions& options, LoadSink& sink) = nullptr;
  bool joins = false;  // several such files make one capture
};

// Null if no format's sniff matches.
const Format* sniffFormat(Bytes bytes);

// Tells each input's format by its content, gives all to `sink` as one capture, and returns the format's name.
Result<std::string> readInputs(std::span<const Input> inputs, const LoadOptions& options, LoadSink& sink);

}  // namespace rollscope
