//===- File.cpp - Writing a file that the user named ----------------------===//

#include "output/File.h"
#include "settings/Paths.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace pooltidy {

Error writeFile(StringRef Path, function_ref<void(raw_ostream &)> Print) {
  const auto Write = [&](raw_ostream &OS) {
    Print(OS);
    // A stream that has failed would abort the program when it is closed.
    auto &Stream = static_cast<raw_fd_ostream &>(OS);
    Stream.flush();
    const std::error_code Failed = Stream.error();
    Stream.clear_error();
    return Failed ? createFileError(Path, Failed) : Error::success();
  };

  // A new file takes the old one's place, which must not remove a device or a
  // pipe, undo a link, or change who may read it.
  sys::fs::file_status Old;
  if (Path == "-" || sys::fs::status(Path, Old))
    return writeToOutput(Path, Write);
  if (!is_regular_file(Old)) {
    std::error_code Failed;
    raw_fd_ostream Device(Path, Failed);
    return Failed ? createFileError(Path, Failed) : Write(Device);
  }
  if (Error Failed = writeToOutput(realPath(Path), Write))
    return Failed;
  // Some file systems have no permissions to set.
  std::ignore = sys::fs::setPermissions(Path, Old.permissions());
  return Error::success();
}

} // namespace pooltidy
