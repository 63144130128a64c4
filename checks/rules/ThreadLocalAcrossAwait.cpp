//===- ThreadLocalAcrossAwait.cpp - pool-thread-local-across-await --------===//

#include "rules/Rules.h"

using namespace llvm;

namespace pooltidy {

void checkThreadLocalAcrossAwait(const Evidence &Known, Verdicts &Out) {
  const Narrator &Tell = Known.Tell;
  for (const auto &[Resumed, Set, Suspends, Used] : Known.Carried) {
    const std::string Name = "'" + threadLocalName(*Used->Place) + "'";
    Finding &Found =
        Out.add(Tell.place(Suspends, Set),
                "coroutine suspends here, and counts on thread-local " + Name +
                    " afterwards");
    addNote(Found, Tell.place(Set, Suspends), Name + " is set here");
    const bool IsRead = Used->What != ThreadLocalEvent::Written;
    addNote(Found,
            Tell.exactly(Used->What == ThreadLocalEvent::Used ? Used->Source
                                                              : Used->Site),
            Name + (IsRead ? " is read" : " is restored") +
                " here, on another thread or after other work");
    addAdvice(Found, "keep the value in a local of the coroutine, and set " +
                         Name + " only between suspensions");
  }
}

} // namespace pooltidy
