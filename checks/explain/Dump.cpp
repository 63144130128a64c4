//===- Dump.cpp - The task graph, for those who work on pooltidy ----------===//

#include "explain/Dump.h"
#include "symbolic/Print.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace pooltidy {

static raw_ostream &operator<<(raw_ostream &Out, const Position &Where) {
  return Out << sys::path::filename(Where.File) << ':' << Where.Line;
}

static void dump(const Wait &Waited, const Narrator &Tell, raw_ostream &Out) {
  static constexpr StringLiteral Kinds[] = {"blocks", "polls", "drains",
                                            "endless"};
  Out << "  " << Waited.Time << ' ' << Kinds[Waited.What] << " at "
      << Tell.place(Waited) << " in " << Narrator::exactly(Waited.Site)
      << (Waited.Works ? ", works" : "")
      << (Waited.HasInnerWait ? ", around a wait" : "") << '\n';
  for (const Condition &Each : Waited.Conditions) {
    print(Out << "    while ", Each.Test);
    Out << (Each.NeedsAll ? "; needs all of" : "; needs any of");
    for (const Write *Release : ArrayRef(Each.Releases).take_front(16))
      Out << " [" << Release->By->Number << "]@" << Release->Time;
    Out << '\n';
  }
}

void dump(const TaskGraph &Graph, const std::deque<ResourcePool> &Resources,
          const Narrator &Tell, raw_ostream &Out) {
  static constexpr StringLiteral Kinds[] = {"root", "thread", "task",
                                            "callback"};
  static constexpr StringLiteral Events[] = {
      "writes", "initialises", "uses", "rereads", "leaves", "resets"};
  Out << "pass " << Graph.W.Pass << ": " << Graph.W.Steps << " steps, "
      << Graph.W.cellCount() << " cells\n";
  for (const Executor &Pool : Graph.Executors) {
    print(Out << "executor " << *Pool.Place << " on "
              << *Pool.Queues.front()->Place << ", threads ",
          Pool.Threads.Count);
    Out << (Pool.IsEstablished ? "\n" : ", not established\n");
  }
  for (const ResourcePool &Pool : Resources) {
    print(Out << "resources " << *Pool.Place << ", capacity ",
          Pool.Capacity.Count);
    print(Out << ", needed ", Pool.Needed);
    for (const Demand &Each : Pool.Demands)
      print(Out << ", [" << Each.By->Number << "] holds ", Each.Held);
    Out << (Pool.IsEstablished ? "\n" : ", not established\n");
  }
  for (const Activation *Each : Graph.W.Activations) {
    Out << '[' << Each->Number << "] " << Kinds[Each->What];
    if (Each->Entry)
      Out << ' ' << Each->Entry->Name;
    if (Each->Parent)
      Out << " from [" << Each->Parent->Number << "]@" << Each->Submitted.Time
          << " at " << Tell.submitOf(*Each);
    if (Each->On)
      Out << " on " << *Each->On->Place;
    if (Each->JoinSite)
      Out << ", joined @" << Each->JoinTime;
    for (const Context *Loop = Each->Start->InnerLoop; Loop;
         Loop = Loop->Parent->InnerLoop)
      print(Out << ", times ", Graph.tripsOf(*Loop, Each->Submitted.Assumed));
    Out << ", " << Each->Steps << " steps";
    Out << (Each->HasRun ? "" : ", not run") << '\n';
    for (const Gap &Missed : Each->Gaps)
      Out << "  " << Missed.Time << " loses "
          << (Missed.Named ? Missed.Named->Name : "a callable") << " at "
          << Narrator::exactly(Missed.Site) << ' '
          << (Missed.Hit ? StringRef(Missed.Hit->Reason) : "") << '\n';
    for (const Wait &Waited : Each->Waits)
      dump(Waited, Tell, Out);
    for (const Help &Helped : Each->Helps)
      Out << "  " << Helped.Time << " helps " << *Helped.Of->Place << '\n';
    for (const ThreadLocalEvent &Touched : Each->ThreadLocals) {
      print(Out << "  " << Touched.Time << ' ' << Events[Touched.What] << ' '
                << *Touched.Place << ": ",
            Touched.Stored);
      Out << '\n';
    }
  }
}

} // namespace pooltidy
