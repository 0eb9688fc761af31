#pragma once

#include <string>
#include <string_view>

#include "api/session.h"
#include "cli/host.h"
#include "cli/progress.h"

namespace netlathe {

/// A command does one job, so its session works in place.
std::unique_ptr<Session> openSession(const std::string& path, Host& host);

/// An interrupt leaves no temporary file behind.
void saveWithProgress(Session& session, const std::string& path, const Options& options, Host& host,
                      ProgressLine& progress);

/// The file is no more widely readable than `inputs`.
void saveText(std::string_view text, const std::string& path, Host& host, const std::vector<SourceRef>& inputs = {});

}  // namespace netlathe
