#ifndef __EMSCRIPTEN__

#include "runtime/native/onnx_runtime.h"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <cstdlib>

#include "base/error.h"
#include "base/failure.h"
#include "base/stopwatch.h"
#include "runtime/native/ort_api.h"
#include "runtime/native/search_paths.h"
#include "runtime/runtime.h"

#ifdef _WIN32
#include "io/native_path.h"
#endif

namespace netlathe {
namespace {

constexpr int kLogFatalOnly = 4;
constexpr int kAllOptimizations = 99;
constexpr int kTensorValue = 1;
constexpr const void* kOmitted = nullptr;
constexpr std::string_view kProviderEnding = "ExecutionProvider";

void* ortEnvironment() {
  static void* const kEnvironment = [] {
    void* environment = askOrt<void*>(Ort::CreateEnv, kLogFatalOnly, "netlathe");
    callOrt(Ort::DisableTelemetryEvents, environment);
    return environment;
  }();
  return kEnvironment;
}

void* ortAllocator() { return askOrt<void*>(Ort::GetAllocatorWithDefaultOptions); }

std::string providerKey(std::string_view name) {
  std::string key(name.substr(0, name.find(kProviderEnding)));
  for (char& letter : key) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return key;
}

/// As the runtime spells it.
std::string providerName(std::string_view provider) {
  char** list = nullptr;
  int count = 0;
  callOrt(Ort::GetAvailableProviders, &list, &count);
  const Strings names(list, list + count);
  callOrt(Ort::ReleaseAvailableProviders, list, count);
  Strings keys;
  for (const std::string& name : names) {
    if (keys.emplace_back(providerKey(name)) == providerKey(provider)) return name;
  }
  fail("this ONNX Runtime has no provider ", quote(provider), ", only ", join(keys),
       "; install a build that has it, such as onnxruntime-gpu or onnxruntime-openvino");
}

/// Releases before 1.22 append a provider only by this name.
std::string shortProviderName(std::string_view provider) {
  for (const char* name : {"DML", "XNNPACK", "WEBNN", "WebGPU", "AZURE", "JS"}) {
    if (providerKey(name) == providerKey(provider)) return name;
  }
  const std::string name = providerName(provider);
  return name.substr(0, name.find(kProviderEnding));
}

void appendProvider(void* options, std::string_view provider) {
  const std::string key = providerKey(provider);
  if (key == "tensorrt") {
    const OrtHandle settings =
        owned(askOrt<void*>(Ort::CreateTensorRtProviderOptions), Ort::ReleaseTensorRtProviderOptions);
    callOrt(Ort::AppendTensorRtProvider, options, settings.get());
  }
  if (key == "tensorrt" || key == "cuda") {
    const OrtHandle settings = owned(askOrt<void*>(Ort::CreateCudaProviderOptions), Ort::ReleaseCudaProviderOptions);
    callOrt(Ort::AppendCudaProvider, options, settings.get());
  } else if (key != "cpu") {
    callOrt(Ort::AppendProvider, options, shortProviderName(provider).c_str(), kOmitted, kOmitted, size_t{0});
  }
}

void requireWholeBytes(ElementType type) {
  if (type != ElementType::String && elementBits(type) < 8) fail("tensors of ", elementName(type), " cannot be passed");
}

OrtHandle toOrtValue(const Array& array) {
  requireWholeBytes(array.type());
  OrtHandle value = owned(askOrt<void*>(Ort::CreateTensorAsOrtValue, ortAllocator(), array.dims().data(), array.rank(),
                                        static_cast<int>(array.type())),
                          Ort::ReleaseValue);
  if (array.type() == ElementType::String) {
    std::vector<const char*> texts;
    for (const std::string& text : array.strings()) texts.push_back(text.c_str());
    callOrt(Ort::FillStringTensor, value.get(), texts.data(), texts.size());
  } else {
    std::ranges::copy(array.bytes(), askOrt<uint8_t*>(Ort::GetTensorMutableData, value.get()));
  }
  return value;
}

Array arrayOfOrtValue(void* value) {
  const OrtHandle info = owned(askOrt<void*>(Ort::GetTensorTypeAndShape, value), Ort::ReleaseTensorTypeAndShapeInfo);
  Ints dims(askOrt<size_t>(Ort::GetDimensionsCount, info.get()));
  callOrt(Ort::GetDimensions, info.get(), dims.data(), dims.size());
  const auto type = static_cast<ElementType>(askOrt<int>(Ort::GetTensorElementType, info.get()));
  requireWholeBytes(type);
  Array array(type, dims);
  if (array.count() == 0) return array;
  if (type != ElementType::String) {
    std::copy_n(askOrt<uint8_t*>(Ort::GetTensorMutableData, value), array.bytes().size(), array.bytes().begin());
    return array;
  }
  std::string text(askOrt<size_t>(Ort::GetStringTensorDataLength, value), '\0');
  std::vector<size_t> offsets(array.count() + 1, text.size());
  callOrt(Ort::GetStringTensorContent, value, text.data(), text.size(), offsets.data(), array.count());
  for (size_t i = 0; i < array.count(); ++i) array.strings()[i] = text.substr(offsets[i], offsets[i + 1] - offsets[i]);
  return array;
}

void collectTensors(void* value, Tensors& tensors) {
  if (!value || askOrt<int>(Ort::HasValue, value) == 0) return;
  if (askOrt<int>(Ort::GetValueType, value) == kTensorValue) {
    tensors.push_back(arrayOfOrtValue(value));
    return;
  }
  const auto count = static_cast<int>(askOrt<size_t>(Ort::GetValueCount, value));
  for (int index = 0; index < count; ++index) {
    collectTensors(owned(askOrt<void*>(Ort::GetValue, value, index, ortAllocator()), Ort::ReleaseValue).get(), tensors);
  }
}

}  // namespace

Strings OnnxServer::answer(Strings request) {
  try {
    apiBase(library_);
    MessageReader fields(std::move(request));
    const std::string command = fields.text();
    if (command == "open") return open(fields);
    if (command == "run") return run(fields);
    if (command == "close") {
      sessions_.erase(fields.text());
      return {"ok"};
    }
    providerName(fields.text());
    return {"ok", ortVersion()};
  } catch (...) {
    return {"error", currentFailure().message};
  }
}

Strings OnnxServer::open(MessageReader& request) {
  const std::string id = request.text();
#ifdef _WIN32
  const std::wstring file = nativePath(request.text());
#else
  const std::string file = request.text();
#endif
  void* environment = ortEnvironment();
  const OrtHandle options = owned(askOrt<void*>(Ort::CreateSessionOptions), Ort::ReleaseSessionOptions);
  appendProvider(options.get(), request.text());
  callOrt(Ort::SetSessionGraphOptimizationLevel, options.get(), request.count() != 0 ? kAllOptimizations : 0);
  callOrt(Ort::SetIntraOpNumThreads, options.get(), std::max(0, std::atoi(environmentText("OMP_NUM_THREADS").c_str())));
  // The threads of a model that has just run would slow the next one down.
  callOrt(Ort::AddSessionConfigEntry, options.get(), "session.force_spinning_stop", "1");
  const Stopwatch watch;
  sessions_[id] =
      owned(askOrt<void*>(Ort::CreateSession, environment, file.c_str(), options.get()), Ort::ReleaseSession);
  return {"ok", cat(watch.seconds())};
}

Strings OnnxServer::run(MessageReader& request) {
  const OrtHandle& session = sessions_.at(request.text());
  const Strings outputs = request.names();
  Strings inputs;
  std::vector<OrtHandle> handles;
  std::vector<void*> given;
  while (!request.isAtEnd()) {
    inputs.push_back(request.text());
    given.push_back(handles.emplace_back(toOrtValue(request.tensor())).get());
  }
  const auto pointersTo = [](const Strings& names) {
    std::vector<const char*> pointers;
    for (const std::string& name : names) pointers.push_back(name.c_str());
    return pointers;
  };
  std::vector<void*> values(outputs.size());
  const Stopwatch watch;
  callOrt(Ort::Run, session.get(), kOmitted, pointersTo(inputs).data(), given.data(), given.size(),
          pointersTo(outputs).data(), outputs.size(), values.data());
  Strings answer{"ok", cat(watch.seconds())};
  for (void* value : values) handles.push_back(owned(value, Ort::ReleaseValue));
  for (void* value : values) {
    Tensors tensors;
    collectTensors(value, tensors);
    answer.push_back(cat(tensors.size()));
    for (const Array& tensor : tensors) appendTensor(answer, tensor);
  }
  return answer;
}

}  // namespace netlathe

#endif
