#pragma once

// What the native command does differently on each system.

#include <span>
#include <string>
#include <vector>

namespace netlathe {

/// Prepares the process and its standard streams. It takes the words that `main` got, and gives them in UTF-8.
std::vector<std::string> startProcess(std::vector<std::string> words);

bool standardErrorIsTerminal();

/// The signals that ask the process to stop.
std::span<const int> stopSignals();

}  // namespace netlathe
