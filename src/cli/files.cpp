#include "cli/files.h"

namespace netlathe {

std::unique_ptr<Session> openSession(const std::string& path, Host& host) {
  auto session = std::make_unique<Session>(loadModel(host.files(), path));
  session->worksInPlace = true;
  return session;
}

void saveWithProgress(Session& session, const std::string& path, const Options& options, Host& host,
                      ProgressLine& progress) {
  host.deferInterrupts();
  session.save(host.files(), path, options, [&](uint64_t written, uint64_t total) {
    if (host.isInterrupted()) fail("interrupted");
    progress.update("Writing", static_cast<double>(written) / static_cast<double>(total + 1));
  });
}

void saveText(std::string_view text, const std::string& path, Host& host, const std::vector<SourceRef>& inputs) {
  OutputPlan plan;
  plan.append(text);
  saveFile(plan, host.files(), path, inputs);
}

}  // namespace netlathe
