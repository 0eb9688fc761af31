#pragma once

#include <string>
#include <vector>

#include "io/source.h"
#include "kernels/array.h"

namespace netlathe {

struct NamedArray {
  std::string name;
  Array array;
  /// Why this entry cannot be read, such as an array of Python objects. That matters only to whoever needs it.
  std::string fault;
};

/// The arrays of an .npz file in its order, or the one array of an .npy file, whose name is empty.
/// Throws Error, without the file's name, for anything else.
std::vector<NamedArray> readNumpy(const Source& source);

}  // namespace netlathe
