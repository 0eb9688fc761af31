#include "host.h"

namespace netlathe {
namespace {

FileStatus statusFromHost(const val& status) {
  if (status.isUndefined()) return {};
  const auto kind = status["kind"].as<std::string>();
  const auto number = [&](const char* name) { return status[name].as<double>(); };
  const auto whole = [&](const char* name) { return static_cast<uint32_t>(number(name)); };
  const FileKind notFolder = kind == "file" ? FileKind::File : FileKind::Stream;
  return {.kind = kind == "folder" ? FileKind::Folder : notFolder,
          .identity = status["identity"].as<std::string>(),
          .size = toCount(number("size")),
          .modified = number("modified"),
          .changed = number("changed"),
          .links = whole("links"),
          .mode = whole("mode"),
          .owner = whole("owner"),
          .group = whole("group")};
}

class HostFile final : public HostSource, public OpenedFile {
 public:
  explicit HostFile(val source) : HostSource(std::move(source)) { whenOpened = statusFromHost(object()["whenOpened"]); }

  FileStatus statusNow() const override { return statusFromHost(callHost(object(), "statusNow")); }
};

class HostSink final : public FileSink {
 public:
  explicit HostSink(val sink) : sink_(std::move(sink)) {}
  ~HostSink() override {
    try {
      close();
    } catch (const FileError&) {
      // The file is abandoned, after a failure that has been reported.
    }
  }

  void write(std::span<const uint8_t> bytes) override { callHost(sink_, "write", viewOf(bytes)); }
  bool setOwner(uint32_t owner, uint32_t group) override { return callHost(sink_, "setOwner", owner, group).isTrue(); }
  bool setMode(uint32_t mode) override { return callHost(sink_, "setMode", mode).isTrue(); }
  void sync() override { callHost(sink_, "sync"); }
  void close() override {
    if (std::exchange(isOpen_, false)) callHost(sink_, "close");
  }

 private:
  val sink_;
  bool isOpen_ = true;
};

}  // namespace

val outcomeOf(val (*run)(void* work), void* work) {
  val outcome = val::object();
  try {
    outcome.set("value", run(work));
  } catch (...) {
    const Failure failure = currentFailure();
    outcome.set("failure", failure.message);
    outcome.set("isUsage", failure.isUsage);
  }
  return outcome;
}

HostSource::HostSource(val source)
    : Source(source["name"].as<std::string>()),
      source_(std::move(source)),
      size_(toCount(source_["size"].as<double>())) {}

void HostSource::read(uint64_t offset, std::span<uint8_t> out) const {
  try {
    if (offset > size_ || out.size() > size_ - offset) throw FileError("it ends too early");
    if (!out.empty()) callHost(source_, "read", toNumber(offset), viewOf(out));
  } catch (const FileError& error) {
    throw ReadError(name(), error);
  }
}

FileStatus HostFileSystem::status(const std::string& path) { return statusFromHost(callHost(files_, "status", path)); }

std::string HostFileSystem::realPath(const std::string& path) {
  return callHost(files_, "realPath", path).as<std::string>();
}

std::vector<std::string> HostFileSystem::list(const std::string& folder) {
  return emscripten::vecFromJSArray<std::string>(callHost(files_, "list", folder));
}

SourceRef HostFileSystem::open(const std::string& path, Hold hold) {
  return std::make_shared<HostFile>(callHost(files_, "open", path, hold == Hold::Open));
}

std::unique_ptr<FileSink> HostFileSystem::create(const std::string& path, uint32_t mode) {
  return std::make_unique<HostSink>(callHost(files_, "create", path, mode));
}

void HostFileSystem::rename(const std::string& from, const std::string& to) { callHost(files_, "rename", from, to); }

void HostFileSystem::remove(const std::string& path) { callHost(files_, "remove", path); }

void HostFileSystem::syncFolder(const std::string& folder) { callHost(files_, "syncFolder", folder); }

ProcessName HostFileSystem::thisProcess() {
  const val process = callHost(files_, "thisProcess");
  return {process["machine"].as<std::string>(), process["id"].as<uint32_t>()};
}

bool HostFileSystem::isRunning(uint32_t process) { return callHost(files_, "isRunning", process).isTrue(); }

}  // namespace netlathe
