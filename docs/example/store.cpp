// Fault: an order holds one connection while its audit record asks for another.
#include "store.h"

void Store::place_order(const std::string &customer) {
  Connection connection(database_);
  connection.execute("INSERT INTO orders ...");
  audit("order from " + customer);
}

void Store::audit(const std::string &event) {
  Connection connection(database_);
  connection.execute("INSERT INTO audit ... " + event);
}
