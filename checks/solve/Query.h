//===- Query.h - What one solution has to follow ----------------*- C++ -*-===//
//
// A query starts from one of the survey's groups. The functions that lead to
// its sites are entered, and so are the writers of what it tracks. What it
// tracks only ever grows.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SOLVE_QUERY_H
#define POOLTIDY_SOLVE_QUERY_H

#include "survey/Survey.h"

namespace pooltidy {

class Query {
public:
  /// \p Declared are the functions that use something annotated.
  Query(const Survey &Whole, const Group &Asked,
        llvm::ArrayRef<CallGraph::Vertex> Declared);

  /// Whether \p Code leads to one of the group's own sites.
  bool leadsToSite(const Function &Code) const {
    return ToSites.contains(Code);
  }
  /// Or to any wait, signal or thread-local that a task can meet.
  bool matters(const Function &Code) const { return Core.contains(Code); }
  /// Whether it leads to a site, or to a write of what is tracked. A task also
  /// needs all that matters.
  bool needs(const Function &Code) const { return Needed.contains(Code); }
  /// Whether a library's caller could change what is tracked by calling it.
  bool changesTracked(const Function &Code) const {
    return Changing.test(Whole.Calls[Code]);
  }
  /// Whether it makes, returns or is handed something that leads to a site.
  bool wires(const Function &Code) const;
  /// Whether a value of this type can lead to a site.
  bool isCarrier(const Type *Of) const;

  /// Every write to \p Place in an object at \p Of is followed once it is
  /// tracked, so its values are exact.
  bool isTracked(Region Place, Base Of) const;
  void track(Region Place, Base Of);
  /// Also follows whatever builds an object with \p Place in it.
  void trackFromStart(Region Place);
  /// Follows any thread to its uses of a thread-local; of a library's, for
  /// none.
  void trackThreadLocal(const Global *Variable);
  /// Follows any task to where it locks a mutex in \p Place.
  void trackLocks(Region Place);
  /// Follows any thread to the futures, latches and the like that it signals.
  void trackSignals();
  /// Enters \p Code wherever it is called, for its result.
  void follow(const Function &Code);
  /// Has the calls that lead to \p Code made more often, for a site in it that
  /// was not reached.
  void pursue(const Function &Code);
  bool isPursued(const Function &Code) const { return Pursued.contains(Code); }
  /// Grows with each of the above that makes a difference.
  size_t generation() const { return Generation; }

private:
  void need(llvm::ArrayRef<CallGraph::Vertex> Functions);
  bool leadsToCarrier(const Type *Of,
                      llvm::SmallPtrSetImpl<const Type *> &Seen) const;

  const Survey &Whole;
  Leads ToSites, Core, Needed, Pursued;
  CallGraph::Set Changing;
  llvm::DenseMap<Region, llvm::SmallVector<Base, 1>> Tracked;
  llvm::DenseSet<Region> TrackedFromStart, Mutexes;
  llvm::SmallPtrSet<const Global *, 4> ThreadLocals;
  bool TracksSignals = false;
  mutable llvm::DenseMap<const Type *, bool> Carriers;
  mutable llvm::DenseMap<const Function *, bool> Wiring;
  size_t Generation = 0;
};

} // namespace pooltidy

#endif // POOLTIDY_SOLVE_QUERY_H
