#include "host.h"

namespace netlathe {
namespace {

class HostSink final : public Sink {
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
    fail("cannot read '", printable(name()), "': ", error.what());
  }
}

FileKind HostFileSystem::kind(const std::string& path) {
  const auto kind = callHost(files_, "kind", path).as<std::string>();
  if (kind == "file") return FileKind::File;
  if (kind == "folder") return FileKind::Folder;
  return kind == "stream" ? FileKind::Stream : FileKind::Missing;
}

std::string HostFileSystem::realPath(const std::string& path) {
  return callHost(files_, "realPath", path).as<std::string>();
}

SourceRef HostFileSystem::open(const std::string& path) {
  return std::make_shared<HostSource>(callHost(files_, "open", path));
}

std::unique_ptr<Sink> HostFileSystem::create(const std::string& path) {
  return std::make_unique<HostSink>(callHost(files_, "create", path));
}

void HostFileSystem::rename(const std::string& from, const std::string& to) { callHost(files_, "rename", from, to); }

bool HostFileSystem::link(const std::string& existing, const std::string& added) {
  return callHost(files_, "link", existing, added).isTrue();
}

void HostFileSystem::remove(const std::string& path) { callHost(files_, "remove", path); }

}  // namespace netlathe
