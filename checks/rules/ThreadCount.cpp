//===- ThreadCount.cpp - pool-thread-count --------------------------------===//

#include "pooltidy/sizing.h"
#include "rules/Declared.h"
#include "rules/Rules.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace llvm;

namespace pooltidy {

/// The best thread count for a declared workload or bottleneck.
static std::optional<double> optimumOf(const Declaration &Given) {
  const std::optional<Numbers> Of =
      isOnVariable(Given) ? numbersOf(Given) : std::nullopt;
  if (Of && Given.name() == "workload")
    return threads_for_mixed_work((*Of)[0], double((*Of)[1]), double((*Of)[2]));
  if (Of && Given.name() == "bottleneck")
    return threads_for_bottleneck(double((*Of)[0]), double((*Of)[1]), (*Of)[2]);
  return std::nullopt;
}

static Term threadsOf(const Evidence &Known, const Declaration &Given,
                      Declarable Subject) {
  for (const Executor &Pool : Known.Graph.Executors)
    if (const auto Its = Known.Graph.declared(*Pool.Place, Given.name());
        Its && Its->Facts == Given.Facts)
      return Pool.IsEstablished ? Pool.Threads.Count : nullptr;
  const auto Declared =
      declaredNumbers(Known.Graph.annotations(), Subject, "threads");
  return Declared ? Known.Graph.Make.integer((*Declared)[0]) : nullptr;
}

void checkThreadCount(const Evidence &Known, Verdicts &Out) {
  Terms &Make = Known.Graph.Make;
  for (const auto &[Subject, All] : Known.Graph.annotations()) {
    // With both declared, the tighter limit decides.
    const Declaration *Limit = nullptr;
    for (const Declaration &Given : All)
      if (optimumOf(Given) && (!Limit || optimumOf(Given) < optimumOf(*Limit)))
        Limit = &Given;
    Term Threads = Limit ? threadsOf(Known, *Limit, Subject) : nullptr;
    if (!Threads)
      continue;
    if (const auto Workload =
            declaredNumbers(Known.Graph.annotations(), Subject, "workload"))
      Threads = Make.rewrite(Threads, Node::HasCores, [&](Term Part) {
        return Part == Make.Cores ? Make.integer((*Workload)[0]) : nullptr;
      });
    const double Best = optimumOf(*Limit).value_or(0);
    const auto Has = double(Threads->Number);
    if (!Threads->is(Node::Integer) || (Has >= Best / 2 && Has <= 2 * Best))
      continue;
    const std::string Digits = formatv("{0:F2}", Best);
    Finding &Found = Out.add(
        Limit->position(),
        formatv("'{0}' has {1}, {2} the {3} that its declared {4} calls for",
                subjectName(*Limit), Known.Tell.counted(Threads, "thread"),
                Has < Best ? "under half" : "over twice",
                StringRef(Digits).rtrim('0').rtrim('.'), Limit->name()));
    addAdvice(Found, "use about " +
                         Known.Tell.counted(Make.integer(std::llround(Best)),
                                            "thread") +
                         ", or correct the annotation");
  }
}

} // namespace pooltidy
