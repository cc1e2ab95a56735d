#include "app/recorder/host/launcher/display.h"

#include <algorithm>
#include <fstream>
#include <random>

#include "capture_format/support/text.h"

namespace rollscope::recorder {
namespace {

// One Xauthority entry for any host and display. Numbers are 16 bits, high byte first.
std::string randomAuthority() {
  using namespace std::string_literals;
  std::string entry = "\xFF\xFF\0\0\0\0\0\x12MIT-MAGIC-COOKIE-1\0\x10"s;
  std::random_device random;
  for (int i = 0; i < 16; ++i) {
    entry += static_cast<char>(random());
  }
  return entry;
}

}  // namespace

Result<Helper> startPrivateDisplay(const Workspace& workspace, bool with_randr, Environment& environment) {
  const auto authority = workspace.writeFile("Xauthority", randomAuthority());
  if (!authority) {
    return fail(authority.error());
  }
  // The server picks a free number, and prints it once it takes connections.
  auto server = Helper::start({"Xvfb", "-displayfd", "1", "-auth", authority->string(), "-nolisten", "tcp", "-noreset",
                               "-screen", "0", "1920x1080x24", with_randr ? "+extension" : "-extension", "RANDR"},
                              environment);
  if (!server) {
    return fail("there is no display, and Xvfb cannot start (" + server.error().message +
                "); install the package xvfb");
  }
  const std::string number = server->readLine();
  if (number.empty()) {
    return fail("there is no display, and Xvfb ended as it started; run Xvfb by hand to see why");
  }
  environment.set("DISPLAY", ":" + number);
  environment.set("XAUTHORITY", authority->string());
  return server;
}

bool isXvfbWithRandr(std::string_view display) {
  const auto number = display.starts_with(':') ? leadingInteger<int>(display.substr(1)) : std::nullopt;
  pid_t server = 0;
  if (!number || !(std::ifstream("/tmp/.X" + std::to_string(*number) + "-lock") >> server)) {
    return false;
  }
  std::string arguments;
  std::getline(std::ifstream("/proc/" + std::to_string(server) + "/cmdline"), arguments);
  std::replace(arguments.begin(), arguments.end(), '\0', ' ');
  return arguments.substr(0, arguments.find(' ')).ends_with("Xvfb") && !contains(arguments, "-extension RANDR");
}

}  // namespace rollscope::recorder
