//===- Submits.cpp - The lines that submit tasks --------------------------===//
//
// Work goes into a queue deep inside a pool. The line that matters is the first
// on the way out that does not merely pass on work that it was given.
//
//===----------------------------------------------------------------------===//

#include "survey/Survey.h"

using namespace llvm;
using pooltidy::facts::Instruction;
using pooltidy::facts::Op;

namespace pooltidy {

static bool isGivenWork(const Function &Code, const Type *Item) {
  return any_of(Code.parameters(), [&](Parameter Each) {
    const Type *Given = innermost(Each.Of);
    return isCallable(Given) ||
           (hasOwnFields(Given) && Item && Given->derivesFrom(Item->Name));
  });
}

bool Survey::takesWork(const Function &Code, const Type *Item) const {
  return Code.takesCallable() || (Item && isGivenWork(Code, Item)) ||
         any_of(Channels, [&](const Channel &Each) {
           return Each.IsQueue && isGivenWork(Code, Each.Item);
         });
}

void Survey::climb(CodePoint Call, const Type *Item,
                   DenseSet<const Function *> &Helpers,
                   std::vector<CodePoint> &Found) const {
  if (!isLive(*Call.In))
    return;
  if (!isGivenWork(*Call.In, Item)) {
    if (!Call.In->is(facts::Callee::System))
      Found.push_back(Call);
  } else if (Helpers.insert(Call.In).second) {
    Calls.forEachCallTo(*Call.In, [&](Function &In, const Instruction &At) {
      climb({&In, &At}, Item, Helpers, Found);
    });
  }
}

std::vector<CodePoint> Survey::submitsTo(const Channel &Queue) const {
  std::vector<CodePoint> Found;
  DenseSet<const Function *> Helpers;
  for (const CallGraph::Vertex Writer : Writes.writersOf(Queue.Place)) {
    Function &Code = *Calls.functionAt(Writer);
    const Addresses Places(Code);
    SmallVector<CodePoint, 2> Puts;
    bool Takes = false;
    for (const Instruction &Step : Code.instructions()) {
      const ModelledCall Does = Step.Code == Op::Call && Step.Subject
                                    ? Models[*Code.Home->function(Step.Subject)]
                                    : ModelledCall{};
      Writes.forEachWrite(Code, Places, Step, [&](Addresses::Place To, bool) {
        if (To.In != Queue.Place || innermost(To.Holds) != Queue.Item)
          return;
        Takes |= Does.takes();
        if (Does.puts() || (!Does.takes() && isGivenWork(Code, Queue.Item)))
          Puts.push_back({&Code, &Step});
      });
    }
    // A worker that puts an item back submits nothing new.
    if (!Takes || isGivenWork(Code, Queue.Item))
      for (const CodePoint Each : Puts)
        climb(Each, Queue.Item, Helpers, Found);
  }
  return Found;
}

std::vector<CodePoint> Survey::modelledSubmits() const {
  std::vector<CodePoint> Found;
  DenseSet<const Function *> Helpers;
  for (const StartSite &Each : Starts) {
    if (Each.IsThread)
      continue;
    const Type *Item = nullptr;
    const Function &Called = *Each.In->Home->function(Each.At->Subject);
    if (Models[Called].uses(models::Primitive::CallMethod))
      for (const Parameter Given : Called.parameters())
        if (!Item && hasOwnFields(innermost(Given.Of)))
          Item = innermost(Given.Of);
    climb(Each, Item, Helpers, Found);
  }
  return Found;
}

} // namespace pooltidy
