#include "cli/progress.h"

namespace netlathe {
namespace {

constexpr std::chrono::milliseconds kProgressInterval{150};
constexpr std::string_view kEraseLine = "\r\x1b[K";

}  // namespace

ProgressLine::ProgressLine(Host& host, bool quiet)
    : host_(&host),
      enabled_(!quiet && host.errorIsTerminal()),
      due_(std::chrono::steady_clock::now() + kProgressInterval) {}

ProgressLine::~ProgressLine() {
  if (shown_) host_->printError(kEraseLine);
}

void ProgressLine::update(std::string_view activity, double fraction) {
  if (!enabled_) return;
  const auto now = std::chrono::steady_clock::now();
  if (now < due_) return;
  due_ = now + kProgressInterval;
  shown_ = true;
  host_->printError(cat(kEraseLine, activity, ' ', static_cast<int>(fraction * 100), '%'));
}

}  // namespace netlathe
