//===- Annotations.cpp - pool-annotation ----------------------------------===//

#include "rules/Declared.h"
#include "rules/Rules.h"

using namespace llvm;
using pooltidy::facts::Annotation;

namespace pooltidy {

static void report(const Declaration &Given, const Twine &Problem,
                   StringRef Advice, Verdicts &Out) {
  Out.add(Given.position(), macroName(Given) + " " + Problem)
      .Notes.push_back({Given.position(), Advice.str()});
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

/// An annotation supplies what the code does not show; it may not deny it.
static void checkAgainstCode(const Size &Used, const Size &Inferred,
                             StringRef Noun, const Narrator &Tell,
                             Verdicts &Out) {
  if (Used.Declared && Inferred.Count && Inferred.Count->is(Node::Integer) &&
      Inferred.Count->Number > 0 && !Inferred.IsDefault &&
      !Inferred.IsExternal && Inferred.Count != Used.Count)
    report(*Used.Declared,
           "declares " + Tell.counted(Used.Count, Noun) +
               ", but the code makes " + Tell.spell(Inferred.Count),
           "correct the number, or remove the annotation", Out);
}

void checkAnnotations(const Evidence &Known, Verdicts &Out) {
  for (const auto &[Subject, All] : Known.Graph.W.All.Annotations)
    for (auto [Position, Given] : enumerate(All)) {
      if (const std::string Mistake = mistakeIn(Given); !Mistake.empty()) {
        report(Given, Mistake,
               "the annotation is ignored until it is corrected", Out);
        continue;
      }
      checkPlace(Given, Out);
      for (const Declaration &Earlier :
           ArrayRef(All).take_front(Subject ? Position : 0))
        if (Earlier.name() == Given.name() && numbersOf(Earlier) &&
            numbersOf(Earlier) != numbersOf(Given)) {
          report(Given, "contradicts an earlier one", "keep only one of them",
                 Out);
          auto &Notes = Out.Findings.back().Notes;
          Notes.insert(Notes.begin(),
                       {Earlier.position(), "the earlier one is here"});
        }
    }
  for (const Executor &Pool : Known.Graph.Executors)
    checkAgainstCode(Pool.Threads, Pool.Inferred, "thread", Known.Tell, Out);
  for (const ResourcePool &Pool : Known.Resources)
    checkAgainstCode(Pool.Capacity, Pool.Inferred, "connection", Known.Tell,
                     Out);
}

} // namespace pooltidy
