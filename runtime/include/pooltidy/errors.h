// The exceptions that the runtime throws.

#ifndef POOLTIDY_ERRORS_H
#define POOLTIDY_ERRORS_H

#include <stdexcept>

namespace pooltidy {

/// A wait could never have ended. `what()` lists the threads that wait on each
/// other, with their pools and source locations.
class starvation_error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// A pool refused or dropped a task because it has been shut down.
class shutdown_error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

} // namespace pooltidy

#endif
