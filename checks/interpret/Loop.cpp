//===- Loop.cpp - One turn of a loop, and what it came to -----------------===//

#include "interpret/Loop.h"

using namespace llvm;

namespace pooltidy {

bool Loop::isInvariant(Term Known) const {
  bool Varies = false;
  forEachSymbol(Known, [&](Term Symbol) {
    if (Symbol->is(Node::Derived))
      Varies |= !all_of(Symbol->Operands,
                        [&](Term Part) { return isInvariant(Part); });
    if (Symbol->is(Node::Carried))
      Varies |= Where->contains(Symbol->context());
    else if (Symbol->is(Node::Fresh))
      Varies |= Symbol->Id >= FirstTerm;
  });
  return !Varies;
}

Term Loop::advance(Terms &Make, Term Known,
                   function_ref<Term(Term)> View) const {
  return Make.rewrite(Known, Node::HasCarried, [&](Term Part) -> Term {
    for (const Change &Each : Changes)
      if (Each.Head.Known == Part)
        return View(Each.Back.Known);
    return nullptr;
  });
}

} // namespace pooltidy
