#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "cli/command.h"
#include "cli/host.h"
#include "cli/progress.h"
#include "files/model_file.h"

namespace netlathe {

inline constexpr Flag kExternalDataFlag{"save-as-external-data", "", "Put the weights of an ONNX model in OUT.data"};
inline constexpr Flag kReuseDataFlag{"reuse-data", "",
                                     "Leave unchanged weights in IN's data files. OUT lies beside IN"};

/// Follows those two flags, for a command whose operands are IN and OUT.
void placeWeights(const ModelFile& file, const Arguments& arguments, Host& host);

/// Saves the model as `path`, and returns the size of its files. An interrupt leaves no temporary file behind.
uint64_t saveWithProgress(const ModelFile& file, const std::string& path, Host& host, ProgressLine& progress);

void saveText(std::string_view text, const std::string& path, Host& host);

/// Fails if the folder of `path` is missing, so that this is known before any work.
void requireFolderOf(const std::string& path, Host& host);

/// Whether writing `a` would replace `b`. Their folders exist.
bool isSameFile(const std::string& a, const std::string& b, Host& host);

}  // namespace netlathe
