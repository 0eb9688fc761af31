// Saving rests on one step, `publish`: the data takes a name that no model uses, one rename then switches the output
// to the new model, and only after that is the old model's data removed. No step leaves a model without its weights.

#include <algorithm>
#include <optional>
#include <utility>

#include "files/data_placement.h"
#include "files/data_users.h"
#include "files/destination.h"
#include "files/file_formats.h"
#include "io/folder_lock.h"
#include "io/path.h"

namespace netlathe {
namespace {

/// The folder's lock is held for milliseconds, as weights are written before it is taken.
constexpr double kSecondsToWait = 20;
constexpr double kSecondsToWaitForName = 1;

bool holdsPlan(const Source& file, const OutputPlan& plan) {
  constexpr uint64_t kComparedAtOnce = uint64_t{1} << 20;
  if (file.size() != plan.size()) return false;
  for (uint64_t offset = 0; offset < plan.size(); offset += kComparedAtOnce) {
    Bytes stored(static_cast<size_t>(std::min(kComparedAtOnce, plan.size() - offset)));
    Bytes planned(stored.size());
    file.read(offset, stored);
    plan.read(offset, planned);
    if (stored != planned) return false;
  }
  return true;
}

class ModelSaver {
 public:
  ModelSaver(const Model& model, FileSystem& files, const std::string& path, const SaveOptions& options)
      : model_(model),
        format_(formatForModel(model, path)),
        files_(files),
        path_(path),
        name_(fileName(path)),
        options_(options),
        reused_(reusedDataFiles(model)),
        output_(format_.plan(model, name_, dataName(0))),
        destination_(files, path, options, totalSize(output_)) {}

  OutputFiles save() {
    if (dataName(0) == name_ || confinedPath(fileName(dataName(0))) != dataName(0)) {
      failUsage("the data file needs a name of its own, without a folder, not ", quote(dataName(0)));
    }
    if (destination_.oldStatus().kind == FileKind::Stream) {
      if (hasData()) throw FileError("it is a device or a pipe, and the model needs two files");
      destination_.stream(output_[0].plan);
      return std::move(output_);
    }
    publish(hasData() ? OutputPlan(output_[1].plan) : OutputPlan());
    if (hasData() && output_[1].name != dataName(0) && hasFreedUsualName_) moveToUsualName();
    if (hasData() && output_[1].name != dataName(0)) {
      note(cat("The weights are in ", quote(output_[1].name), ", because ", whyUnusual_, '.'));
    }
    return std::move(output_);
  }

 private:
  /// What is known of the folder while its lock is held, or after it was given up.
  struct Survey {
    const FolderLock& lock;
    DataUsers users;
    /// Those that the model at the path names.
    std::set<std::string> oldData;
  };

  bool hasData() const { return output_.size() > 1; }
  std::string pathOf(const std::string& name) const { return cat(folderPrefix(path_), name); }
  std::string dataName(uint64_t number) const {
    if (number > 0) return cat(name_, '.', number, ".data");
    return options_.dataName.empty() ? name_ + ".data" : options_.dataName;
  }

  /// Whether `dataName` gives it. A file of any other name is the user's, whatever refers to it.
  bool isDataName(std::string_view name) const {
    const size_t end = name.find_first_not_of("0123456789", name_.size() + 1);
    return name == dataName(0) || (name.starts_with(name_ + '.') && end < name.size() && name.substr(end) == ".data");
  }

  void note(std::string text) const {
    if (options_.onNote) options_.onNote(std::move(text));
  }

  /// A model that cannot be read keeps its data.
  std::optional<std::set<std::string>> readOldData() const {
    try {
      return dataFilesOf(files_, path_);
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  /// Whether the file at the path is no ONNX model, and so may be the data of one.
  bool mayReplaceData() const {
    if (destination_.oldStatus().kind != FileKind::File || destination_.replacesInput()) return false;
    try {
      recognizeFormat(*files_.open(path_, FileSystem::Hold::ByName));
      return false;
    } catch (const Error&) {
      return true;
    }
  }

  /// The first data file of the old model, whose owner and mode the new one takes.
  FileStatus statusOfOldData(const std::set<std::string>& oldData) const {
    const FileStatus status = oldData.empty() ? FileStatus{} : files_.status(pathOf(*oldData.begin()));
    return status.kind == FileKind::File ? status : destination_.oldStatus();
  }

  void publish(const OutputPlan& data) {
    const std::set<std::string> oldData = readOldData().value_or(std::set<std::string>{});
    try {
      sweepFolder(files_, path_);
    } catch (const FileError&) {
      // That only frees room.
    }
    StagedFile stagedData(files_, path_);
    StagedFile stagedModel(files_, path_);
    if (hasData()) {
      destination_.stage(data, stagedData, statusOfOldData(oldData));
    } else {
      destination_.stage(output_[0].plan, stagedModel, destination_.oldStatus());
    }
    if (!hasData() && oldData.empty() && reused_.empty() && !mayReplaceData()) {
      destination_.checkInputs();
      destination_.commit(stagedModel);
      finish(nullptr);
      return;
    }

    const FolderLock lock(files_, path_, published_.empty() ? kSecondsToWait : kSecondsToWaitForName,
                          [&] { destination_.reportProgress(); });
    // Another run has replaced the model that is to get its usual name.
    if (!published_.empty() && files_.status(path_).identity != published_) return;
    const Survey survey = surveyFolder(lock);
    OutputFiles output = hasData() ? planUnderBestName(survey) : output_;
    if (!published_.empty() && output[1].name != dataName(0)) return;
    if (hasData()) destination_.stage(output[0].plan, stagedModel, destination_.oldStatus());
    checkInputs();
    if (hasData()) stagedData.moveTo(pathOf(output[1].name));
    try {
      if (hasData()) destination_.settle();
      published_ = destination_.commit(stagedModel);
    } catch (const FileError&) {
      if (hasData() && !survey.oldData.contains(output[1].name)) files_.remove(pathOf(output[1].name));
      throw;
    }
    output_ = std::move(output);
    finish(&survey);
  }

  void checkInputs() const {
    destination_.checkInputs();
    for (const SourceRef& source : reused_) requireInPlace(files_, *source);
  }

  Survey surveyFolder(const FolderLock& lock) const {
    Survey survey{lock, DataUsers(files_, path_, lock.names()), readOldData().value_or(std::set<std::string>{})};
    for (const SourceRef& source : destination_.replacesInput() ? reused_ : options_.inputs) {
      const OpenedFile* file = OpenedFile::of(*source);
      if (file && source != options_.inputs[0]) survey.users.add(options_.inputs[0]->name(), file->whenOpened);
    }
    if (const std::string* user = survey.users.userOf(name_))
      throw FileError(cat("it holds the weights of ", quote(*user)));
    return survey;
  }

  /// Why the file of that name must stay as it is. Empty if only the old model needs it, or if there is none.
  std::string reasonToKeep(const Survey& survey, const std::string& name) const {
    if (const std::string* user = survey.users.userOf(name)) return cat(quote(*user), " uses ", quote(name));
    if (!survey.lock.isHeld()) return "the folder could not be listed, or another run held it for too long";
    const FileKind kind = files_.status(pathOf(name)).kind;
    // A link that leads nowhere is listed, but has no status.
    if (kind == FileKind::Missing && std::ranges::count(survey.lock.names(), name) == 0) return "";
    if (kind != FileKind::File || !survey.oldData.contains(name)) return cat(quote(name), " is not this model's");
    const std::string& unreadable = survey.users.unreadable();
    return unreadable.empty() ? "" : cat(quote(unreadable), " cannot be read, and may use ", quote(name));
  }

  OutputFiles planUnderBestName(const Survey& survey) {
    if (published_.empty()) whyUnusual_ = reasonToKeep(survey, dataName(0));
    // Without the lock, only a name that nobody else can think of is sure to stay free.
    for (uint64_t number = survey.lock.isHeld() ? 0 : uniqueNumber() >> 24;; ++number) {
      const std::string name = dataName(number);
      if (survey.lock.isHeld() && !reasonToKeep(survey, name).empty()) continue;
      OutputFiles output = name == output_[1].name ? output_ : format_.plan(model_, name_, name);
      if (output.size() != 2 || output[1].plan.size() != output_[1].plan.size()) {
        throw FileError("the name of its data file makes it too large");
      }
      // Under the very same graph, as when a run is repeated, replacing the data is that one step.
      if (!survey.oldData.contains(name) || holdsPlan(*files_.open(path_, FileSystem::Hold::ByName), output[0].plan)) {
        return output;
      }
    }
  }

  /// The new model is in place, so a failure here only leaves old data behind.
  void finish(const Survey* survey) try {
    destination_.settle();
    if (!survey) return;
    Strings unused;
    for (const std::string& name : survey->oldData) {
      if ((hasData() && name == output_[1].name) || !reasonToKeep(*survey, name).empty()) continue;
      if (isDataName(name)) {
        files_.remove(pathOf(name));
        hasFreedUsualName_ = hasFreedUsualName_ || name == dataName(0);
      } else if (files_.kind(pathOf(name)) == FileKind::File) {
        unused.push_back(name);
      }
    }
    if (unused.empty()) return;
    note(cat("No model in the folder uses ", quote(unused[0]),
             unused.size() > 1 ? cat(" or ", unused.size() - 1, " more of the old data files") : "", " any more."));
  } catch (const FileError& error) {
    whyUnusual_ = cat("the old data could not be removed: ", error.what());
  }

  /// By publishing once more, with a copy. A hard link would be quicker, but ONNX refuses a data file that has two
  /// names, and a kill would leave it so.
  void moveToUsualName() {
    whyUnusual_ = "another run was saving it too";
    try {
      const SourceRef data = files_.open(pathOf(output_[1].name), FileSystem::Hold::Open);
      OutputPlan copy;
      copy.append(rangePayload({data, 0, data->size()}));
      publish(copy);
    } catch (const Error& error) {
      whyUnusual_ = cat("they could not be moved to ", quote(dataName(0)), ": ", error.what());
    }
  }

  const Model& model_;
  const FileFormat& format_;
  FileSystem& files_;
  std::string path_;
  std::string name_;
  const SaveOptions& options_;
  std::vector<SourceRef> reused_;
  OutputFiles output_;
  Destination destination_;
  /// The identity of the model's file, once it is at the path.
  std::string published_;
  bool hasFreedUsualName_ = false;
  std::string whyUnusual_;
};

[[noreturn]] void failWriting(const std::string& path, const FileError& error) {
  fail("cannot write '", printable(path), "': ", error.what());
}

}  // namespace

OutputFiles saveModel(const Model& model, FileSystem& files, const std::string& path, const SaveOptions& options) {
  try {
    return ModelSaver(model, files, path, options).save();
  } catch (const FileError& error) {
    failWriting(path, error);
  }
}

void saveFile(const OutputPlan& plan, FileSystem& files, const std::string& path,
              const std::vector<SourceRef>& inputs) {
  try {
    const SaveOptions options{.inputs = inputs};
    Destination destination(files, path, options, plan.size());
    if (destination.oldStatus().kind == FileKind::Stream) return destination.stream(plan);
    StagedFile staged(files, path);
    destination.stage(plan, staged, destination.oldStatus());
    destination.checkInputs();
    destination.commit(staged);
    destination.settle();
  } catch (const FileError& error) {
    failWriting(path, error);
  }
}

}  // namespace netlathe
