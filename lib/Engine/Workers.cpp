//===- Workers.cpp - Runs each file in a process of its own ---------------===//

#include "warp-tidy/Engine/Workers.h"

#include "warp-tidy/Result/ResultJson.h"
#include "warp-tidy/Support/Deadline.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/thread.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <semaphore.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace warptidy {
namespace {

/// Deeply nested source makes deep recursion, in Clang, in MLIR and here.
constexpr unsigned StackMegabytes = 512;
constexpr int OutOfMemoryStatus = 3;
constexpr int PollMilliseconds = 100;

sem_t parentIsGone;

/// LLVM has a handler of its own for each of the usual signals.
int orphanSignal() { return SIGRTMIN; }

[[noreturn]] void serve(pid_t parent, int pipe, const std::string &scratch,
                        const WorkerLimits &limits,
                        function_ref<Result()> work) {
  // Its own group, so that an nvcc of its making can be stopped with it.
  setpgid(0, 0);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  sem_init(&parentIsGone, 0, 0);
  signal(orphanSignal(), [](int) { sem_post(&parentIsGone); });
  prctl(PR_SET_PDEATHSIG, orphanSignal());
  if (getppid() != parent)
    sem_post(&parentIsGone);
  if (!scratch.empty())
    setenv("TMPDIR", scratch.c_str(), /*replace=*/1);

  setTimeLimit(limits.seconds);
#ifdef __GLIBC__
  // By default a thread's heap grows a page at a time, with a system call each.
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TOP_PAD, 8 << 20);
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
#endif
  rlimit noCore = {0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  if (limits.megabytes) {
    rlim_t bytes = (rlim_t{limits.megabytes} + StackMegabytes) << 20;
    rlimit memory = {bytes, bytes};
    setrlimit(RLIMIT_DATA, &memory);
  }
  std::set_new_handler([] { _exit(OutOfMemoryStatus); });
  install_bad_alloc_error_handler(
      [](void *, const char *, bool) { _exit(OutOfMemoryStatus); });

  thread(std::optional(StackMegabytes << 20), [&] {
    std::string result = toJson(work());
    // With the parent gone, the other thread has to clean up.
    if (getppid() != parent)
      return;
    raw_fd_ostream(pipe, /*shouldClose=*/true) << result;
    _exit(0);
  }).detach();

  // LLVM times a child with an alarm, which must wake the thread that waits.
  sigset_t alarm;
  sigemptyset(&alarm);
  sigaddset(&alarm, SIGALRM);
  pthread_sigmask(SIG_BLOCK, &alarm, nullptr);
  sys::RetryAfterSignal(-1, sem_wait, &parentIsGone);
  kill(0, orphanSignal());
  if (!scratch.empty())
    (void)sys::fs::remove_directories(scratch);
  kill(0, SIGKILL);
  _exit(1);
}

} // namespace

Worker::Worker(const WorkerLimits &limits, function_ref<Result()> work)
    : limits(limits),
      deadline(limits.seconds
                   ? Clock::now() + std::chrono::seconds(limits.seconds)
                   : Clock::time_point::max()) {
  // What a stopped worker started is then ours to wait for.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  if (SmallString<128> folder;
      !sys::fs::createUniqueDirectory("warp-tidy", folder))
    scratch = folder.str();
  pid_t parent = getpid();
  int ends[2] = {-1, -1};
  process = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
  if (process == 0)
    serve(parent, ends[1], scratch, limits, work);
  if (process < 0) {
    problem = "cannot start a worker: " + sys::StrError();
    close(std::exchange(ends[0], -1));
  } else {
    setpgid(process, process);
  }
  close(ends[1]);
  pipe = ends[0];
}

Worker::~Worker() {
  if (process > 0) {
    // On this signal LLVM removes the files that it has half written.
    kill(-process, SIGTERM);
    pollfd hangUp = {pipe, 0, 0};
    poll(&hangUp, 1, PollMilliseconds);
    kill(-process, SIGKILL);
    close(pipe);
    while (sys::RetryAfterSignal(-1, waitpid, -process, nullptr, 0) > 0)
      continue;
  }
  if (!scratch.empty())
    (void)sys::fs::remove_directories(scratch);
}

bool Worker::advance(bool isReadable) {
  if (isReadable) {
    char chunk[1 << 16];
    ssize_t bytes =
        sys::RetryAfterSignal(-1, read, pipe, &chunk[0], sizeof chunk);
    output.append(chunk, std::max<ssize_t>(bytes, 0));
    return bytes <= 0;
  }
  if (Clock::now() > deadline && problem.empty())
    problem =
        formatv("it took more than {0} s (see --time-limit)", limits.seconds);
  return !problem.empty();
}

Expected<Result> Worker::finish() {
  if (!problem.empty())
    return createStringError(problem);
  Expected<Result> result = resultFromJson(output);
  if (result)
    return result;
  std::string unreadable = toString(result.takeError());
  // It stays a zombie, so that its group's number is not given away.
  siginfo_t end = {};
  sys::RetryAfterSignal(-1, waitid, P_PID, process, &end, WEXITED | WNOWAIT);
  if (end.si_code == CLD_KILLED || end.si_code == CLD_DUMPED)
    return createStringError("the analysis crashed (%s)",
                             strsignal(end.si_status));
  if (end.si_status == OutOfMemoryStatus)
    return createStringError("it needed more than %u MiB (see --memory-limit)",
                             limits.megabytes);
  return createStringError("the analysis stopped early: " + unreadable);
}

Result failureOf(const std::string &file, const Twine &why) {
  Result result{1};
  result.errors.push_back({{normalisedPath(file)},
                           ("this file could not be analysed: " + why).str()});
  return result;
}

std::vector<Result> runWorkers(ArrayRef<const FileRequest *> requests,
                               const WorkerLimits &limits,
                               function_ref<Result(size_t)> work,
                               function_ref<void(size_t)> onProgress) {
  std::vector<Result> results(requests.size());
  std::map<size_t, Worker> running;
  for (size_t started = 0, finished = 0; finished < requests.size();) {
    for (; started < requests.size() && running.size() < limits.processes;
         ++started)
      running.try_emplace(started, limits, [&] { return work(started); });
    std::vector<pollfd> pipes;
    pipes.reserve(running.size());
    for (const Worker &worker : make_second_range(running))
      pipes.push_back({worker.descriptor(), POLLIN, 0});
    poll(pipes.data(), pipes.size(), PollMilliseconds);

    auto next = running.begin();
    for (const pollfd &pipe : pipes) {
      auto current = next++;
      auto &[index, worker] = *current;
      if (!worker.advance(pipe.revents != 0))
        continue;
      if (Error error = worker.finish().moveInto(results[index]))
        results[index] =
            failureOf(requests[index]->file, toString(std::move(error)));
      running.erase(current);
      ++finished;
    }
    if (onProgress)
      onProgress(finished);
  }
  return results;
}

} // namespace warptidy
