#pragma once

#include <string_view>

#include "base/stopwatch.h"
#include "cli/host.h"

namespace netlathe {

/// One line on standard error that shows how far long work is. It appears on a terminal only, and is erased at the end.
class ProgressLine {
 public:
  explicit ProgressLine(Host& host, bool quiet = false);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void update(std::string_view activity, double fraction);

 private:
  Host* host_;
  bool enabled_;
  bool shown_ = false;
  Stopwatch sinceShown_;
};

}  // namespace netlathe
