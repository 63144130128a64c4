//===- Size.cpp - pooltidy size -------------------------------------------===//
//
// Reads the question, asks the formulas in <pooltidy/sizing.h>, and shows the
// working.
//
//===----------------------------------------------------------------------===//

#include "Commands.h"
#include "output/Text.h"
#include "pooltidy/sizing.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Threading.h"
#include <cmath>

using namespace llvm;

namespace pooltidy {
namespace {

/// A whole number from 1 up.
struct CountParser : cl::parser<unsigned long long> {
  using parser::parser;
  StringRef getValueName() const override { return "count"; }

  static bool parse(cl::Option &Option, StringRef, StringRef Text,
                    unsigned long long &Count) {
    if (!Text.getAsInteger(10, Count) && Count != 0)
      return false;
    const bool Overflows = all_of(Text, isDigit) && !Text.ltrim('0').empty();
    return Option.error(
        "'" + Text + "' is " +
        (Overflows ? "too large" : "not a whole number from 1 up"));
  }
};

/// A time with its unit, in milliseconds.
struct TimeParser : cl::parser<double> {
  using parser::parser;
  StringRef getValueName() const override { return "time"; }

  static bool parse(cl::Option &Option, StringRef, StringRef Text,
                    double &Time) {
    const StringRef Number =
        Text.substr(0, Text.find_last_of("0123456789") + 1);
    const double Scale = StringSwitch<double>(Text.substr(Number.size()).trim())
                             .Case("ns", 1e-6)
                             .Case("us", 1e-3)
                             .Case("\u00b5s", 1e-3)
                             .Case("\u03bcs", 1e-3)
                             .Case("ms", 1)
                             .Case("s", 1e3)
                             .Case("sec", 1e3)
                             .Case("m", 6e4)
                             .Case("min", 6e4)
                             .Case("h", 3.6e6)
                             .Default(0);
    if (Number.empty() || !to_float(Number, Time) ||
        (Scale == 0 && Text != "0"))
      return Option.error("'" + Text +
                          "' is not a time such as 80ms; the units are ns, us, "
                          "ms, s, min and h");
    Time *= Scale;
    if (std::signbit(Time) || !std::isfinite(Time))
      return Option.error("'" + Text + "' is " +
                          (std::signbit(Time) ? "negative" : "too large"));
    return false;
  }
};

template <class T, class Parser = cl::parser<T>>
struct SizeOption : cl::opt<T, false, Parser> {
  SizeOption(StringRef Name, StringRef Help)
      : cl::opt<T, false, Parser>(Name, cl::desc(Help), cl::sub(SizeCommand),
                                  cl::cat(Category)) {}
};
using Count = SizeOption<unsigned long long, CountParser>;
using Time = SizeOption<double, TimeParser>;

cl::opt<std::string> Question(cl::Positional, cl::desc("connections|threads"),
                              cl::sub(SizeCommand), cl::cat(Category));
Count Threads("threads", "Tn: threads that can hold connections at once");
Count Held("held", "Cm: the most connections that one thread holds");
Count Cores("cores", "Cores for the pool (default: this machine's)");
Time Compute("compute", "Time that a task computes");
Time Wait("wait", "Time that a task waits");
SizeOption<bool> CpuBound("cpu-bound", "Tasks only compute");
SizeOption<bool> IoBound("io-bound", "Tasks mostly wait, for unknown times");
Time Response("response", "Time that a task takes in all");
Time Bottleneck("bottleneck", "Time that a task spends in the bottleneck");
Count Parallelism("parallelism",
                  "Tasks that the bottleneck serves at once (1)");

/// One row of the table in docs/sizing.md.
struct Formula {
  StringRef Question;
  SmallVector<const cl::Option *, 2> Required;
  const cl::Option *Optional;
  Error (*Answer)();
};

} // namespace

static bool isGiven(const cl::Option *Option) {
  return Option->getNumOccurrences() != 0;
}

static uint64_t cores() {
  return isGiven(&Cores) ? Cores.getValue()
                         : hardware_concurrency().compute_thread_count();
}

static std::string number(double Value) {
  if (Value < 1)
    return formatv("{0}", format("%.3g", Value));
  return StringRef(formatv("{0:F2}", Value).str()).rtrim('0').rtrim('.').str();
}

static Error tooLarge() {
  return createStringError("the answer is too large to represent");
}

static Error printWhole(std::optional<uint64_t> Answer, const Twine &Working) {
  if (!Answer)
    return tooLarge();
  outs() << *Answer << '\n' << Working << " = " << *Answer << '\n';
  return Error::success();
}

static Error printOptimum(std::optional<double> Answer, const Twine &Working,
                          double ResponseTime) {
  if (!Answer)
    return tooLarge();
  const std::optional<uint64_t> Whole = whole_threads(*Answer);
  const std::optional<double> Rate = throughput(*Answer, ResponseTime / 1000);
  if (!Whole || !Rate)
    return tooLarge();
  const std::string Optimum = number(*Answer);
  outs() << Optimum << '\n' << Working << " = " << Optimum << '\n';
  if (Optimum != std::to_string(*Whole))
    outs() << "rounded up: " << counted(*Whole, "thread") << '\n';
  outs() << formatv("throughput = threads / response = {0} / {1} ms = {2} a "
                    "second\n",
                    Optimum, number(ResponseTime), number(*Rate));
  return Error::success();
}

static Error answerConnections() {
  return printWhole(connections_needed(Threads, Held),
                    formatv("Tn x (Cm - 1) + 1 = {0} x ({1} - 1) + 1",
                            Threads.getValue(), Held.getValue()));
}

static Error answerCpuBound() {
  return printWhole(threads_for_cpu_bound(cores()),
                    formatv("cores + 1 = {0} + 1", cores()));
}

static Error answerIoBound() {
  if (Error Failed = printWhole(threads_for_io_bound(cores()),
                                formatv("2 x cores = 2 x {0}", cores())))
    return Failed;
  outs() << "only a start: measure a task, then give --compute and --wait\n";
  return Error::success();
}

static Error answerMixedWork() {
  if (Compute == 0)
    return createStringError("--compute must be more than zero");
  return printOptimum(
      threads_for_mixed_work(cores(), Compute, Wait),
      formatv("cores x (1 + wait / compute) = {0} x (1 + {1} ms / {2} ms)",
              cores(), number(Wait), number(Compute)),
      Compute + Wait);
}

static Error answerBottleneck() {
  if (Bottleneck == 0 || Bottleneck > Response)
    return createStringError("--bottleneck must be more than zero and, as a "
                             "part of --response, no more than that");
  const uint64_t Lanes = isGiven(&Parallelism) ? Parallelism.getValue() : 1;
  return printOptimum(
      threads_for_bottleneck(Response, Bottleneck, Lanes),
      formatv("response / bottleneck x parallelism = {0} ms / {1} ms x {2}",
              number(Response), number(Bottleneck), Lanes),
      Response);
}

static std::string usageOf(const Formula &Row) {
  std::string Usage = "pooltidy size " + Row.Question.str();
  for (const cl::Option *Option : Row.Required)
    Usage += " --" + Option->ArgStr.str();
  return Row.Optional ? Usage + " [--" + Row.Optional->ArgStr.str() + "]"
                      : Usage;
}

Expected<ExitStatus> runSize() {
  const Formula Formulas[] = {
      {"connections", {&Threads, &Held}, nullptr, answerConnections},
      {"threads", {&Compute, &Wait}, &Cores, answerMixedWork},
      {"threads", {&CpuBound}, &Cores, answerCpuBound},
      {"threads", {&IoBound}, &Cores, answerIoBound},
      {"threads", {&Response, &Bottleneck}, &Parallelism, answerBottleneck}};

  SmallPtrSet<const cl::Option *, 16> Given;
  std::string Usage;
  for (const Formula &Row : Formulas) {
    Usage += "\n    " + usageOf(Row);
    for (const cl::Option *Option : Row.Required)
      if (isGiven(Option))
        Given.insert(Option);
    if (Row.Optional && isGiven(Row.Optional))
      Given.insert(Row.Optional);
  }

  for (const Formula &Row : Formulas)
    if (Row.Question == Question && all_of(Row.Required, isGiven) &&
        Given.size() == Row.Required.size() + Given.count(Row.Optional)) {
      if (Error Failed = Row.Answer())
        return Failed;
      return Clean;
    }
  return createStringError("give the options of exactly one of these:" + Usage);
}

} // namespace pooltidy
