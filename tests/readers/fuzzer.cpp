// libFuzzer's entry points. --reader=NAME picks the reader; libFuzzer leaves words with two dashes alone.

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "base/error.h"
#include "readers/readers.h"

namespace {
const netlathe::FuzzedReader* chosenReader = nullptr;
}

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer declares these.
extern "C" int LLVMFuzzerInitialize(int* count, char*** words) {
  for (const netlathe::FuzzedReader& reader : netlathe::fuzzedReaders()) {
    for (const char* word : std::span(*words, static_cast<size_t>(*count))) {
      if (word == netlathe::cat("--reader=", reader.name)) chosenReader = &reader;
    }
  }
  if (chosenReader) return 0;
  std::fputs("fuzz_readers: pick a reader of tests/readers/readers.cpp with --reader=NAME\n", stderr);
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    chosenReader->read({data, data + size});
  } catch (const netlathe::Error& error) {
    const std::string_view message = error.what();
    if (message != netlathe::printable(message)) throw std::logic_error("a message is not one printable line");
    // `namingFile` wraps what no input may cause.
    for (const std::string_view defect : {"fuzzed: internal error", "fuzzed: out of memory"}) {
      if (message.starts_with(defect)) throw;
    }
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
