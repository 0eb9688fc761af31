#include "cli/progress.h"

namespace netlathe {
namespace {

constexpr double kSecondsBetweenUpdates = 0.15;
constexpr std::string_view kEraseLine = "\r\x1b[K";

}  // namespace

ProgressLine::ProgressLine(Host& host, bool quiet) : host_(&host), enabled_(!quiet && host.errorIsTerminal()) {}

ProgressLine::~ProgressLine() {
  if (shown_) host_->printError(kEraseLine);
}

void ProgressLine::update(std::string_view activity, double fraction) {
  if (!enabled_ || sinceShown_.seconds() < kSecondsBetweenUpdates) return;
  sinceShown_.lap();
  shown_ = true;
  host_->printError(cat(kEraseLine, activity, ' ', static_cast<int>(fraction * 100), '%'));
}

}  // namespace netlathe
