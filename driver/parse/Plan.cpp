//===- Plan.cpp - Choosing the headers that files will share --------------===//
//
// Starts from all that is common, and drops what turns out not to fit.
//
//===----------------------------------------------------------------------===//

#include "parse/Plan.h"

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

std::vector<Hash> Plan::misfits(const Trace &Shared) const {
  const TraceIndex Together(Shared);
  DenseMap<Hash, unsigned> Changes;
  for (const TraceIndex &Alone : Traces)
    for (const TracedFile *File : changedFiles(Alone, Together))
      ++Changes[File->Identity];
  std::vector<Hash> Files;
  for (const auto &[File, Count] : Changes)
    if (Count * UsersPerMisfit > Users.lookup(File))
      Files.push_back(File);
  return Files;
}

} // namespace pooltidy::parse
