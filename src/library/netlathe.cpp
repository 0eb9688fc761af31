#include "library/netlathe.h"

#include "api/session.h"
#include "runtime/native/native_runtimes.h"

namespace netlathe {

std::string optimize(const std::string& input, const std::string& output, const std::string& options) {
  FileSystem& files = nativeFileSystem();
  const Options parsed = parseOptions(options);
  Session session(loadModel(files, input));
  session.worksInPlace = true;
  session.checkOutput(files, output, parsed);
  const std::unique_ptr<Runtimes> runtimes = nativeRuntimes();
  session.optimize(parsed, {.files = &files, .runtimes = runtimes.get()}).finish();
  session.save(files, output, parsed);
  return toJson(session.report());
}

}  // namespace netlathe
