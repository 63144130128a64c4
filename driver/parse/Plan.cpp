//===- Plan.cpp - Choosing the headers that files will share --------------===//
//
// Starts from all that is common, and drops what turns out not to fit.
//
//===----------------------------------------------------------------------===//

#include "parse/Plan.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace pooltidy::parse {

/// A header stays while it keeps its text for three of every four users.
constexpr unsigned UsersPerMisfit = 4;

Plan::Plan(ArrayRef<Trace> All) {
  for (const Trace &Each : All) {
    Traces.emplace_back(Each);
    for (const TracedFile &File : Each.Files) {
      ++Users[File.Identity];
      for (const Hash Included : File.Includes)
        Includers[Included].insert(File.Identity);
    }
  }
  DenseSet<Hash> Taken;
  for (const Trace &Each : All)
    for (const TracedFile &File : Each.Files)
      if (Users.lookup(File.Identity) > 1 && !File.Spelling.empty() &&
          (File.IsSystem || File.IsGuarded) &&
          Taken.insert(File.Identity).second)
        Chosen.push_back(&File);
}

std::string Plan::text() const {
  std::string Text;
  for (const TracedFile *File : Chosen)
    Text += "#include " + File->Spelling + "\n";
  return Text;
}

bool Plan::exclude(ArrayRef<Hash> Files) {
  DenseSet<Hash> Excluded;
  for (SmallVector<Hash> Unseen(Files); !Unseen.empty();)
    if (const Hash File = Unseen.pop_back_val(); Excluded.insert(File).second)
      append_range(Unseen, Includers[File]);
  return std::erase_if(Chosen, [&](const TracedFile *File) {
           return Excluded.contains(File->Identity);
         }) != 0;
}

Plan::Fit Plan::judge(const Trace &Shared) const {
  const TraceIndex Together(Shared);
  Fit Result;
  DenseMap<Hash, unsigned> Changes;
  for (const TraceIndex &Alone : Traces) {
    const std::vector<const TracedFile *> Changed =
        changedFiles(Alone, Together);
    for (const TracedFile *File : Changed)
      ++Changes[File->Identity];
    if (Changed.empty())
      Result.Gain += count_if(Alone.Files, [&](const TracedFile &File) {
        return Together.find(File.Identity);
      });
  }
  for (const auto &[File, Count] : Changes)
    if (Count * UsersPerMisfit > Users.lookup(File))
      Result.Misfits.push_back(File);
  return Result;
}

} // namespace pooltidy::parse
