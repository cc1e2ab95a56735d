// Holds a decoded trace against the corpus's expected values.
#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>

#include "capture_format/sqtt/engine_trace.h"

namespace rollscope::test {

// The expected values that lie beside a file of the corpus.
nlohmann::json expectedValuesOf(std::filesystem::path file);

// Compares waves, instruction counts, markers and clock samples with those of AMD's decoder.
void expectSameAsOracle(const sqtt::EngineTrace& trace, const nlohmann::json& expected);

}  // namespace rollscope::test
