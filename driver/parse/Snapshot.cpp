//===- Snapshot.cpp - The file system as one run sees it ------------------===//
//
// Clang parses the very bytes that were hashed, so an edit in the middle of a
// run cannot leave a stale result behind.
//
//===----------------------------------------------------------------------===//

#include "parse/Snapshot.h"
#include "settings/Paths.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace pooltidy::parse {

static vfs::Status
virtualFile(StringRef Path, size_t Size,
            sys::fs::file_type Type = sys::fs::file_type::regular_file) {
  return {Path, vfs::getNextVirtualUniqueID(),
          {},   0,
          0,    Size,
          Type, sys::fs::all_read};
}

void addDependencies(std::vector<Dependency> &All, ArrayRef<Dependency> More) {
  DenseSet<std::pair<StringRef, unsigned>> Known;
  for (const Dependency &Each : All)
    Known.insert({Each.Path, Each.Asked});
  copy_if(More, std::back_inserter(All), [&](const Dependency &Each) {
    return !Known.contains({Each.Path, Each.Asked});
  });
}

Snapshot::Snapshot(const Overlay &Unsaved) : Unsaved(Unsaved) {
  // A structured binding would name a copy of the text in LLVM 19.
  for (const auto &File : Unsaved)
    if (sys::fs::UniqueID Identity;
        !sys::fs::getUniqueID(File.first(), Identity))
      UnsavedByIdentity[Identity] = &File.second;
    else
      HasNewFiles = true;
}

Snapshot::Node &Snapshot::find(StringRef Path) {
  auto [Entry, IsNew] = Nodes.try_emplace(Path);
  Node &Found = Entry->second;
  if (!IsNew)
    return Found;
  Found.Path = Entry->first();
  Found.Status = vfs::getRealFileSystem()->status(Path);

  const std::optional<std::string> *Held = nullptr;
  if (Found.Status) {
    if (const auto Same = UnsavedByIdentity.find(Found.Status->getUniqueID());
        Same != UnsavedByIdentity.end())
      Held = Same->second;
  } else if (HasNewFiles) {
    // Such a file's folder may not be on disk either.
    const std::string Real = realPath(Path);
    if (const auto Same = Unsaved.find(Real); Same != Unsaved.end()) {
      Held = &Same->second;
      Found.Status = virtualFile(Path, 0);
    } else if (any_of(Unsaved, [&](const auto &Each) {
                 return Each.second && isWithin(Each.first(), Real);
               })) {
      Found.IsUnsaved = true;
      Found.Status = virtualFile(Path, 0, sys::fs::file_type::directory_file);
    }
  }
  if (!Held)
    return Found;
  Found.IsUnsaved = true;
  if (const std::optional<std::string> &Text = *Held) {
    Found.Text = MemoryBuffer::getMemBuffer(*Text, Path);
    Found.Status = vfs::Status::copyWithNewSize(*Found.Status, Text->size());
  } else {
    Found.Status = std::errc::no_such_file_or_directory;
  }
  return Found;
}

void Snapshot::load(Node &Found) {
  if (Found.Text && Found.Contents)
    return;
  if (!Found.Text) {
    auto Read = MemoryBuffer::getFile(Found.Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/true,
                                      /*IsVolatile=*/true);
    Found.ReadError = Read.getError();
    Found.Text = Read ? std::move(*Read) : nullptr;
  }
  Found.Contents = Found.Text ? store::hash(Found.Text->getBuffer()) : 0;
}

static Hash hashListing(StringRef Directory) {
  Hash Sum = 0; // The order of the entries means nothing.
  std::error_code Failed;
  for (sys::fs::directory_iterator Entry(Directory, Failed), End;
       !Failed && Entry != End; Entry.increment(Failed))
    Sum += store::hash(sys::path::filename(Entry->path()));
  return Sum;
}

Dependency Snapshot::ask(Node &Found, Dependency::Question Asked) {
  if (!Found.Status)
    return {Found.Path, Asked, 0};
  if (Asked == Dependency::Presence)
    return {Found.Path, Asked, Hash(Found.Status->getType())};
  if (Asked == Dependency::Listing) {
    if (!Found.Listing)
      Found.Listing = hashListing(Found.Path) + 1;
    return {Found.Path, Asked, *Found.Listing};
  }
  if (!Found.Contents) {
    load(Found);
    // Most files are only checked, and never parsed.
    if (!Found.IsUnsaved)
      Found.Text.reset();
  }
  return {Found.Path, Asked, Found.Contents.value_or(0)};
}

bool Snapshot::readsUnsaved(ArrayRef<Dependency> All) {
  return !Unsaved.empty() && any_of(All, [&](const Dependency &Each) {
    return find(Each.Path).IsUnsaved;
  });
}

class RecordingFileSystem::OpenFile : public vfs::File {
public:
  OpenFile(RecordingFileSystem &View, Snapshot::Node &Found, const Twine &Name)
      : View(View), Found(Found),
        Status(vfs::Status::copyWithNewName(*Found.Status, Name)) {}

  ErrorOr<vfs::Status> status() override { return Status; }
  std::error_code close() override { return {}; }

  ErrorOr<std::unique_ptr<MemoryBuffer>>
  getBuffer(const Twine &Name, int64_t, bool NeedsNull, bool) override {
    if (!View.Added.contains(Found.Path)) {
      View.Asked[&Found] = Dependency::Contents;
      View.Files.load(Found);
    }
    if (!Found.Text)
      return Found.ReadError;
    return MemoryBuffer::getMemBuffer(Found.Text->getBuffer(), Name.str(),
                                      NeedsNull);
  }

private:
  RecordingFileSystem &View;
  Snapshot::Node &Found;
  vfs::Status Status;
};

RecordingFileSystem::RecordingFileSystem(Snapshot &Files, StringRef Directory)
    : ProxyFileSystem(vfs::createPhysicalFileSystem()), Files(Files) {
  // If the folder is gone, the compiler names the file that it cannot find.
  std::ignore = getUnderlyingFS().setCurrentWorkingDirectory(Directory);
}

void RecordingFileSystem::addFile(StringRef Path, StringRef Bytes) {
  auto &Entry = *Added.try_emplace(Path).first;
  Entry.second.Path = Entry.first();
  Entry.second.Status = virtualFile(Path, Bytes.size());
  Entry.second.Text =
      MemoryBuffer::getMemBuffer(Bytes, Path, /*RequiresNullTerminator=*/false);
}

Snapshot::Node &RecordingFileSystem::lookUp(const Twine &Path) {
  SmallString<256> Absolute;
  Path.toVector(Absolute);
  std::ignore = makeAbsolute(Absolute);
  sys::path::remove_dots(Absolute);
  if (auto Own = Added.find(Absolute); Own != Added.end())
    return Own->second;
  if (StringRef Name = Absolute;
      !Twins.first.empty() && Name.consume_front(Twins.first) &&
      Name.starts_with("/") && Name.ends_with(".h") &&
      Files.find(Twins.second + Name.str()).Status)
    return Hidden;
  Snapshot::Node &Found = Files.find(Absolute);
  // One missing folder answers for every failed look-up below it.
  Snapshot::Node *Recorded = &Found;
  while (!Recorded->Status && sys::path::has_parent_path(Recorded->Path)) {
    Snapshot::Node &Parent = Files.find(sys::path::parent_path(Recorded->Path));
    if (Parent.Status)
      break;
    Recorded = &Parent;
  }
  Asked.insert({Recorded, Dependency::Presence});
  return Found;
}

ErrorOr<vfs::Status> RecordingFileSystem::status(const Twine &Path) {
  const Snapshot::Node &Found = lookUp(Path);
  if (!Found.Status)
    return Found.Status;
  return vfs::Status::copyWithNewName(*Found.Status, Path);
}

ErrorOr<std::unique_ptr<vfs::File>>
RecordingFileSystem::openFileForRead(const Twine &Path) {
  Snapshot::Node &Found = lookUp(Path);
  if (!Found.Status)
    return Found.Status.getError();
  return std::make_unique<OpenFile>(*this, Found, Path);
}

vfs::directory_iterator
RecordingFileSystem::dir_begin(const Twine &Path, std::error_code &Failed) {
  if (Snapshot::Node &Found = lookUp(Path); Found.Status)
    Asked[&Found] = Dependency::Listing;
  return ProxyFileSystem::dir_begin(Path, Failed);
}

std::vector<Dependency> RecordingFileSystem::dependencies() const {
  std::vector<Dependency> All;
  for (const auto &[Found, Question] : Asked)
    All.push_back(Files.ask(*Found, Question));
  return All;
}

} // namespace pooltidy::parse
