//===- Causes.cpp - Which pool a finding is about, and why ----------------===//

#include "explain/Causes.h"

using namespace llvm;

namespace pooltidy {

void addCauses(Finding &Found, const Narrator &Tell, const Cell &Pool,
               const Context *Made, const Activation &By, const Context *Site) {
  // The owner's name is there only while another pool has the same one.
  const std::string Name = Tell.name(Pool);
  Found.Pool = {Tell.place(Made), Name.substr(Name.rfind('.') + 1)};

  Finding Way;
  Tell.addCalls(Way, Site);
  for (const Remark &Call : reverse(Way.Notes))
    Found.Causes.push_back(Call.Where);
  for (const Remark &Note : Found.Notes)
    if (Note.Where != Tell.exactly(Site) &&
        !is_contained(Found.Causes, Note.Where))
      Found.Causes.push_back(Note.Where);
  // A function that makes a pool and passes it to another has wired the two.
  if (By.Parent)
    if (const Position Passed = Tell.place(By.Submitted.Site, Made);
        Passed.File == Found.Pool.Where.File)
      Found.Causes.push_back(Passed);
}

} // namespace pooltidy
