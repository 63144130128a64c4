// Fault: a guest is served as whoever last signed in on the same thread.
#include "session.h"

static thread_local std::string user = "guest";

void authenticate(const std::string &cookie) {
  if (!cookie.empty())
    user = cookie;
}

std::string current_user() { return user; }
