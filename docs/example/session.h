#pragma once

#include <string>

void authenticate(const std::string &cookie);
std::string current_user();
