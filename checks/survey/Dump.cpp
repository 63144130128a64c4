//===- Dump.cpp - The survey, for those who work on pooltidy --------------===//

#include "survey/Survey.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace pooltidy {

static raw_ostream &operator<<(raw_ostream &Out, const CodePoint &Point) {
  const Position Where = Point.position();
  return Out << sys::path::filename(Where.File) << ':' << Where.Line << " in "
             << Point.In->Name;
}

static void dumpNames(StringRef Heading, ArrayRef<Function *> Functions,
                      raw_ostream &Out) {
  for (const Function *Each : Functions)
    if (Each->Body && !Each->Model)
      Out << Heading << ' ' << Each->Name << '\n';
}

static void dumpSites(const Survey &Whole, raw_ostream &Out) {
  static constexpr StringLiteral Kinds[] = {"blocks", "polls", "lasts"};
  for (const StartSite &Each : Whole.Starts) {
    Out << (Each.IsThread ? "thread at " : "executor call at ") << Each << '\n';
    dumpNames("  runs", Each.Runs, Out);
  }
  for (const Channel &Each : Whole.Channels) {
    Out << (Each.IsQueue ? "queue " : "channel ") << nameOf(Each.Place) << '\n';
    if (Each.IsQueue)
      for (const CodePoint Submit : Whole.submitsTo(Each)) {
        Out << "  submit at " << Submit << '\n';
        dumpNames("    task", Whole.Callables.givenTo(*Submit.At), Out);
      }
  }
  for (const WaitSite &Each : Whole.Waits) {
    Out << Kinds[Each.What] << " at " << Each << '\n';
    for (const Region Tested : make_first_range(Each.Awaited))
      Out << "  tests " << nameOf(Tested) << '\n';
  }
}

void dump(const Survey &Whole, raw_ostream &Out) {
  static constexpr StringLiteral Links[] = {"calls", "hands over", "names",
                                            "makes"};
  const CallGraph &Calls = Whole.Calls;
  dumpSites(Whole, Out);
  dumpNames("entry", Whole.Entries, Out);
  dumpNames("callback", Whole.Callbacks, Out);
  for (const Group &Each : Whole.Groups) {
    Out << "group of " << Each.leads(Calls).all().count() << " of "
        << Calls.size() << " functions\n";
    dumpNames("  starts", Each.Started, Out);
  }

  std::vector<SmallVector<Region, 2>> Written(Calls.size());
  Whole.Writes.forEachRegion([&](Region Place) {
    for (const CallGraph::Vertex Writer : Whole.Writes.writersOf(Place))
      Written[Writer].push_back(Place);
  });
  for (CallGraph::Vertex Each = 1; Each < Calls.size(); ++Each) {
    const Function *Code = Calls.functionAt(Each);
    if (!Code)
      continue;
    Out << "function " << Code->Name << ", cost " << Calls.costOf(*Code)
        << (Whole.mayWait(*Code) ? ", may wait\n" : "\n");
    for (const auto [Callee, How] : Calls.callees(Each))
      if (const Function *Target = Calls.functionAt(Callee))
        Out << "  " << Links[How] << ' ' << Target->Name << '\n';
    for (const Region Place : Written[Each])
      Out << "  writes " << nameOf(Place) << '\n';
  }
}

} // namespace pooltidy
