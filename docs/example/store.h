#pragma once

#include "database.h"

class Store {
public:
  explicit Store(Database &database) : database_(database) {}
  void place_order(const std::string &customer);

private:
  void audit(const std::string &event);

  Database &database_;
};
