//===- Annotations.cpp - pool-annotation ----------------------------------===//

#include "rules/Declared.h"
#include "rules/Rules.h"

using namespace llvm;
using pooltidy::facts::Annotation;

namespace pooltidy {

static void report(const Declaration &Given, const Twine &Problem,
                   StringRef Advice, Verdicts &Out) {
  addAdvice(Out.add(Given.position(), macroName(Given) + " " + Problem),
            Advice);
}

static void checkPlace(const Declaration &Given, Verdicts &Out) {
  const bool WantsFunction = Given.name() == "long_running";
  if (WantsFunction ? Given.Facts->On != Annotation::OnFunction
                    : !isOnVariable(Given))
    report(Given,
           WantsFunction ? "is not on a function or a lambda"
                         : "is not on a variable or a field",
           "put it before the declaration that it describes", Out);
}

static void checkAgainstEarlier(const Declaration &Given,
                                ArrayRef<Declaration> Earlier, Verdicts &Out) {
  for (const Declaration &Other : Earlier) {
    if (Other.name() != Given.name() || !numbersOf(Other) ||
        numbersOf(Other) == numbersOf(Given))
      continue;
    Finding &Found = Out.add(Given.position(),
                             macroName(Given) + " contradicts an earlier one");
    addNote(Found, Other.position(), "the earlier one is here");
    addAdvice(Found, "keep only one of them");
  }
}

/// An annotation supplies what the code does not show; it may not deny it.
static void checkAgainstCode(const Size &Used, const Size &Inferred,
                             StringRef Noun, const Narrator &Tell,
                             Verdicts &Out) {
  const bool IsFixedByCode =
      Inferred.Count && Inferred.Count->is(Node::Integer) &&
      Inferred.Count->Number > 0 && !Inferred.IsDefault && !Inferred.IsExternal;
  if (Used.Declared && IsFixedByCode && Inferred.Count != Used.Count)
    report(*Used.Declared,
           "declares " + Tell.counted(Used.Count, Noun) +
               ", but the code makes " + Tell.spell(Inferred.Count),
           "correct the number, or remove the annotation", Out);
}

void checkAnnotations(const Evidence &Known, Verdicts &Out) {
  for (const auto &[Subject, All] : Known.Graph.annotations())
    for (auto [Position, Given] : enumerate(All)) {
      if (const std::string Mistake = mistakeIn(Given); !Mistake.empty()) {
        report(Given, Mistake,
               "the annotation is ignored until it is corrected", Out);
        continue;
      }
      checkPlace(Given, Out);
      if (Subject)
        checkAgainstEarlier(Given, ArrayRef(All).take_front(Position), Out);
    }
  for (const Executor &Pool : Known.Graph.Executors)
    checkAgainstCode(Pool.Threads, Pool.Inferred, "thread", Known.Tell, Out);
  for (const ResourcePool &Pool : Known.Resources)
    checkAgainstCode(Pool.Capacity, Pool.Inferred, "connection", Known.Tell,
                     Out);
}

} // namespace pooltidy
