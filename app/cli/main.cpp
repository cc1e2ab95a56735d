#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <memory>
#include <sstream>

#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "app/recorder/host/launcher/record.h"
#include "app/recorder/protocol/protocol.h"
#include "capture_format/rscap/hazards.h"
#include "capture_format/support/text.h"
#include "core/analysis/analyzer.h"
#include "core/analysis/tables.h"
#include "core/base/files.h"
#include "core/base/process.h"
#include "core/output/export_formats.h"

namespace rollscope::cli {
namespace {

// CLI11 alone would read "010" as octal and "-1" as a huge count.
template <typename T>
CLI::Option* addCount(CLI::App& app, const std::string& name, std::optional<T>& target, const std::string& help) {
  return app
      .add_option_function<std::string>(
          name,
          [&target, name](const std::string& text) {
            target = parseInteger<T>(text);
            if (!target) {
              throw CLI::ValidationError(name, "needs a whole number, 0 or more, not '" + text + "'");
            }
          },
          help)
      ->type_name("N");
}

// CLI11 takes a name such as "[a,b]" apart unless it expects a fixed number of them, so it is told to expect many.
CLI::Option* addFiles(CLI::App& app, std::vector<std::string>& files, const std::string& help) {
  constexpr int kMany = 1 << 24;
  return app.add_option("FILE", files, help)->expected(kMany)->allow_extra_args(false)->take_all()->option_text("...");
}

struct UsageWithoutCounts : CLI::Formatter {
  std::string make_option_usage(const CLI::Option* option) const override {
    const std::string name = option->get_name() + (option->get_expected_max() > 1 ? "..." : "");
    return option->get_required() ? name : "[" + name + "]";
  }
};

void addSource(CLI::App& app, Reading& reading) {
  app.add_option("--gpu", reading.gpu, "The Radeon that the packets are for (see `rollscope gpus`)")->type_name("NAME");
  addCount(app, "--frame", reading.frame, "Read only this frame; frames count from 0");
  app.add_option("--code-object", reading.code_objects,
                 "The ELF file of a kernel that a thread trace ran; may be repeated")
      ->type_name("FILE")
      ->allow_extra_args(false);
}

void addScope(CLI::App& app, Scope& scope) {
  const auto set_frames = [&scope](const std::string& text) {
    const auto range = recorder::parseFrameRange(text);
    if (!range) {
      throw CLI::ValidationError("--frames", "needs a range such as 3-5, 3- or 3, not '" + text + "'");
    }
    scope.frames = {range->first, range->last};
  };
  app.add_option_function<std::string>("--frames", set_frames, "Count only these frames")
      ->type_name("A-B")
      ->group("Scope");
  app.add_option("--label", scope.label, "Count only what lies under each label of this name or path")
      ->type_name("NAME")
      ->group("Scope");
  app.add_option("--pipeline", scope.pipeline, "Count only the draws and dispatches with this pipeline")
      ->type_name("NAME")
      ->group("Scope");
  addCount(app, "--pass", scope.pass, "Count only this pass (see `export --table passes`)")->group("Scope");
}

// CLI11 alone would take "nan", and read "010" as octal.
CLI::Option* addNumber(CLI::App& app, const char* name, auto& value, auto low, auto high, const char* help) {
  const auto set = [&value, name, low, high](const std::string& text) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    const auto number = static_cast<double>(value);
    if (error != std::errc() || end != text.data() + text.size() || std::isnan(number) || number < low ||
        number > high) {
      throw CLI::ValidationError(name, fmt::format("needs a number from {} to {}, not '{}'", low, high, text));
    }
  };
  return app.add_option_function<std::string>(name, set, help)->type_name("N")->default_str(fmt::to_string(value));
}

void addSuppressions(CLI::App& app, Reading& reading, const char* help) {
  const auto read = [&reading](const std::string& file) {
    const auto entries =
        platform::readFile(file).and_then([](const SharedBytes& bytes) { return parseSuppressions(asText(bytes)); });
    if (!entries) {
      throw CLI::ValidationError("--suppress", file + ": " + entries.error().message);
    }
    reading.suppressions = *entries;
  };
  app.add_option_function<std::string>("--suppress", read, help)->type_name("FILE");
}

void addReading(CLI::App& app, Reading& reading) {
  addSource(app, reading);
  addScope(app, reading.scope);
  ModelSettings& settings = reading.settings;
  const auto add_setting = [&](const char* name, auto& value, auto low, auto high, const char* help) {
    return addNumber(app, name, value, low, high, help)->group("Stall model");
  };
  const auto drop_calibration = [&settings](const std::string&) { settings.takes_calibration = false; };
  add_setting("--retire-latency", settings.retire_latency_cycles, 0, 1'000'000,
              "Cycles from the end of a draw's work to its end of pipe")
      ->each(drop_calibration);
  add_setting("--issue-cycles", settings.issue_cycles, 0, 1'000'000,
              "Cycles that the command processor spends on a draw")
      ->each(drop_calibration);
  add_setting("--shader-cost", settings.shader_cost, 1, 10'000, "Heavy work over light work, for counted draws");
  add_setting("--hurt-share", settings.hurt_share, 0.0, 1.0, "A run hurts if it loses this share of its total");
  add_setting("--hurt-cycles", settings.hurt_cycles, 0, 2'000'000'000, "... and at least this many cycles");
}

CLI::App& addReport(CLI::App& app, ReportCommand& command) {
  CLI::App& report = *app.add_subcommand("report", "Print findings, counts and causes");
  addFiles(report, command.files, "Captures; - is standard input")->required();
  report.add_flag("--json", command.json, "One JSON object per file, one per line");
  addReading(report, command.reading);
  addSuppressions(report, command.reading, "Leave out the findings that this file lists, as lines of RULE FILE:LINE");
  addCount(report, "--max-rolls", command.budget.max_rolls, "Fail if a frame has more rolls")->group("Budgets");
  addCount(report, "--max-redundant-rolls", command.budget.max_redundant_rolls,
           "Fail if a frame has more redundant rolls")
      ->group("Budgets");
  addCount(report, "--max-vgprs", command.budget.max_vgprs, "Fail if a shader has more vector registers")
      ->group("Budgets");
  std::vector<std::string> ids;
  for (const Rule* const rule : allRules()) {
    ids.emplace_back(rule->id);
  }
  const auto fail_on = [&command](const std::vector<std::string>& chosen) {
    std::transform(chosen.begin(), chosen.end(), std::back_inserter(command.budget.fail_on), findRule);
  };
  report
      .add_option_function<std::vector<std::string>>("--fail-on", fail_on,
                                                     "Fail on this finding (see `rollscope rules`); may be repeated")
      ->check(CLI::IsMember(ids))
      ->delimiter(',')
      ->allow_extra_args(false)
      ->group("Budgets");
  report.add_flag("--allow-unchecked", command.budget.allow_unchecked, "Let what was checked only in part pass")
      ->group("Budgets");
  return report;
}

CLI::App& addDiff(CLI::App& app, DiffCommand& command) {
  CLI::App& diff = *app.add_subcommand("diff", "Say what changed between two captures, frames or GPUs");
  for (const auto& [side, name] :
       {std::pair(&command.before, std::string("before")), std::pair(&command.after, std::string("after"))}) {
    diff.add_option(upperCase(name), side->file, "A capture")->required();
    diff.add_option("--" + name + "-gpu", side->gpu, "--gpu for " + upperCase(name) + " alone")->type_name("NAME");
    addCount(diff, "--" + name + "-frame", side->frame, "--frame for " + upperCase(name) + " alone");
  }
  diff.add_flag("--json", command.json, "One JSON object");
  diff.add_flag("--fail-on-regression", command.fail_on_regression, "Exit with 1 if AFTER is worse");
  diff.add_flag("--allow-unchecked", command.allow_unchecked,
                "Let that pass though times are distorted or AFTER was checked less");
  addNumber(diff, "--threshold", command.threshold_percent, 0.0, 1000.0,
            "The least change in rolls or time that counts, in percent")
      ->type_name("PERCENT");
  addReading(diff, command.reading);
  return diff;
}

CLI::App& addExport(CLI::App& app, ExportCommand& command) {
  CLI::App& convert = *app.add_subcommand("export", "Write a capture in another format");
  convert.add_option("FILE", command.file, "A capture")->required();
  std::vector<std::string> formats;
  for (const ExportFormat& format : exportFormats()) {
    formats.emplace_back(format.id);
  }
  convert.add_option("--to", command.format, "The format")->required()->check(CLI::IsMember(formats));
  std::vector<std::string> tables;
  for (const TableType& type : tableTypes()) {
    tables.emplace_back(type.id);
  }
  convert.add_option("--table", command.table, "For csv and jsonl, where it is events unless given, or for html")
      ->check(CLI::IsMember(tables));
  convert.add_option("--run", command.run, "Which run of the stall model")
      ->check(CLI::IsMember({"light", "heavy"}))
      ->capture_default_str();
  convert.add_option("-o,--output", command.output, "Where to write; - is standard output")->required();
  addReading(convert, command.reading);
  addSuppressions(convert, command.reading, "For sarif: leave out the findings that this file lists");
  return convert;
}

CLI::App& addShot(CLI::App& app, WindowCommand& command) {
  CLI::App& shot = *app.add_subcommand("shot", "Draw the window to a picture, with no display");
  shot.add_option("FILE", command.files, "A capture")->required()->expected(1)->allow_extra_args(false);
  shot.add_option("--view", command.view,
                  "A pane, such as overview, timeline, events, shaders, races, waves or instructions")
      ->capture_default_str();
  shot.add_option("-o,--output", command.picture, "The PNG to write")->required()->check([](const std::string& name) {
    return name.empty() ? "the name is empty" : "";
  });
  shot.add_option("--size", command.size, "In pixels")->type_name("WxH");
  shot.add_option("--theme", command.theme, "The colours")->check(CLI::IsMember({"light", "dark"}));
  addCount(shot, "--event", command.event, "Select this event and zoom to it");
  addSource(shot, command.reading);
  addScope(shot, command.reading.scope);
  return shot;
}

CLI::App& addRecord(CLI::App& app, recorder::RecordOptions& options) {
  CLI::App& record = *app.add_subcommand("record", "Run a program and capture its GPU work");
  record.add_option("PROGRAM", options.command, "After --: a program and its arguments, or a GFXReconstruct recording");
  record.add_option("-o,--output", options.output, "The capture to write")->required()->type_name("FILE");
  record
      .add_option("--virtual", options.virtual_gpu,
                  "Record exact context rolls on this virtual Radeon (see `rollscope gpus`)")
      ->type_name("GPU");
  record.add_option("--frames", options.frames, "Keep these frames, counted from 0, and then end the program")
      ->type_name("A-B");
  record
      .add_option("--trigger", options.trigger,
                  "Keep only the last N frames; Enter, SIGUSR1 or rollscopeTrigger() saves them")
      ->check(CLI::Range(1, 1'000'000).description(""))
      ->type_name("N");
  record.add_option("--timing", options.timing, "light (the default) keeps overlap; full times each event")
      ->check(CLI::IsMember({"light", "full"}));
  record.add_flag("--times-only", options.times_only, "On a Radeon: leave out the packets, whose markers take time");
  record.add_option("--opengl", options.opengl, "The OpenGL driver; zink unless every GPU is a real Radeon")
      ->check(CLI::IsMember({"zink", "radeonsi"}));
  const auto choose_checks = [&options](const std::string& list) {
    const auto* const names = std::begin(hazards::kCheckNames);
    for (const std::string& name : CLI::detail::split(list, ',')) {
      const auto* const found = std::find(names, std::end(hazards::kCheckNames), name);
      if (name != "all" && found == std::end(hazards::kCheckNames)) {
        throw CLI::ValidationError(
            "--check", fmt::format("has no '{}'; choose from {}", name, fmt::join(hazards::kCheckNames, ", ")));
      }
      options.checks |= name == "all" ? hazards::kAllChecks : 1U << (found - names);
    }
  };
  const std::string check_help = fmt::format("Check compute shaders, which run slower; --check=LIST picks from {}",
                                             fmt::join(hazards::kCheckNames, ", "));
  record.add_flag("--check{all},--check-races{all}", check_help)->each(choose_checks);
  record.add_flag("--measure-work", options.measure_work, "With --virtual: count each draw's work in a second run");
  record.add_flag("--isa", options.isa,
                  "Keep each shader's assembly, on a real or virtual Radeon; pipelines compile slower");
  record.add_flag("--progress", options.progress, "Print the frames and bytes so far, as they grow");
  record.add_flag("--pictures", options.pictures,
                  "With --measure-work: keep a small picture of each pass's first target");
  // Options after the program's name are the program's, also without --.
  record.positionals_at_end();
  return record;
}

int runProgram(int argc, char** argv) {
  CLI::App app(
      "Rollscope finds context rolls, stalls and compute races in GPU captures.\nWith no command, it opens the window.",
      "rollscope");
  app.set_version_flag("--version", "rollscope " ROLLSCOPE_VERSION);
  app.formatter(std::make_shared<UsageWithoutCounts>());
  app.require_subcommand(0, 1);
  WindowCommand window;
  addFiles(app, window.files, "Captures to open in the window");
  addSource(app, window.reading);
  addScope(app, window.reading.scope);

  int status = kDone;
  ReportCommand report;
  DiffCommand diff;
  ExportCommand convert;
  WindowCommand shot;
  const auto when_chosen = [&](CLI::App& parser, auto& command) {
    parser.callback([&] {
      if (!window.files.empty()) {
        throw CLI::ExtrasError(window.files);
      }
      // --gpu, --frame, --code-object and a scope may also stand before the command's name.
      command.reading.gpu = command.reading.gpu.empty() ? window.reading.gpu : command.reading.gpu;
      command.reading.frame = command.reading.frame ? command.reading.frame : window.reading.frame;
      Scope& scope = command.reading.scope;
      scope.frames = scope.frames ? scope.frames : window.reading.scope.frames;
      scope.label = scope.label ? scope.label : window.reading.scope.label;
      scope.pipeline = scope.pipeline ? scope.pipeline : window.reading.scope.pipeline;
      scope.pass = scope.pass ? scope.pass : window.reading.scope.pass;
      command.reading.code_objects.insert(command.reading.code_objects.end(), window.reading.code_objects.begin(),
                                          window.reading.code_objects.end());
      status = run(command);
    });
  };
  when_chosen(addReport(app, report), report);
  when_chosen(addDiff(app, diff), diff);
  when_chosen(addExport(app, convert), convert);
  when_chosen(addShot(app, shot), shot);
  recorder::RecordOptions recording;
  // CLI11 would take an argument such as "[a,b]" apart, so it never sees the recorded program's.
  char** const end = argv + argc;
  char** const dashes =
      argc > 1 && std::string_view(argv[1]) == "record" ? std::find(argv, end, std::string_view("--")) : end;
  addRecord(app, recording).callback([&] {
    recording.command.insert(recording.command.end(), recording.command.empty() && dashes != end ? dashes + 1 : dashes,
                             end);
    status = recorder::record(recording);
  });
  bool rules_as_json = false;
  app.add_subcommand("rules", "List what Rollscope looks for")
      ->callback([&] { status = listRules(rules_as_json); })
      ->add_flag("--json", rules_as_json, "One JSON object per rule, one per line");
  app.add_subcommand("gpus", "List the virtual Radeons, and which the installed Mesa supports")->callback([&] {
    status = listGpus();
  });
  std::string calibration_copy = "rollscope-calibration.json";
  app.add_subcommand("calibrate", "Fit the stall model to this machine's Radeon")
      ->callback([&] { status = calibrate(calibration_copy); })
      ->add_option("-o,--output", calibration_copy, "Where to write the times and the fit, to send to us")
      ->type_name("FILE")
      ->capture_default_str();

  try {
    app.parse(static_cast<int>(dashes - argv), argv);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() != 0) {
      return printError({std::string(error.what()) + "; see --help"});
    }
    std::ostringstream help;
    app.exit(error, help);
    return printResult(help.str());
  }
  return app.get_subcommands().empty() ? run(window) : status;
}

}  // namespace
}  // namespace rollscope::cli

int main(int argc, char** argv) {
  rollscope::platform::reserveStandardStreams();
  try {
    return rollscope::cli::runProgram(argc, argv);
  } catch (const std::bad_alloc&) {
    std::fputs("rollscope: error: there is not enough memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "rollscope: error: %s\n", error.what());
  }
  return rollscope::cli::kUnusable;
}
