#include <cstdlib>
#include <filesystem>
#include <set>

#include "tests/end_to_end/record/recording.h"

namespace rollscope::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;

class Direct3D : public Recording {
 protected:
  void SetUp() override {
    Recording::SetUp();
    const char* installed = std::getenv("ROLLSCOPE_TEST_WINE");
    if (installed == nullptr) {
      GTEST_SKIP() << "run .ci/install-wine FOLDER, and name that folder in ROLLSCOPE_TEST_WINE";
    }
    wine_ = installed;
    // The programs of one prefix share a desktop, and so a display.
    launcher_ = Arguments{"flock",
                          "--close",
                          wine_ / "ready",
                          "env",
                          "-C",
                          folder_.path(),
                          "WINEDEBUG=-all",
                          "DXVK_LOG_LEVEL=warn",
                          "WINEPREFIX=" + (wine_ / "prefix").string(),
                          "WINEDLLOVERRIDES=d3d9,d3d11,dxgi=n,b"} +
                launcher_;
  }

  void build(const std::string& program, const Arguments& libraries, const Arguments& from_dxvk) const {
    const CommandResult built = runCommand(
        Arguments{"x86_64-w64-mingw32-gcc", "-DINITGUID", "-I", sourcePath(""), "-o", folder_ / (program + ".exe"),
                  sourcePath("tests/programs/direct3d/" + program + ".c"), "-ld3dcompiler"} +
        libraries);
    ASSERT_EQ(built.status, 0) << built.err;
    for (const std::string& library : from_dxvk) {
      std::filesystem::copy(wine_ / library, folder_.path());
    }
  }

  // For each frame, the calls that most of its rolls are blamed on.
  Arguments callsByFrame(int frames) const {
    Arguments found;
    for (int frame = 0; frame < frames; ++frame) {
      std::set<std::string> calls;
      const auto result = report({"--frame", std::to_string(frame)});
      for (const auto& cause : result["causes"]) {
        if (cause["rolls"].get<int>() - cause["redundant"].get<int>() > 90 && !cause["api_call"].is_null()) {
          calls.insert(cause["api_call"].get<std::string>());
        }
      }
      found.push_back(calls.size() == 1 ? *calls.begin() : result["causes"].dump());
    }
    return found;
  }

  std::filesystem::path wine_;
  const Arguments vangogh_{"--virtual", "vangogh"};
};

TEST_F(Direct3D, AlternatingMaterialsStarveAndAreBlamedOnTheProgramsCalls) {
  build("renderer11", {"-ld3d11"}, {"d3d11.dll", "dxgi.dll"});
  const auto mixed = recordAndReport(vangogh_ + Arguments{"--measure-work", "--frames", "2"},
                                     {"wine", "renderer11.exe", "mixed", "9"});
  EXPECT_EQ(mixed["source"]["complete"], true);
  EXPECT_EQ(mixed["source"]["api"], "Direct3D 11");
  EXPECT_THAT(mixed["source"]["translator"].dump(), HasSubstr("DXVK 2."));
  EXPECT_NEAR(mixed["counts"]["draws"], 2707, 2);
  EXPECT_NEAR(mixed["counts"]["rolls"], 2208, 5);
  EXPECT_GE(mixed["starvation"]["counted_draws"], 2700);
  EXPECT_EQ(mixed["starvation"]["verdict"], "starved");
  EXPECT_THAT(mixed["findings"][0]["remedy"].dump(),
              AllOf(HasSubstr("PSSetShader"), HasSubstr("RSSetState"), HasSubstr("'GBuffer'"), HasSubstr("FS_")));
  EXPECT_EQ(mixed["causes_by_label"][0]["name"], "GBuffer");
  EXPECT_NEAR(mixed["causes_by_label"][0]["rolls"], 2000, 2);
  EXPECT_THAT(mixed["causes_by_label"][0]["states"].dump(), HasSubstr("cullMode"));
  for (const auto& cause : mixed["causes"]) {
    // DXVK sets the viewports again with each of the interface's scissors.
    EXPECT_TRUE(cause["state"] != "viewports" || cause["api_call"].is_null()) << cause;
  }
  // What follows the driver's clears is not the program's doing.
  EXPECT_THAT(mixed["habits"].dump(), testing::Not(HasSubstr("StencilRef")));
  const CommandResult costs = runRollscope({"export", capture_, "--to", "jsonl", "--table", "draw-costs", "-o", "-"});
  const auto costliest = nlohmann::json::parse(costs.out.substr(0, costs.out.find('\n')));
  EXPECT_EQ(costliest["pipeline"], report({"--label", "Lighting"})["causes_by_pipeline"][0]["name"]);

  // Run to its end, the program overtakes DXVK, and what is left of its last frames must not count.
  const auto sorted = recordAndReport(vangogh_ + Arguments{"--frames", "2-"}, {"./renderer11.exe", "sorted", "9"});
  const double frames = sorted["counts"]["frames"];
  EXPECT_EQ(sorted["source"]["complete"], true);
  EXPECT_EQ(sorted["counts"]["draws"], frames * mixed["counts"]["draws"].get<int>());
  EXPECT_NEAR(sorted["counts"]["rolls"].get<int>() / frames, 212, 5);
}

// With them, DXVK gives the shadow pass a fragment shader of its own; here only lavapipe has them.
TEST_F(Direct3D, DrawsMatchWhereOnlyOneDriverHasPipelineLibraries) {
  build("renderer11", {"-ld3d11"}, {"d3d11.dll", "dxgi.dll"});
  const auto result = recordAndReport(
      vangogh_ + Arguments{"--measure-work", "--frames", "0"},
      {"env", "DXVK_CONFIG=dxvk.enableGraphicsPipelineLibrary=True", "wine", "renderer11.exe", "sorted", "9"});
  EXPECT_GE(result["starvation"]["counted_draws"], 2700);
}

TEST_F(Direct3D, VersionNineIsBlamedOnItsRenderStates) {
  build("probe9", {"-ld3d9"}, {"d3d9.dll"});
  const auto result = recordAndReport(vangogh_, {"wine", "probe9.exe"});
  EXPECT_EQ(result["source"]["complete"], true);
  EXPECT_EQ(result["causes_by_label"][0]["name"], "Probe");
  EXPECT_THAT(callsByFrame(4),
              ElementsAre("SetRenderState(D3DRS_CULLMODE)", "SetRenderState(D3DRS_ZFUNC)",
                          "SetRenderState(D3DRS_ALPHABLENDENABLE)", "SetRenderState(D3DRS_ALPHATESTENABLE)"));
}

TEST_F(Direct3D, VersionTwelveIsBlamedOnItsCommandListsCalls) {
  build("probe12", {"-ld3d12", "-ldxgi"}, {});
  EXPECT_EQ(recordAndReport(vangogh_, {"wine", "probe12.exe"})["source"]["complete"], true);
  EXPECT_THAT(callsByFrame(3), ElementsAre("SetPipelineState", "RSSetScissorRects", "OMSetStencilRef"));
}

}  // namespace
}  // namespace rollscope::test
