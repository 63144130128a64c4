//===- Names.h - Whether the names in settings mean anything ----*- C++ -*-===//

#ifndef POOLTIDY_SETTINGS_NAMES_H
#define POOLTIDY_SETTINGS_NAMES_H

#include "settings/SettingsFile.h"

namespace pooltidy {

/// Fails if a size in \p File names no field or variable of \p Units.
llvm::Error checkSizes(const SettingsFile &File,
                       llvm::ArrayRef<const facts::Unit *> Units);

/// Fails if a model in \p File just misses a call of \p Units, and what it
/// names is declared in none of the files that they \p Read. A model that is
/// far from every call is merely unused.
llvm::Error checkModels(const SettingsFile &File,
                        llvm::ArrayRef<const facts::Unit *> Units,
                        llvm::ArrayRef<std::string> Read);

} // namespace pooltidy

#endif // POOLTIDY_SETTINGS_NAMES_H
