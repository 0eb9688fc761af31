#include "api/folder.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <map>
#include <set>
#include <thread>

#include "api/session.h"
#include "base/failure.h"
#include "base/json.h"
#include "files/data_placement.h"
#include "files/data_users.h"
#include "files/folder_tree.h"
#include "io/path.h"
#include "tensor/read_ahead.h"

namespace netlathe {
namespace {

/// Reads and optimizes one model, natively on a thread of its own.
class ModelTask {
 public:
  ModelTask(std::string path, const Options& options, const Environment& environment, [[maybe_unused]] bool isAlone)
      : path_(std::move(path)), options_(options), environment_(environment) {
#ifndef __wasm__
    if (!isAlone) thread_ = std::thread([this] { run({}); });
#endif
  }
  ModelTask(const ModelTask&) = delete;
  ModelTask& operator=(const ModelTask&) = delete;
  ~ModelTask() {
    isCancelled_ = true;
    if (thread_.joinable()) thread_.join();
  }

  /// Throws what the work threw. `poll` is called while it waits.
  Session& result(const std::function<void()>& poll) {
    if (!thread_.joinable()) run(poll);
    for (; !isDone_; poll()) std::this_thread::sleep_for(std::chrono::milliseconds(2));
    if (failure_) std::rethrow_exception(failure_);
    return *session_;
  }

 private:
  void run(const std::function<void()>& poll) {
    try {
      session_ = std::make_unique<Session>(loadModel(*environment_.files, path_));
      session_->worksInPlace = true;
      for (Steps steps = session_->optimize(options_, environment_); !isCancelled_ && steps.step();) {
        if (poll) poll();
      }
    } catch (...) {
      failure_ = std::current_exception();
    }
    isDone_ = true;
  }

  std::string path_;
  const Options& options_;
  const Environment& environment_;
  std::unique_ptr<Session> session_;
  std::exception_ptr failure_;
  std::atomic<bool> isDone_ = false;
  std::atomic<bool> isCancelled_ = false;
  std::thread thread_;
};

std::string withSeparator(const std::string& folder) { return fileName(folder).empty() ? folder : folder + '/'; }

class FolderJob {
 public:
  FolderJob(const std::string& from, const std::string& to, const Options& options, const Environment& environment,
            const FolderHost& host)
      : files_(*environment.files),
        from_(withSeparator(from)),
        to_(withSeparator(to)),
        options_(options),
        environment_(environment),
        host_(host) {}

  FolderReport run() {
    const FolderTree tree = prepare();
    for (const auto& [path, cause] : tree.unreadable) report_.leftOut.push_back({.path = path, .failure = cause});
    for (const std::string& model : tree.models) findData(model);
    total_ = tree.models.size() + tree.others.size();

    // A runtime that verifies takes all cores itself.
    const size_t atOnce = options_.verify ? 1 : std::min(usefulThreads(), tree.models.size());
    std::deque<ModelTask> tasks;
    for (size_t started = 0; const std::string& model : tree.models) {
      while (started < tree.models.size() && tasks.size() < atOnce) {
        tasks.emplace_back(from_ + tree.models[started++], options_, environment_, atOnce == 1);
      }
      finishModel(model, tasks.front());
      tasks.pop_front();
    }
    for (const std::string& path : tree.others) {
      if (!written_.contains(path)) report_.copied += size_t{copy(path)};
      ++done_;
    }
    return std::move(report_);
  }

 private:
  FolderTree prepare() {
    if (hasEnding(to_, ".onnx/") || hasEnding(to_, ".tflite/"))
      fail(printable(from_), ": it is a folder, so OUT must be one too");
    const auto makeFolder = [this](const std::string& path) {
      try {
        host_.makeFolder(path);
      } catch (const FileError& error) {
        fail("cannot make the folder '", printable(path), "': ", error.what());
      }
    };
    const bool exists = files_.kind(to_) == FileKind::Folder;
    const std::string target = exists ? files_.realPath(to_) : "";
    if (const std::string source = files_.realPath(from_);
        exists && (source == target || liesInFolder(source, target))) {
      failUsage("OUT must be another folder than IN, and must not hold it");
    }
    FolderTree tree = listFolderTree(files_, from_, target);
    if (tree.models.empty()) fail(printable(from_), ": it holds no .onnx or .tflite file");
    for (const std::string& folder : tree.folders) makeFolder(to_ + folder);
    return tree;
  }

  void findData(const std::string& model) {
    try {
      for (const std::string& name : dataFilesOf(files_, from_ + model)) {
        const std::string path = cat(folderPrefix(model), name);
        dataOf_[model].push_back(path);
        ++userCounts_[path];
      }
    } catch (const Error&) {
      // Optimizing it will say why.
    }
  }

  void poll() {
    try {
      if (host_.onProgress) host_.onProgress(static_cast<double>(done_) / static_cast<double>(total_));
    } catch (...) {
      isCancelled_ = true;
      throw;
    }
  }

  /// The message of a failure that concerns one file alone.
  std::string attempt(const std::function<void()>& work) {
    try {
      work();
      return {};
    } catch (...) {
      const Failure failure = currentFailure();
      if (isCancelled_ || failure.isUsage) throw;
      return failure.message;
    }
  }

  bool copy(const std::string& path) {
    written_.insert(path);
    std::string failure = attempt([&] {
      poll();
      const SourceRef source = openFile(files_, from_ + path);
      OutputPlan plan;
      plan.append(rangePayload({source, 0, source->size()}));
      saveFile(plan, files_, to_ + path, {source});
    });
    if (failure.empty()) return true;
    report_.leftOut.push_back({.path = path, .failure = std::move(failure)});
    return false;
  }

  void save(const std::string& model, Session& session) {
    Options options = options_;
    const Strings& data = dataOf_[model];
    const bool ownsOneFile =
        data.size() == 1 && userCounts_[data[0]] == 1 && folderPrefix(data[0]) == folderPrefix(model);
    if (ownsOneFile) {
      // Loaders are told of the data file, and ask for it however small the model has become.
      options.saveAsExternalData = true;
      options.dataFile = fileName(data[0]);
    } else if (!data.empty()) {
      for (const std::string& path : data) {
        if (!written_.contains(path) && !copy(path)) fail("its data file ", quote(path), " could not be copied");
      }
      keepDataFiles(session.file());
    }
    const OutputFiles output = session.save(files_, to_ + model, options, [this](uint64_t, uint64_t) { poll(); });
    if (ownsOneFile && output.size() > 1) written_.insert(data[0]);
  }

  void finishModel(const std::string& model, ModelTask& task) {
    FolderReport::Entry entry{.path = model};
    entry.failure = attempt([&] {
      Session& session = task.result([this] { poll(); });
      save(model, session);
      entry.report = session.report();
    });
    if (!entry.failure.empty()) copy(model);
    report_.models.push_back(std::move(entry));
    ++done_;
  }

  FileSystem& files_;
  std::string from_;
  std::string to_;
  const Options& options_;
  const Environment& environment_;
  const FolderHost& host_;
  /// Paths are from the folder.
  std::map<std::string, Strings> dataOf_;
  std::map<std::string, size_t> userCounts_;
  std::set<std::string> written_;
  size_t done_ = 0;
  size_t total_ = 0;
  bool isCancelled_ = false;
  FolderReport report_;
};

}  // namespace

FolderReport optimizeFolder(const std::string& from, const std::string& to, const Options& options,
                            const Environment& environment, const FolderHost& host) {
  if (to.empty()) failUsage("the name of OUT is empty");
  if (options.reuseData || !options.dataFile.empty()) {
    failUsage("in a folder, data files keep their names: leave out --reuse-data and --data-file");
  }
  return FolderJob(from, to, options, environment, host).run();
}

std::string toJson(const FolderReport& report) {
  Json json;
  for (const auto& [key, entries] : {std::pair("models", &report.models), {"leftOut", &report.leftOut}}) {
    Json& list = json[key] = Json::array();
    for (const FolderReport::Entry& entry : *entries) {
      Json& item = list.emplace_back();
      item["path"] = entry.path;
      item[entry.failure.empty() ? "report" : "failure"] =
          entry.failure.empty() ? Json::parse(toJson(entry.report)) : Json(entry.failure);
    }
  }
  json["copied"] = report.copied;
  return dumpJson(json, 2);
}

}  // namespace netlathe
