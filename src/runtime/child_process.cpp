#if !defined(__EMSCRIPTEN__) && !defined(_WIN32)

#include "runtime/child_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <utility>
#include <vector>

extern char** environ;  // NOLINT(readability-redundant-declaration): not every unistd.h has it

namespace netlathe {
namespace {

/// Repeats `step`, which is send or recv from an offset, until `size` bytes have passed.
template <typename Step>
bool transferAll(size_t size, Step step) {
  for (size_t done = 0; done < size;) {
    const ssize_t count = step(done);
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    if (count > 0) done += static_cast<size_t>(count);
  }
  return true;
}

bool sendBytes(int socket, const void* bytes, size_t size) {
  return transferAll(size, [=](size_t done) {
    return ::send(socket, static_cast<const char*>(bytes) + done, size - done, MSG_NOSIGNAL);
  });
}

bool receiveBytes(int socket, void* bytes, size_t size) {
  return transferAll(size,
                     [=](size_t done) { return ::recv(socket, static_cast<char*>(bytes) + done, size - done, 0); });
}

bool sendCount(int socket, uint64_t count) { return sendBytes(socket, &count, sizeof count); }

/// It grows as bytes arrive, so a program that says something else cannot ask for a huge allocation.
std::optional<std::string> receiveField(int socket) {
  constexpr uint64_t kStep = 1 << 24;
  uint64_t size = 0;
  if (!receiveBytes(socket, &size, sizeof size)) return std::nullopt;
  std::string field;
  for (size_t done = 0; done < size; done = field.size()) {
    field.resize(std::min<uint64_t>(size, done + kStep));
    if (!receiveBytes(socket, &field[done], field.size() - done)) return std::nullopt;
  }
  return field;
}

}  // namespace

ChildProcess::ChildProcess(Strings command) {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) return;
  for (const int end : ends) ::fcntl(end, F_SETFD, FD_CLOEXEC);
  socket_ = ends[0];
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  ::posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  if (::posix_spawnp(&process_, command[0].c_str(), &actions, nullptr, words.data(), environ) != 0) process_ = 0;
  ::posix_spawn_file_actions_destroy(&actions);
  ::close(ends[1]);
}

ChildProcess::~ChildProcess() {
  if (socket_ >= 0) ::close(socket_);
  if (process_ == 0) return;
  ::kill(process_, SIGKILL);
  ::waitpid(process_, nullptr, 0);
}

std::optional<Strings> ChildProcess::ask(const Strings& request) const {
  const auto send = [this](const std::string& field) {
    return sendCount(socket_, field.size()) && sendBytes(socket_, field.data(), field.size());
  };
  uint64_t count = 0;
  if (!sendCount(socket_, request.size()) || !std::ranges::all_of(request, send) ||
      !receiveBytes(socket_, &count, sizeof count)) {
    return std::nullopt;
  }
  Strings answer;
  while (answer.size() < count) {
    std::optional<std::string> field = receiveField(socket_);
    if (!field) return std::nullopt;
    answer.push_back(std::move(*field));
  }
  return answer;
}

}  // namespace netlathe

#endif
