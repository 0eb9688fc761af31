#if !defined(__EMSCRIPTEN__) && !defined(_WIN32)

#include "runtime/native/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <cstdint>
#include <thread>
#include <utility>
#include <vector>

#include "base/stopwatch.h"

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

bool sendMessage(int socket, const Strings& message) {
  return sendCount(socket, message.size()) && std::ranges::all_of(message, [=](const std::string& field) {
           return sendCount(socket, field.size()) && sendBytes(socket, field.data(), field.size());
         });
}

std::optional<Strings> receiveMessage(int socket) {
  uint64_t count = 0;
  if (!receiveBytes(socket, &count, sizeof count)) return std::nullopt;
  Strings message;
  while (message.size() < count) {
    std::optional<std::string> field = receiveField(socket);
    if (!field) return std::nullopt;
    message.push_back(std::move(*field));
  }
  return message;
}

/// Whether one of the events, or the end of the connection, came in time.
bool awaitEvent(int socket, short events, double seconds) {
  constexpr int kMillisecondsAtOnce = 250;
  pollfd watched{.fd = socket, .events = events};
  for (const Stopwatch watch; watch.seconds() < seconds;) {
    if (::poll(&watched, 1, kMillisecondsAtOnce) > 0) return true;
  }
  return false;
}

/// It never returns, and runs none of the parent's handlers.
[[noreturn]] void serveParent(int socket, const std::function<Strings(Strings)>& answer) noexcept {
  const int nowhere = ::open("/dev/null", O_RDWR);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (stream != socket) ::dup2(nowhere, stream);
  }
  for (const int number : {SIGSEGV, SIGABRT, SIGBUS, SIGFPE, SIGILL}) std::signal(number, SIG_DFL);
  // A run that never ends must not outlive the parent.
  std::thread([socket] {
    awaitEvent(socket, POLLHUP, INFINITY);
    ::_exit(0);
  }).detach();
  while (std::optional<Strings> request = receiveMessage(socket)) sendMessage(socket, answer(std::move(*request)));
  ::_exit(0);
}

}  // namespace

int ChildProcess::connect() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) return -1;
  for (const int end : ends) ::fcntl(end, F_SETFD, FD_CLOEXEC);
  socket_ = ends[0];
  return ends[1];
}

ChildProcess::ChildProcess(const std::function<Strings(Strings)>& answer) {
  const int farEnd = connect();
  if (farEnd < 0) return;
  const pid_t child = ::fork();
  if (child == 0) {
    ::close(socket_);
    serveParent(farEnd, answer);
  }
  process_ = std::max(child, 0);
  ::close(farEnd);
}

ChildProcess::ChildProcess(Strings command) {
  const int farEnd = connect();
  if (farEnd < 0) return;
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, farEnd, STDIN_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, farEnd, STDOUT_FILENO);
  ::posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  if (::posix_spawnp(&process_, command[0].c_str(), &actions, nullptr, words.data(), environ) != 0) process_ = 0;
  ::posix_spawn_file_actions_destroy(&actions);
  ::close(farEnd);
}

ChildProcess::~ChildProcess() {
  if (socket_ >= 0) ::close(socket_);
  if (process_ == 0) return;
  ::kill(process_, SIGKILL);
  ::waitpid(process_, nullptr, 0);
}

std::optional<Strings> ChildProcess::ask(const Strings& request, double timeLimit) {
  if (!sendMessage(socket_, request)) return std::nullopt;
  isOverdue_ = !awaitEvent(socket_, POLLIN, timeLimit);
  return isOverdue_ ? std::nullopt : receiveMessage(socket_);
}

}  // namespace netlathe

#endif
