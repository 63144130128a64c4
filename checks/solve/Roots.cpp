//===- Roots.cpp - Where the solver starts --------------------------------===//

#include "solve/Roots.h"

using namespace llvm;
using pooltidy::facts::Callee;

namespace pooltidy {

/// In a large library, the entry points that matter lie this few calls from a
/// thread, a wait or a signal.
constexpr unsigned NearEntry = 4;

static bool startsSomething(Function &Initialiser, const Universe &All) {
  const auto CallsOurs = [&](const facts::Instruction &Step) {
    return Step.Code == facts::Op::Call && Step.Subject &&
           Initialiser.Home->function(Step.Subject)->Body;
  };
  return Initialiser.Body &&
         (All.Calls[Initialiser].Distance != CallGraph::Far ||
          (All.isSmall() && any_of(Initialiser.instructions(), CallsOurs)));
}

static bool isEntryPoint(const Function &Code, const Universe &All) {
  const unsigned Distance = All.Calls[Code].Distance;
  // An override is reached through its base, whatever its own linkage.
  const bool IsHidden = Code.is(Callee::Internal | Callee::Inline) &&
                        !(Code.is(Callee::Virtual) &&
                          Code.is(Callee::Internal) && !All.Options.Partial);
  if (IsHidden || Code.is(Callee::Synthetic | Callee::Destructor) ||
      Code.Model || Distance == CallGraph::Far ||
      is_contained(All.Calls.mains(), &Code))
    return false;
  return All.isSmall() ? !Code.is(Callee::Private) || Code.is(Callee::Virtual)
                       : Distance <= NearEntry;
}

bool canCauseFault(const Function &Entry, const Universe &All) {
  const CallGraph::Summary &Known = All.Calls[Entry];
  return All.isSmall() || std::min(Known.ToStart, Known.ToBlock) <= NearEntry;
}

Roots::Roots(const Universe &All) {
  for (Function *Main : All.Calls.mains())
    if (All.isSmall() || All.Calls[*Main].Distance != CallGraph::Far)
      Mains.push_back(Main);

  for (Function *Each : All.Whole.definitions()) {
    if (isEntryPoint(*Each, All))
      Entries.push_back(Each);
    if (Each->is(Callee::Abridged))
      Abridged.push_back(Each);
  }
  const auto Rank = [&](const Function *Entry) {
    const CallGraph::Summary &Known = All.Calls[*Entry];
    // Those that start work go first, in case there is no time for all.
    return std::tuple(Known.ToStart <= NearEntry && !All.isSmall(),
                      canCauseFault(*Entry, All), !Known.IsCalled,
                      Known.Distance);
  };
  stable_sort(Entries, [&](const Function *Left, const Function *Right) {
    return Rank(Left) > Rank(Right);
  });

  for (Module *Home : All.Whole.modules())
    for (auto [Entry, Variable] : enumerate(Home->Facts.Globals))
      if (Variable.Initialiser &&
          !(Variable.Flags & facts::Global::ThreadLocal) &&
          Home->global(Entry)->Facts == &Variable &&
          startsSomething(*Home->function(Variable.Initialiser), All))
        Statics.push_back(Home->global(Entry));
}

} // namespace pooltidy
