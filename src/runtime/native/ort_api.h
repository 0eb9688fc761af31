#pragma once

// Calls into the C API of an ONNX Runtime that is loaded at run time, without its headers.

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>

#include "base/error.h"
#include "base/text.h"
#include "runtime/native/library.h"

namespace netlathe {

/// Places in the table `OrtApi` of onnxruntime_c_api.h, which only ever grows at its end.
enum class Ort : uint8_t {
  GetErrorMessage = 2,
  CreateEnv = 3,
  DisableTelemetryEvents = 6,
  CreateSession = 7,
  Run = 9,
  CreateSessionOptions = 10,
  SetSessionGraphOptimizationLevel = 23,
  SetIntraOpNumThreads = 24,
  CreateTensorAsOrtValue = 48,
  GetTensorMutableData = 51,
  FillStringTensor = 52,
  GetStringTensorDataLength = 53,
  GetStringTensorContent = 54,
  GetTensorElementType = 60,
  GetDimensionsCount = 61,
  GetDimensions = 62,
  GetTensorTypeAndShape = 65,
  GetValueType = 67,
  GetAllocatorWithDefaultOptions = 78,
  GetValue = 80,
  GetValueCount = 81,
  ReleaseStatus = 93,
  ReleaseSession = 95,
  ReleaseValue = 96,
  ReleaseTensorTypeAndShapeInfo = 99,
  ReleaseSessionOptions = 100,
  GetAvailableProviders = 125,
  ReleaseAvailableProviders = 126,
  AddSessionConfigEntry = 130,
  AppendTensorRtProvider = 170,
  CreateTensorRtProviderOptions = 171,
  ReleaseTensorRtProviderOptions = 174,
  HasValue = 192,
  AppendCudaProvider = 204,
  CreateCudaProviderOptions = 205,
  ReleaseCudaProviderOptions = 208,
  AppendProvider = 216,
};

/// The first version that has all of these.
inline constexpr uint32_t kApiVersion = 12;

using OrtFunction = void (*)();
using OrtHandle = std::shared_ptr<void>;

struct OrtApiBase {
  const OrtFunction* (*getApi)(uint32_t version);
  const char* (*getVersionString)();
};

/// The first call that succeeds decides the library.
inline const OrtApiBase& apiBase(const std::string& place = {}) {
  static const OrtApiBase* const kBase = reinterpret_cast<const OrtApiBase* (*)()>(findRuntimeEntry(place))();
  return *kBase;
}

inline std::string ortVersion() { return apiBase().getVersionString(); }

/// The arguments have exactly the sizes of the function's parameters.
template <typename Result, typename... Parameters>
Result invokeOrt(Ort function, Parameters... arguments) {
  static const OrtFunction* const kTable = apiBase().getApi(kApiVersion);
  if (!kTable) fail("ONNX Runtime ", ortVersion(), " is too old; install 1.", kApiVersion, " or later");
  return reinterpret_cast<Result (*)(Parameters...)>(kTable[static_cast<size_t>(function)])(arguments...);
}

template <typename... Parameters>
void callOrt(Ort function, Parameters... arguments) {
  void* status = invokeOrt<void*>(function, arguments...);
  if (!status) return;
  std::string message = invokeOrt<const char*>(Ort::GetErrorMessage, status);
  invokeOrt<void>(Ort::ReleaseStatus, status);
  std::ranges::replace(message, '\n', ' ');
  fail(printable(message.substr(0, 600)));
}

/// For a function whose last parameter takes its result.
template <typename Result, typename... Parameters>
Result askOrt(Ort function, Parameters... arguments) {
  Result result{};
  callOrt(function, arguments..., &result);
  return result;
}

inline OrtHandle owned(void* object, Ort release) {
  return {object, [release](void* released) { invokeOrt<void>(release, released); }};
}

}  // namespace netlathe
