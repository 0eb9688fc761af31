#include "io/staged_file.h"

#include <atomic>
#include <charconv>
#include <chrono>
#include <cstdint>

#include "base/hash.h"
#include "io/path.h"

namespace netlathe {
namespace {

constexpr std::string_view kStagedPrefix = ".netlathe-";

/// A whole name is ".netlathe-mMACHINE-PROCESS-NUMBER.tmp".
std::string machinePrefix(const ProcessName& process) {
  uint64_t hash = 0;
  for (const char letter : process.machine) hash = combineHash(hash, static_cast<uint8_t>(letter));
  return cat(kStagedPrefix, 'm', static_cast<uint32_t>(hash), '-');
}

}  // namespace

uint64_t uniqueNumber() {
  // The time and an address tell apart processes and instances of the module, and the count the calls of one.
  static std::atomic<uint32_t> count = 0;
  const auto time = static_cast<uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count());
  return combineHash(combineHash(time, reinterpret_cast<uintptr_t>(&count)), count++);
}

StagedFile::StagedFile(FileSystem& files, std::string_view neighbour, std::string_view ending) : files_(files) {
  const ProcessName process = files.thisProcess();
  path_ = cat(folderPrefix(neighbour), machinePrefix(process), process.id, '-', uniqueNumber(), ending);
}

StagedFile::~StagedFile() {
  if (!isMoved_) files_.remove(path_);
}

void StagedFile::moveTo(const std::string& destination) {
  files_.rename(path_, destination);
  isMoved_ = true;
}

bool isStagedName(std::string_view name) { return name.starts_with(cat(kStagedPrefix, 'm')); }

bool isStagedHere(FileSystem& files, std::string_view name) {
  return name.starts_with(machinePrefix(files.thisProcess()));
}

std::vector<std::string> sweepFolder(FileSystem& files, std::string_view neighbour) {
  const std::string prefix = machinePrefix(files.thisProcess());
  std::vector<std::string> names = files.list(folderOf(neighbour));
  std::erase_if(names, [&](const std::string& name) {
    if (!name.starts_with(prefix)) return name == "." || name == "..";
    uint32_t process = 0;
    std::from_chars(name.data() + prefix.size(), name.data() + name.size(), process);
    if (process == 0 || files.isRunning(process)) return false;
    files.remove(cat(folderPrefix(neighbour), name));
    return true;
  });
  return names;
}

}  // namespace netlathe
