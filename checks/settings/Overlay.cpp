//===- Overlay.cpp - Files as they are somewhere else ---------------------===//

#include "settings/Overlay.h"
#include "settings/Paths.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace pooltidy {

ErrorOr<std::string> readText(StringRef Path, const Overlay &Instead) {
  if (!Instead.empty())
    if (const auto Found = Instead.find(realPath(Path));
        Found != Instead.end()) {
      if (const std::optional<std::string> &Text = Found->second)
        return *Text;
      return std::errc::no_such_file_or_directory;
    }
  const auto Buffer = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false,
                                            /*IsVolatile=*/true);
  if (!Buffer)
    return Buffer.getError();
  return (*Buffer)->getBuffer().str();
}

std::string textOrEmpty(StringRef Path, const Overlay &Instead) {
  ErrorOr<std::string> Text = readText(Path, Instead);
  return Text ? std::move(*Text) : "";
}

} // namespace pooltidy
