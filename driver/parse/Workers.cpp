//===- Workers.cpp - Jobs that may crash or run away ----------------------===//
//
// The parent sends a job's number down a socket, and the worker answers with a
// length and that many bytes. The kernel enforces the limits.
//
//===----------------------------------------------------------------------===//

#include "parse/Workers.h"
#include "clang/Basic/Stack.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/Threading.h"
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace pooltidy::parse {
namespace {

constexpr rlim_t MemoryLimit = rlim_t(8) << 30;
/// A job that is blocked uses no processor time, so the clock limits it too.
constexpr unsigned ClockLimitFactor = 10;
constexpr int CancellationCheckMs = 20;
constexpr int OutOfMemoryStatus = 3;

using WorkFunction = function_ref<std::string(size_t)>;

bool sendAll(int Socket, const void *Data, size_t Size) {
  for (const char *Next = static_cast<const char *>(Data); Size;) {
    const ssize_t Sent =
        sys::RetryAfterSignal(-1, ::send, Socket, Next, Size, MSG_NOSIGNAL);
    if (Sent <= 0)
      return false;
    Next += Sent;
    Size -= Sent;
  }
  return true;
}

bool receiveAll(int Socket, void *Data, size_t Size) {
  for (char *Next = static_cast<char *>(Data); Size;) {
    const ssize_t Got = sys::RetryAfterSignal(-1, ::read, Socket, Next, Size);
    if (Got <= 0)
      return false;
    Next += Got;
    Size -= Got;
  }
  return true;
}

void lowerLimit(int Resource, rlim_t Most) {
  rlimit Limit{};
  getrlimit(Resource, &Limit);
  Limit.rlim_cur = std::min(Limit.rlim_cur, Most);
  setrlimit(Resource, &Limit);
}

[[noreturn]] void serve(int Socket, unsigned Seconds, WorkFunction Work) {
  // The parent reports a failure; this process only has to end, quietly.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sys::unregisterHandlers();
  const int Nowhere = open("/dev/null", O_RDWR);
  for (const int Stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    dup2(Nowhere, Stream);
  remove_bad_alloc_error_handler();
  install_bad_alloc_error_handler(
      [](void *, const char *, bool) { _exit(OutOfMemoryStatus); });
  lowerLimit(RLIMIT_CORE, 0);
  // A sanitizer's shadow memory alone is over the limit.
  if (!is_contained({LLVM_ADDRESS_SANITIZER_BUILD, LLVM_THREAD_SANITIZER_BUILD},
                    1))
    lowerLimit(RLIMIT_DATA, MemoryLimit);
  clang::noteBottomOfStack();

  for (size_t Job = 0; receiveAll(Socket, &Job, sizeof Job);) {
    const itimerval Limit{.it_interval = {}, .it_value = {Seconds, 0}};
    setitimer(ITIMER_PROF, &Limit, nullptr);
    alarm(SaturatingMultiply(Seconds, ClockLimitFactor));
    const std::string Answer = Work(Job);
    alarm(0);
    const size_t Size = Answer.size();
    if (!sendAll(Socket, &Size, sizeof Size) ||
        !sendAll(Socket, Answer.data(), Size))
      break;
  }
  _exit(0);
}

class Worker {
public:
  Worker() = default;
  Worker(const Worker &) = delete;
  ~Worker() { stop(); }

  /// Starts the process too, if there is none.
  Error begin(size_t Next, unsigned Seconds, WorkFunction Work) {
    if (Socket < 0) {
      int Ends[2];
      if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends) != 0)
        return createStringError("could not start: " + sys::StrError());
      Process = fork();
      if (Process == 0) {
        // If the parent is dead already, the socket must read as closed.
        close(Ends[0]);
        serve(Ends[1], Seconds, Work);
      }
      const std::string Reason = sys::StrError();
      close(Ends[1]);
      if (Process < 0) {
        close(Ends[0]);
        return createStringError("could not start: " + Reason);
      }
      Socket = Ends[0];
    }
    Job = Next;
    sendAll(Socket, &Next, sizeof Next);
    return Error::success();
  }

  Expected<std::string> finish(unsigned Seconds) {
    Job.reset();
    size_t Size = 0;
    if (receiveAll(Socket, &Size, sizeof Size))
      if (std::string Answer(Size, '\0');
          receiveAll(Socket, Answer.data(), Size))
        return Answer;
    const int Status = stop();
    if (WIFEXITED(Status))
      return createStringError(WEXITSTATUS(Status) == OutOfMemoryStatus
                                   ? "ran out of memory"
                                   : "crashed");
    if (WTERMSIG(Status) == SIGPROF || WTERMSIG(Status) == SIGALRM)
      return createStringError("was stopped at the --time-limit of " +
                               Twine(Seconds) + " s");
    return createStringError(Twine("crashed (") + strsignal(WTERMSIG(Status)) +
                             ")");
  }

  int Socket = -1;
  std::optional<size_t> Job;

private:
  int stop() {
    int Status = 0;
    if (Socket >= 0) {
      kill(Process, SIGKILL);
      sys::RetryAfterSignal(-1, ::waitpid, Process, &Status, 0);
      close(std::exchange(Socket, -1));
    }
    return Status;
  }

  pid_t Process = 0;
};

} // namespace

void runInWorkers(ArrayRef<size_t> Jobs, const ParseOptions &Options,
                  WorkFunction Work,
                  function_ref<void(size_t, Expected<std::string>)> Done) {
  std::vector<Worker> Workers(std::min<size_t>(
      Jobs.size(), hardware_concurrency(Options.Jobs).compute_thread_count()));
  while (!Options.Cancelled || !*Options.Cancelled) {
    std::vector<pollfd> Busy;
    for (Worker &Each : Workers) {
      for (; !Each.Job && !Jobs.empty(); Jobs = Jobs.drop_front())
        if (Error Failed = Each.begin(Jobs.front(), Options.TimeLimit, Work))
          Done(Jobs.front(), std::move(Failed));
      Busy.push_back({Each.Job ? Each.Socket : -1, POLLIN, 0});
    }
    if (none_of(Workers, [](Worker &Each) { return Each.Job.has_value(); }))
      return;
    poll(Busy.data(), Busy.size(),
         Options.Cancelled ? CancellationCheckMs : -1);
    for (auto [Each, Polled] : zip(Workers, Busy))
      if (Each.Job && Polled.revents) {
        const size_t Job = *Each.Job;
        Done(Job, Each.finish(Options.TimeLimit));
      }
  }
}

} // namespace pooltidy::parse
