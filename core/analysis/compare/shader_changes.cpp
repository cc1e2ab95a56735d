// The part of a diff that tells which shaders changed.
#include <map>
#include <utility>

#include "core/analysis/compare/diff.h"

namespace rollscope {

std::vector<ShaderChange> changedShaders(const Report& before, const Report& after) {
  std::map<std::pair<std::string_view, ShaderStage>, const ShaderUse*> earlier;
  for (const ShaderUse& shader : before.shaders) {
    earlier.emplace(std::pair(std::string_view(shader.pipeline), shader.stage), &shader);
  }
  const auto differ = [](Count a, Count b) { return a && b && a != b; };
  std::vector<ShaderChange> changes;
  for (const ShaderUse& shader : after.shaders) {
    const auto found = earlier.find({shader.pipeline, shader.stage});
    if (!shader.named || found == earlier.end()) {
      continue;
    }
    const ShaderUse& old = *found->second;
    if (differ(old.vgprs(), shader.vgprs()) || differ(old.waves_per_simd, shader.waves_per_simd) ||
        differ(old.instructions(), shader.instructions())) {
      changes.push_back({old, shader});
    }
  }
  return changes;
}

Table shaderChangeTable(const Diff& diff) {
  using Row = const ShaderChange&;
  std::vector<Field<ShaderChange>> fields{
      {{"pipeline", "Pipeline"}, [](Row row) { return row.after.pipeline; }},
      {{"stage", "Stage"}, [](Row row) { return shaderStageName(row.after.stage); }}};
  const auto add = [&](const std::string& key, const char* title, auto figure) {
    fields.emplace_back(Column{key + "_before", title, Unit::kCount, "", Basis::kExact},
                        [figure](Row row) { return Count(std::invoke(figure, row.before)); });
    fields.emplace_back(Column{key + "_after", "Now", Unit::kCount, "", Basis::kExact},
                        [figure](Row row) { return Count(std::invoke(figure, row.after)); });
  };
  add("vgprs", "VGPRs", &ShaderUse::vgprs);
  add("waves_per_simd", "Waves a SIMD", &ShaderUse::waves_per_simd);
  add("instructions", "Instructions", &ShaderUse::instructions);
  Table table = tableOf<ShaderChange>(diff.shaders, std::move(fields));
  table.title = "Shaders that changed";
  return table;
}

}  // namespace rollscope
