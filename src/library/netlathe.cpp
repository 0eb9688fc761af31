#include "library/netlathe.h"

#include "api/session.h"

namespace netlathe {

std::string optimize(const std::string& input, const std::string& output, const std::string& options) {
  FileSystem& files = nativeFileSystem();
  const Options parsed = parseOptions(options);
  Session session(loadModel(files, input));
  session.worksInPlace = true;
  session.checkOutput(files, output, parsed);
  session.optimize(parsed, {.files = &files}).finish();
  session.save(files, output, parsed);
  return toJson(session.report());
}

}  // namespace netlathe
