#include <sstream>

#include "tests/end_to_end/record/recording.h"

namespace rollscope::test {
namespace {

namespace fs = std::filesystem;

// Starts vkcube in the background, and goes on once both of its streams hold some frames.
const std::string kStartCube = R"sh(vkcube &
for kind in tap layer; do
  until [ "$(cat "$ROLLSCOPE_STREAM_FOLDER"/$kind-* 2>/dev/null | wc -c)" -gt 6000 ]; do sleep 0.05; done
done
)sh";

TEST_F(Recording, AKilledChildOfAScriptLeavesAnIncompleteCapture) {
  const CommandResult result = record(navi21_, script(kStartCube + "kill -KILL $!; wait $!"));
  EXPECT_EQ(result.status, 137);
  EXPECT_THAT(result.err, HasSubstr("incomplete"));
  EXPECT_EQ(report()["source"]["complete"], false);
  EXPECT_GT(report()["counts"]["draws"], 0);
}

TEST_F(Recording, AProgramThatIsKilledAtOnceStillLeavesItsFrames) {
  EXPECT_EQ(record(navi21_ + Arguments{"--opengl", "radeonsi"}, {buildPath("test-bin/egl-swaps"), "dlsym", "2", "die"})
                .status,
            137);
  EXPECT_EQ(report()["source"]["complete"], false);
  EXPECT_EQ(report()["counts"]["frames"], 2);
}

TEST_F(Recording, AnInterruptLeavesACompleteCapture) {
  EXPECT_EQ(record(navi21_, script(kStartCube + "kill -INT $PPID; wait")).status, 130);
  EXPECT_EQ(report()["source"]["complete"], true);
  EXPECT_GT(report()["counts"]["draws"], 0);
}

TEST_F(Recording, AProgramThatOutlivesItsScriptIsRecordedAndTheScriptsStatusKept) {
  EXPECT_EQ(record(navi21_, script("vkcube --c 20 & exit 7")).status, 7);
  EXPECT_EQ(report()["source"]["complete"], true);
  EXPECT_EQ(report()["counts"]["frames"], 20);
}

TEST_F(Recording, TwoProgramsOfOneScriptFollowOneAnother) {
  EXPECT_EQ(recordAndReport(navi21_, script("vkcube --c 2; vkcube --c 3"))["counts"]["frames"], 5);
}

TEST_F(Recording, TheProgramGetsItsArgumentsAsTyped) {
  EXPECT_EQ(record({}, {"printf", "%s|", "[a,b]", "", "--", "++", "report", "--help"}).out,
            "[a,b]||--|++|report|--help|");
}

TEST_F(Recording, EachFailureNamesItsCauseAndSparesTheOldCapture) {
  const std::tuple<Arguments, Arguments, const char*> cases[] = {
      {navi21_, {"no-such-program"}, "cannot start no-such-program"},
      {{"--virtual", "navi99"}, {"vkcube"}, "no virtual GPU named 'navi99'"},
      {navi21_, {"true"}, "true exited after"},
      {navi21_ + Arguments{"--opengl", "radeonsi"}, {"glmark2", "-b", "clear:nframes=1"}, "llvmpipe"},
      {navi21_ + Arguments{"--frames", "9-3"}, {"vkcube"}, "not a range of frames"},
      {navi21_ + Arguments{"--frames", "50-60"}, {"vkcube", "--c", "3"}, "drew its last in frame 2"},
      {navi21_ + Arguments{"--check-races"}, {"vkcube"}, "runs no shader"},
      {{}, script(R"(: > "$ROLLSCOPE_STREAM_FOLDER/layer-1-0.rscap")"), "skipped its exit handlers"},
      {{"--measure-work"}, {"vkcube"}, "add --virtual"},
  };
  writeFile(capture_, "old");
  for (const auto& [options, command, cause] : cases) {
    const CommandResult result = record(options, command);
    EXPECT_EQ(result.status, 2) << cause;
    EXPECT_THAT(result.err, HasSubstr(cause));
    EXPECT_EQ(readFile(capture_), "old") << cause;
  }
  EXPECT_EQ(std::distance(fs::directory_iterator(folder_.path()), {}), 1);
}

TEST_F(Recording, ProgressIsToldAndADiscardedRunSparesTheOldCapture) {
  writeFile(capture_, "old");
  // The script reads what the launcher prints, and has it discard the run once that tells of a frame.
  const CommandResult result = record(navi21_ + Arguments{"--progress"}, script(R"(vkcube &
      for i in $(seq 600); do grep -q 'progress: frames [1-9]' /proc/$PPID/fd/2 && break; sleep 0.1; done
      kill -USR2 $PPID; wait)"));
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, testing::ContainsRegex("progress: frames [1-9][0-9]*, bytes [1-9]"));
  EXPECT_THAT(result.err, HasSubstr("discarded"));
  EXPECT_EQ(readFile(capture_), "old");
}

TEST_F(Recording, AnUnwritableOutputIsFoundBeforeTheProgramStarts) {
  capture_ = folder_ / "missing/a.rscap";
  const CommandResult result = record(navi21_, {"touch", folder_ / "ran"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("missing/a.rscap: cannot write"));
  EXPECT_FALSE(fs::exists(folder_ / "ran"));
}

TEST_F(Recording, TheOutputIsNeitherTheProgramNorAFileThatItIsGiven) {
  capture_ = folder_.write("start", "#!/bin/sh\n");
  launcher_ = {"env", "PATH=" + folder_.path().string(), buildPath("bin/rollscope")};
  for (const Arguments& command : {Arguments{capture_}, Arguments{"start"}, Arguments{"/bin/sh", capture_}}) {
    EXPECT_THAT(record({}, command).err, HasSubstr("this is an input")) << command[0];
  }
}

TEST_F(Recording, WhatAKilledLauncherLeavesIsRemovedByTheNext) {
  const auto files = [&] { return std::distance(fs::directory_iterator(folder_.path()), {}); };
  launcher_ = {"env", "DISPLAY=:none", "TMPDIR=" + folder_.path().string(), buildPath("bin/rollscope")};
  record({}, script("kill -KILL $PPID"));
  EXPECT_EQ(files(), 1);
  // The inner recording must spare the folder of the outer one, which is still running.
  const Arguments inner{"sh", "-c", R"("$0" record -o /dev/null -- true; ls "$ROLLSCOPE_STREAM_FOLDER/..")",
                        buildPath("bin/rollscope")};
  EXPECT_THAT(record({}, inner).out, HasSubstr("streams"));
  EXPECT_EQ(files(), 0);
}

TEST_F(Recording, AFullDiskIsAnError) {
  capture_ = "/dev/full";
  const CommandResult result = record(navi21_, scene("batched"));
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("No space left"));
}

TEST_F(Recording, RecordAgreesWithTheListOfGpus) {
  const CommandResult list = runRollscope({"gpus"});
  EXPECT_THAT(list.out, testing::ContainsRegex("vangogh +gfx10.3 +Steam Deck +supported"));
  const bool newest_is_listed = testing::Value(list.out, testing::ContainsRegex("9070 +supported"));
  const CommandResult result = record({"--virtual", "gfx1201"}, scene("batched"));
  EXPECT_THAT(result.err, HasSubstr(newest_is_listed ? "recorded 1 frame" : "does not support gfx1201"));
}

TEST_F(Recording, WorksFromAFolderWithASpaceAndLeavesNoTemporaryFiles) {
  const fs::path prefix = folder_ / "my tools é";
  const fs::path temporary = folder_ / "tmp";
  for (const fs::path& path : {prefix / "bin", prefix / "lib", temporary}) {
    fs::create_directories(path);
  }
  fs::copy(buildPath("bin/rollscope"), prefix / "bin");
  fs::copy(buildPath("lib/rollscope"), prefix / "lib/rollscope");
  launcher_ = {"env", "TMPDIR=" + temporary.string(), prefix / "bin/rollscope"};
  EXPECT_EQ(recordAndReport(navi21_, scene("batched") + Arguments{"--frames", "2"})["counts"]["frames"], 2);
  EXPECT_TRUE(fs::is_empty(temporary));
}

TEST_F(Recording, TheLibrariesExportOnlyTheirEntryPointsAndNeedLittle) {
  const std::pair<const char*, const char*> libraries[] = {
      {"tap", "ioctl|dlsym|(egl|glX)(SwapBuffers|GetProcAddress(ARB)?)|rollscopeTapEndFrame"},
      {"virtual_radeon", "ioctl|access|opendir|statx|(__)?(f?open|f?x?stat|readlink|realpath)(at)?(64)?(_2|_chk)?"},
      {"layer", "vk[A-Za-z]+|rollscope(Recorder|Trigger)V1"},
  };
  for (const auto& [name, entry_points] : libraries) {
    const std::string path = buildPath(std::string("lib/rollscope/librollscope_") + name + ".so");
    std::istringstream symbols(runCommand({"nm", "-D", "--defined-only", "--format=just-symbols", path}).out);
    const Arguments exported(std::istream_iterator<std::string>(symbols), {});
    EXPECT_THAT(exported,
                testing::AllOf(testing::Not(testing::IsEmpty()), testing::Each(testing::MatchesRegex(entry_points))));
    EXPECT_THAT(runCommand({"ldd", path}).out,
                testing::AllOf(HasSubstr("libc.so"), testing::Not(testing::ContainsRegex("Qt|protobuf|libstdc"))));
  }
}

}  // namespace
}  // namespace rollscope::test
